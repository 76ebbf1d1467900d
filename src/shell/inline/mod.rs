//! Plain listing calls in inline Python and JavaScript. Anything cleverer is unclear.

mod token;

use std::collections::HashMap;

use self::token::Token::{self, Mark, Name, Text};
use super::effect::{Arg, Effect, Effects, Walk};
use crate::text::paths;

/// Calls that make a path of their arguments.
const JOINERS: [&str; 3] = ["Path", "join", "resolve"];
/// Keyword arguments that say which folder is meant.
const FOLDER_KEYS: [&str; 2] = ["path", "top"];
const BASE_KEYS: [&str; 2] = ["root_dir", "cwd"];

/// The variables whose paths are known.
#[derive(Default)]
struct Known<'c>(HashMap<&'c str, String>);

/// Records what `code` lists and reads. Returns the shell commands that it runs.
pub(super) fn follow(effects: &mut Effects<'_>, mut cwd: Option<&str>, code: &str) -> Vec<String> {
    let tokens = token::all(code);
    let prints = tokens
        .iter()
        .any(|token| matches!(token, Name("print" | "log" | "write")));
    let (mut known, mut commands) = (Known::default(), Vec::new());
    for (at, token) in tokens.iter().enumerate() {
        let (Name(name), after) = (*token, &tokens[at + 1..]) else {
            continue;
        };
        if let [Mark('='), value @ ..] = after {
            known.assign(name, value);
        }
        let [Mark('('), arguments @ ..] = after else {
            continue;
        };
        let argument = known.first_argument(arguments);
        let receiver = known.receiver(&tokens[..at]);
        let arg = |path: Option<String>| path.map_or(Arg::Unknown, Arg::Text);
        let own = || arguments.iter().take_while(|it| **it != Mark(')'));
        let open = if prints && !own().any(|it| matches!(it, Text("w" | "a"))) {
            Effects::read
        } else {
            Effects::uses
        };
        match name {
            "chdir" => cwd = None,
            "listdir" | "scandir" | "readdir" | "readdirSync" | "opendirSync" | "opendir" => {
                let recurses = own().any(|it| *it == Name("recursive"));
                effects.walk(
                    cwd,
                    &arg(argument),
                    &if recurses {
                        Walk::deep("")
                    } else {
                        Walk::listing()
                    },
                );
            }
            "walk" => effects.walk(cwd, &arg(receiver.unwrap_or(argument)), &Walk::deep("")),
            "iterdir" => effects.walk(cwd, &arg(receiver.flatten()), &Walk::listing()),
            "rglob" => effects.walk(cwd, &arg(receiver.flatten()), &Walk::deep("")),
            "glob" | "iglob" | "globSync" => {
                match receiver
                    .unwrap_or_else(|| known.base(arguments))
                    .zip(argument)
                {
                    Some((folder, pattern)) => effects.glob(cwd, &paths::child(&folder, &pattern)),
                    None => effects.add(Effect::Unclear),
                }
            }
            "open" | "readFileSync" | "readFile" => open(effects, cwd, &arg(argument)),
            "read_text" | "read_bytes" => open(effects, cwd, &arg(receiver.flatten())),
            "system" | "popen" | "execSync" | "getoutput" => {
                commands.extend(argument.filter(|_| cwd.is_some()))
            }
            _ => {}
        }
    }
    commands
}

impl<'c> Known<'c> {
    fn assign(&mut self, name: &'c str, value: &[Token<'c>]) {
        match self.path(value) {
            Some((path, [] | [Mark(';' | '\n'), ..])) => self.0.insert(name, path),
            _ => self.0.remove(name),
        };
    }

    fn first_argument(&self, arguments: &[Token<'c>]) -> Option<String> {
        let value = match arguments {
            [Mark(')'), ..] => return Some(".".to_owned()),
            [Name(key), Mark('='), value @ ..] if FOLDER_KEYS.contains(key) => value,
            positional => positional,
        };
        self.path(value)
            .filter(|(_, rest)| matches!(rest, [Mark(',' | ')'), ..]))
            .map(|(path, _)| path)
    }

    /// The folder that a glob's pattern starts from.
    fn base(&self, arguments: &[Token<'c>]) -> Option<String> {
        let mut own = arguments.iter().take_while(|it| **it != Mark(')'));
        match own.position(|token| matches!(token, Name(key) if BASE_KEYS.contains(key))) {
            Some(key) => self.path(arguments.get(key + 2..)?).map(|(path, _)| path),
            None => Some(String::new()),
        }
    }

    /// For a method, as in `Path("x").glob(…)`. `Some(None)` is an object that we don't know.
    fn receiver(&self, before: &[Token<'c>]) -> Option<Option<String>> {
        match before {
            [.., Name("Path"), Mark('('), Mark(')'), Mark('.')] => Some(Some(".".to_owned())),
            [.., Name("Path"), Mark('('), path, Mark(')'), Mark('.')] => {
                Some(self.path(&[*path]).map(|(path, _)| path))
            }
            [.., Name("glob" | "os" | "fs"), Mark('.')] | [.., Text(_), Mark(')'), Mark('.')] => {
                None
            }
            [.., Name(variable), Mark('.')] => Some(self.0.get(variable).cloned()),
            [.., Mark('.')] => Some(None),
            _ => None,
        }
    }

    /// The path that `tokens` start with, and the tokens after it.
    fn path<'t>(&self, tokens: &'t [Token<'c>]) -> Option<(String, &'t [Token<'c>])> {
        let plain = |tokens: &'t [Token<'c>]| match tokens {
            [Name("r"), Text(text), rest @ ..] | [Text(text), rest @ ..] => {
                Some(((*text).to_owned(), rest))
            }
            [Name(variable), rest @ ..] => Some((self.0.get(variable)?.clone(), rest)),
            _ => None,
        };
        // Past the modules in `os.path.join(`.
        let modules = tokens
            .chunks(2)
            .take_while(|it| matches!(it, [Name("os" | "path" | "pathlib"), Mark('.')]))
            .count();
        let [Name(call), Mark('('), inside @ ..] = &tokens[2 * modules..] else {
            return plain(tokens);
        };
        let (mut whole, mut rest) = plain(inside).filter(|_| JOINERS.contains(call))?;
        while let [Mark(','), next @ ..] = rest {
            let (part, after) = plain(next)?;
            (whole, rest) = (paths::child(&whole, &part), after);
        }
        rest.strip_prefix(&[Mark(')')]).map(|rest| (whole, rest))
    }
}
