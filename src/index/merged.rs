//! Accepting a list as a clean merge has left it.
//!
//! The rows of two branches may each stay within a limit, and together pass it by a little. No hook
//! runs on a forge, so that list is in sync as it is. Its next change renders it by the limits.

use std::collections::HashSet;

use anyhow::Result;
use rayon::prelude::*;

use super::file::IndexFile;
use super::pages::{self, IndexRows};
use crate::project::tree::Tree;
use crate::text::{paths, tokens};

/// The estimates of the parts of a text don't quite add up to that of the whole.
const ROUNDING: usize = 4;

/// The budget holds this much back, since the estimate can be low.
pub(super) fn most_room(room: usize) -> usize {
    room + room / 9
}

pub(super) fn least_room(room: usize) -> usize {
    room - room / 9
}

/// The list of one index, as the tree holds it.
pub(super) struct PresentList<'a> {
    tree: &'a dyn Tree,
    file: &'a IndexFile,
    pages: HashSet<String>,
}

impl<'a> PresentList<'a> {
    pub(super) fn load(tree: &'a dyn Tree, file: &'a IndexFile) -> Result<Self> {
        let mut pages = pages::page_files(tree)?;
        pages.retain(|page| paths::is_within(page, paths::parent(file.path)));

        Ok(Self {
            tree,
            file,
            pages: pages.into_iter().collect(),
        })
    }

    pub(super) fn has_pages(&self) -> bool {
        !self.pages.is_empty()
    }

    /// The rooms that the list may have been rendered for, if it should fit `room`.
    pub(super) fn rooms_around(&self, room: usize) -> [usize; 3] {
        [
            room,
            self.taken().clamp(least_room(room), most_room(room)),
            most_room(room),
        ]
    }

    /// The least room that the list fits.
    pub(super) fn taken(&self) -> usize {
        tokens::estimate(self.file.content()) + ROUNDING
    }

    /// `exact`, unless the tree holds what `render` gives with one of `limits`, which are a little
    /// off, and with the pages that are there.
    pub(super) fn or_exact<T: AsRef<IndexRows>, L: Copy>(
        &self,
        exact: T,
        limits: &[L],
        render: impl Fn(L, &HashSet<String>) -> T,
    ) -> T {
        if self.has_outline_of(exact.as_ref()) {
            return exact;
        }

        limits
            .iter()
            .map(|&limit| render(limit, &self.pages))
            .find(|nearly| self.is(nearly.as_ref()))
            .unwrap_or(exact)
    }

    fn has_outline_of(&self, rows: &IndexRows) -> bool {
        self.file.says(&rows.root)
            && rows.pages.len() == self.pages.len()
            && rows
                .pages
                .iter()
                .all(|page| self.pages.contains(&page.path))
    }

    fn is(&self, rows: &IndexRows) -> bool {
        self.has_outline_of(rows) && rows.pages.par_iter().all(|page| page.is_in(self.tree))
    }
}
