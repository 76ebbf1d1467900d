//! Skills from every root that a client or the settings can supply, and which of them wins.

use std::collections::HashSet;

use anyhow::Result;
use serde::Serialize;

use super::snapshot::Snapshot;
use crate::model::catalog::{Catalog, Conflict};
use crate::model::layers::Layers;
use crate::model::layout;
use crate::model::skill::{Layer, Skill};
use crate::model::skill_file::Skipped;
use crate::text::paths;

/// Between them, these two serve every client.
pub(crate) const CLIENT_ROOTS: [&str; 2] = [".agents/skills", ".claude/skills"];

#[derive(Debug, Default)]
pub(crate) struct Namespaces {
    /// The winners from all roots, with our archived and isolated skills.
    pub catalog: Catalog,
    pub shadowed: Vec<Shadowed>,
}

#[derive(Debug, Serialize)]
pub(crate) struct Shadowed {
    pub name: String,
    pub path: String,
}

impl Snapshot<'_> {
    /// Each root, strongest first, and whether the settings name it.
    pub(crate) fn skill_roots(&self) -> Vec<(String, bool)> {
        let home = self.environment.home.as_deref().map(paths::from_native);
        let configured = self.config.skills.search_paths.iter().map(|path| {
            let path = path.replace('\\', "/");
            match (path.strip_prefix("~/"), &home) {
                (Some(rest), Some(home)) => (paths::join(home, rest), true),
                _ => (paths::join("", &path), true),
            }
        });
        let project = [layout::SKILLS]
            .into_iter()
            .chain(CLIENT_ROOTS)
            .map(str::to_owned);
        let personal = home
            .iter()
            .flat_map(|home| CLIENT_ROOTS.map(|root| paths::child(home, root)));
        configured
            .chain(project.chain(personal).map(|root| (root, false)))
            .collect()
    }

    /// Changes whenever [`Self::namespaces`] does. With warm caches it loads no skill.
    pub(crate) fn namespaces_key(&self) -> Result<u64> {
        let others = self
            .skill_roots()
            .into_iter()
            .filter(|(root, _)| root != layout::SKILLS && self.tree.is_folder(root));
        let fingerprint = |(root, _): (String, bool)| {
            let source = self.source(&root);
            source
                .unchanged()
                .unwrap_or_else(|| source.refresh().fingerprint())
        };
        Ok(super::cache::key_of(&(
            self.catalog_key()?,
            others.map(fingerprint).collect::<Vec<_>>(),
        )))
    }

    pub(crate) fn namespaces(&self) -> Result<Namespaces> {
        let ours = self.catalog()?;
        let mut merged = Namespaces::default();
        merged.catalog.inactive.clone_from(&ours.inactive);
        // A copy elsewhere must not bring an isolated skill back.
        let isolated = ours
            .inactive
            .iter()
            .filter(|skill| skill.layer == Layer::Isolation);
        let mut taken: HashSet<String> = isolated.map(|skill| skill.name.clone()).collect();
        let (mut seen_roots, our_root) = (HashSet::new(), self.tree.real_path(layout::SKILLS));
        for (root, configured) in self.skill_roots() {
            let real = self
                .tree
                .real_path(&root)
                .filter(|_| self.tree.is_folder(&root));
            if real.is_none() && configured {
                let message = format!(
                    "this search path is not a folder; correct it in {}",
                    layout::CONFIG
                );
                merged
                    .catalog
                    .skipped
                    .push(Skipped::new(&root, "file-unreadable", message));
            }
            if real.is_none() || !seen_roots.insert(real.clone()) {
                continue;
            }
            if real == our_root {
                merged.add(ours, &mut taken);
                continue;
            }
            let mut scan = self.source(&root).refresh();
            // A link to one of our own skills is that skill, not a second one.
            scan.skills.retain(|skill| {
                let real = self.tree.real_path(&skill.path).unwrap_or_default();
                our_root
                    .as_ref()
                    .is_none_or(|ours| !paths::is_within(&real, ours))
                    && !skill
                        .path
                        .split('/')
                        .any(|part| [".archive", ".isolated"].contains(&part))
            });
            merged.add(
                &Catalog::new(scan.skills, scan.skipped, &Layers::default()),
                &mut taken,
            );
        }
        merged.catalog.active.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(merged)
    }
}

impl Namespaces {
    fn add(&mut self, root: &Catalog, taken: &mut HashSet<String>) {
        let shadow = |name: &str, path: &str| Shadowed {
            name: name.into(),
            path: path.into(),
        };
        for Conflict { name, paths } in &root.conflicts {
            if taken.insert(name.clone()) {
                self.catalog.conflicts.push(Conflict {
                    name: name.clone(),
                    paths: paths.clone(),
                });
            } else {
                self.shadowed
                    .extend(paths.iter().map(|path| shadow(name, path)));
            }
        }
        for skill @ Skill { name, path, .. } in &root.active {
            if taken.insert(name.clone()) {
                self.catalog.active.push(skill.clone());
            } else {
                self.shadowed.push(shadow(name, path));
            }
        }
        self.catalog.skipped.extend_from_slice(&root.skipped);
    }
}
