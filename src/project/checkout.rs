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
