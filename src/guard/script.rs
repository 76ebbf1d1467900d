//! Plain listing calls in inline Python and JavaScript. Anything cleverer is unclear.

use std::collections::HashMap;

use super::effect::{Arg, Effect, Effects, Walk};
use crate::text::paths;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Token<'c> {
    Name(&'c str),
    Text(&'c str),
    Mark(char),
}

/// Records what `code` lists and reads. Returns the shell commands that it runs.
pub(super) fn follow<'c>(
    effects: &mut Effects<'_>,
    mut cwd: Option<&str>,
    code: &'c str,
) -> Vec<&'c str> {
    use Token::{Mark, Name, Text};
    let tokens = tokens(code);
    let (mut known, mut commands): (HashMap<&str, &str>, _) = (HashMap::new(), Vec::new());
    for (at, token) in tokens.iter().enumerate() {
        let (Name(name), after) = (*token, &tokens[at + 1..]) else { continue };
        if let [Mark('='), value @ ..] = after {
            match value {
                [Text(text)] | [Text(text), Mark(';' | '\n'), ..] => known.insert(name, text),
                _ => known.remove(name),
            };
        }
        let literal = |token: &Token<'c>| match token {
            Text(text) => Some(*text),
            Name(variable) => known.get(variable).copied(),
            Mark(_) => None,
        };
        let argument = match after {
            [Mark('('), Mark(')'), ..] => Some("."),
            [Mark('('), first, Mark(',' | ')'), ..] => literal(first),
            [Mark('('), ..] => None,
            _ => continue,
        };
        // For `Path("x").glob(…)`: `Some(None)` is a method of an object that we don't know.
        let receiver = match &tokens[..at] {
            [.., Name("Path"), Mark('('), Mark(')'), Mark('.')] => Some(Some(".")),
            [.., Name("Path"), Mark('('), path, Mark(')'), Mark('.')] => Some(literal(path)),
            [.., Name("glob" | "os" | "fs"), Mark('.')] | [.., Text(_), Mark(')'), Mark('.')] => {
                None
            }
            [.., Mark('.')] => Some(None),
            _ => None,
        };
        let arg = |path: Option<&str>| path.map_or(Arg::Unknown, |path| Arg::Text(path.to_owned()));
        let recurses =
            after.iter().take_while(|it| **it != Mark(')')).any(|it| *it == Name("recursive"));
        match name {
            "chdir" => cwd = None,
            "listdir" | "scandir" | "readdir" | "readdirSync" | "opendirSync" | "opendir" => {
                effects.walk(
                    cwd,
                    &arg(argument),
                    &if recurses { Walk::deep("") } else { Walk::listing() },
                );
            }
            "walk" => effects.walk(cwd, &arg(receiver.unwrap_or(argument)), &Walk::deep("")),
            "iterdir" => effects.walk(cwd, &arg(receiver.flatten()), &Walk::listing()),
            "rglob" => effects.walk(cwd, &arg(receiver.flatten()), &Walk::deep("")),
            "glob" | "iglob" | "globSync" => match receiver.unwrap_or(Some("")).zip(argument) {
                Some((folder, pattern)) => effects.glob(cwd, &paths::child(folder, pattern)),
                None => effects.add(Effect::Unclear),
            },
            "open" | "readFileSync" | "readFile" => effects.uses(cwd, &arg(argument)),
            "read_text" | "read_bytes" => effects.uses(cwd, &arg(receiver.flatten())),
            "system" | "popen" | "execSync" | "getoutput" => {
                commands.extend(argument.filter(|_| cwd.is_some()))
            }
            _ => {}
        }
    }
    commands
}

fn tokens(code: &str) -> Vec<Token<'_>> {
    let (mut tokens, mut rest) = (Vec::new(), code);
    let is_name = |each: char| each.is_alphanumeric() || each == '_';
    while let Some(first) = rest.chars().next() {
        let length = if first == '#' || rest.starts_with("//") {
            rest.find('\n').unwrap_or(rest.len())
        } else if is_name(first) {
            let name = rest.split(|each| !is_name(each)).next().unwrap_or(rest);
            tokens.push(Token::Name(name));
            name.len()
        } else if matches!(first, '"' | '\'' | '`') {
            let quote =
                ["\"\"\"", "'''"].into_iter().find(|it| rest.starts_with(it)).unwrap_or(&rest[..1]);
            let inside = &rest[quote.len()..];
            let close = inside.match_indices(quote).find(|(at, _)| !inside[..*at].ends_with('\\'));
            let text = &inside[..close.map_or(inside.len(), |(at, _)| at)];
            tokens.push(Token::Text(text));
            rest.len().min(text.len() + 2 * quote.len())
        } else {
            tokens.extend((first == '\n' || !first.is_whitespace()).then_some(Token::Mark(first)));
            first.len_utf8()
        };
        rest = &rest[length..];
    }
    tokens
}
