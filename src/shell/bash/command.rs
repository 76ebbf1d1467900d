//! One simple command: a function, a built-in, an interpreter of further code, or a program.

use super::input::CommandInput;
use super::interpreter::Interpreter;
use super::output::printed_by;
use super::state::ShellState;
use super::syntax::SyntaxNode;
use super::wrapper::Wrapper;
use crate::model::file_edit;
use crate::model::rule::{program_case, program_name};
use crate::shell::action::CallAction;
use crate::shell::argument::Argument;
use crate::shell::inline;
use crate::shell::options::{OptionNames, Options};
use crate::shell::programs::{self, Invocation};
use crate::shell::windows::WindowsShell;
/// Programs that don't print the names that they are given: `git add docs/*` is no listing.
const PRINT_NO_NAMES: [&str; 8] = [
    "git", "harness", "rm", "cp", "mv", "chmod", "chown", "touch",
];

const NODE: InlineLanguage = InlineLanguage {
    value_options: &["e", "p", "r", "eval", "print", "require"],
    code_options: &["e", "p", "eval", "print"],
};

const PYTHON: InlineLanguage = InlineLanguage {
    value_options: &["c", "m", "W", "X"],
    code_options: &["c"],
};

/// How a program is given code on its command line.
struct InlineLanguage {
    /// Its options that take a value.
    value_options: OptionNames,
    /// Those of them whose value is code.
    code_options: OptionNames,
}

