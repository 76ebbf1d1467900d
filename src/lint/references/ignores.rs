//! Which paths the repository's ignore files cover. They need not exist, and git is not needed.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use crate::lint::locking::lock;
use crate::model::layout;
use crate::project::checkout::Checkout;
use crate::text::paths;

pub(super) struct Ignores {
    top: PathBuf,
    by_folder: Mutex<HashMap<String, Gitignore>>,
    covered_folders: Mutex<HashMap<String, bool>>,
}

impl Ignores {
    pub(super) fn new(top: &Path) -> Self {
        Self {
            top: top.to_owned(),
            by_folder: Mutex::default(),
            covered_folders: Mutex::default(),
        }
    }

    /// Whether `path` is ignored as a file or as a folder, or lies in a folder that is.
    pub(super) fn covers(&self, path: &str) -> bool {
        self.matches(path, false) || self.covers_folder(path)
    }

    /// Thousands of skills ask about the same few folders, so the answers are kept.
    pub(super) fn covers_folder(&self, folder: &str) -> bool {
        paths::ancestors(folder).any(|folder| {
            let mut known = lock(&self.covered_folders);
            let answer = known.entry(folder.to_owned());
            *answer.or_insert_with(|| self.matches(folder, true))
        })
    }

    /// The nearest ignore file that speaks of `path` decides.
    fn matches(&self, path: &str, is_folder: bool) -> bool {
        let mut by_folder = lock(&self.by_folder);

        for folder in paths::ancestors(paths::parent(path)).chain([""]) {
            let patterns = by_folder
                .entry(folder.to_owned())
                .or_insert_with(|| self.read(folder));

            let found = patterns.matched(paths::below(path, folder).unwrap_or(path), is_folder);
            if !found.is_none() {
                return found.is_ignore();
            }
        }
        false
    }

    fn read(&self, folder: &str) -> Gitignore {
        let mut files = Vec::new();
        if folder.is_empty() {
            let checkout = Checkout::find(&self.top);
            files.extend(checkout.map(|checkout| checkout.common_dir.join("info/exclude")));
        }
        files.push(self.top.join(folder).join(layout::GITIGNORE));

        // As in git, a faulty pattern ignores nothing, and the others still count.
        let mut builder = GitignoreBuilder::new(".");
        for file in files.iter().filter(|file| file.is_file()) {
            builder.add(file);
        }
        builder.build().unwrap_or_else(|_| Gitignore::empty())
    }
}
