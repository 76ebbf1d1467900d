//! The spelling that a path has on a disk that ignores case.
//!
//! Once a path has it, all that compares or records it can go by its text.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use super::tree::Tree;
use crate::model::layout;
use crate::text::case::Case;
use crate::text::paths;

/// Past so many folders, a name stays as it is written. A hook never walks a repository.
const MOST_FOLDERS: usize = 256;

/// Remembers the names in each folder that it has listed.
#[derive(Default)]
pub(crate) struct Speller(Mutex<HashMap<String, Vec<String>>>);

impl Speller {
    /// `rest` below the project's folder `root`. What does not exist stays as it is written.
    pub(crate) fn spell(&self, tree: &dyn Tree, root: &str, rest: &str) -> String {
        let mut path = root.to_owned();

        for written in rest.split('/').filter(|name| !name.is_empty()) {
            // A worktree that the tree is lent to has neither of these.
            let ours = [layout::AGENT, layout::QUEST]
                .into_iter()
                .find(|name| path == root && name.eq_ignore_ascii_case(written));

            let listed = || self.listed_name(tree, &path, written);
            let name = ours.map(str::to_owned).or_else(listed);
            path = paths::child(&path, name.as_deref().unwrap_or(written));
        }
        path
    }

    fn listed_name(&self, tree: &dyn Tree, folder: &str, written: &str) -> Option<String> {
        let mut listings = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if !listings.contains_key(folder) && listings.len() < MOST_FOLDERS {
            listings.insert(folder.to_owned(), tree.names(folder).unwrap_or_default());
        }

        let names = listings.get(folder)?;
        if names
            .binary_search_by(|name| name.as_str().cmp(written))
            .is_ok()
        {
            return None;
        }
        names
            .iter()
            .find(|name| Case::Ignored.is_same(name, written))
            .cloned()
    }
}
