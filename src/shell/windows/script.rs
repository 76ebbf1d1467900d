//! Splitting a script into its commands.

use super::words::{Reader, WindowsShell, Word};
use crate::shell::recorder::OutputMode;

/// What follows one of these in PowerShell is no list of arguments.
#[rustfmt::skip]
const KEYWORDS: [&str; 11] = [
    "catch", "do", "else", "elseif", "finally", "for", "foreach", "if", "switch", "try", "while",
];

pub(in crate::shell) struct Script {
    pub commands: Vec<Command>,
    pub has_error: bool,
}

#[derive(Default)]
pub(in crate::shell) struct Command {
    pub words: Vec<Word>,
    pub outputs: Vec<Output>,
    pub is_piped: bool,
    /// It is a value or a construct such as `if`, and its first word names no program.
    pub is_expression: bool,
    /// The variable that takes its output.
    pub assigns: Option<String>,
}

/// A redirection to a file.
pub(in crate::shell) struct Output {
    pub file: Word,
    pub mode: OutputMode,
    /// It is that of standard output.
    pub takes_output: bool,
}

impl Command {
    /// In lower case.
    pub(in crate::shell) fn name(&self) -> String {
        self.words.first().map(Word::keyword).unwrap_or_default()
    }
}

pub(in crate::shell) fn parse(shell: WindowsShell, source: &str) -> Script {
    let mut reader = Reader {
        shell,
        rest: source,
        has_error: false,
    };
    let mut commands = Vec::new();
    let mut is_piped = false;

    while !reader.rest.is_empty() {
        let mut command = reader.command();
        command.is_piped = is_piped;
        match shell {
            WindowsShell::Cmd => drop_cmd_prefixes(&mut command),
            // A function's body does not run where it is defined.
            WindowsShell::PowerShell if command.name() == "function" => command.words.clear(),
            WindowsShell::PowerShell => {}
        }

        is_piped = reader.separator() == Some('|');
        if !command.words.is_empty() || !command.outputs.is_empty() {
            commands.push(command);
        }
    }

    Script {
        commands,
        has_error: reader.has_error,
    }
}

impl Reader<'_> {
    fn command(&mut self) -> Command {
        let mut command = Command::default();
        self.take_while(char::is_whitespace);

        if self.shell == WindowsShell::PowerShell {
            command.assigns = self.assignment();
            let is_call = self.take("&") || self.take(". ");
            command.is_expression =
                !is_call && self.rest.starts_with(['"', '\'', '$', '(', '@', '[', '{']);
        } else {
            self.take("@");
        }

        loop {
            self.skip_blanks();
            if self.redirection(&mut command) {
                continue;
            }

            let before = self.rest.len();
            let word = self.word();
            if self.rest.len() == before {
                break;
            }
            command.words.push(word);
        }

        let is_construct = KEYWORDS.contains(&command.name().as_str());
        command.is_expression |= is_construct && self.shell == WindowsShell::PowerShell;
        command
    }

    /// The variable in `$name = `, or in a loop's `$name in `.
    fn assignment(&mut self) -> Option<String> {
        let start = self.rest;

        if self.take("$") {
            let name = self.variable_name();
            self.skip_blanks();
            if self.take("=") || self.take("in ") {
                self.skip_blanks();
                return Some(name);
            }
        }
        self.rest = start;
        None
    }

    /// Spaces, comments, and the break in a line that goes on.
    fn skip_blanks(&mut self) {
        loop {
            self.take_while(|letter| letter.is_whitespace() && letter != '\n');
            let escaped = self.rest.strip_prefix(self.shell.escape());

            if escaped.is_some_and(|rest| rest.starts_with('\n') || rest.starts_with("\r\n")) {
                self.take_until("\n");
            } else if self.shell == WindowsShell::Cmd {
                return;
            } else if self.take("<#") {
                self.take_until("#>");
            } else if self.take("#") {
                self.take_while(|letter| letter != '\n');
            } else {
                return;
            }
        }
    }

    /// Reads a redirection, if one comes next.
    fn redirection(&mut self, command: &mut Command) -> bool {
        if self.take("<") {
            self.skip_blanks();
            self.word();
            return true;
        }

        let takes_output = self.take(">") || self.take("1>") || self.take("*>");
        if !takes_output && !self.take("2>") {
            return false;
        }
        let mode = if self.take(">") {
            OutputMode::Append
        } else {
            OutputMode::Overwrite
        };

        let joins_streams = self.take("&");
        self.skip_blanks();
        let file = self.word();
        if !joins_streams && file.keyword() != "nul" {
            command.outputs.push(Output {
                file,
                mode,
                takes_output,
            });
        }
        true
    }

    /// What ends a command. `&&` and `||` count as `;`.
    fn separator(&mut self) -> Option<char> {
        if self.take("&&") || self.take("||") {
            return Some(';');
        }

        let separator = self.take_letter();
        self.has_error |= matches!(separator, Some(')' | '}'));
        separator
    }
}

/// Leaves the command of `call COMMAND`, `if not exist FILE COMMAND` and `for … do COMMAND`.
fn drop_cmd_prefixes(command: &mut Command) {
    let keywords: Vec<String> = command.words.iter().map(Word::keyword).collect();
    let keywords: Vec<&str> = keywords.iter().map(String::as_str).collect();

    let prefix = match keywords[..] {
        ["rem", ..] => keywords.len(),
        ["call", ..] => 1,
        ["if", "exist" | "defined" | "errorlevel", _, ..] => 3,
        ["if", "not", "exist" | "defined" | "errorlevel", _, ..] => 4,
        ["for", ..] => keywords
            .iter()
            .position(|word| *word == "do")
            .map_or(0, |index| index + 1),
        _ => 0,
    };
    command.words.drain(..prefix);

    let starts_with_block = command.words.first().is_some_and(Word::is_block);
    command.is_expression = starts_with_block;
}
