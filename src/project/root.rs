//! Finding the project, and how it stands to git.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use serde::Serialize;

use super::tree::Tree;
use crate::model::layout;
use crate::process::git::Git;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Mode {
    Private,
    Tracked,
    OutsideGit,
}

/// The nearest folder at or above `start` that has a harness.
pub(crate) fn find(start: &Path) -> Option<PathBuf> {
    start
        .ancestors()
        .find(|folder| is_root(folder))
        .map(Path::to_owned)
}

/// Like [`find`], but a repository of its own is not part of a project around it.
pub(crate) fn find_in_repository(start: &Path) -> Option<PathBuf> {
    let repository = start
        .ancestors()
        .find(|folder| folder.join(".git").exists());
    find(start).filter(|root| repository.is_none_or(|top| root.starts_with(top)))
}

pub(crate) fn require(start: &Path) -> Result<PathBuf> {
    find(start).ok_or_else(|| {
        anyhow!(
            "{}: no harness here or in a folder above; run `harness init`",
            start.display()
        )
    })
}

fn is_root(folder: &Path) -> bool {
    let exists = |path: &&str| folder.join(path).exists();
    // A hand-made tree that lacks its BOOT.md is one all the same, and `lint` should say so.
    folder.join(layout::AGENT).is_dir()
        && ([layout::CONFIG, layout::BOOT, layout::RECORDS]
            .iter()
            .any(exists)
            || [layout::QUEST, layout::INDEX, layout::RULES]
                .iter()
                .all(exists))
}

/// Fails where there is a repository that git will not speak about.
pub(crate) fn mode(root: &Path) -> Result<Mode> {
    let git = Git::at(root);
    if git.succeeds(&["check-ignore", "--quiet", layout::BOOT]) {
        Ok(Mode::Private)
    } else if git.is_repository()? {
        Ok(Mode::Tracked)
    } else {
        Ok(Mode::OutsideGit)
    }
}

/// Whether a change to the tree is sure not to show in `git status`.
pub(crate) fn is_unseen_by_git(root: &Path) -> bool {
    matches!(mode(root), Ok(Mode::Private | Mode::OutsideGit))
}

/// Where git has no answer, a tree that has our ignore rules is private: it will be once git has.
pub(crate) fn is_private(root: &Path, tree: &dyn Tree) -> Result<bool> {
    match mode(root) {
        Ok(Mode::Private) => Ok(true),
        Ok(Mode::Tracked) => Ok(false),
        Ok(Mode::OutsideGit) | Err(_) => ignores_harness(tree),
    }
}

/// A quick guess at [`Mode::Private`] from the project's own `.gitignore`, without starting git.
pub(crate) fn ignores_harness(tree: &dyn Tree) -> Result<bool> {
    let rules = tree.text(layout::GITIGNORE)?.unwrap_or_default();
    Ok(rules
        .lines()
        .any(|rule| rule.trim().trim_matches('/') == layout::AGENT))
}
