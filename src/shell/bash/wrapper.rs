//! Programs that run their arguments as a command, such as `sudo` and `xargs`.

use super::input::CommandInput;
use super::interpreter::Interpreter;
use super::state::ShellState;
use crate::shell::action::CallAction;
use crate::shell::argument::Argument;
use crate::shell::options::{OptionNames, Options};

#[rustfmt::skip]
const PYTHON_RUNNER_OPTIONS: OptionNames = &[
    "p", "with", "python", "project", "from", "directory", "extra", "group", "package", "env-file",
];
const NODE_RUNNER_OPTIONS: OptionNames = &["p", "w", "F", "package", "workspace", "filter"];
/// With one of these, a package runner starts its command in another folder.
#[rustfmt::skip]
const RUNS_ELSEWHERE: OptionNames = &[
    "w", "r", "F", "workspace", "workspaces", "recursive", "filter", "directory",
];
const MOST_XARGS_LINES: usize = 32;
const LONGEST_XARGS_INPUT: usize = 1024;
const SUDO_OPTIONS: OptionNames = &["u", "g", "p", "C", "D", "h", "R", "T", "U", "user", "group"];

static WRAPPERS: [Wrapper; 33] = [
    Wrapper::new("builtin", &[]),
    Wrapper::new("bundle", &[]).with_subcommand("exec"),
    Wrapper::new("bunx", NODE_RUNNER_OPTIONS),
    Wrapper::new("busybox", &[]),
    Wrapper::new("command", &[]),
    Wrapper::new("doas", &["u", "C"]),
    Wrapper::new("env", &["u", "C", "S", "unset", "chdir"]),
    Wrapper::new("exec", &["a"]),
    Wrapper::new("harness", &["show", "lines"]).with_subcommand("capture"),
    Wrapper::new("ionice", &["c", "n"]),
    Wrapper::new("nice", &["n", "adjustment"]),
    Wrapper::new("nohup", &[]),
    Wrapper::new("npm", NODE_RUNNER_OPTIONS).with_subcommand("exec"),
    Wrapper::new("npx", NODE_RUNNER_OPTIONS),
    Wrapper::new("pnpm", NODE_RUNNER_OPTIONS).with_subcommand("dlx"),
    Wrapper::new("pnpm", NODE_RUNNER_OPTIONS).with_subcommand("exec"),
    Wrapper::new("pnpx", NODE_RUNNER_OPTIONS),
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
    Wrapper::new("uvx", PYTHON_RUNNER_OPTIONS),
    Wrapper::new("watch", &["n", "interval"]),
    Wrapper::new("wsl", &["d", "u", "cd", "distribution", "user"]),
    Wrapper::new("xargs", &["a", "d", "E", "I", "L", "n", "P", "s"]),
    Wrapper::new("yarn", NODE_RUNNER_OPTIONS).with_subcommand("dlx"),
    Wrapper::new("yarn", NODE_RUNNER_OPTIONS).with_subcommand("exec"),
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
        let first = arguments.first().and_then(Argument::text);

        WRAPPERS.iter().find(|wrapper| {
            wrapper.program == program
                && (wrapper.subcommand.is_none() || wrapper.subcommand == first)
        })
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
            // `sudo -l` only tells whether it would.
            "sudo" if options.has(&["l", "list"]) => {}
            // These run in the same shell, so a `cd` behind them lasts.
            "command" | "builtin" => self.run(&words, state, input),
            "watch" if words.len() == 1 => {
                self.script(words[0].text().unwrap_or_default(), &mut state.clone());
            }
            "env" | "wsl" => {
                let mut child = state.clone();
                if let Some(folder) = options.values(&["C", "cd", "chdir"]).last() {
                    child.cwd = state.resolve_folder(folder);
                }
                self.run(&words, &mut child, input);
            }
            "xargs" => {
                for words in commands_of_xargs(words, &options, input) {
                    self.run(&words, &mut state.clone(), &input.inherited());
                }
                self.printed = None;
            }
            "bunx" | "npm" | "npx" | "pnpm" | "pnpx" | "uv" | "uvx" | "yarn" => {
                let mut child = state.clone();
                if options.has(RUNS_ELSEWHERE) {
                    child.cwd = None;
                }
                if let Some(Argument::Text(package)) = words.first_mut() {
                    drop_version(package);
                }

                // It may fetch a package, whatever that then does.
                if wrapper.program != "uv" {
                    self.observer.observe(CallAction::Works);
                }
                self.run(&words, &mut child, input);
            }
            _ => self.run(&words, &mut state.clone(), input),
        }
    }
}

/// `prettier` for `prettier@3`. The `@` of a scope stands first.
fn drop_version(package: &mut String) {
    if let Some(start) = package.rfind('@').filter(|start| *start > 0)
        && !package[start..].contains('/')
    {
        package.truncate(start);
    }
}

/// What `xargs` runs: `words` with its input after them, or with each line for a placeholder.
fn commands_of_xargs(
    mut words: Vec<Argument>,
    options: &Options,
    input: &CommandInput,
) -> Vec<Vec<Argument>> {
    let text = input.text.as_deref();
    let default_placeholder = options.has(&["i"]).then_some("{}");
    let Some(placeholder) = options.texts(&["I"]).next().or(default_placeholder) else {
        match text {
            Some(text) => words.extend(text.split_whitespace().map(Argument::literal)),
            None => words.push(Argument::Unknown),
        }
        return vec![words];
    };

    let fill = |word: &Argument, line: Option<&str>| match (word, line) {
        (Argument::Text(text), Some(line)) if text.len() <= LONGEST_XARGS_INPUT => {
            Argument::Text(text.replace(placeholder, line))
        }
        (_, None) if word.is(placeholder) => Argument::Unknown,
        _ => word.clone(),
    };
    let command = |line| words.iter().map(|word| fill(word, line)).collect();

    // Only short lines and words are filled in, since a word may hold the placeholder many times.
    match text.filter(|text| text.len() <= LONGEST_XARGS_INPUT && !placeholder.is_empty()) {
        Some(text) => text
            .lines()
            .take(MOST_XARGS_LINES)
            .map(Some)
            .map(command)
            .collect(),
        None => vec![command(None)],
    }
}
