//! Where git keeps a work tree's files. Hooks ask on every call, so git itself is not started.

use std::fs;
use std::path::{Path, PathBuf};

/// One work tree of a repository: the main checkout, or one that `git worktree add` made.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Checkout {
    /// The folder that holds `.git`.
    pub top: PathBuf,
    /// Git's folder for this work tree alone.
    pub git_dir: PathBuf,
    /// Git's folder for what all work trees share, such as hooks and `info/exclude`.
    pub common_dir: PathBuf,
}

impl Checkout {
    /// The nearest one at or above `start`.
    pub(crate) fn find(start: &Path) -> Option<Self> {
        let top = start
            .ancestors()
            .find(|folder| folder.join(".git").exists())?;

        // In a linked work tree or a submodule, `.git` is a file that names the folder.
        let dot_git = top.join(".git");
        let git_dir = if dot_git.is_dir() {
            dot_git
        } else {
            folder_named_in(&dot_git, "gitdir: ")?
        };
        let common_dir =
            folder_named_in(&git_dir.join("commondir"), "").unwrap_or_else(|| git_dir.clone());

        Some(Self {
            top: top.to_owned(),
            git_dir,
            common_dir,
        })
    }

    /// Whether `git worktree add` made it.
    pub(crate) fn is_linked(&self) -> bool {
        self.git_dir != self.common_dir
    }

    /// The repository's main checkout. A bare one has none, and git keeps no way back to one that
    /// was made with `--separate-git-dir`.
    pub(crate) fn main(&self) -> Option<Self> {
        if !self.is_linked() {
            return Some(self.clone());
        }

        let config = fs::read_to_string(self.common_dir.join("config")).unwrap_or_default();
        if core_setting(&config, "bare") == Some("true") {
            return None;
        }

        // A submodule's git folder lies elsewhere, and names its checkout.
        let top = match core_setting(&config, "worktree") {
            Some(named) => dunce::canonicalize(self.common_dir.join(named)).ok()?,
            None if self.common_dir.ends_with(".git") => self.common_dir.parent()?.to_owned(),
            None => return None,
        };

        Some(self.sibling(top, self.common_dir.clone()))
    }

    /// Every work tree of the repository that still exists, the main checkout first.
    pub(crate) fn all(&self) -> Vec<Self> {
        let entries = fs::read_dir(self.common_dir.join("worktrees"));
        let mut git_dirs: Vec<PathBuf> = entries
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.path())
            .collect();
        git_dirs.sort();

        let linked = git_dirs.into_iter().filter_map(|git_dir| {
            let dot_git = folder_named_in(&git_dir.join("gitdir"), "")?;
            Some(self.sibling(dot_git.parent()?.to_owned(), git_dir))
        });

        self.main().into_iter().chain(linked).collect()
    }

    fn sibling(&self, top: PathBuf, git_dir: PathBuf) -> Self {
        Self {
            top,
            git_dir,
            common_dir: self.common_dir.clone(),
        }
    }
}

/// The path after `prefix` in a file of one line. A relative one starts at the file's folder.
fn folder_named_in(file: &Path, prefix: &str) -> Option<PathBuf> {
    if !file.is_file() {
        return None;
    }

    let text = fs::read_to_string(file).ok()?;
    let named = text.strip_prefix(prefix)?.trim_end_matches(['\r', '\n']);
    dunce::canonicalize(file.parent()?.join(named)).ok()
}

/// The value of `key` in the `[core]` section of a repository's configuration.
fn core_setting<'c>(config: &'c str, key: &str) -> Option<&'c str> {
    config
        .lines()
        .map(str::trim)
        .skip_while(|line| *line != "[core]")
        .skip(1)
        .take_while(|line| !line.starts_with('['))
        .filter_map(|line| line.split_once('='))
        .find(|(name, _)| name.trim() == key)
        .map(|(_, value)| value.trim().trim_matches('"'))
}
