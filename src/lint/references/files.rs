//! What the repository holds now, also where a sparse checkout has left it off the disk.

use std::collections::{HashMap, HashSet};
use std::sync::OnceLock;

use super::ignores::Ignores;
use crate::clients::inventory::Inventory;
use crate::model::layout;
use crate::process::git::Git;
use crate::project::checkout::Checkout;
use crate::project::snapshot::Snapshot;
use crate::project::sparse;
use crate::text::paths;

pub(super) struct Files<'a> {
    snapshot: &'a Snapshot<'a>,
    inventory: &'a Inventory<'a>,
    pub ignores: Ignores,
    is_sparse: bool,
    /// Every listed file and folder, by its name up to the first dot.
    by_stem: OnceLock<HashMap<&'a str, Vec<&'a str>>>,
}

impl<'a> Files<'a> {
    pub(super) fn new(snapshot: &'a Snapshot<'a>, inventory: &'a Inventory<'a>) -> Self {
        let top = inventory.repository.top();

        Self {
            snapshot,
            inventory,
            ignores: Ignores::new(top),
            is_sparse: Checkout::find(top).is_some_and(|checkout| sparse::is_sparse(&checkout)),
            by_stem: OnceLock::new(),
        }
    }

    /// Sorted. The harness's own files are not among them.
    pub(super) fn listed(&self) -> &'a [String] {
        &self.inventory.files.paths
    }

    pub(super) fn is_complete(&self) -> bool {
        self.inventory.files.is_complete
    }

    pub(super) fn has(&self, path: &str) -> bool {
        self.snapshot.tree.exists(&self.in_tree(path)) || self.is_sparse && self.is_listed(path)
    }

    pub(super) fn has_folder(&self, path: &str) -> bool {
        self.snapshot.tree.is_folder(&self.in_tree(path))
            || self.is_sparse && !self.below(path).is_empty()
    }

    /// Whether git's index has this file or folder, whatever the disk says.
    pub(super) fn is_listed(&self, path: &str) -> bool {
        self.is_entry(path) || !self.below(path).is_empty()
    }

    /// Whether `path` lies in a submodule or behind a link to nothing, which may hold anything.
    pub(super) fn is_out_of_sight(&self, path: &str) -> bool {
        let tree = self.snapshot.tree;

        let folders = paths::ancestors(paths::parent(path));
        folders
            .filter(|folder| self.is_entry(folder))
            .any(|folder| {
                let in_tree = self.in_tree(folder);
                let is_working_link =
                    tree.link_target(&in_tree).is_some() && tree.is_folder(&in_tree);
                !is_working_link && !tree.is_file(&in_tree)
            })
    }

    /// The listed files below `folder`.
    pub(super) fn below(&self, folder: &str) -> &'a [String] {
        let listed = self.listed();
        if folder.is_empty() {
            return listed;
        }

        let prefix = format!("{folder}/");
        let rest = &listed[listed.partition_point(|path| *path < prefix)..];
        &rest[..rest.partition_point(|path| path.starts_with(&prefix))]
    }

    /// The files and folders whose paths end with `tail`.
    pub(super) fn ending_with(&self, tail: &str) -> impl Iterator<Item = &'a str> {
        let namesakes = self.with_stem_of(tail);
        namesakes.filter(move |path| has_tail(path, tail) && self.has(path))
    }

    /// Whether `tail` names a file without its ending, as an import does.
    pub(super) fn has_module(&self, tail: &str) -> bool {
        self.with_stem_of(tail).any(|path| {
            let module = path.rsplit_once('.').map_or("", |(module, _)| module);
            has_tail(module, tail)
        })
    }

    /// The texts of those of these files that can be read, with their paths.
    pub(super) fn texts<'p>(&self, wanted: &[&'p str]) -> HashMap<&'p str, String> {
        let mut texts = HashMap::new();
        let mut left_out = Vec::new();

        for path in wanted {
            match self.snapshot.tree.load(&self.in_tree(path)) {
                Ok(document) => drop(texts.insert(*path, document.text)),
                Err(_) if self.is_sparse && self.is_entry(path) => left_out.push(*path),
                Err(cause) => log::debug!("{path}: {cause}"),
            }
        }

        let names: Vec<String> = left_out.iter().map(|path| format!(":0:{path}")).collect();
        let names: Vec<&str> = names.iter().map(String::as_str).collect();
        let git = Git::at(self.inventory.repository.top()).offline();
        let blobs = git.blobs(&names, layout::MIB).unwrap_or_default();
        for (path, (_, bytes)) in left_out.into_iter().zip(blobs) {
            if !bytes.is_empty() {
                texts.insert(path, String::from_utf8_lossy(&bytes).into_owned());
            }
        }
        texts
    }

    fn in_tree(&self, path: &str) -> String {
        let repository = &self.inventory.repository;

        match paths::below(path, &repository.project) {
            Some(inside) if layout::is_of_tree(inside) => inside.to_owned(),
            _ => repository.absolute(path),
        }
    }

    /// Git lists a submodule like a file, and a repository that it does not track with a slash.
    fn is_entry(&self, path: &str) -> bool {
        let names = [path.to_owned(), format!("{path}/")];
        names
            .iter()
            .any(|name| self.listed().binary_search(name).is_ok())
    }

    fn with_stem_of(&self, path: &str) -> impl Iterator<Item = &'a str> {
        let by_stem = self.by_stem.get_or_init(|| index_by_stem(self.listed()));
        by_stem.get(stem(path)).into_iter().flatten().copied()
    }
}

/// Whether `path` is `tail`, or ends with a slash and `tail`.
pub(super) fn has_tail(path: &str, tail: &str) -> bool {
    path.strip_suffix(tail)
        .is_some_and(|start| start.is_empty() || start.ends_with('/'))
}

fn index_by_stem(files: &[String]) -> HashMap<&str, Vec<&str>> {
    let mut by_stem: HashMap<&str, Vec<&str>> = HashMap::new();
    let mut seen = HashSet::new();

    for file in files {
        let new_folders = paths::ancestors(paths::parent(file));
        let new_folders = new_folders.take_while(|folder| seen.insert(*folder));

        for path in new_folders.chain([file.as_str()]) {
            by_stem.entry(stem(path)).or_default().push(path);
        }
    }
    by_stem
}

fn stem(path: &str) -> &str {
    let name = paths::file_name(path).trim_start_matches('.');
    name.split('.').next().unwrap_or_default()
}
