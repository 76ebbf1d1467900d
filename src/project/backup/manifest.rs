//! The list of what a copy holds.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::model::layout;
use crate::project::tree::FileStamp;
use crate::text::paths;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Manifest {
    pub format: u32,
    /// The tree that was copied holds the same.
    pub token: String,
    /// When the copy last changed.
    pub time: Timestamp,
    /// The tree was over the limits, or some of it could not be read.
    pub is_partial: bool,
    pub was_restored: bool,
    /// By path from the project's root.
    pub items: BTreeMap<String, CopiedItem>,
}

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum CopiedItem {
    File {
        is_executable: bool,
        /// `None` for a file so new that another edit could leave it the same stamp.
        stamp: Option<FileStamp>,
    },
    Link(String),
    EmptyFolder,
}

impl Manifest {
    /// Everything but this machine's state.
    pub(crate) fn users_items(&self) -> impl Iterator<Item = (&String, &CopiedItem)> {
        self.items
            .iter()
            .filter(|(path, _)| is_in_tree(path) && !paths::is_within(path, layout::LOCAL))
    }

    /// The paths in this machine's state.
    pub(crate) fn local_paths(&self) -> impl Iterator<Item = &String> {
        self.items
            .keys()
            .filter(|path| is_in_tree(path) && paths::is_within(path, layout::LOCAL))
    }
}

/// A manifest is a file like any other, so its paths are checked before they are used.
fn is_in_tree(path: &str) -> bool {
    let is_plain = paths::join("", path) == path;
    is_plain && layout::is_of_tree(path)
}
