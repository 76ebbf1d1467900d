//! The paths that a change touches.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use ignore::WalkBuilder;

use crate::process::git::Git;
use crate::text::paths;

const DIFF: [&str; 5] = ["diff", "--name-only", "-z", "--relative", "--no-renames"];

/// Paths from the project's root. They stay as git gives them, since a name need not be UTF-8.
#[derive(Debug, Default)]
pub(crate) struct Changes {
    pub files: BTreeSet<PathBuf>,
    /// Those of them that the user named, which may be folders.
    typed: Vec<PathBuf>,
    /// Outside git, nothing tells what has changed.
    pub in_repository: bool,
}

impl Changes {
    /// For matching and showing.
    pub(crate) fn names(&self) -> BTreeSet<String> {
        self.files
            .iter()
            .map(|file| paths::from_native(file))
            .collect()
    }

    /// Adds a path that the user typed: from the project's root, or an absolute one.
    pub(crate) fn add_typed(&mut self, root: &Path, typed: &str) {
        let path = paths::join("", typed);
        let inside = paths::below(&path, &paths::from_native(root)).unwrap_or(&path);
        let file = PathBuf::from(inside.trim_start_matches('/'));

        self.files.insert(file.clone());
        self.typed.push(file);
    }

    /// The changed files, and all that git does not ignore in a folder that the user named.
    pub(crate) fn files_to_scan(&self, root: &Path) -> Result<BTreeSet<PathBuf>> {
        let mut files = self.files.clone();

        for folder in self
            .typed
            .iter()
            .map(|typed| root.join(typed))
            .filter(|path| path.is_dir())
        {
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

/// Changed since `base` (by default HEAD), staged, or untracked. Both sides of a rename count.
pub(crate) fn since(git: &Git, base: Option<&str>) -> Result<Changes> {
    if !git.is_repository()? && base.is_none() {
        return Ok(Changes::default());
    }

    let mut files = BTreeSet::new();
    match starting_commit(git, base)? {
        Some(commit) => files.extend(git.paths(&[&DIFF[..], &[&commit, "--"]].concat())?),
        None => files.extend(git.paths(&["ls-files", "-z"])?),
    }
    files.extend(git.paths(&[&DIFF[..], &["--cached"]].concat())?);
    files.extend(git.paths(&["ls-files", "-z", "--others", "--exclude-standard"])?);

    Ok(Changes {
        files,
        typed: Vec::new(),
        in_repository: true,
    })
}

/// `None` where there is no earlier commit, so that every file counts as changed.
fn starting_commit(git: &Git, base: Option<&str>) -> Result<Option<String>> {
    let Some(base) = base else {
        return Ok(resolve(git, "HEAD"));
    };

    // CI gives zeros for a branch's first push.
    if base.len() >= 7 && base.bytes().all(|byte| byte == b'0') {
        return Ok(None);
    }

    let commit = resolve(git, base).with_context(|| {
        format!("`{base}` is no commit here; fetch it, or give another `--base`")
    })?;
    Ok(Some(
        git.line(&["merge-base", &commit, "HEAD"]).unwrap_or(commit),
    ))
}

fn resolve(git: &Git, name: &str) -> Option<String> {
    let commit = format!("{name}^{{commit}}");
    git.line(&[
        "rev-parse",
        "--verify",
        "--quiet",
        "--end-of-options",
        &commit,
    ])
    .ok()
}
