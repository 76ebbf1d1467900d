//! Redirections and here-documents.

use super::input::CommandInput;
use super::interpreter::Interpreter;
use super::quoting;
use super::state::ShellState;
use super::syntax::SyntaxNode;
use crate::shell::argument::Argument;
use crate::shell::recorder::{OutputMode, Recorder};

/// Stands in a here-document for output that we can't know. To a shell it is an unknown variable.
const UNKNOWN_OUTPUT: &str = "${_}";

/// What the redirections of one statement come to.
#[derive(Default)]
struct Redirections<'t> {
    input: CommandInput,
    files_read: Vec<Argument>,
    files_written: Vec<WrittenFile>,
    /// Whether standard output goes to a file.
    diverts_output: bool,
    /// Whether standard output goes to another stream, as with `>&2`.
    joins_output: bool,
    /// What follows `<<END` on its line, such as `| sort`. The parser puts it in the redirection.
    continuations: Vec<SyntaxNode<'t>>,
}

struct WrittenFile {
    file: Argument,
    mode: OutputMode,
    takes_output: bool,
}

impl Interpreter<'_> {
    pub(super) fn redirected(
        &mut self,
        node: SyntaxNode<'_>,
        state: &mut ShellState,
        input: &CommandInput,
    ) {
        let start = self.observer.checkpoint();
        let redirections = self.redirections(node, state, input);

        let mut cwd = state.cwd.clone();
        self.printed = None;

        if let Some(body) = node.field("body") {
            self.statement(body, state, &redirections.input);
            // The redirection belongs to a list's last command, so it starts from that one's folder.
            if body.kind() == "list" {
                cwd.clone_from(&state.cwd);
            }
            // In `a && b > file`, what `a` prints is still shown.
            if redirections.diverts_output && body.kind() != "list" {
                self.observer.divert_since(start);
            }
        }

        let printed = self.printed.take().filter(|_| !redirections.joins_output);
        let mut recorder = Recorder::new(self.observer, self.folders.style, cwd.as_deref());
        redirections.record(printed.as_deref(), &mut recorder);
        self.printed = printed.filter(|_| !redirections.diverts_output);

        for continuation in redirections.continuations {
            let printed = self.printed.take();
            let input = CommandInput {
                is_piped: continuation.kind() == "pipeline",
                text: printed.filter(|_| is_pipe_to_one_command(continuation)),
                ..CommandInput::default()
            };
            self.statement(continuation, state, &input);
        }
    }

    /// A redirection outside a redirected statement, as in `$(<file)` and `>file command`.
    pub(super) fn lone_redirect(&mut self, redirect: SyntaxNode<'_>, state: &mut ShellState) {
        let words = self.expand_words(&redirect.fields("destination"), state);

        let mut found = Redirections::default();
        found.add_file(redirect, words);
        found.record(None, &mut self.recorder(state));
    }

    /// The text of a here-string or a here-document. Substitutions inside are followed.
    pub(super) fn here_text(
        &mut self,
        redirect: SyntaxNode<'_>,
        state: &mut ShellState,
    ) -> Option<String> {
        let parts = redirect.children();
        if redirect.kind() == "herestring_redirect" {
            let masked = self.masked_word(*parts.last()?, state)?;
            return Some(quoting::unmask(&masked));
        }

        let body = parts.iter().find(|part| part.kind() == "heredoc_body")?;
        self.sequence(*body, &mut state.clone(), &CommandInput::default());
        let mut text = String::new();
        let mut position = body.span().start;
        for part in body.children() {
            if part.kind() == "command_substitution" {
                let output = self.substitution_output(part.text(), state);
                text += body.source_at(position..part.span().start);
                text += &quoting::unmask(output.as_deref().unwrap_or(UNKNOWN_OUTPUT));
                position = part.span().end;
            }
        }
        text += body.source_at(position..body.span().end);

        if redirect.text().starts_with("<<-") {
            let lines = text.split_inclusive('\n');
            return Some(lines.map(|line| line.trim_start_matches('\t')).collect());
        }
        Some(text)
    }

    fn redirections<'t>(
        &mut self,
        statement: SyntaxNode<'t>,
        state: &mut ShellState,
        input: &CommandInput,
    ) -> Redirections<'t> {
        let mut found = Redirections {
            input: input.clone(),
            ..Redirections::default()
        };

        // This is a stack, since a here-document holds the redirections that follow it.
        let body = statement.field("body");
        let mut waiting = statement.children();
        waiting.retain(|child| Some(*child) != body);
        waiting.reverse();

        while let Some(redirect) = waiting.pop() {
            match redirect.kind() {
                "file_redirect" => {
                    let words = self.expand_words(&redirect.fields("destination"), state);
                    found.add_file(redirect, words);
                }
                "heredoc_redirect" | "herestring_redirect" => {
                    found.add_here_text(redirect, self.here_text(redirect, state));
                    waiting.extend(redirect.fields("redirect"));
                }
                _ => self.statement(redirect, state, &CommandInput::default()),
            }
        }
        found
    }
}

