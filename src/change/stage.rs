//! Applying steps to git's index, leaving the files on disk alone.

use std::fmt::Write;

use anyhow::{Context, Result};

use super::step::{Content, Step};
use crate::process::git::Git;
use crate::text::paths;

/// `git` must be at the project root.
pub(crate) fn apply(git: &Git, steps: &[Step]) -> Result<()> {
    let files: Vec<(&String, &Content)> = steps
        .iter()
        .filter(|step| !step.is_folder())
        .filter_map(|step| match step {
            Step::Put { path, after, .. } => Some((path, after)),
            Step::Move { .. } => None,
        })
        .collect();
    if files.is_empty() {
        return Ok(());
    }
    // Through files, so that one git process stores any number of pages.
    let drafts = tempfile::tempdir().context("cannot make a temporary folder; check TMPDIR")?;
    let mut names = String::new();
    for (number, (_, content)) in files.iter().enumerate() {
        let draft = drafts.path().join(number.to_string());
        std::fs::write(&draft, content.bytes().unwrap_or_default())
            .context("cannot write a temporary file")?;
        writeln!(names, "{}", paths::from_native(&draft))?;
    }
    let ids = git.feed(
        &["hash-object", "-w", "--no-filters", "--stdin-paths"],
        names.as_bytes(),
    )?;
    let (prefix, mut entries) = (git.prefix(), String::new());
    for ((path, content), id) in files.iter().zip(String::from_utf8(ids)?.lines()) {
        let mode = match content {
            Content::File { mode, .. } if mode & 0o100 != 0 => "100755",
            Content::File { .. } => "100644",
            _ => "0",
        };
        write!(entries, "{mode} {id}\t{prefix}{path}\0")?;
    }
    git.feed(&["update-index", "-z", "--index-info"], entries.as_bytes())
        .map(drop)
}
