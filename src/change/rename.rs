//! Renames that never destroy what is at their destination unseen.
//!
//! Linux and macOS do these in one step, on most file systems. Elsewhere a moment remains in
//! which a file that another program renames into place would be replaced.

use std::path::{Path, PathBuf};
use std::{fs, io};

/// Puts `draft` in the place of `target`, and the file from there under the name of `draft`.
/// Returns false if the file system could not keep the old file.
pub(super) fn exchange(draft: &Path, target: &Path) -> io::Result<bool> {
    if let Some(outcome) = atomic(draft, target, Occupant::Exchange) {
        return outcome.map(|()| true);
    }

    let spare = draft.with_extension("old");
    let _ = fs::remove_file(&spare);
    let is_kept = fs::hard_link(target, &spare).is_ok();
    let renamed = fs::rename(draft, target);
    if is_kept {
        fs::rename(&spare, draft)?;
    }
    renamed.map(|()| is_kept)
}

/// Fails with `AlreadyExists` if something is at `to`.
pub(super) fn to_free_name(from: &Path, to: &Path) -> io::Result<()> {
    atomic(from, to, Occupant::Refuse).unwrap_or_else(|| match fs::symlink_metadata(to) {
        Ok(_) => Err(io::ErrorKind::AlreadyExists.into()),
        Err(_) => fs::rename(from, to),
    })
}

/// Changes only the case of a name. Some file systems take that for no change, so it goes by way
/// of another name, from which a command that was killed goes on.
pub(super) fn respell(from: &Path, to: &Path) -> io::Result<()> {
    let halfway = halfway(to);
    if fs::symlink_metadata(from).is_ok() {
        to_free_name(from, &halfway)?;
    }

    // FUSE remembers for a moment that `to` opened the file, so we can't ask whether it is free.
    fs::rename(&halfway, to).inspect_err(|_| _ = fs::rename(&halfway, from))
}

pub(super) fn halfway(to: &Path) -> PathBuf {
    to.with_added_extension("harness-rename")
}

/// What becomes of a file that has the wanted name.
enum Occupant {
    Exchange,
    Refuse,
}

/// `None` if the system or the file system has no such rename.
#[cfg(any(target_os = "linux", target_os = "macos"))]
fn atomic(from: &Path, to: &Path, occupant: Occupant) -> Option<io::Result<()>> {
    use rustix::fs::{CWD, RenameFlags, renameat_with};
    use rustix::io::Errno;

    let flags = match occupant {
        Occupant::Exchange => RenameFlags::EXCHANGE,
        Occupant::Refuse => RenameFlags::NOREPLACE,
    };
    match renameat_with(CWD, from, CWD, to, flags) {
        Err(Errno::INVAL | Errno::NOSYS | Errno::NOTSUP) => None,
        outcome => Some(outcome.map_err(io::Error::from)),
    }
}

#[cfg(not(any(target_os = "linux", target_os = "macos")))]
fn atomic(_from: &Path, _to: &Path, _occupant: Occupant) -> Option<io::Result<()>> {
    None
}