impl<'t> Redirections<'t> {
    /// The first of `words` is the target of `redirect`. The others are arguments of the command.
    fn add_file(&mut self, node: SyntaxNode<'_>, words: Vec<Argument>) {
        if closes_placeholder(node) {
            self.input.stray_words.extend(words);
            return;
        }

        let redirect = node.text();
        let mut words = words.into_iter();
        let target = words.next();
        self.input.stray_words.extend(words);

        let operator = redirect.trim_start_matches(|letter: char| letter.is_ascii_digit());
        let stream = &redirect[..redirect.len() - operator.len()];
        if operator.starts_with('<') {
            self.input.is_piped |= matches!(stream, "" | "0");
            self.files_read.extend(target);
            return;
        }

        let takes_output = matches!(stream, "" | "1");
        let Some(file) = target else {
            return;
        };
        if operator.starts_with(">&") && !names_a_file(&file) {
            self.joins_output |= takes_output;
            return;
        }

        let mode = if operator.trim_start_matches('&').starts_with(">>") {
            OutputMode::Append
        } else {
            OutputMode::Overwrite
        };
        self.diverts_output |= takes_output;
        self.files_written.push(WrittenFile {
            file,
            mode,
            takes_output,
        });
    }

    /// Of several files for standard output, the last gets what is `printed`.
    fn record(&self, printed: Option<&str>, recorder: &mut Recorder<'_>) {
        for file in &self.files_read {
            recorder.record_read(file);
        }

        let files = &self.files_written;
        let receiver = files.iter().rposition(|written| written.takes_output);
        for (index, written) in files.iter().enumerate() {
            let text = printed.filter(|_| receiver == Some(index));
            recorder.record_output(&written.file, text, written.mode);
        }
    }

    fn add_here_text(&mut self, redirect: SyntaxNode<'t>, text: Option<String>) {
        self.input.text = text;
        self.input.is_piped = true;

        self.continuations.extend(redirect.fields("right"));
        for child in redirect.children() {
            if child.kind() == "pipeline" {
                self.continuations.push(child);
            }
        }
    }
}

/// In `show <name> file`, from a manual, nobody means to overwrite `file`. Nor would it run.
fn closes_placeholder(redirect: SyntaxNode<'_>) -> bool {
    let is_of_name = |letter: char| letter.is_alphanumeric() || "-_./| ".contains(letter);
    let before = redirect.source_at(0..redirect.span().start);
    let (opening, name) = before.split_at(before.trim_end_matches(is_of_name).len());

    redirect.text().starts_with('>')
        && opening.ends_with('<')
        && !opening.ends_with("<<")
        && !name.is_empty()
        && name.trim() == name
}

/// The target of `>&` may also be a stream, as in `2>&1`.
fn names_a_file(target: &Argument) -> bool {
    let is_of_stream = |letter: char| letter.is_ascii_digit() || letter == '-';
    target
        .text()
        .is_some_and(|text| !text.chars().all(is_of_stream))
}

/// A longer pipeline would give its input to its last stage.
fn is_pipe_to_one_command(continuation: SyntaxNode<'_>) -> bool {
    let [stage] = continuation.children()[..] else {
        return false;
    };

    continuation.kind() == "pipeline" && stage.field("body").unwrap_or(stage).kind() == "command"
}
