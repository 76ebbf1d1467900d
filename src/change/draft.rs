//! The file that new content is written to, beside the one that it is to become.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::step::{EXECUTABLE, PLAIN};
use crate::project::owner;

/// A fixed name, so that recovery can find it. The lock keeps our writers apart.
pub(super) fn beside(target: &Path) -> PathBuf {
    target.with_file_name(".harness-draft")
}

/// For a `target` that does not exist yet. The umask applies to the two usual modes.
pub(super) fn of_new_file(target: &Path, bytes: &[u8], mode: u32) -> io::Result<PathBuf> {
    make(target, |draft| {
        let is_usual = [PLAIN, EXECUTABLE].contains(&mode);
        let mut file = create(draft, if is_usual { mode | 0o22 } else { mode })?;
        owner::inherit(draft);
        if !is_usual {
            set_mode(&file, mode)?;
        }
        file.write_all(bytes)
    })
}

/// With the owner of `target`, and exactly this mode.
pub(super) fn of_replacement(target: &Path, bytes: &[u8], mode: u32) -> io::Result<PathBuf> {
    make(target, |draft| {
        let mut file = create(draft, mode)?;
        owner::copy(target, draft);
        set_mode(&file, mode)?;
        file.write_all(bytes)?;
        // Without this, a power cut could leave an empty file where the old text was.
        file.sync_data()
    })
}

pub(super) fn of_link(target: &Path, destination: &str) -> io::Result<PathBuf> {
    make(target, |draft| {
        link(destination, draft).inspect(|()| owner::inherit(draft))
    })
}

/// A draft that can't be removed does no harm: the next one takes its name.
pub(super) fn discard(draft: &Path) {
    let _ = fs::remove_file(draft);
}

fn make(target: &Path, fill: impl FnOnce(&Path) -> io::Result<()>) -> io::Result<PathBuf> {
    let draft = beside(target);
    discard(&draft);

    fill(&draft).inspect_err(|_| discard(&draft))?;
    Ok(draft)
}

#[cfg(unix)]
fn create(path: &Path, mode: u32) -> io::Result<File> {
    use std::os::unix::fs::OpenOptionsExt;

    File::options()
        .write(true)
        .create_new(true)
        .mode(mode)
        .open(path)
}

#[cfg(unix)]
fn set_mode(file: &File, mode: u32) -> io::Result<()> {
    file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(mode))
}

#[cfg(unix)]
fn link(destination: &str, path: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(destination, path)
}

#[cfg(not(unix))]
fn create(path: &Path, _mode: u32) -> io::Result<File> {
    File::create_new(path)
}

#[cfg(not(unix))]
fn set_mode(_file: &File, _mode: u32) -> io::Result<()> {
    Ok(())
}

/// We make no link of our own here, but a user's link may be moved or put back.
#[cfg(windows)]
fn link(destination: &str, path: &Path) -> io::Result<()> {
    use std::os::windows::fs::{symlink_dir, symlink_file};

    let destination = destination.replace('/', "\\");
    if path.with_file_name(&destination).is_dir() {
        symlink_dir(destination, path)
    } else {
        symlink_file(destination, path)
    }
}
