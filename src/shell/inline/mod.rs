//! Plain calls that list or read, in the code of `python -c` and `node -e`.
//!
//! The code is not parsed. Calls are found by their names, and a listing whose folder takes more
//! than strings and variables to work out is unclear.

mod token;
mod variables;

use self::token::Token::{self, Name, Symbol, Text};
use self::token::{tokenize, until_parenthesis};
use self::variables::{PathVariables, Receiver};
use super::action::CallAction;
use super::argument::Argument;
use super::recorder::Recorder;
use super::walk::{FolderWalk, Walker};
use crate::text::paths;

/// What has been learned of a piece of code so far.
struct CodeReader<'r, 'c> {
    /// `None` after a `chdir`.
    cwd: Option<&'r str>,
    variables: PathVariables<'c>,
    /// Whether the code prints anything. If not, it shows no file that it opens.
    prints: bool,
    shell_commands: Vec<String>,
}

/// A name that is followed by `(`.
struct FunctionCall<'t, 'c> {
    before: &'t [Token<'c>],
    name: &'c str,
    /// All the tokens after the `(`.
    arguments: &'t [Token<'c>],
}

/// Records what `code` lists and reads. Returns the shell commands that it runs.
pub(super) fn follow(code: &str, recorder: &mut Recorder<'_>) -> Vec<String> {
    let tokens = tokenize(code);
    let mut reader = CodeReader {
        cwd: recorder.cwd(),
        variables: PathVariables::default(),
        prints: tokens
            .iter()
            .any(|token| matches!(token, Name("print" | "log" | "write"))),
        shell_commands: Vec::new(),
    };

    for index in 0..tokens.len() {
        match &tokens[index..] {
            [Name(name), Symbol('='), value @ ..] => reader.variables.assign(name, value),
            [Name(name), Symbol('('), arguments @ ..] => {
                let call = FunctionCall {
                    before: &tokens[..index],
                    name,
                    arguments,
                };
                let cwd = reader.cwd;
                reader.follow_call(&call, &mut recorder.in_folder(cwd));
            }
            _ => {}
        }
    }
    reader.shell_commands
}

impl<'c> CodeReader<'_, 'c> {
    fn follow_call(&mut self, call: &FunctionCall<'_, 'c>, recorder: &mut Recorder<'_>) {
        let argument = self.variables.first_argument(call.arguments);
        let receiver = self.variables.receiver(call.before);
        let one_level = FolderWalk::one_level();
        let recursive = FolderWalk::recursive(Walker::Other);

        match call.name {
            "chdir" => self.cwd = None,
            "listdir" | "scandir" | "readdir" | "readdirSync" | "opendir" | "opendirSync" => {
                let is_recursive = call.is_given(Name("recursive"));
                let walk = if is_recursive { recursive } else { one_level };
                recorder.record_walk(&or_unknown(argument), &walk);
            }
            "walk" if matches!(receiver, Receiver::Module) => {
                recorder.record_walk(&or_unknown(argument), &recursive);
            }
            "walk" | "rglob" => recorder.record_walk(&or_unknown(receiver.into_path()), &recursive),
            "iterdir" => recorder.record_walk(&or_unknown(receiver.into_path()), &one_level),
            "glob" | "iglob" | "globSync" => match self.glob_base(call, receiver).zip(argument) {
                Some((base, pattern)) => recorder.record_expansion(&paths::child(&base, &pattern)),
                None => recorder.record(CallAction::Unclear),
            },
            "open" | "readFile" | "readFileSync" => self.open(call, argument, recorder),
            "read_text" | "read_bytes" => self.open(call, receiver.into_path(), recorder),
            "system" | "popen" | "execSync" | "getoutput" if self.cwd.is_some() => {
                self.shell_commands.extend(argument);
            }
            _ => {}
        }
    }

    fn glob_base(&self, call: &FunctionCall<'_, 'c>, receiver: Receiver) -> Option<String> {
        match receiver {
            Receiver::Module => self.variables.glob_base(call.arguments),
            object => object.into_path(),
        }
    }

    fn open(&self, call: &FunctionCall<'_, 'c>, file: Option<String>, recorder: &mut Recorder<'_>) {
        let is_shown = self.prints && !call.is_given(Text("w")) && !call.is_given(Text("a"));

        if is_shown {
            recorder.record_read(&or_unknown(file));
        } else {
            recorder.record_use(&or_unknown(file));
        }
    }
}

impl<'c> FunctionCall<'_, 'c> {
    fn is_given(&self, wanted: Token<'c>) -> bool {
        until_parenthesis(self.arguments).any(|token| *token == wanted)
    }
}

fn or_unknown(path: Option<String>) -> Argument {
    path.map_or(Argument::Unknown, Argument::Text)
}
