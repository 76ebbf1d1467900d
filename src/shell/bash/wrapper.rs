//! Programs that run their arguments as a command, such as `sudo` and `xargs`.

use super::input::CommandInput;
use super::interpreter::Interpreter;
use super::state::ShellState;
use crate::shell::argument::Argument;
use crate::shell::options::{OptionNames, Options};

const PYTHON_RUNNER_OPTIONS: OptionNames = &["with", "python", "project"];
const SUDO_OPTIONS: OptionNames = &["u", "g", "p", "C", "D", "h", "R", "T", "U", "user", "group"];

static WRAPPERS: [Wrapper; 22] = [
    Wrapper::new("builtin", &[]),
    Wrapper::new("busybox", &[]),
    Wrapper::new("command", &[]),
    Wrapper::new("doas", &["u", "C"]),
    Wrapper::new("env", &["u", "C", "S", "unset", "chdir"]),
    Wrapper::new("exec", &["a"]),
    Wrapper::new("harness", &["show", "lines"]).with_subcommand("capture"),
    Wrapper::new("ionice", &["c", "n"]),
    Wrapper::new("nice", &["n", "adjustment"]),
    Wrapper::new("nohup", &[]),
    Wrapper::new("pdm", PYTHON_RUNNER_OPTIONS).with_subcommand("run"),
    Wrapper::new("pipenv", PYTHON_RUNNER_OPTIONS).with_subcommand("run"),
    Wrapper::new("poetry", PYTHON_RUNNER_OPTIONS).with_subcommand("run"),
    Wrapper::new("rtk", &[]),
    Wrapper::new("setsid", &[]),
    Wrapper::new("stdbuf", &["i", "o", "e"]),
    Wrapper::new("sudo", SUDO_OPTIONS),
    Wrapper::new("time", &["f", "o"]),
    Wrapper::new("timeout", &["s", "k", "signal", "kill-after"]).with_own_operands(1),
    Wrapper::new("uv", PYTHON_RUNNER_OPTIONS).with_subcommand("run"),
    Wrapper::new("watch", &["n", "interval"]),
    Wrapper::new("xargs", &["a", "d", "E", "I", "L", "n", "P", "s"]),
];

/// How to find the command among a wrapping program's arguments.
pub(super) struct Wrapper {
    program: &'static str,
    /// If there is one, the program is a wrapper only with this as its first argument.
    subcommand: Option<&'static str>,
    /// Its options that take a value.
    value_options: OptionNames,
    /// How many operands come before the command, such as the duration of `timeout`.
    own_operands: usize,
}

impl Wrapper {
    pub(super) fn find(program: &str, arguments: &[Argument]) -> Option<&'static Self> {
        let wrapper = WRAPPERS.iter().find(|wrapper| wrapper.program == program)?;

        match wrapper.subcommand {
            Some(subcommand) if !arguments.first()?.is(subcommand) => None,
            _ => Some(wrapper),
        }
    }

    const fn new(program: &'static str, value_options: OptionNames) -> Self {
        Self {
            program,
            subcommand: None,
            value_options,
            own_operands: 0,
        }
    }

    const fn with_subcommand(mut self, subcommand: &'static str) -> Self {
        self.subcommand = Some(subcommand);
        self
    }

    const fn with_own_operands(mut self, count: usize) -> Self {
        self.own_operands = count;
        self
    }

    fn options(&self, arguments: &[Argument]) -> Options {
        let after_subcommand = &arguments[usize::from(self.subcommand.is_some())..];
        Options::leading(after_subcommand, self.value_options)
    }

    /// The words of the wrapped command, without any `NAME=value` before it.
    fn command(&self, options: &Options) -> Vec<Argument> {
        options
            .operands
            .iter()
            .skip(self.own_operands)
            .skip_while(|word| word.text().is_some_and(|text| text.contains('=')))
            .cloned()
            .collect()
    }
}

impl Interpreter<'_> {
    /// Follows the command that `wrapper` runs.
    pub(super) fn wrapped_command(
        &mut self,
        wrapper: &Wrapper,
        arguments: &[Argument],
        state: &mut ShellState,
        input: &CommandInput,
    ) {
        let options = wrapper.options(arguments);
        let mut words = wrapper.command(&options);

        match wrapper.program {
            // `command -v` only looks the name up.
            "command" if options.has(&["v", "V"]) => {}
            // These run in the same shell, so a `cd` behind them lasts.
            "command" | "builtin" => self.run(&words, state, input),
            "watch" if words.len() == 1 => {
                self.script(words[0].text().unwrap_or_default(), &mut state.clone());
            }
            "env" => {
                let mut child = state.clone();
                if let Some(folder) = options.values(&["C", "chdir"]).last() {
                    child.cwd = state.resolve_folder(folder);
                }
                self.run(&words, &mut child, input);
            }
            "xargs" => {
                words.extend(added_by_xargs(&options, input));
                self.run(&words, &mut state.clone(), input);
            }
            _ => self.run(&words, &mut state.clone(), input),
        }
    }
}

/// The arguments that `xargs` takes from its input.
fn added_by_xargs(options: &Options, input: &CommandInput) -> Vec<Argument> {
    let uses_placeholder = options.has(&["I", "i"]);

    match &input.text {
        Some(text) if !uses_placeholder => text.split_whitespace().map(Argument::literal).collect(),
        _ => vec![Argument::Unknown],
    }
}
