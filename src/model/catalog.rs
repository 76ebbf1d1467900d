//! All the skills of one root, sorted into active, put away, skipped and conflicting.

use std::collections::{BTreeMap, HashMap};

use anyhow::{Result, bail};
use serde::Serialize;

use super::layers::Layers;
use super::skill::Skill;
use super::skill_file::Skipped;
use super::{layout, name};
use crate::text::paths;

#[derive(Debug, Default)]
pub(crate) struct Catalog {
    /// The indexed skills, by path.
    pub active: Vec<Skill>,
    /// Archived and isolated skills.
    pub inactive: Vec<Skill>,
    pub skipped: Vec<Skipped>,
    pub conflicts: Vec<Conflict>,
}

/// Skills of one name in one root. None of them is active.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Conflict {
    pub name: String,
    pub paths: Vec<String>,
}

impl Catalog {
    pub(crate) fn new(skills: Vec<Skill>, skipped: Vec<Skipped>, layers: &Layers) -> Self {
        let (mut active, mut put_away): (Vec<Skill>, Vec<Skill>) = skills
            .into_iter()
            .map(|skill| Skill {
                layer: layers.of(&skill.name, &skill.path),
                ..skill
            })
            .partition(|skill| skill.layer.is_indexed());
        // Of an isolated skill and an archived namesake, the name means the isolated one.
        put_away.sort_by_key(|skill| !paths::is_within(&skill.path, layout::ISOLATED));
        let conflicts = conflicts_among(&active);
        active.retain(|skill| {
            conflicts
                .binary_search_by(|it| it.name.cmp(&skill.name))
                .is_err()
        });
        Self {
            active,
            inactive: put_away,
            skipped,
            conflicts,
        }
    }

    pub(crate) fn all(&self) -> impl Iterator<Item = &Skill> {
        self.active.iter().chain(&self.inactive)
    }

    /// The active skills that a model may choose by itself.
    pub(crate) fn offered(&self) -> impl Iterator<Item = &Skill> {
        self.active.iter().filter(|skill| !skill.is_manual)
    }

    /// The SKILL.md of each skill called `name`, in any layer or unreadable, but for `own`.
    pub(crate) fn namesakes(&self, name: &str, own: &str) -> Vec<&str> {
        let readable = self
            .all()
            .filter(|skill| skill.name == name)
            .map(|skill| &skill.path);
        let twins = self
            .conflicts
            .iter()
            .filter(|twins| twins.name == name)
            .flat_map(|twins| &twins.paths);
        let unreadable = self
            .skipped
            .iter()
            .map(|skipped| &skipped.path)
            .filter(|path| {
                layout::is_skill_file(paths::file_name(path)) && folder_name(path) == name
            });
        readable
            .chain(twins)
            .chain(unreadable)
            .map(String::as_str)
            .filter(|path| *path != own)
            .collect()
    }

    /// The active skill with this SKILL.md.
    pub(crate) fn at(&self, path: &str) -> Option<&Skill> {
        self.active
            .binary_search_by(|skill| skill.path.as_str().cmp(path))
            .ok()
            .map(|at| &self.active[at])
    }

    /// The SKILL.md of a skill inside the folder of `outer`, be it active, a twin or unreadable.
    pub(crate) fn nested_skill(&self, outer: &Skill) -> Option<&str> {
        let prefix = format!("{}/", outer.folder());
        let after = &self.active[self.active.partition_point(|skill| skill.path < prefix)..];
        let active = after
            .iter()
            .map(|skill| &skill.path)
            .take_while(|path| path.starts_with(&prefix));
        let twins = self.conflicts.iter().flat_map(|conflict| &conflict.paths);
        let mut all = active
            .chain(twins)
            .chain(self.skipped.iter().map(|it| &it.path))
            .map(String::as_str);
        all.find(|path| {
            paths::parent(path).starts_with(&prefix)
                && layout::is_skill_file(paths::file_name(path))
        })
    }

