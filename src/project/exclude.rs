//! Git's `info/exclude`, where a block for each stealth harness hides it without a tracked file.

use std::fs;
use std::path::{Path, PathBuf};

use super::checkout::Checkout;
use crate::text::paths;

/// Where one project's block belongs.
pub(crate) struct Exclude {
    /// All work trees of a repository share it.
    pub file: PathBuf,
    /// The project's folder from the top of the work tree: `/` or `/services/api/`.
    pub anchor: String,
}

impl Exclude {
    /// `None` outside git.
    pub(crate) fn of(root: &Path) -> Option<Self> {
        let checkout = Checkout::find(root)?;
        let folder = paths::from_native(root.strip_prefix(&checkout.top).ok()?);

        let anchor = match folder.as_str() {
            "" => "/".to_owned(),
            folder => format!("/{folder}/"),
        };
        Some(Self {
            file: checkout.common_dir.join("info").join("exclude"),
            anchor,
        })
    }

    pub(crate) fn first_line(&self) -> String {
        format!("# harness:begin stealth {}", self.anchor)
    }

    /// Whether the file on the disk has this project's block.
    pub(crate) fn has_block(&self) -> bool {
        if !self.file.is_file() {
            return false;
        }

        let bytes = fs::read(&self.file).unwrap_or_default();
        let first_line = self.first_line();
        String::from_utf8_lossy(&bytes)
            .lines()
            .any(|line| line.trim_end() == first_line)
    }
}
