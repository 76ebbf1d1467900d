//! Carrying out one step on the disk: whole, inside the project, and over nobody's text.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail};

use super::step::{Content, Links, Step};
use super::{draft, plan, rename, replaced};
use crate::model::layout;
use crate::project::disk::{self, Disk};
use crate::project::owner;
use crate::text::{case, paths};

/// An addition up to this size is written in place.
const LARGEST_APPEND: usize = 64 * 1024;
/// Many programs save by emptying a file and filling it again, which takes less than this.
const SAVING: Duration = Duration::from_millis(100);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum StepState {
    Ready,
    Done,
    /// Someone else has changed the file. It is left alone.
    Changed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum StepOutcome {
    Done,
    /// Someone else changed the file first, and it is as they left it.
    Overtaken,
}

/// Takes over a file that has left its place, given the bytes that we know it to hold.
pub(super) type KeepReplaced<'k> = &'k mut dyn FnMut(&Path, &[u8]);

pub(super) fn state(disk: &Disk, step: &Step) -> Result<StepState> {
    let tree = disk.tree();
    Ok(match step {
        Step::Move { from, to } if case::is_respelling(from, to) => {
            respelling_state(disk, from, to)?
        }
        Step::Move { from, to } => match (tree.exists(from), tree.exists(to)) {
            (true, false) => StepState::Ready,
            (false, true) => StepState::Done,
            _ => StepState::Changed,
        },
        Step::Put {
            path,
            before,
            after,
        } => {
            let current = plan::content(tree, path, step.links())?;
            if current.matches(before) {
                StepState::Ready
            } else if current.matches(after) {
                StepState::Done
            } else {
                StepState::Changed
            }
        }
    })
}

/// Where case is ignored both names open the file, so only a listing tells which one it has.
fn respelling_state(disk: &Disk, from: &str, to: &str) -> Result<StepState> {
    let names = disk.tree().names(paths::parent(to))?;
    let is_listed = |path| names.iter().any(|name| name == paths::file_name(path));
    let is_under_way = rename::halfway(&disk.root().join(to)).exists();

    Ok(match (is_listed(from) || is_under_way, is_listed(to)) {
        (true, false) => StepState::Ready,
        (false, true) => StepState::Done,
        _ => StepState::Changed,
    })
}

/// Refuses a step that would write outside the project. Only an absolute path may: plans
/// hold one only where the user asked for it.
pub(super) fn check(disk: &Disk, step: &Step) -> Result<()> {
    if let Step::Move { from, .. } = step {
        confined(disk, from, Links::Keep)?;
    }
    confined(disk, step.path(), step.links())?;
    Ok(())
}

pub(super) fn perform(disk: &Disk, step: &Step, keep: KeepReplaced<'_>) -> Result<StepOutcome> {
    match state(disk, step)? {
        StepState::Ready => {}
        StepState::Done => return Ok(StepOutcome::Done),
        StepState::Changed => return Ok(StepOutcome::Overtaken),
    }

    let target = confined(disk, step.path(), step.links())?;
    let outcome = match step {
        Step::Move { from, to } => {
            let source = confined(disk, from, Links::Keep)?;
            let moved = if case::is_respelling(from, to) {
                rename::respell(&source, &target)
            } else {
                rename::to_free_name(&source, &target)
            };
            moved.map(|()| StepOutcome::Done)
        }
        Step::Put { before, after, .. } => put(&target, before, after, keep),
    };

    match outcome {
        // The file has come or gone since we looked.
        Err(error) if matches!(error.kind(), ErrorKind::AlreadyExists | ErrorKind::NotFound) => {
            Ok(StepOutcome::Overtaken)
        }
        other => other.with_context(|| format!("{}: cannot {} it", step.path(), step.action())),
    }
}

/// Clears away the draft that a killed step may have left. It can be the old file by then.
pub(super) fn keep_old_draft(disk: &Disk, step: &Step, keep: KeepReplaced<'_>) {
    let Ok(target) = confined(disk, step.path(), step.links()) else {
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

/// Removes whatever [`keep_old_draft`] found no use for.
pub(super) fn remove_draft(disk: &Disk, step: &Step) {
    if let Ok(target) = confined(disk, step.path(), step.links()) {
        draft::discard(&draft::beside(&target));
    }
}

/// The real place of `path`, if that is one that we may write to.
fn confined(disk: &Disk, path: &str, links: Links) -> Result<PathBuf> {
    let joined = disk.root().join(path);
    let target = match links {
        Links::Follow => disk::real_destination(&joined),
        Links::Keep => disk::beside_real_parent(&joined),
    };
    let target = target.with_context(|| format!("{path}: cannot be reached; check its folders"))?;

    let real = paths::from_native(&target);
    let inside = paths::below(&real, &paths::from_native(disk.root()));

    // A removed skill may be a clone, whose own `.git` goes with it and comes back by undo.
    let is_ours = inside.is_some_and(|inside| paths::is_within(inside, layout::SKILLS));
    if !paths::is_absolute(path) && inside.is_none_or(|inside| is_in_git_folder(inside) && !is_ours)
    {
        bail!(
            "{path}: it leads to {real}, outside the project's files, and nothing is written there; \
             replace the symbolic link with the real file or folder"
        );
    }
    Ok(target)
}

fn is_in_git_folder(path: &str) -> bool {
    path.split('/')
        .any(|part| part.eq_ignore_ascii_case(".git"))
}

fn put(
    target: &Path,
    before: &Content,
    after: &Content,
    keep: KeepReplaced<'_>,
) -> io::Result<StepOutcome> {
    match (before, after) {
        (
            Content::File {
                bytes: old,
                mode: old_mode,
            },
            Content::File { bytes: new, mode },
        ) => {
            if old.is_empty() && replaced::changed_within(target, SAVING) {
                return Ok(StepOutcome::Overtaken);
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
        // Windows takes a link to a folder for a folder.
        (_, Content::Absent) if cfg!(windows) && target.is_dir() => fs::remove_dir(target)?,
        (_, Content::Absent) => fs::remove_file(target)?,
        (_, Content::Folder) => owner::create_folders(target)?,
        (_, Content::Link(destination)) => {
            put_in_place(&draft::of_link(target, destination)?, target, before)?;
        }
        (_, Content::File { bytes, mode }) => {
            put_in_place(&draft::of_new_file(target, bytes, *mode)?, target, before)?;
        }
    }
    Ok(StepOutcome::Done)
}

/// Gives a draft its name, where no text of the user's is expected to be.
fn put_in_place(draft: &Path, target: &Path, before: &Content) -> io::Result<()> {
    let renamed = match before {
        Content::Absent => rename::to_free_name(draft, target),
        _ => fs::rename(draft, target),
    };
    renamed.inspect_err(|_| draft::discard(draft))
}

/// The file stays the same one, so what others append to it, however late, stays too.
fn append(mut file: File, old: &[u8], tail: &[u8]) -> io::Result<StepOutcome> {
    let mut present = Vec::new();
    file.read_to_end(&mut present)?;
    if present != old {
        return Ok(StepOutcome::Overtaken);
    }

    if let Err(error) = file.write_all(tail) {
        // A full disk may have taken a part of it.
        file.set_len(old.len() as u64)?;
        return Err(error);
    }
    file.sync_data()?;
    Ok(StepOutcome::Done)
}

/// Exchanges the two files, and only then trusts that the old one held what the plan saw.
fn replace(
    target: &Path,
    old: &[u8],
    new: &[u8],
    mode: u32,
    keep: KeepReplaced<'_>,
) -> io::Result<StepOutcome> {
    let draft = draft::of_replacement(target, new, mode)?;
    let exchanged = match fs::read(target) {
        // Writing the draft took a while.
        Ok(present) if present != old => Err(ErrorKind::AlreadyExists.into()),
        Ok(_) => rename::exchange(&draft, target),
        Err(error) => Err(error),
    };
    let has_old_file = exchanged.inspect_err(|_| draft::discard(&draft))?;
    if !has_old_file {
        return Ok(StepOutcome::Done);
    }

    if fs::read(&draft).is_ok_and(|displaced| displaced == old) {
        keep(&draft, old);
        return Ok(StepOutcome::Done);
    }

    // For a moment our file stood in the place, and someone may have opened that too.
    rename::exchange(&draft, target)?;
    keep(&draft, new);
    Ok(StepOutcome::Overtaken)
}

/// Takes the name away first, so that the file which is judged is the one which goes.
fn remove(target: &Path, old: &[u8], keep: KeepReplaced<'_>) -> io::Result<StepOutcome> {
    let aside = draft::beside(target);
    fs::rename(target, &aside)?;

    if fs::read(&aside).is_ok_and(|displaced| displaced == old) {
        keep(&aside, old);
        return Ok(StepOutcome::Done);
    }
    rename::to_free_name(&aside, target).map(|()| StepOutcome::Overtaken)
}
