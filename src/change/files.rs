//! Carrying out one step on the disk, atomically and inside the project.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::plan;
use super::step::{Content, Step};
use crate::model::layout;
use crate::project::disk::{self, Disk};
use crate::text::paths;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum State {
    Ready,
    Done,
    /// Someone else has changed the file. It is left alone.
    Changed,
}

pub(super) fn state(disk: &Disk, step: &Step) -> Result<State> {
    let tree = disk.tree();
    Ok(match step {
        Step::Move { from, to } => match (tree.exists(from), tree.exists(to)) {
            (true, false) => State::Ready,
            (false, true) => State::Done,
            _ => State::Changed,
        },
        Step::Put { path, before, after } => {
            let current = plan::content(tree, path, follows_links(step))?;
            if current.matches(before) {
                State::Ready
            } else if current.matches(after) {
                State::Done
            } else {
                State::Changed
            }
        }
    })
}

/// Refuses a step that would write outside the project. Only an absolute path may: plans
/// hold one only where the user asked for it.
pub(super) fn check(disk: &Disk, step: &Step) -> Result<()> {
    if let Step::Move { from, .. } = step {
        confined(disk, from, false)?;
    }
    confined(disk, step.path(), follows_links(step)).map(drop)
}

pub(super) fn perform(disk: &Disk, step: &Step) -> Result<()> {
    let target = confined(disk, step.path(), follows_links(step))?;
    let done = match step {
        Step::Move { from, .. } => fs::rename(confined(disk, from, false)?, &target),
        Step::Put { before, after, .. } => put(&target, before, after),
    };
    done.with_context(|| format!("{}: cannot {} it", step.path(), step.action()))
}

/// Removes the half-written file that a killed step may have left.
pub(super) fn sweep(disk: &Disk, step: &Step) {
    if let Ok(target) = confined(disk, step.path(), follows_links(step)) {
        let _ = fs::remove_file(draft_of(&target));
    }
}

pub(super) fn follows_links(step: &Step) -> bool {
    let is_link = |content: &Content| matches!(content, Content::Link(_));
    matches!(step, Step::Put { before, after, .. } if !is_link(before) && !is_link(after))
}

fn confined(disk: &Disk, path: &str, follow: bool) -> Result<PathBuf> {
    let joined = disk.root().join(path);
    let target = if follow { disk::landing(&joined) } else { disk::beside_real_parent(&joined) };
    let target = target.with_context(|| format!("{path}: cannot be reached; check its folders"))?;
    let inside = target.strip_prefix(disk.root()).ok();
    let is_git = |inside: &Path| inside.iter().any(|part| part.eq_ignore_ascii_case(".git"));
    // A removed skill may be a clone, whose own `.git` goes with it and comes back by undo.
    let is_ours = inside.is_some_and(|inside| inside.starts_with(layout::SKILLS));
    if !paths::is_absolute(path) && inside.is_none_or(|inside| is_git(inside) && !is_ours) {
        bail!(
            "{path}: it leads to {}, outside the project's files, and nothing is written there; \
             replace the symbolic link with the real file or folder",
            target.display()
        );
    }
    Ok(target)
}

fn put(target: &Path, before: &Content, after: &Content) -> io::Result<()> {
    match (before, after) {
        (_, Content::Folder) => fs::create_dir_all(target),
        (Content::Folder, Content::Absent) => match fs::remove_dir(target) {
            // Whatever someone else put there stays.
            Err(error) if error.kind() == io::ErrorKind::DirectoryNotEmpty => Ok(()),
            other => other,
        },
        (_, Content::Absent) => fs::remove_file(target),
        (_, Content::Link(destination)) => replace(target, |draft| link(destination, draft)),
        (_, Content::File { bytes, mode }) => replace(target, |draft| {
            let replaces = *before != Content::Absent;
            let mut file = create(draft, *mode, replaces)?;
            file.write_all(bytes)?;
            // Without this, a power cut could leave an empty file where the old text was.
            if replaces { file.sync_data() } else { Ok(()) }
        }),
    }
}

fn replace(target: &Path, fill: impl FnOnce(&Path) -> io::Result<()>) -> io::Result<()> {
    let draft = draft_of(target);
    let _ = fs::remove_file(&draft);
    fill(&draft).and_then(|()| fs::rename(&draft, target)).inspect_err(|_| {
        let _ = fs::remove_file(&draft);
    })
}

/// A fixed name, so that recovery can find it. The lock keeps writers apart.
fn draft_of(target: &Path) -> PathBuf {
    target.with_file_name(".harness-draft")
}

#[cfg(unix)]
fn create(path: &Path, mode: u32, exact: bool) -> io::Result<File> {
    use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
    let usual = [super::step::PLAIN, super::step::EXECUTABLE].contains(&mode) && !exact;
    let file = File::options()
        .write(true)
        .create_new(true)
        .mode(mode | if usual { 0o22 } else { 0 })
        .open(path)?;
    if !usual {
        file.set_permissions(fs::Permissions::from_mode(mode))?;
    }
    Ok(file)
}

#[cfg(not(unix))]
fn create(path: &Path, _mode: u32, _exact: bool) -> io::Result<File> {
    File::create_new(path)
}

#[cfg(unix)]
fn link(destination: &str, path: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(destination, path)
}

#[cfg(not(unix))]
fn link(_destination: &str, _path: &Path) -> io::Result<()> {
    Err(io::Error::other("symbolic links are made on Unix only"))
}
