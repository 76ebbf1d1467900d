//! What a shell remembers from one command to the next.

use std::collections::HashMap;

use super::quoting::{self, Quoting};
use crate::shell::argument::Argument;
use crate::text::case::Case;
use crate::text::path_style::PathStyle;

/// Each pipe and branch copies the variables and functions, so further ones stay unknown.
const MOST_NAMES: usize = 64;

/// The folders, variables and functions of one shell. `None` is a value that we can't know.
#[derive(Clone, Default)]
pub(super) struct ShellState {
    pub cwd: Option<String>,
    /// Where `cd -` leads.
    pub previous_cwd: Option<String>,
    /// The stack of `pushd` and `popd`.
    pub pushed_folders: Vec<Option<String>>,
    /// Of the names of programs.
    pub case: Case,
    style: PathStyle,
    variables: HashMap<String, Option<VariableValue>>,
    /// The source of each function's body.
    functions: HashMap<String, String>,
}

/// What a variable holds.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct VariableValue {
    masked: String,
    /// It stands for a pattern's matches or an array's items, which quotes don't make one word.
    ignores_quotes: bool,
}

impl ShellState {
    /// A folder that is not absolute is unknown.
    pub(super) fn starting_in(cwd: &str, style: PathStyle) -> Self {
        Self {
            cwd: style.resolve(None, cwd),
            case: match style {
                PathStyle::Unix => Case::Sensitive,
                PathStyle::Windows => Case::Ignored,
            },
            style,
            ..Self::default()
        }
    }

    /// What a shell knows that this one starts. It would see only the exported variables, but we
    /// don't track which those are.
    pub(super) fn for_child_shell(&self) -> Self {
        let mut child = self.clone();
        child.functions.clear();
        child
    }

    /// Where a change to `folder` would lead.
    pub(super) fn resolve_folder(&self, folder: &Argument) -> Option<String> {
        match folder {
            Argument::Text(path) => self.style.resolve(self.cwd.as_deref(), path),
            Argument::Glob(_) | Argument::Unknown => None,
        }
    }

    /// `None` if the script has not set it, and `Some(None)` if we don't know to what.
    pub(super) fn variable(&self, name: &str) -> Option<&Option<VariableValue>> {
        self.variables.get(name)
    }

    pub(super) fn set_variable(&mut self, name: &str, value: Option<VariableValue>) {
        insert_bounded(&mut self.variables, name, value);
    }

    pub(super) fn unset_variable(&mut self, name: &str) {
        self.variables.remove(name);
    }

    /// Sets `$1` to `$9`, and `$@` if that is one word.
    pub(super) fn set_parameters(&mut self, arguments: &[Argument]) {
        for number in 1..=9 {
            let value = arguments.get(number - 1).and_then(VariableValue::of);
            self.variables.insert(number.to_string(), value);
        }

        let all = match arguments {
            [only] => VariableValue::of(only),
            _ => None,
        };
        self.variables.insert("@".to_owned(), all);
    }

    pub(super) fn function(&self, name: &str) -> Option<&str> {
        self.functions.get(name).map(String::as_str)
    }

    pub(super) fn define_function(&mut self, name: &str, body: &str) {
        insert_bounded(&mut self.functions, name, body.to_owned());
    }

    /// After a branch that may not have run, whatever it changed is unknown.
    pub(super) fn merge(&mut self, branch: Self) {
        if self.cwd != branch.cwd {
            self.cwd = None;
        }

        for (name, value) in branch.variables {
            if self.variable(&name) != Some(&value) {
                self.set_variable(&name, None);
            }
        }
    }
}

impl VariableValue {
    pub(super) fn from_masked(masked: String) -> Self {
        Self {
            masked,
            ignores_quotes: false,
        }
    }

    pub(super) fn of(argument: &Argument) -> Option<Self> {
        Some(Self {
            masked: argument.text()?.to_owned(),
            ignores_quotes: matches!(argument, Argument::Glob(_)),
        })
    }

    pub(super) fn of_array(items: &[Argument]) -> Option<Self> {
        let items: Vec<&str> = items.iter().map(Argument::text).collect::<Option<_>>()?;
        Some(Self {
            masked: items.join(" "),
            ignores_quotes: true,
        })
    }

    /// The masked text that the variable expands to. The quotes around the place of use count,
    /// and those of the assignment don't.
    pub(super) fn expand(&self, quoting: Quoting) -> String {
        let text = quoting::unmask(&self.masked);

        if quoting == Quoting::DoubleQuoted && !self.ignores_quotes {
            quoting::mask(&text)
        } else {
            text
        }
    }
}

fn insert_bounded<T>(known: &mut HashMap<String, T>, name: &str, value: T) {
    if known.len() < MOST_NAMES || known.contains_key(name) {
        known.insert(name.to_owned(), value);
    }
}
