//! Skills from every root that a client or the settings can supply, and which of them wins.

use anyhow::Result;
use foldhash::{HashSet, HashSetExt};
use log::{debug, trace};
use serde::Serialize;

use super::cache;
use super::snapshot::Snapshot;
use super::tree::Tree;
use crate::model::catalog::Catalog;
use crate::model::layers::Layers;
use crate::model::skill::Layer;
use crate::model::skill_file::Skipped;
use crate::model::{layout, stand_in};
use crate::text::paths;

/// Every client reads skills from one of these two folders.
pub(crate) const CLIENT_ROOTS: [&str; 2] = [".agents/skills", ".claude/skills"];
/// A skill below a folder of one of these names is inactive, in any root.
const INACTIVE_FOLDERS: [&str; 2] = [".archive", ".isolated"];

/// The skills of all roots together.
#[derive(Debug, Default)]
pub(crate) struct Namespaces {
    /// The winners from all roots, sorted by name, with our archived and isolated skills.
    pub catalog: Catalog,
    pub shadowed: Vec<Shadowed>,
}

/// A skill whose name a stronger root has taken.
#[derive(Debug, Serialize)]
pub(crate) struct Shadowed {
    pub name: String,
    pub path: String,
}

/// Merges roots, strongest first. The first to have a name keeps it.
struct Merger {
    merged: Namespaces,
    taken_names: HashSet<String>,
}

impl Snapshot<'_> {
    /// Each root, strongest first, and whether the settings name it.
    pub(crate) fn skill_roots(&self) -> Vec<(String, bool)> {
        let home = self.environment.home.as_deref().map(paths::from_native);
        let mut roots = Vec::new();

        for path in &self.config.skills.search_paths {
            roots.push((expand_search_path(path, home.as_deref()), true));
        }

        roots.push((layout::SKILLS.to_owned(), false));
        roots.extend(CLIENT_ROOTS.map(|root| (root.to_owned(), false)));
        if let Some(home) = &home {
            roots.extend(CLIENT_ROOTS.map(|root| (paths::child(home, root), false)));
        }

        roots
    }

    /// Changes whenever [`Self::namespaces`] does. With warm caches it loads no skill.
    pub(crate) fn namespaces_key(&self) -> Result<u64> {
        let catalog_key = self.catalog_key()?;

        let mut fingerprints = Vec::new();
        for (root, _) in self.skill_roots() {
            if root != layout::SKILLS && self.tree.is_folder(&root) {
                fingerprints.push(self.skill_root(&root).fingerprint());
            }
        }

        Ok(cache::key_of(&(catalog_key, fingerprints)))
    }

    /// Scans every root. A folder that several roots lead to is read once.
    pub(crate) fn namespaces(&self) -> Result<Namespaces> {
        let ours = self.catalog()?;
        let our_folder = self.tree.real_path(layout::SKILLS);

        let mut merger = Merger::new(ours);
        let mut merged_folders = HashSet::new();

        for (root, is_configured) in self.skill_roots() {
            let Some(folder) = self.real_folder(&root) else {
                trace!("{root}: there is no such folder of skills");
                if is_configured {
                    merger.skip_search_path(&root);
                }
                continue;
            };

            if !merged_folders.insert(folder.clone()) {
                debug!("{root}: skipped, as a stronger root is the same folder");
            } else if our_folder.as_ref() == Some(&folder) {
                merger.add(ours);
            } else {
                merger.add(&self.other_catalog(&root, our_folder.as_deref()));
            }
        }

        Ok(merger.finish())
    }

    fn real_folder(&self, path: &str) -> Option<String> {
        let real = self.tree.real_path(path)?;
        self.tree.is_folder(path).then_some(real)
    }

    /// The skills of a root other than `Agent/skills`, whose real path is `our_folder`.
    fn other_catalog(&self, root: &str, our_folder: Option<&str>) -> Catalog {
        let mut scan = self.skill_root(root).refresh();

        // A link to one of our own skills is that skill, not a second one.
        scan.skills.retain(|skill| {
            let real = self.tree.real_path(&skill.path).unwrap_or_default();
            let is_ours = our_folder.is_some_and(|ours| paths::is_within(&real, ours));
            let is_stand_in =
                self.config.skills.link && stood_in_for(self.tree, skill.folder()).is_some();
            !is_ours && !is_stand_in && !is_in_inactive_folder(&skill.path)
        });

        Catalog::new(scan.skills, scan.skipped, &Layers::default())
    }
}

impl Merger {
    fn new(ours: &Catalog) -> Self {
        let mut merged = Namespaces::default();
        merged.catalog.inactive.clone_from(&ours.inactive);

        // A copy elsewhere must not bring an isolated skill back.
        let taken_names = ours
            .inactive
            .iter()
            .filter(|skill| skill.layer == Layer::Isolation)
            .map(|skill| skill.name.clone())
            .collect();

        Self {
            merged,
            taken_names,
        }
    }

    fn add(&mut self, root: &Catalog) {
        for conflict in &root.conflicts {
            if self.taken_names.insert(conflict.name.clone()) {
                self.merged.catalog.conflicts.push(conflict.clone());
            } else {
                for path in &conflict.paths {
                    self.shadow(&conflict.name, path);
                }
            }
        }

        for skill in &root.active {
            if self.taken_names.insert(skill.name.clone()) {
                self.merged.catalog.active.push(skill.clone());
            } else {
                self.shadow(&skill.name, &skill.path);
            }
        }

        self.merged.catalog.skipped.extend_from_slice(&root.skipped);
    }

    fn shadow(&mut self, name: &str, path: &str) {
        trace!("{path} is shadowed: the name {name} is taken");
        self.merged.shadowed.push(Shadowed {
            name: name.to_owned(),
            path: path.to_owned(),
        });
    }

    fn skip_search_path(&mut self, root: &str) {
        let message = format!(
            "this search path is not a folder; correct it in {}",
            layout::CONFIG
        );
        let skipped = Skipped::unreadable(root, message);
        self.merged.catalog.skipped.push(skipped);
    }

    fn finish(mut self) -> Namespaces {
        let winners = &mut self.merged.catalog.active;
        winners.sort_by(|left, right| left.name.cmp(&right.name));
        self.merged
    }
}

/// The folder of the skill that `folder` stands in for, if it holds nothing of the user's.
pub(crate) fn stood_in_for(tree: &dyn Tree, folder: &str) -> Option<String> {
    if tree.names(folder).ok()? != [layout::SKILL_FILE] {
        return None;
    }

    let text = tree
        .text(&paths::child(folder, layout::SKILL_FILE))
        .ok()??;
    stand_in::folder_of(&text).map(str::to_owned)
}

/// A search path as the settings have it, normalised and with `~/` expanded.
fn expand_search_path(path: &str, home: Option<&str>) -> String {
    let path = path.replace('\\', "/");

    match (path.strip_prefix("~/"), home) {
        (Some(rest), Some(home)) => paths::join(home, rest),
        _ => paths::join("", &path),
    }
}

fn is_in_inactive_folder(path: &str) -> bool {
    path.split('/').any(|part| INACTIVE_FOLDERS.contains(&part))
}
