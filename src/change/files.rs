//! Carrying out one step on the disk: whole, inside the project, and over nobody's text.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail};

use super::step::{Content, Step};
use super::{draft, plan, rename, replaced};
use crate::model::layout;
use crate::project::disk::{self, Disk};
use crate::project::owner;
use crate::text::paths;

/// An addition up to this size is written in place.
const LARGEST_APPEND: usize = 64 * 1024;
/// Many programs save by emptying a file and filling it again, which takes less than this.
const SAVING: Duration = Duration::from_millis(100);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum State {
    Ready,
    Done,
    /// Someone else has changed the file. It is left alone.
    Changed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Outcome {
    Done,
    /// Someone else changed the file first, and it is as they left it.
    Overtaken,
}

/// Takes over a file that has left its place, given the bytes that we know it to hold.
pub(super) type Keeper<'k> = &'k mut dyn FnMut(&Path, &[u8]);

pub(super) fn state(disk: &Disk, step: &Step) -> Result<State> {
    let tree = disk.tree();
    Ok(match step {
        Step::Move { from, to } => match (tree.exists(from), tree.exists(to)) {
            (true, false) => State::Ready,
            (false, true) => State::Done,
            _ => State::Changed,
        },
        Step::Put {
            path,
            before,
            after,
        } => {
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

pub(super) fn perform(disk: &Disk, step: &Step, keep: Keeper<'_>) -> Result<Outcome> {
    match state(disk, step)? {
        State::Ready => {}
        State::Done => return Ok(Outcome::Done),
        State::Changed => return Ok(Outcome::Overtaken),
    }

    let target = confined(disk, step.path(), follows_links(step))?;
    let outcome = match step {
        Step::Move { from, .. } => {
            rename::to_free_name(&confined(disk, from, false)?, &target).map(|()| Outcome::Done)
        }
        Step::Put { before, after, .. } => put(&target, before, after, keep),
    };

    match outcome {
        // The file has come or gone since we looked.
        Err(error) if matches!(error.kind(), ErrorKind::AlreadyExists | ErrorKind::NotFound) => {
            Ok(Outcome::Overtaken)
        }
        other => other.with_context(|| format!("{}: cannot {} it", step.path(), step.action())),
    }
}

/// Clears away the draft that a killed step may have left. It can be the old file by then.
pub(super) fn sweep(disk: &Disk, step: &Step, keep: Keeper<'_>) {
    let Ok(target) = confined(disk, step.path(), follows_links(step)) else {
        return;
    };
    let draft = draft::beside(&target);

    if let Step::Put {
        before: Content::File { bytes: old, .. },
        after,
        ..
    } = step
        && fs::symlink_metadata(&draft).is_ok_and(|meta| meta.is_file())
        && let Ok(found) = fs::read(&draft)
    {
        let is_half_written = after.bytes().is_some_and(|new| new.starts_with(&found));
        if found.starts_with(old) && !is_half_written {
            keep(&draft, old);
        }
    }
}

/// Removes whatever [`sweep`] found no use for.
pub(super) fn remove_draft(disk: &Disk, step: &Step) {
    if let Ok(target) = confined(disk, step.path(), follows_links(step)) {
        let _ = fs::remove_file(draft::beside(&target));
    }
}

pub(super) fn follows_links(step: &Step) -> bool {
    let is_link = |content: &Content| matches!(content, Content::Link(_));
    matches!(step, Step::Put { before, after, .. } if !is_link(before) && !is_link(after))
}

fn confined(disk: &Disk, path: &str, follow: bool) -> Result<PathBuf> {
    let joined = disk.root().join(path);
    let target = if follow {
        disk::real_destination(&joined)
    } else {
        disk::beside_real_parent(&joined)
    };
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

fn put(target: &Path, before: &Content, after: &Content, keep: Keeper<'_>) -> io::Result<Outcome> {
    match (before, after) {
        (
            Content::File {
                bytes: old,
                mode: old_mode,
            },
            Content::File { bytes: new, mode },
        ) => {
            if old.is_empty() && replaced::changed_within(target, SAVING) {
                return Ok(Outcome::Overtaken);
            }
            if let Some(tail) = new.strip_prefix(old.as_slice())
                && mode == old_mode
                && tail.len() <= LARGEST_APPEND
                && let Ok(file) = File::options().read(true).append(true).open(target)
            {
                return append(file, old, tail);
            }
            return replace(target, old, new, *mode, keep);
        }
        (Content::File { bytes, .. }, Content::Absent) => return remove(target, bytes, keep),
        (Content::Folder, Content::Absent) => match fs::remove_dir(target) {
            // Whatever someone else put there stays.
            Err(error) if error.kind() == ErrorKind::DirectoryNotEmpty => {}
            other => other?,
        },
        (_, Content::Absent) => fs::remove_file(target)?,
        (_, Content::Folder) => owner::create_folders(target)?,
        (_, Content::Link(destination)) => {
            settle(&draft::of_link(target, destination)?, target, before)?;
        }
        (_, Content::File { bytes, mode }) => {
            settle(&draft::of_new_file(target, bytes, *mode)?, target, before)?;
        }
    }
    Ok(Outcome::Done)
}

/// Gives a draft its name, where no text of the user's is expected to be.
fn settle(draft: &Path, target: &Path, before: &Content) -> io::Result<()> {
    let renamed = match before {
        Content::Absent => rename::to_free_name(draft, target),
        _ => fs::rename(draft, target),
    };
    renamed.inspect_err(|_| drop(fs::remove_file(draft)))
}

/// The file stays the same one, so what others append to it, however late, stays too.
fn append(mut file: File, old: &[u8], tail: &[u8]) -> io::Result<Outcome> {
    let mut present = Vec::new();
    file.read_to_end(&mut present)?;
    if present != old {
        return Ok(Outcome::Overtaken);
    }

    if let Err(error) = file.write_all(tail) {
        // A full disk may have taken a part of it.
        file.set_len(old.len() as u64)?;
        return Err(error);
    }
    file.sync_data()?;
    Ok(Outcome::Done)
}

/// Exchanges the two files, and only then trusts that the old one held what the plan saw.
fn replace(
    target: &Path,
    old: &[u8],
    new: &[u8],
    mode: u32,
    keep: Keeper<'_>,
) -> io::Result<Outcome> {
    let draft = draft::of_replacement(target, new, mode)?;
    let exchanged = match fs::read(target) {
        // Writing the draft took a while.
        Ok(present) if present != old => Err(ErrorKind::AlreadyExists.into()),
        Ok(_) => rename::exchange(&draft, target),
        Err(error) => Err(error),
    };
    let has_old_file = exchanged.inspect_err(|_| drop(fs::remove_file(&draft)))?;
    if !has_old_file {
        return Ok(Outcome::Done);
    }

    if fs::read(&draft).is_ok_and(|displaced| displaced == old) {
        keep(&draft, old);
        return Ok(Outcome::Done);
    }

    // For a moment our file stood in the place, and someone may have opened that too.
    rename::exchange(&draft, target)?;
    keep(&draft, new);
    Ok(Outcome::Overtaken)
}

/// Takes the name away first, so that the file which is judged is the one which goes.
fn remove(target: &Path, old: &[u8], keep: Keeper<'_>) -> io::Result<Outcome> {
    let aside = draft::beside(target);
    fs::rename(target, &aside)?;

    if fs::read(&aside).is_ok_and(|displaced| displaced == old) {
        keep(&aside, old);
        return Ok(Outcome::Done);
    }
    rename::to_free_name(&aside, target).map(|()| Outcome::Overtaken)
}
