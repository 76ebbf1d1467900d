//! The writer's lock, and removing the folder that it lies in.

use std::fs::{self, File, TryLockError};
use std::io::Write;

use anyhow::{Context, Result};

use crate::model::layout;
use crate::project::local::LocalState;

const NAME: &str = "lock";

/// Held until it is dropped.
pub(super) struct Lock(File);

impl Lock {
    /// `None` if another command holds it.
    pub(super) fn try_take(local: &LocalState) -> Result<Option<Self>> {
        match Self::of_file(local.lock_file(NAME)?)? {
            // Its last holder removed the file after we had opened it, so it keeps nobody out.
            Some(lock) if lock.is_marked_as_removed() => {
                drop(lock);
                Self::of_file(local.lock_file(NAME)?)
            }
            lock => Ok(lock),
        }
    }

    /// Removes all local state. On Windows and FUSE a folder can't go while a file in it is open,
    /// so the lock ends first. From then on another writer may begin, and only empty folders go.
    pub(super) fn remove_with(mut self, local: &LocalState) -> Result<()> {
        local.clear_except(NAME)?;

        fs::remove_file(local.path(NAME))
            .with_context(|| format!("{}/{NAME}: cannot remove it", layout::LOCAL))?;
        // Some file systems take no more bytes for a file that has lost its name.
        let _ = self.0.write_all(b"removed");
        drop(self);

        local.remove_if_empty();
        Ok(())
    }

    fn of_file(file: File) -> Result<Option<Self>> {
        match file.try_lock() {
            Ok(()) => Ok(Some(Self(file))),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => {
                let message = format!("{}: this file system can't lock files", layout::LOCAL);
                Err(error).context(message)
            }
        }
    }

    fn is_marked_as_removed(&self) -> bool {
        self.0.metadata().is_ok_and(|metadata| metadata.len() > 0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whoever_opened_the_lock_before_its_removal_can_tell() {
        let folder = tempfile::tempdir().unwrap();
        let local = LocalState::of(&dunce::canonicalize(folder.path()).unwrap());
        let first = Lock::try_take(&local).unwrap().unwrap();
        let opened = local.lock_file(NAME).unwrap();

        first.remove_with(&local).unwrap();

        let late = Lock::of_file(opened).unwrap().unwrap();
        assert!(late.is_marked_as_removed());
    }
}