    /// A skill in any layer, by name or by the path of its folder or file.
    pub(crate) fn find(&self, wanted: &str) -> Result<&Skill> {
        if let Some(skill) = self.all().find(|skill| is_path_of(wanted, &skill.path)) {
            return Ok(skill);
        }
        let error = match name::look_up("skill", wanted, self.all(), |skill| &skill.name) {
            Ok(skill) => return Ok(skill),
            Err(error) => error,
        };
        let folded = name::fold(wanted);
        if let Some(twins) = self
            .conflicts
            .iter()
            .find(|it| name::fold(&it.name) == folded)
        {
            bail!(
                "`{wanted}` names {}; give the path of one",
                twins.paths.join(" and ")
            );
        }
        match self
            .skipped
            .iter()
            .find(|it| name::fold(folder_name(&it.path)) == folded)
        {
            Some(skipped) => bail!("{}: {}", skipped.path, skipped.message),
            None => Err(error),
        }
    }

    /// Like [`Self::find`], but also a conflicting or unreadable skill, so that it can be mended.
    pub(crate) fn locate(&self, wanted: &str) -> Result<Skill> {
        let stub = |name: &str, path: &str| Skill {
            name: name.to_owned(),
            path: path.to_owned(),
            ..Skill::default()
        };
        let twin = self.conflicts.iter().find_map(|conflict| {
            let path = conflict
                .paths
                .iter()
                .find(|path| is_path_of(wanted, path))?;
            Some(stub(&conflict.name, path))
        });
        let broken = self.skipped.iter().map(|it| it.path.as_str()).find(|path| {
            layout::is_skill_file(paths::file_name(path))
                && paths::parent(path) != layout::SKILLS
                && (is_path_of(wanted, path) || folder_name(path) == wanted)
        });
        self.find(wanted).cloned().or_else(|error| {
            twin.or(broken.map(|path| stub(folder_name(path), path)))
                .ok_or(error)
        })
    }

    /// Refuses a name that look-up could not tell from another skill's. `own` is exempt.
    pub(crate) fn check_free(&self, new: &str, own: Option<&str>) -> Result<()> {
        let folded = name::fold(new);
        let twins = self
            .conflicts
            .iter()
            .flat_map(|it| it.paths.iter().map(|at| (&it.name, at)));
        let mut taken = self
            .all()
            .map(|skill| (&skill.name, &skill.path))
            .chain(twins);
        match taken.find(|(name, path)| Some(path.as_str()) != own && name::fold(name) == folded) {
            Some((name, path)) => bail!("{path}: the skill `{name}` exists; choose another name"),
            None => Ok(()),
        }
    }
}

fn folder_name(path: &str) -> &str {
    paths::file_name(paths::parent(path))
}

fn is_path_of(wanted: &str, skill_file: &str) -> bool {
    let wanted = wanted.trim_start_matches("./").trim_end_matches('/');
    let short = paths::below(skill_file, layout::SKILLS).unwrap_or(skill_file);
    wanted.contains('/')
        && [skill_file, short]
            .iter()
            .any(|path| wanted == *path || wanted == paths::parent(path))
}

fn conflicts_among(skills: &[Skill]) -> Vec<Conflict> {
    let mut first_seen: HashMap<&str, &str> = HashMap::with_capacity(skills.len());
    let mut shared: BTreeMap<&str, Vec<String>> = Default::default();
    for skill in skills {
        let first = *first_seen.entry(&skill.name).or_insert(&skill.path);
        if first != skill.path {
            let paths = shared
                .entry(&skill.name)
                .or_insert_with(|| vec![first.to_owned()]);
            paths.push(skill.path.clone());
        }
    }
    shared
        .into_iter()
        .map(|(name, paths)| Conflict {
            name: name.to_owned(),
            paths,
        })
        .collect()
}
