//! Redirections and here-documents.

use super::input::CommandInput;
use super::interpreter::Interpreter;
use super::quoting;
use super::state::ShellState;
use super::syntax::SyntaxNode;
use crate::shell::argument::Argument;

/// What the redirections of one statement come to.
#[derive(Default)]
struct Redirections<'t> {
    input: CommandInput,
    files_read: Vec<Argument>,
    files_written: Vec<Argument>,
    /// Whether standard output goes to a file.
    diverts_output: bool,
    /// What follows `<<END` on its line, such as `| sort`. The parser puts it in the redirection.
    continuations: Vec<SyntaxNode<'t>>,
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

        if let Some(body) = node.field("body") {
            self.statement(body, state, &redirections.input);
            // In `a && b > file`, what `a` prints is still shown.
            if redirections.diverts_output && body.kind() != "list" {
                self.observer.divert_since(start);
            }
        }

        // The redirection belongs to the last command, so it starts from that one's folder.
        let mut recorder = self.recorder(state);
        for file in &redirections.files_read {
            recorder.record_read(file);
        }
        for file in &redirections.files_written {
            recorder.record_write(file);
        }

        for continuation in redirections.continuations {
            let input = CommandInput {
                is_piped: continuation.kind() == "pipeline",
                ..CommandInput::default()
            };
            self.statement(continuation, state, &input);
        }
    }

    /// A `<file` outside a redirected statement, as in `$(<file)`.
    pub(super) fn lone_input(&mut self, redirect: SyntaxNode<'_>, state: &mut ShellState) {
        for word in redirect.fields("destination") {
            for file in self.expand_word(word, state) {
                self.recorder(state).record_read(&file);
            }
        }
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
        Some(body.text().to_owned())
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
                    found.add_file(redirect.text(), words);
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
    fn add_file(&mut self, redirect: &str, words: Vec<Argument>) {
        let mut words = words.into_iter();
        let target = words.next();
        self.input.stray_words.extend(words);

        let is_input = redirect.starts_with('<');
        self.input.is_piped |= is_input;

        // The target of `2>&1` is no file.
        if redirect.contains(">&") {
            return;
        }
        if is_input {
            self.files_read.extend(target);
        } else {
            self.files_written.extend(target);
            self.diverts_output |= !redirect.starts_with('2');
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
