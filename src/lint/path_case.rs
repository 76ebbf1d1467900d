//! Finding the real letter case of a path. A link in the wrong case works on some systems only.

use std::sync::{Arc, Mutex, OnceLock};

use unicode_normalization::UnicodeNormalization;

use crate::project::known_tree::Listing;
use crate::project::tree::Tree;
use crate::text::paths;

/// Looks paths up whatever their case. It lists each folder once, however many links lead there.
#[derive(Default)]
pub(crate) struct PathCase {
    listings: Mutex<foldhash::HashMap<String, Arc<FolderListing>>>,
    scanned: OnceLock<foldhash::HashMap<String, Listing>>,
}

/// The names in one folder, sorted by their folded form.
struct FolderListing {
    names: Vec<ListedName>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct ListedName {
    folded: String,
    actual: String,
}

impl PathCase {
    /// Takes over the folders that the scan for skills has listed already.
    pub(super) fn learn(&self, folders: foldhash::HashMap<String, Listing>) {
        self.scanned.get_or_init(|| folders);
    }
    /// `path` as the tree spells it, or `None` if there is no such path in any letter case.
    pub(super) fn actual_path(&self, tree: &dyn Tree, path: &str) -> Option<String> {
        // A folder that the scan has listed under this name is spelt right.
        let is_scanned = |folder: &&str| {
            self.scanned
                .get()
                .is_some_and(|folders| folders.contains_key(*folder))
        };
        let known = paths::ancestors(path).find(is_scanned).unwrap_or_default();
        let rest = paths::below(path, known).unwrap_or(path);

        let mut actual = known.to_owned();
        for part in rest.split_terminator('/') {
            let listing = self.listing(tree, &actual);
            actual = paths::child(&actual, listing.actual_name(part)?);
        }

        Some(actual)
    }

    fn listing(&self, tree: &dyn Tree, folder: &str) -> Arc<FolderListing> {
        if let Ok(listings) = self.listings.lock()
            && let Some(known) = listings.get(folder)
        {
            return Arc::clone(known);
        }

        let names = match self.scanned.get().and_then(|folders| folders.get(folder)) {
            Some(entries) => entries.iter().map(|(name, _)| name.clone()).collect(),
            // A link into a folder that can't be listed is reported as leading nowhere.
            None => tree.names(folder).unwrap_or_default(),
        };
        let listing = Arc::new(FolderListing::new(names));

        if let Ok(mut listings) = self.listings.lock() {
            listings.insert(folder.to_owned(), Arc::clone(&listing));
        }
        listing
    }
}

impl FolderListing {
    fn new(names: Vec<String>) -> Self {
        let mut names: Vec<ListedName> = names
            .into_iter()
            .map(|actual| ListedName {
                folded: fold(&actual),
                actual,
            })
            .collect();
        names.sort_unstable();

        Self { names }
    }

    /// `wanted` if the folder has it in that letter case, or else the first name in another case.
    fn actual_name<'a>(&'a self, wanted: &'a str) -> Option<&'a str> {
        if wanted == ".." {
            return Some(wanted);
        }

        let folded = fold(wanted);
        let start = self.names.partition_point(|name| name.folded < folded);
        let mut in_any_case = self.names[start..]
            .iter()
            .take_while(|name| name.folded == folded)
            .map(|name| name.actual.as_str());

        let is_exact = in_any_case
            .clone()
            .any(|name| name == wanted || name.nfc().eq(wanted.nfc()));
        if is_exact {
            return Some(wanted);
        }
        in_any_case.next()
    }
}

/// Lower case, with accents composed.
fn fold(name: &str) -> String {
    if name.is_ascii() {
        name.to_ascii_lowercase()
    } else {
        name.nfc().collect::<String>().to_lowercase()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn listing(names: &[&str]) -> FolderListing {
        FolderListing::new(names.iter().map(ToString::to_string).collect())
    }

    #[test]
    fn a_name_is_found_in_another_case() {
        let listing = listing(&["SKILL.md"]);

        assert_eq!(listing.actual_name("skill.md"), Some("SKILL.md"));
        assert_eq!(listing.actual_name("other.md"), None);
    }

    #[test]
    fn the_exact_name_wins_over_another_case() {
        let listing = listing(&["NOTES.md", "notes.md"]);

        assert_eq!(listing.actual_name("notes.md"), Some("notes.md"));
    }

    #[test]
    fn a_decomposed_accent_is_not_another_case() {
        let listing = listing(&["cafe\u{301}.md"]);

        assert_eq!(listing.actual_name("café.md"), Some("café.md"));
    }
}
