//! Applying steps to git's index, leaving the files on disk alone.

use std::fmt::Write;
use std::time::{Duration, Instant};
use std::{fs, thread};

use anyhow::{Context, Result};
use log::debug;

use super::step::{Content, Step};
use crate::process::git::Git;
use crate::text::paths;

const LOCK_PATIENCE: Duration = Duration::from_secs(3);

/// `git` must be at the project root.
pub(crate) fn apply(git: &Git, steps: &[Step]) -> Result<()> {
    let mut paths = Vec::new();
    let mut contents = Vec::new();
    for step in steps.iter().filter(|step| !step.is_folder()) {
        if let Step::Put { path, after, .. } = step {
            debug!("staging {path}");
            paths.push(path);
            contents.push(after);
        }
    }
    if paths.is_empty() {
        return Ok(());
    }

    let ids = store_objects(git, &contents)?;
    let prefix = git.prefix();

    let mut entries = String::new();
    for ((path, content), id) in paths.iter().zip(contents).zip(ids) {
        write!(entries, "{} {id}\t{prefix}{path}\0", git_mode(content))?;
    }

    update_index(git, &entries)
}

/// A hook manager may run several hooks at once, and git does not wait for the index's lock.
fn update_index(git: &Git, entries: &str) -> Result<()> {
    let deadline = Instant::now() + LOCK_PATIENCE;

    loop {
        match git.feed(&["update-index", "-z", "--index-info"], entries.as_bytes()) {
            // Git's words depend on the language, but it names the lock's file in each.
            Err(error) if error.to_string().contains(".lock") && Instant::now() < deadline => {
                thread::sleep(Duration::from_millis(20));
            }
            outcome => return outcome.map(drop),
        }
    }
}

/// Returns the objects' ids. They go through files, so that one git process stores them all.
fn store_objects(git: &Git, contents: &[&Content]) -> Result<Vec<String>> {
    let folder = tempfile::tempdir().context("cannot make a temporary folder; check TMPDIR")?;

    let mut names = String::new();
    for (number, content) in contents.iter().enumerate() {
        let file = folder.path().join(number.to_string());
        let bytes = match content {
            Content::Link(target) => target.as_bytes(),
            other => other.bytes().unwrap_or_default(),
        };

        fs::write(&file, bytes).context("cannot write a temporary file")?;
        writeln!(names, "{}", paths::from_native(&file))?;
    }

    let command = ["hash-object", "-w", "--no-filters", "--stdin-paths"];
    let ids = String::from_utf8(git.feed(&command, names.as_bytes())?)?;
    Ok(ids.lines().map(str::to_owned).collect())
}

/// The mode 0 takes a file out of the index.
fn git_mode(content: &Content) -> &'static str {
    match content {
        Content::File { mode, .. } if mode & 0o100 != 0 => "100755",
        Content::File { .. } => "100644",
        Content::Link(_) => "120000",
        Content::Absent | Content::Folder => "0",
    }
}
