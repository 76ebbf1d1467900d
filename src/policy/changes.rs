//! The paths that a change touches.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use ignore::WalkBuilder;

use crate::process::git::Git;
use crate::text::{paths, visible};

/// As a base, this many zeros or more mean that there is no earlier commit. CI gives such a base
/// for a branch's first push.
pub(super) const NO_COMMIT: &str = "0000000";

/// Paths from the project's root. They stay as git gives them, since a name need not be UTF-8.
#[derive(Debug, Default)]
pub(super) struct Changes {
    files: BTreeSet<PathBuf>,
    /// Those of them that the user named, which may be folders.
    typed: Vec<PathBuf>,
    /// The commit that they are counted from, if there is one.
    start: Option<String>,
    /// Outside git, nothing tells what has changed.
    pub in_repository: bool,
}

impl Changes {
    /// Changed since `base` (by default HEAD), staged, or untracked. Both sides of a rename count.
    pub(super) fn since(git: &Git, base: Option<&str>) -> Result<Self> {
        if !git.is_repository()? && base.is_none() {
            log::debug!("the project is in no repository, so no change is known");
            return Ok(Self::default());
        }

        let mut files = BTreeSet::new();
        let start = starting_commit(git, base)?;
        match &start {
            Some(commit) => files.extend(diff(git, &[commit, "--"])?),
            None => files.extend(git.paths(&["ls-files", "-z"])?),
        }
        files.extend(diff(git, &["--cached"])?);
        files.extend(untracked(git)?);
        log::debug!("changed, staged or untracked files: {}", files.len());

        Ok(Self {
            files,
            typed: Vec::new(),
            start,
            in_repository: true,
        })
    }

    /// What changed in the files that git tracks, and then the names of those that it doesn't.
    pub(super) fn patch(&self, git: &Git) -> Result<String> {
        let Some(start) = &self.start else {
            return Ok(String::new());
        };

        let mut args = vec!["-c", "core.quotePath=false", "diff", "--relative"];
        args.extend(["--no-color", "--no-ext-diff", "--no-textconv", start, "--"]);
        let mut patch = String::from_utf8_lossy(&git.feed(&args, &[])?).into_owned();

        for file in untracked(git)? {
            patch += &format!("?? {}\n", visible::line(&paths::from_native(&file)));
        }
        Ok(patch)
    }

    /// Adds a path that the user typed: from the project's root, or an absolute one.
    pub(super) fn add_typed(&mut self, root: &Path, typed: &str) {
        let path = paths::join("", typed);
        let inside = paths::below(&path, &paths::from_native(root)).unwrap_or(&path);
        let file = PathBuf::from(inside.trim_start_matches('/'));

        self.files.insert(file.clone());
        self.typed.push(file);
    }

    /// Whether git or the user has told which files changed, even if that is none.
    pub(super) fn are_known(&self) -> bool {
        self.in_repository || !self.files.is_empty()
    }

    /// The paths as text, for matching and showing.
    pub(super) fn names(&self) -> BTreeSet<String> {
        self.files
            .iter()
            .map(|file| paths::from_native(file))
            .collect()
    }

    /// The changed files, and all that git does not ignore in a folder that the user named.
    pub(super) fn files_to_scan(&self, root: &Path) -> Result<BTreeSet<PathBuf>> {
        let mut files = self.files.clone();

        for typed in &self.typed {
            let folder = root.join(typed);
            if !folder.is_dir() {
                continue;
            }

            let walk = WalkBuilder::new(&folder)
                .hidden(false)
                .filter_entry(|entry| entry.file_name() != ".git")
                .build();
            for entry in walk {
                let entry =
                    entry.context("a folder of `--path` can't be scanned; check permissions")?;
                files.insert(entry.path().strip_prefix(root)?.to_owned());
            }
        }

        Ok(files)
    }
}

fn untracked(git: &Git) -> Result<Vec<PathBuf>> {
    git.paths(&["ls-files", "-z", "--others", "--exclude-standard"])
}

fn diff(git: &Git, against: &[&str]) -> Result<Vec<PathBuf>> {
    let mut args = vec!["diff", "--name-only", "-z", "--relative", "--no-renames"];
    args.extend(against);

    git.paths(&args)
}

/// `None` where there is no earlier commit, so that every file counts as changed.
fn starting_commit(git: &Git, base: Option<&str>) -> Result<Option<String>> {
    let Some(base) = base else {
        return Ok(resolve(git, "HEAD"));
    };
    if base.len() >= NO_COMMIT.len() && base.bytes().all(|byte| byte == b'0') {
        return Ok(None);
    }

    let commit = resolve(git, base).with_context(|| {
        format!("`{base}` is no commit here; fetch it, or give another `--base`")
    })?;
    let fork_point = git.line(&["merge-base", &commit, "HEAD"]);

    Ok(Some(fork_point.unwrap_or(commit)))
}

pub(super) fn resolve(git: &Git, name: &str) -> Option<String> {
    let commit = format!("{name}^{{commit}}");
    let args = [
        "rev-parse",
        "--verify",
        "--quiet",
        "--end-of-options",
        &commit,
    ];

    git.line(&args).ok()
}
