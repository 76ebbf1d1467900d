//! Following a script for `cmd` or PowerShell, with the state and the programs that bash has.

use super::command::prints_no_names;
use super::input::CommandInput;
use super::interpreter::Interpreter;
use super::quoting::{Quoting, unmask};
use super::state::{ShellState, VariableValue};
use crate::model::rule::program_name;
use crate::shell::action::CallAction;
use crate::shell::argument::Argument;
use crate::shell::windows::{self, Command, Job, Meaning, Piece, WindowsShell, Word};
use crate::text::case::Case;

/// A variable can be doubled in each line, so a longer word counts as unknown.
const LONGEST_WORD: usize = 256 * 1024;

/// Filters through which a file is still shown.
const PASS_TEXT_ON: [&str; 5] = ["more", "out-host", "out-string", "select", "select-object"];

impl Interpreter<'_> {
    /// `cmd /c SCRIPT` or `pwsh -Command SCRIPT`. `program` is the name that it is started by.
    pub(super) fn windows_child(
        &mut self,
        shell: WindowsShell,
        program: &str,
        arguments: &[Argument],
        state: &ShellState,
        input: &CommandInput,
    ) {
        let mut child = state.for_child_shell();
        child.case = Case::Ignored;

        let launch = windows::launch(program, arguments);
        if let Some(folder) = launch.folder {
            child.cwd = state.resolve_folder(&self.windows_path(folder));
        }

        match (launch.job, &input.text) {
            (Job::Script(script), _) => self.windows_script(shell, &script, &mut child),
            (Job::Input, Some(script)) => self.windows_script(shell, script, &mut child),
            (Job::File(words), _) => {
                self.note_run(words, &child);
                self.observer.observe(CallAction::Works);
            }
            (Job::Input | Job::Unknown, _) => self.observer.observe(CallAction::Unclear),
        }
    }

    pub(super) fn windows_script(
        &mut self,
        shell: WindowsShell,
        source: &str,
        state: &mut ShellState,
    ) {
        if !self.may_parse(source) {
            self.observer.observe(CallAction::Unclear);
            return;
        }
        state.case = Case::Ignored;

        let script = windows::parse(shell, source);
        let start = self.observer.checkpoint();
        let mut pipeline_start = start;

        for command in &script.commands {
            if !command.is_piped {
                pipeline_start = self.observer.checkpoint();
            } else if !PASS_TEXT_ON.contains(&command.name().as_str()) {
                self.observer.divert_since(pipeline_start);
            }

            self.nested(|interpreter| interpreter.windows_command(shell, command, state));
            if command.assigns.is_some() || command.outputs.iter().any(|file| file.takes_output) {
                self.observer.divert_since(pipeline_start);
            }
        }

        if script.has_error {
            self.observer.doubt_since(start);
        }
    }

    fn windows_command(&mut self, shell: WindowsShell, command: &Command, state: &mut ShellState) {
        let input = CommandInput {
            is_piped: command.is_piped,
            text: self.printed.take().filter(|_| command.is_piped),
            ..CommandInput::default()
        };
        let words: Vec<Argument> = command
            .words
            .iter()
            .map(|word| self.windows_word(shell, word, state))
            .collect();

        self.printed = None;
        if !command.is_expression {
            self.windows_run(shell, &words, state, &input);
        } else if let [value] = &words[..] {
            self.printed = value.text().map(str::to_owned);
        }

        let printed = self.printed.take();
        for output in &command.outputs {
            let word = self.windows_word(shell, &output.file, state);
            let file = self.windows_path(&word);
            let text = printed.as_deref().filter(|_| output.takes_output);
            self.recorder(state).record_output(&file, text, output.mode);
        }

        if let Some(name) = &command.assigns {
            let value = printed.clone().map(VariableValue::from_masked);
            state.set_variable(name, value);
        }
        self.printed = printed;
    }

    fn windows_run(
        &mut self,
        shell: WindowsShell,
        words: &[Argument],
        state: &mut ShellState,
        input: &CommandInput,
    ) {
        let Some(meaning) = windows::meaning(words, self.folders) else {
            let words = self.words_of_program(words);
            self.run(&words, state, input);
            return;
        };
        self.note_run(words, state);

        match meaning {
            Meaning::Like { words, text } => {
                if !prints_no_names(&words) {
                    self.expand_globs(&words, state);
                }
                let input = CommandInput {
                    text: text.or_else(|| input.text.clone()),
                    ..input.inherited()
                };
                let program = words[0].text().unwrap_or_default();
                self.follow_program(program, &words, state, &input);
            }
            Meaning::Lists { folders, walk } => self.recorder(state).record_walks(&folders, &walk),
            Meaning::Evaluates(Some(script)) => self.windows_script(shell, &script, state),
            Meaning::Evaluates(None) => self.observer.observe(CallAction::Unclear),
            Meaning::Prints(text) => self.printed = text,
            Meaning::PrintsFolder => self.printed.clone_from(&state.cwd),
        }
    }

    /// Scripts inside the word are followed, even if its value can't be known.
    fn windows_word(
        &mut self,
        shell: WindowsShell,
        word: &Word,
        state: &mut ShellState,
    ) -> Argument {
        let mut joined = Some(String::new());

        for piece in &word.pieces {
            let value = match piece {
                Piece::Text(text) => Some(text.clone()),
                Piece::Variable(name) => self.expand_variable(name, state, Quoting::Unquoted),
                Piece::Script(source) => self.windows_block(shell, source, state),
            };
            joined = joined
                .zip(value)
                .map(|(before, value)| before + &value)
                .filter(|joined| joined.len() <= LONGEST_WORD);
        }

        joined.map_or(Argument::Unknown, Argument::Text)
    }

    /// What a script in brackets prints. It may be a branch, and so is not sure to run.
    fn windows_block(
        &mut self,
        shell: WindowsShell,
        source: &str,
        state: &mut ShellState,
    ) -> Option<String> {
        let mut branch = state.clone();
        self.printed = None;
        self.windows_script(shell, source, &mut branch);
        state.merge(branch);

        let known = || Some(unmask(&self.substitution_output(source, state)?));
        self.printed.clone().or_else(known)
    }

    /// Most programs expand a wildcard themselves. Another shell gets its script as it is.
    fn words_of_program(&self, words: &[Argument]) -> Vec<Argument> {
        let program = words.first().and_then(Argument::text).map(program_name);
        if program.and_then(WindowsShell::named).is_some() {
            return words.to_vec();
        }

        let as_operand = |word| match self.windows_path(word) {
            Argument::Text(pattern) if pattern.contains('*') => Argument::Glob(pattern),
            other => other,
        };
        words.iter().map(as_operand).collect()
    }

    fn windows_path(&self, word: &Argument) -> Argument {
        match word.text() {
            Some(text) => Argument::Text(windows::path(text, self.folders)),
            None => Argument::Unknown,
        }
    }
}
