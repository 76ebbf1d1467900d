//! What a rule says of when it applies, without its text.

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use super::command::CommandPattern;
use crate::model::layout;
use crate::text::case::Case;
use crate::text::globs::{self, Star};
use crate::text::paths;

const GIT_FOLDER: &str = ".git";

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Rule {
    /// Its file, from the project's root.
    pub path: String,
    pub origin: RuleOrigin,
    pub description: String,
    /// Two rules that say the same have the same.
    pub digest: u64,
    pub loading: Loading,
    /// Globs from the project's root. With none, `forbid` and `require` hold everywhere.
    pub paths: Vec<String>,
    /// Globs of files that `paths` is not meant for.
    pub except: Vec<String>,
    /// In `paths` and `except`, a `*` stays within one name, as it does for the clients.
    pub has_strict_globs: bool,
    /// The files of other clients that it is a copy of, from the project's root.
    pub imported_from: Vec<String>,
    pub deny: Vec<CommandPattern>,
    pub protect: Vec<String>,
    pub forbid: Vec<String>,
    pub require: Vec<CommandPattern>,
    /// Of the file system that its globs are matched on.
    #[serde(skip)]
    pub case: Case,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum RuleOrigin {
    /// It lies in `Agent/rules`.
    #[default]
    Harness,
    /// It lies where some client looks for it, and may be another on each branch.
    Client,
}

/// When a rule's text reaches the agent unasked, the soonest first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Loading {
    Always,
    Paths,
    #[default]
    OnDemand,
}

impl Rule {
    /// The digest of a rule's text, whatever its layout.
    pub(crate) fn digest_of(text: &str) -> u64 {
        let mut hasher = Xxh3::new();
        for word in text.split_whitespace() {
            hasher.update(word.as_bytes());
        }
        hasher.digest()
    }

    /// Its path below `Agent/rules` without `.md`, or the whole path of another client's rule.
    pub(crate) fn name(&self) -> &str {
        match paths::below(&self.path, layout::RULE_FILES) {
            Some(file) => file.rsplit_once('.').map_or(file, |(stem, _)| stem),
            None => &self.path,
        }
    }

    /// Whether the file at `path` is in its scope.
    pub(crate) fn covers(&self, path: &str) -> bool {
        let star = match self.origin {
            RuleOrigin::Harness if !self.has_strict_globs => Star::CrossesFolders,
            RuleOrigin::Harness | RuleOrigin::Client => Star::WithinName,
        };
        let matches = |glob: &String| self.glob_matches(glob, star, path);

        if self.except.iter().any(matches) {
            return false;
        }
        if self.paths.is_empty() {
            return !layout::is_of_tree(path) && !paths::is_within(path, GIT_FOLDER);
        }
        self.paths.iter().any(matches)
    }

    /// The entry of `protect` that the file or folder at `path` falls under.
    pub(crate) fn protecting(&self, path: &str) -> Option<&str> {
        let found = self
            .protect
            .iter()
            .find(|glob| self.glob_matches(glob, Star::CrossesFolders, path));
        found.map(String::as_str)
    }

    /// `*.md` is not meant for Quest.md or a skill, so a glob has to name the harness to reach it.
    fn glob_matches(&self, glob: &str, star: Star, path: &str) -> bool {
        let names_harness = |ours| self.case.is_within(&globs::normalise(glob), ours);
        if layout::is_of_tree(path)
            && ![layout::AGENT, layout::QUEST]
                .into_iter()
                .any(names_harness)
        {
            return false;
        }

        // Nor is `*.lock` meant for `.git/index.lock`.
        if paths::is_within(path, GIT_FOLDER) && !glob.contains(GIT_FOLDER) {
            return false;
        }

        globs::matches_once(&self.case.fold(glob), star, &self.case.fold(path))
    }
}