impl Interpreter<'_> {
    /// Expands a command's words, and follows what they run.
    pub(super) fn command(
        &mut self,
        node: SyntaxNode<'_>,
        state: &mut ShellState,
        input: &CommandInput,
    ) {
        let mut words = Vec::new();
        let mut input = input.clone();
        // In `X=1 program`, only that program sees the variable.
        let mut own_state: Option<ShellState> = None;

        for part in node.children() {
            match part.kind() {
                "variable_assignment" => {
                    self.assignment(part, own_state.get_or_insert_with(|| state.clone()));
                }
                "file_redirect" => self.statement(part, state, &CommandInput::default()),
                "herestring_redirect" => {
                    input.text = self.here_text(part, state);
                    input.is_piped = true;
                }
                _ => words.extend(self.expand_word(part, state)),
            }
        }
        words.append(&mut input.stray_words);
        self.printed = None;

        if !prints_no_names(&words) {
            self.expand_globs(&words, state);
        }

        // A `cd` lasts beyond the command, even with variables before it.
        let is_cd = words.first().is_some_and(|program| program.is("cd"));
        match &mut own_state {
            Some(own_state) if !is_cd => self.run(&words, own_state, &input),
            _ => self.run(&words, state, &input),
        }
    }

    /// Follows a command whose words are expanded.
    pub(super) fn run(&mut self, words: &[Argument], state: &mut ShellState, input: &CommandInput) {
        let [first, arguments @ ..] = words else {
            return;
        };
        let Some(path) = first.text() else {
            self.observer.observe(CallAction::Unclear);
            return;
        };

        if let Some(body) = state.function(program_name(path)).map(str::to_owned) {
            state.set_parameters(arguments);
            self.nested_script(&body, state);
            return;
        }
        self.note_run(words, state);
        let program = program_case(path, state.case).fold(program_name(path));
        self.follow_program(&program, words, state, input);
    }

    /// Tells of a program that runs, whether or not we can follow it.
    pub(super) fn note_run(&mut self, words: &[Argument], state: &ShellState) {
        if let [first, arguments @ ..] = words
            && let Some(path) = first.text()
        {
            self.observer.observe(CallAction::Runs {
                program: program_name(path),
                arguments,
                case: program_case(path, state.case),
            });
        }
    }

    /// `program` is the name by which we know the first of `words`.
    pub(super) fn follow_program(
        &mut self,
        program: &str,
        words: &[Argument],
        state: &mut ShellState,
        input: &CommandInput,
    ) {
        let arguments = &words[1..];
        if let Some(wrapper) = Wrapper::find(program, arguments) {
            self.nested(|shell| shell.wrapped_command(wrapper, arguments, state, input));
            return;
        }

        match program {
            "cd" | "pushd" | "popd" => self.change_folder(program, arguments, state),
            "eval" => self.eval(arguments, state),
            "read" | "mapfile" => forget_variables(arguments, state),
            "apply_patch" | "applypatch" => self.apply_patch(arguments, state, input),
            "git" | "patch" => {
                self.program(program, words, state, input);
                self.apply_diff(program, arguments, state, input);
            }
            "find" | "bfs" | "gfind" => {
                self.program(program, words, state, input);
                self.found_commands(arguments, state);
            }
            "bash" | "sh" | "zsh" | "dash" | "ksh" | "fish" => {
                self.child_shell(arguments, state, input);
            }
            "cmd" => self.windows_child(WindowsShell::Cmd, program, arguments, state, input),
            "powershell" | "pwsh" => {
                self.windows_child(WindowsShell::PowerShell, program, arguments, state, input);
            }
            "node" | "nodejs" | "bun" => self.inline_code(&NODE, arguments, state, input),
            _ if program.starts_with("python") || program == "py" => {
                self.note_run(python_module(arguments), state);
                self.inline_code(&PYTHON, arguments, state, input);
            }
            _ => self.program(program, words, state, input),
        }
    }

    fn change_folder(&self, builtin: &str, arguments: &[Argument], state: &mut ShellState) {
        let before = state.cwd.clone();
        let options = Options::anywhere(arguments, &[]);

        state.cwd = match (builtin, options.operands.first()) {
            ("popd", _) => state.pushed_folders.pop().unwrap_or_else(|| before.clone()),
            ("cd", None) => self.folders.home.map(str::to_owned),
            (_, Some(Argument::Text(folder))) if folder == "-" => state.previous_cwd.clone(),
            (_, Some(folder)) => state.resolve_folder(folder),
            (_, None) => None,
        };

        if builtin == "pushd" {
            state.pushed_folders.push(before.clone());
        }
        state.previous_cwd = before;
    }

    fn eval(&mut self, arguments: &[Argument], state: &mut ShellState) {
        let words: Option<Vec<&str>> = arguments.iter().map(Argument::text).collect();

        match words {
            Some(words) => self.nested_script(&words.join(" "), state),
            None => self.observer.observe(CallAction::Unclear),
        }
    }

    fn found_commands(&mut self, arguments: &[Argument], state: &ShellState) {
        let start = self.observer.checkpoint();

        for command in programs::commands_of_find(arguments) {
            let mut child = state.for_child_shell();
            if command.runs_elsewhere {
                child.cwd = None;
            }
            self.nested(|shell| shell.run(&command.words, &mut child, &CommandInput::default()));
        }

        self.observer.forget_looks_since(start);
        self.printed = None;
    }

    fn apply_patch(&mut self, arguments: &[Argument], state: &ShellState, input: &CommandInput) {
        let given = arguments.first().and_then(Argument::text);
        let patch = input.text.as_deref().or(given).unwrap_or_default();

        for edit in file_edit::in_patch(patch) {
            self.recorder(state)
                .record_edit(&Argument::literal(&edit.path), &edit);
        }
    }

    fn apply_diff(
        &mut self,
        program: &str,
        arguments: &[Argument],
        state: &ShellState,
        input: &CommandInput,
    ) {
        let text = input.text.as_deref().unwrap_or_default();

        for edit in super::diff::edits(program, arguments, text) {
            self.recorder(state)
                .record_edit(&Argument::literal(&edit.path), &edit);
        }
    }

    /// `bash -c SCRIPT`, `bash FILE`, or `bash` with a script as its input.
    fn child_shell(&mut self, arguments: &[Argument], state: &ShellState, input: &CommandInput) {
        let options = Options::leading(arguments, &["o", "O", "rcfile", "init-file"]);
        let mut child = state.for_child_shell();

        let only_checks_syntax = options.has(&["n"]);
        let script = if only_checks_syntax && (options.has(&["c"]) || options.operands.is_empty()) {
            return;
        } else if options.has(&["c"]) {
            // The word after the script is `$0`.
            child.set_parameters(options.operands.get(2..).unwrap_or_default());
            options.operands.first().and_then(Argument::text)
        } else if let Some(file) = options.operands.first() {
            self.recorder(state).record_use(file);
            self.observer.observe(CallAction::Works);
            if !only_checks_syntax {
                self.note_run(&options.operands, state);
            }
            return;
        } else {
            input.text.as_deref()
        };

        match script {
            Some(script) => self.nested_script(script, &mut child),
            None => self.observer.observe(CallAction::Unclear),
        }
    }

    fn inline_code(
        &mut self,
        language: &InlineLanguage,
        arguments: &[Argument],
        state: &ShellState,
        input: &CommandInput,
    ) {
        let options = Options::leading(arguments, language.value_options);
        let reads_stdin = options.operands.first().is_none_or(|file| file.is("-"));
        let code = match options.texts(language.code_options).next() {
            Some(code) => code,
            None if reads_stdin => input.text.as_deref().unwrap_or_default(),
            None => "",
        };

        let mut recorder = self.recorder(state);
        recorder.record(CallAction::Works);
        for file in &options.operands {
            recorder.record_use(file);
        }

        for command in inline::follow(code, &mut recorder) {
            self.nested_script(&command, &mut state.clone());
        }
    }

    /// A program that runs no code that we can see.
    fn program(
        &mut self,
        program: &str,
        words: &[Argument],
        state: &ShellState,
        input: &CommandInput,
    ) {
        let [first_word, arguments @ ..] = words else {
            return;
        };
        let path = first_word.text().unwrap_or_default();
        let invocation = Invocation {
            program,
            arguments,
            is_piped: input.is_piped,
            input: input.text.as_deref(),
            project_root: self.folders.project_root,
        };

        let mut recorder = self.recorder(state);
        // A bare name is looked up in `PATH`, so it means no file in the working folder.
        if path.contains('/') {
            recorder.record_use(first_word);
        }
        programs::follow(invocation, &mut recorder);
        self.printed = printed_by(invocation.program, arguments, invocation.input);
    }
}

/// The module after `-m`, with its arguments. It is empty if Python is given other code.
fn python_module(arguments: &[Argument]) -> &[Argument] {
    let is_own_flag = |word: &&Argument| {
        let is_option = word.text().is_some_and(|text| text.starts_with('-'));
        is_option && !word.is_any_of(&["-", "-c", "-m"])
    };

    match &arguments[arguments.iter().take_while(is_own_flag).count()..] {
        [option, module @ ..] if option.is("-m") => module,
        _ => &[],
    }
}

pub(super) fn prints_no_names(words: &[Argument]) -> bool {
    match words.first() {
        Some(program) if program.is("sed") => words.iter().any(|word| word.is("-i")),
        Some(program) => program.is_any_of(&PRINT_NO_NAMES),
        None => false,
    }
}

/// The variables that `read` sets hold what we can't know.
fn forget_variables(names: &[Argument], state: &mut ShellState) {
    for name in names.iter().filter_map(Argument::text) {
        state.set_variable(name, None);
    }
}
