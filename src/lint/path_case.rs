//! How a path is really spelled. A link in the wrong letter case works on some systems only.

use std::sync::{Arc, Mutex};

use unicode_normalization::UnicodeNormalization;

use crate::project::tree::Tree;
use crate::text::paths;

/// Each name in a folder after its lower-case form, sorted.
type Listing = Arc<Vec<(String, String)>>;

/// Lists each folder once, however many links lead through it.
#[derive(Default)]
pub(crate) struct PathCase {
    listings: Mutex<foldhash::HashMap<String, Listing>>,
}

impl PathCase {
    /// `None` if there is no such path in any letter case.
    pub(super) fn of(&self, tree: &dyn Tree, path: &str) -> Option<String> {
        let mut actual = String::new();
        for part in path.split_terminator('/') {
            let (listing, wanted) = (self.listing(tree, &actual), folded(part));
            let from = listing.partition_point(|(lower, _)| *lower < wanted);
            let mut alike = listing[from..]
                .iter()
                .take_while(|(lower, _)| *lower == wanted)
                .map(|(_, name)| name)
                .peekable();
            let first = alike.peek().copied();
            let is_exact =
                part == ".." || alike.any(|name| name == part || name.nfc().eq(part.nfc()));
            actual = paths::child(&actual, if is_exact { part } else { first? });
        }
        Some(actual)
    }

    fn listing(&self, tree: &dyn Tree, folder: &str) -> Listing {
        if let Some(known) = self
            .listings
            .lock()
            .ok()
            .and_then(|all| all.get(folder).cloned())
        {
            return known;
        }
        // A link into a folder that can't be listed is reported as leading nowhere.
        let listed = tree.names(folder).unwrap_or_default();
        let mut names: Vec<_> = listed
            .into_iter()
            .map(|name| (folded(&name), name))
            .collect();
        names.sort_unstable();
        let listing = Arc::new(names);
        if let Ok(mut all) = self.listings.lock() {
            all.insert(folder.to_owned(), listing.clone());
        }
        listing
    }
}

fn folded(name: &str) -> String {
    if name.is_ascii() {
        name.to_ascii_lowercase()
    } else {
        name.nfc().collect::<String>().to_lowercase()
    }
}
