//! One run of a client without a person: what is asked for, and how it is started.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use serde::Serialize;

use crate::model::access::Access;
use crate::model::environment::Environment;

/// Linux takes 128 KiB in one argument.
const LONGEST_ARGUMENT_BYTES: usize = 100 * 1024;

/// How a client runs without a person.
#[derive(Clone, Copy)]
pub(crate) struct Runner {
    /// Turns what is asked into a command.
    pub invocation: fn(&Headless<'_>) -> Result<Invocation>,
    /// Whether its reading tool opens a file that git ignores, as those in `own_folder` are.
    pub reads_ignored_files: bool,
}

/// What is asked of a client.
pub(crate) struct Headless<'a> {
    /// It never starts with `-`, so no client takes it for an option.
    pub prompt: &'a str,
    pub model: Option<&'a str>,
    pub effort: &'a str,
    pub access: Access,
    /// The folder in which the client starts. The paths below are taken from it.
    pub work_root: &'a Path,
    /// A folder for the files that this run needs.
    pub own_folder: &'a str,
    /// The harness's folder, if it lies outside `work_root`.
    pub outside_tree: Option<&'a str>,
    pub environment: &'a Environment,
}

/// All that it takes to start a client.
#[derive(Default, Serialize)]
pub(crate) struct Invocation {
    pub argv: Vec<String>,
    /// Variables that are set besides the user's own.
    pub env: BTreeMap<&'static str, String>,
    /// Those of them that the user has set too, with both values merged. They are never shown or
    /// stored, as the user's part may hold a key.
    #[serde(skip)]
    pub merged_env: BTreeMap<&'static str, String>,
    /// The text of each file that is written before the run, by its path.
    pub files: BTreeMap<String, String>,
    /// The path of the file that is its standard input.
    pub stdin: Option<String>,
}

impl Headless<'_> {
    /// On Windows a client is often a `.cmd` shim, whose arguments can't hold a line break.
    pub(crate) fn prompt_fits_an_argument(&self) -> bool {
        !cfg!(windows) && self.prompt.len() <= LONGEST_ARGUMENT_BYTES
    }

    /// `command` and then the prompt. If the prompt does not fit an argument, it is the
    /// standard input of `piped_command`.
    pub(crate) fn prompted(&self, command: &[&str], piped_command: &[&str]) -> Invocation {
        let mut invocation = Invocation::default();

        if self.prompt_fits_an_argument() {
            invocation.add(command);
            invocation.add(&[self.prompt]);
        } else {
            let path = self.own_file("prompt.md");
            invocation.add(piped_command);
            invocation
                .files
                .insert(path.clone(), self.prompt.to_owned());
            invocation.stdin = Some(path);
        }

        invocation
    }

    pub(crate) fn own_file(&self, name: &str) -> String {
        format!("{}/{name}", self.own_folder)
    }
}

impl Invocation {
    pub(crate) fn add(&mut self, words: &[&str]) {
        self.argv.extend(words.iter().copied().map(str::to_owned));
    }

    /// Adds the flag only if there is a value for it.
    pub(crate) fn add_option(&mut self, flag: &str, value: Option<&str>) {
        if let Some(value) = value {
            self.add(&[flag, value]);
        }
    }
}
