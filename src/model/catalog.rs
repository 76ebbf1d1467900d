//! All the skills of one root, sorted into active, inactive, skipped and conflicting.

use std::collections::BTreeMap;

use anyhow::{Result, bail};
use foldhash::{HashMap, HashMapExt};
use serde::Serialize;

use super::layers::Layers;
use super::sample::{self, Candidate};
use super::skill::{Naming, Skill};
use super::skill_file::Skipped;
use super::{layout, name};
use crate::text::paths;

/// Every skill that a scan found is in exactly one of these lists.
#[derive(Debug, Default)]
pub(crate) struct Catalog {
    /// The indexed skills, sorted by path.
    pub active: Vec<Skill>,
    /// Archived and isolated skills.
    pub inactive: Vec<Skill>,
    pub skipped: Vec<Skipped>,
    /// Sorted by name.
    pub conflicts: Vec<Conflict>,
}

/// Skills of one name in one root. None of them is active.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Conflict {
    pub name: String,
    pub paths: Vec<String>,
}

/// The name of a skill and the path of its SKILL.md, which even an unusable skill has.
#[derive(Clone, Copy)]
struct NamedPath<'a> {
    name: &'a str,
    path: &'a str,
}

impl Catalog {
    /// `skills` must be sorted by path.
    pub(crate) fn new(skills: Vec<Skill>, skipped: Vec<Skipped>, layers: &Layers) -> Self {
        let (mut active, mut inactive): (Vec<Skill>, Vec<Skill>) = skills
            .into_iter()
            .map(|skill| Skill {
                layer: layers.of(&skill.name, &skill.path),
                ..skill
            })
            .partition(|skill| skill.layer.is_indexed());

        // If an isolated and an archived skill share a name, look-up must find the isolated one.
        inactive.sort_by_key(|skill| !paths::is_within(&skill.path, layout::ISOLATED));

        let conflicts = conflicts_among(&active);
        active.retain(|skill| {
            conflicts
                .binary_search_by(|conflict| conflict.name.cmp(&skill.name))
                .is_err()
        });

        Self {
            active,
            inactive,
            skipped,
            conflicts,
        }
    }

    /// The active skills, then the inactive ones.
    pub(crate) fn all(&self) -> impl Iterator<Item = &Skill> {
        self.active.iter().chain(&self.inactive)
    }

    /// The active skills that a model may choose by itself.
    pub(crate) fn offered(&self) -> impl Iterator<Item = &Skill> {
        self.active.iter().filter(|skill| !skill.is_manual)
    }

    /// The paths of the active skills, and of what would be active but for a conflict or a fault.
    pub(crate) fn in_use(&self) -> impl Iterator<Item = &str> {
        let active = self.active.iter().map(|skill| skill.path.as_str());
        let conflicting = self.conflicting().map(|skill| skill.path);
        let skipped = self.skipped.iter().map(|skipped| skipped.path.as_str());

        active.chain(conflicting).chain(skipped)
    }

    /// The active skill with this SKILL.md.
    pub(crate) fn at(&self, path: &str) -> Option<&Skill> {
        let index = self
            .active
            .binary_search_by(|skill| skill.path.as_str().cmp(path))
            .ok()?;

        Some(&self.active[index])
    }

    /// The SKILL.md of each skill called `name`, in any layer or unreadable, except for `own`.
    pub(crate) fn namesakes(&self, name: &str, own: &str) -> Vec<&str> {
        self.readable()
            .chain(self.unreadable())
            .filter(|skill| skill.name == name && skill.path != own)
            .map(|skill| skill.path)
            .collect()
    }

    /// The SKILL.md of an active, conflicting or unreadable skill inside the folder of `outer`.
    pub(crate) fn nested_skill(&self, outer: &Skill) -> Option<&str> {
        let prefix = format!("{}/", outer.folder());

        let first = self.active.partition_point(|skill| skill.path < prefix);
        let active = self.active[first..]
            .iter()
            .map(|skill| skill.path.as_str())
            .take_while(|path| path.starts_with(&prefix));
        let unusable = self.conflicting().chain(self.unreadable());

        active
            .chain(unusable.map(|skill| skill.path))
            .find(|path| paths::parent(path).starts_with(&prefix) && is_skill_file(path))
    }

    /// A skill in any layer, by name or by the path of its folder or file.
    pub(crate) fn find(&self, wanted: &str) -> Result<&Skill> {
        if let Some(skill) = self.all().find(|skill| is_path_of(wanted, &skill.path)) {
            return Ok(skill);
        }

        let found = name::look_up("skill", wanted, self.all(), |skill| &skill.name);
        if found.is_err() {
            self.refuse_unusable(wanted)?;
        }
        found
    }

    /// Like [`Self::find`], but also a conflicting or unreadable skill, so that it can be mended.
    /// Such a skill has only a name and a path.
    pub(crate) fn locate(&self, wanted: &str) -> Result<Skill> {
        let error = match self.find(wanted) {
            Ok(skill) => return Ok(skill.clone()),
            Err(error) => error,
        };

        let conflicting = self
            .conflicting()
            .find(|skill| is_path_of(wanted, skill.path));
        let unreadable = self
            .unreadable()
            .filter(|skill| paths::parent(skill.path) != layout::SKILLS)
            .find(|skill| is_path_of(wanted, skill.path) || skill.name == wanted);

        match conflicting.or(unreadable) {
            Some(NamedPath { name, path }) => Ok(Skill {
                name: name.to_owned(),
                path: path.to_owned(),
                ..Skill::default()
            }),
            None => Err(error),
        }
    }

