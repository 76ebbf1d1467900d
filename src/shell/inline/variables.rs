//! Working out the paths that inline code names, directly or through variables.

use std::collections::HashMap;

use super::token::Token::{self, Name, Symbol, Text};
use super::token::until_parenthesis;
use crate::text::paths;

/// Functions that make a path of their arguments.
const PATH_BUILDERS: [&str; 3] = ["Path", "join", "resolve"];
/// Keyword arguments that say which folder to list.
const FOLDER_KEYWORDS: [&str; 2] = ["path", "top"];
/// Keyword arguments that say where a glob's pattern starts.
const GLOB_BASE_KEYWORDS: [&str; 2] = ["root_dir", "cwd"];

/// The variables that hold a path that we know.
#[derive(Default)]
pub(super) struct PathVariables<'c>(HashMap<&'c str, String>);

/// What a function is called on.
pub(super) enum Receiver {
    /// Nothing, or a module, as in `os.walk(…)`.
    Module,
    /// A path, as in `Path("x").glob(…)`.
    Path(String),
    /// An object that we know nothing about.
    Unknown,
}

/// The path that some tokens start with.
struct LeadingPath<'t, 'c> {
    path: String,
    /// The tokens after it.
    rest: &'t [Token<'c>],
}

impl Receiver {
    pub(super) fn into_path(self) -> Option<String> {
        match self {
            Self::Path(path) => Some(path),
            Self::Module | Self::Unknown => None,
        }
    }
}

impl<'c> PathVariables<'c> {
    /// Follows `name = …`, given the tokens after the `=`. Any value but a path is forgotten.
    pub(super) fn assign(&mut self, name: &'c str, value: &[Token<'c>]) {
        if let Some(LeadingPath { path, rest }) = self.leading_path(value)
            && matches!(rest, [] | [Symbol(';' | '\n'), ..])
        {
            self.0.insert(name, path);
        } else {
            self.0.remove(name);
        }
    }

    /// The path that a call is given, from the tokens after its `(`. No argument means `.`.
    pub(super) fn first_argument(&self, arguments: &[Token<'c>]) -> Option<String> {
        let value = match arguments {
            [Symbol(')'), ..] => return Some(".".to_owned()),
            [Name(keyword), Symbol('='), value @ ..] if FOLDER_KEYWORDS.contains(keyword) => value,
            positional => positional,
        };

        let LeadingPath { path, rest } = self.leading_path(value)?;
        let is_whole_argument = matches!(rest, [Symbol(',' | ')'), ..]);
        is_whole_argument.then_some(path)
    }

    /// The folder that a glob's pattern starts from. It is empty for the working folder.
    pub(super) fn glob_base(&self, arguments: &[Token<'c>]) -> Option<String> {
        let keyword = until_parenthesis(arguments)
            .position(|token| matches!(token, Name(name) if GLOB_BASE_KEYWORDS.contains(name)));
        let Some(keyword) = keyword else {
            return Some(String::new());
        };

        // The value follows the keyword and its `=` or `:`.
        let value = arguments.get(keyword + 2..)?;
        Some(self.leading_path(value)?.path)
    }

    /// What a function is called on, from the tokens before its name.
    pub(super) fn receiver(&self, before: &[Token<'c>]) -> Receiver {
        let [object @ .., Symbol('.')] = before else {
            return Receiver::Module;
        };

        let path = match object {
            [.., Name("Path"), Symbol('('), Symbol(')')] => Some(".".to_owned()),
            [.., Name("Path"), Symbol('('), argument, Symbol(')')] => {
                self.leading_path(&[*argument]).map(|leading| leading.path)
            }
            // The second is `require("fs")`.
            [.., Name("glob" | "os" | "fs")] | [.., Text(_), Symbol(')')] => {
                return Receiver::Module;
            }
            [.., Name(variable)] => self.0.get(variable).cloned(),
            _ => None,
        };
        path.map_or(Receiver::Unknown, Receiver::Path)
    }

    /// A string, a variable, or a call that joins some of those.
    fn leading_path<'t>(&self, tokens: &'t [Token<'c>]) -> Option<LeadingPath<'t, 'c>> {
        let [Name(function), Symbol('('), arguments @ ..] = after_modules(tokens) else {
            return self.string_or_variable(tokens);
        };
        if !PATH_BUILDERS.contains(function) {
            return None;
        }

        let mut joined = self.string_or_variable(arguments)?;
        while let [Symbol(','), further @ ..] = joined.rest {
            let next = self.string_or_variable(further)?;
            joined.path = paths::child(&joined.path, &next.path);
            joined.rest = next.rest;
        }

        joined.rest = joined.rest.strip_prefix(&[Symbol(')')])?;
        Some(joined)
    }

    fn string_or_variable<'t>(&self, tokens: &'t [Token<'c>]) -> Option<LeadingPath<'t, 'c>> {
        match tokens {
            [Name("r"), Text(text), rest @ ..] | [Text(text), rest @ ..] => {
                let path = (*text).to_owned();
                Some(LeadingPath { path, rest })
            }
            [Name(variable), rest @ ..] => {
                let path = self.0.get(variable)?.clone();
                Some(LeadingPath { path, rest })
            }
            _ => None,
        }
    }
}

/// Skips the modules in `os.path.join(`.
fn after_modules<'t, 'c>(mut tokens: &'t [Token<'c>]) -> &'t [Token<'c>] {
    while let [Name("os" | "path" | "pathlib"), Symbol('.'), rest @ ..] = tokens {
        tokens = rest;
    }
    tokens
}
