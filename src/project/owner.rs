//! Who owns what we write. Run as root, as in a container, we must not take over the user's files.
//!
//! Each change of owner is only tried: some file systems have no owners, and only root may give
//! a file away.

use std::path::Path;
use std::{fs, io};

/// Like `fs::create_dir_all`, with each new folder owned as the one above it is.
pub(crate) fn create_folders(path: &Path) -> io::Result<()> {
    let missing: Vec<&Path> = path
        .ancestors()
        .take_while(|folder| !folder.exists())
        .collect();

    fs::create_dir_all(path)?;
    for folder in missing.into_iter().rev() {
        inherit(folder);
    }

    Ok(())
}

/// Gives a file, folder or link that root has just made to the owner of its folder.
pub(crate) fn inherit(path: &Path) {
    if is_root()
        && let Some(folder) = path.parent()
    {
        copy(folder, path);
    }
}

/// Gives `path` the owner and the group of `model`.
#[cfg(unix)]
pub(crate) fn copy(model: &Path, path: &Path) {
    use std::os::unix::fs::{MetadataExt, lchown};

    if let Ok(model) = fs::metadata(model) {
        let owner = is_root().then(|| model.uid());
        let _ = lchown(path, owner, Some(model.gid()));
    }
}

#[cfg(not(unix))]
pub(crate) fn copy(_model: &Path, _path: &Path) {}

#[cfg(unix)]
fn is_root() -> bool {
    rustix::process::geteuid().is_root()
}

#[cfg(not(unix))]
fn is_root() -> bool {
    false
}
