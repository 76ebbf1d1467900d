//! A tree of which some paths are known not to have changed, so that it is not asked about them.

use std::io;

use super::tree::{FileKind, FileStamp, Tree};

/// The names in a folder, sorted, each with its kind.
pub(crate) type Listing = Vec<(String, FileKind)>;

/// What a scan reads through.
pub(super) struct KnownTree<'a> {
    pub tree: &'a dyn Tree,
    pub unchanged: foldhash::HashMap<&'a str, KnownPath<'a>>,
    /// False for a scan that will not be cached.
    pub needs_stamps: bool,
}

/// A path as the last scan found it.
pub(super) struct KnownPath<'a> {
    pub stamp: FileStamp,
    /// Only for a folder that could be listed.
    pub entries: Option<Vec<(&'a str, FileKind)>>,
}

impl<'a> KnownTree<'a> {
    /// Nothing is known of it yet.
    pub(super) fn new(tree: &'a dyn Tree) -> Self {
        Self {
            tree,
            unchanged: foldhash::HashMap::default(),
            needs_stamps: true,
        }
    }

    pub(super) fn stamp(&self, path: &str) -> Option<FileStamp> {
        match self.unchanged.get(path) {
            Some(known) => Some(known.stamp),
            None if self.needs_stamps => self.tree.stamp(path),
            None => None,
        }
    }

    pub(super) fn list(&self, folder: &str) -> io::Result<Listing> {
        let known = self.unchanged.get(folder);
        let Some(entries) = known.and_then(|known| known.entries.as_ref()) else {
            return self.tree.list(folder);
        };

        let owned = entries.iter().map(|&(name, kind)| (name.to_owned(), kind));
        Ok(owned.collect())
    }
}
