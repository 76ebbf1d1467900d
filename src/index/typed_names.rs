//! Words that the user has typed into a list of names, where they have the form of a name.
//!
//! Each name that we wrote has a row on a page, and keeps it until the next sync, even if its skill
//! is gone. So the pages tell the two apart.

use std::cell::OnceCell;
use std::collections::HashSet;

use super::{name_lines, pages};
use crate::project::tree::Tree;
use crate::text::{links, prose};

/// The names that we may have written into an index.
pub(super) struct KnownNames<'a> {
    tree: &'a dyn Tree,
    in_new_text: HashSet<&'a str>,
    on_pages: OnceCell<HashSet<String>>,
}

impl<'a> KnownNames<'a> {
    /// `tree` is as the command found it, and `new_text` is what the index becomes.
    pub(super) fn new(tree: &'a dyn Tree, new_text: &'a str) -> Self {
        let lists = new_text.lines().filter_map(name_lines::names_in);

        Self {
            tree,
            in_new_text: lists.flatten().collect(),
            on_pages: OnceCell::new(),
        }
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.in_new_text.contains(name) || self.on_pages().contains(&prose::escape(name))
    }

    /// What the user has added to the lists in `lines`, which are ours by their form.
    pub(super) fn typed_in(&self, folder: &str, lines: &[String]) -> Vec<String> {
        let mut typed = Vec::new();
        // Without its page, an unknown name in a list may well be that of a deleted skill.
        let mut has_page = false;

        for line in lines {
            if name_lines::starts_list(line) {
                has_page = links::links(line)
                    .iter()
                    .any(|link| self.tree.is_file(&format!("{folder}/{}", link.target)));
            }
            if has_page {
                typed.extend(self.typed_part(line));
            }
        }
        typed
    }

    /// From the first unknown word to the last, since a note may mention a skill.
    fn typed_part(&self, line: &str) -> Option<String> {
        let words = name_lines::names_in(line)?;
        let first = words.iter().position(|word| !self.has(word))?;
        let last = words.iter().rposition(|word| !self.has(word))?;

        let known = words.iter().filter(|word| self.has(word)).count();
        if known * 2 <= words.len() && !name_lines::starts_list(line) {
            Some(line.to_owned())
        } else {
            Some(words[first..=last].join(" "))
        }
    }

    /// The labels on the pages that can be read. Any other is reported when it is written.
    fn on_pages(&self) -> &HashSet<String> {
        self.on_pages.get_or_init(|| {
            let files = pages::page_files(self.tree).unwrap_or_default();
            let texts = files.iter().filter_map(|path| self.tree.text(path).ok()?);
            let text: String = texts.collect();

            let labels = text.lines().filter_map(|line| {
                let (_, rest) = line.split_once('[')?;
                Some(rest.split_once("](")?.0.to_owned())
            });
            labels.collect()
        })
    }
}