    /// Refuses a name that look-up could not tell from another skill's. `own` is exempt.
    pub(crate) fn check_free(&self, new: &str, own: Option<&str>) -> Result<()> {
        let folded = name::fold(new);

        for NamedPath { name, path } in self.readable() {
            if Some(path) != own && name::fold(name) == folded {
                bail!("{path}: the skill `{name}` exists; choose another name");
            }
        }

        Ok(())
    }

    /// Refuses a `folder` in which a skill that is named after it would be taken for a sample.
    pub(crate) fn check_place(&self, folder: &str) -> Result<()> {
        let path = paths::child(folder, layout::SKILL_FILE);
        let name = paths::file_name(folder);

        let outer = self
            .active
            .iter()
            .filter(|skill| paths::is_within(paths::parent(folder), skill.folder()));
        let mut candidates: Vec<Candidate<'_>> = outer.map(Candidate::of).collect();
        let is_nested = !candidates.is_empty();
        candidates.push(Candidate {
            path: &path,
            name: None,
            naming: Naming::of(name, name),
        });

        if is_nested && sample::among(&candidates).contains_key(path.as_str()) {
            bail!(
                "{folder}: a SKILL.md there counts as a sample of the skill around it; \
                 choose another name or category"
            );
        }
        Ok(())
    }

    /// Fails with the reason if `wanted` names a skill that conflicts or was skipped.
    fn refuse_unusable(&self, wanted: &str) -> Result<()> {
        let folded = name::fold(wanted);

        for conflict in &self.conflicts {
            if name::fold(&conflict.name) == folded {
                let paths = conflict.paths.join(" and ");
                bail!("`{wanted}` names {paths}; give the path of one");
            }
        }

        for skipped in &self.skipped {
            if name::fold(folder_name(&skipped.path)) == folded {
                bail!("{}: {}", skipped.path, skipped.message);
            }
        }

        Ok(())
    }

    /// The active, inactive and conflicting skills.
    fn readable(&self) -> impl Iterator<Item = NamedPath<'_>> {
        let usable = self.all().map(|skill| NamedPath {
            name: &skill.name,
            path: &skill.path,
        });

        usable.chain(self.conflicting())
    }

    fn conflicting(&self) -> impl Iterator<Item = NamedPath<'_>> {
        self.conflicts.iter().flat_map(|Conflict { name, paths }| {
            paths.iter().map(move |path| NamedPath { name, path })
        })
    }

    /// The skipped SKILL.md files, each named after its folder.
    fn unreadable(&self) -> impl Iterator<Item = NamedPath<'_>> {
        self.skipped
            .iter()
            .filter(|skipped| is_skill_file(&skipped.path))
            .map(|skipped| NamedPath {
                name: folder_name(&skipped.path),
                path: &skipped.path,
            })
    }
}

fn conflicts_among(skills: &[Skill]) -> Vec<Conflict> {
    let mut first_paths: HashMap<&str, &str> = HashMap::with_capacity(skills.len());
    let mut shared_names: BTreeMap<&str, Vec<String>> = BTreeMap::new();

    for skill in skills {
        let first_path = *first_paths.entry(&skill.name).or_insert(&skill.path);
        if first_path != skill.path {
            shared_names
                .entry(&skill.name)
                .or_insert_with(|| vec![first_path.to_owned()])
                .push(skill.path.clone());
        }
    }

    shared_names
        .into_iter()
        .map(|(name, paths)| Conflict {
            name: name.to_owned(),
            paths,
        })
        .collect()
}

/// Whether `wanted` is the path of `skill_file` or of its folder, from the project root or from
/// `Agent/skills`. A word without a slash is a name, not a path.
fn is_path_of(wanted: &str, skill_file: &str) -> bool {
    let wanted = wanted.trim_start_matches("./").trim_end_matches('/');
    let below_skills = paths::below(skill_file, layout::SKILLS).unwrap_or(skill_file);

    wanted.contains('/')
        && [skill_file, below_skills]
            .into_iter()
            .any(|path| wanted == path || wanted == paths::parent(path))
}

fn is_skill_file(path: &str) -> bool {
    layout::is_skill_file(paths::file_name(path))
}

fn folder_name(path: &str) -> &str {
    paths::file_name(paths::parent(path))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A catalog of skills in these folders of `Agent/skills`, each named after its folder.
    fn catalog(folders: &[&str]) -> Catalog {
        let skills = folders.iter().map(|folder| Skill {
            name: paths::file_name(folder).to_owned(),
            path: format!("Agent/skills/{folder}/SKILL.md"),
            ..Skill::default()
        });

        Catalog::new(skills.collect(), Vec::new(), &Layers::default())
    }

    #[test]
    fn skills_of_one_name_conflict_and_neither_is_active() {
        let catalog = catalog(&["a/deploy", "b/deploy"]);

        assert!(catalog.active.is_empty());
        assert_eq!(catalog.conflicts[0].paths.len(), 2);
    }

    #[test]
    fn a_conflicting_skill_is_located_by_its_path_only() {
        let catalog = catalog(&["a/deploy", "b/deploy"]);

        assert!(catalog.locate("deploy").is_err());
        assert_eq!(catalog.locate("b/deploy").unwrap().category(), "b");
    }

    #[test]
    fn an_isolated_skill_is_found_before_an_archived_namesake() {
        let catalog = catalog(&[".archive/deploy", ".isolated/deploy"]);

        assert_eq!(catalog.find("deploy").unwrap().category(), ".isolated");
    }

    #[test]
    fn another_spelling_of_a_name_is_not_free() {
        let catalog = catalog(&["env-setup"]);

        assert!(catalog.check_free("envSetup", None).is_err());
    }
}
