//! The file that hooks log to under `HARNESS_LOG`.

use std::fs::{self, File};
use std::path::Path;

use crate::model::layout::MIB;
use crate::project::local::LocalState;

const NAME: &str = "hook.log";
/// A full log takes this name, and so replaces the one before it.
const PREVIOUS: &str = "hook.old.log";
const FULL_BYTES: u64 = MIB;

/// Opens the project's log for appending. `None` if it can't be written.
pub(crate) fn open(root: &Path) -> Option<File> {
    let local = LocalState::of(root);
    let path = local.prepare(NAME).ok()?;

    if let Ok(found) = fs::symlink_metadata(&path) {
        // Opening a named pipe would make the agent wait.
        if !found.is_file() {
            return None;
        }
        if found.len() >= FULL_BYTES {
            fs::rename(&path, local.path(PREVIOUS)).ok()?;
        }
    }

    // Opened like a lock file: for appending, and owned by the owner of its folder.
    local.lock_file(NAME).ok()
}
