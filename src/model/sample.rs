//! Telling a sample or a template from a skill, where both are called SKILL.md.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::layout;
use super::name;
use super::skill::{Naming, Skill};

use crate::text::paths;

/// Folders whose files are there to be copied. All these lists are in [`plain`] spelling.
const TEMPLATE_FOLDERS: [&str; 8] = [
    "template",
    "templates",
    "skilltemplate",
    "skilltemplates",
    "templateskill",
    "boilerplate",
    "skeleton",
    "模板",
];
/// The other folders in which a skill keeps its material.
const MATERIAL_FOLDERS: [&str; 20] = [
    "example",
    "examples",
    "exampleskills",
    "sample",
    "samples",
    "sampleskills",
    "demo",
    "demos",
    "示例",
    "assets",
    "resources",
    "reference",
    "references",
    "refandtool",
    "fixture",
    "fixtures",
    "testfixtures",
    "testdata",
    "tests",
    "evals",
];

/// A SKILL.md, with as much of its content as the judgement needs.
#[derive(Clone, Copy)]
pub(crate) struct Candidate<'a> {
    pub path: &'a str,
    /// `None` if the file can't be indexed.
    pub name: Option<&'a str>,
    pub naming: Naming,
}

/// Why a SKILL.md is no skill.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reason {
    /// It lies among the material of a skill, or inside another sample.
    Place,
    Placeholders,
    /// It lies inside a skill, and one that is less deeply nested has its name.
    Namesake,
}

/// A candidate, and the skills that it lies in.
struct Placed<'a> {
    file: Candidate<'a>,
    /// The folder of the nearest one.
    outer: Option<&'a str>,
    depth: usize,
}

impl<'a> Candidate<'a> {
    pub(crate) fn of(skill: &'a Skill) -> Self {
        Self {
            path: &skill.path,
            name: Some(&skill.name),
            naming: skill.naming,
        }
    }

    /// For a file without a summary. One whose text can't be read has the default `naming`.
    pub(crate) fn unusable(path: &'a str, naming: Naming) -> Self {
        Self {
            path,
            name: None,
            naming,
        }
    }
}

/// The paths of the samples and templates among all the SKILL.md files of one root or source.
pub(crate) fn among<'a>(files: &[Candidate<'a>]) -> BTreeMap<&'a str, Reason> {
    let mut samples = BTreeMap::new();
    let mut skills = Vec::with_capacity(files.len());

    for placed in place(files) {
        match placed.reason() {
            Some(reason) => _ = samples.insert(placed.file.path, reason),
            None => skills.push(placed),
        }
    }

    // What lies in a sample goes with it, and so can't take a skill's name.
    take_contents(&mut skills, &mut samples);
    samples.extend(namesakes(&skills).map(|path| (path, Reason::Namesake)));
    take_contents(&mut skills, &mut samples);

    samples
}

/// Whether a skill's folder of this name holds examples, references or the like, and no skills.
pub(crate) fn is_material_folder(folder_name: &str) -> bool {
    is_template_folder(folder_name) || MATERIAL_FOLDERS.contains(&plain(folder_name).as_str())
}

pub(crate) fn is_template_folder(folder_name: &str) -> bool {
    TEMPLATE_FOLDERS.contains(&plain(folder_name).as_str())
}

impl Placed<'_> {
    fn reason(&self) -> Option<Reason> {
        let folder = paths::parent(self.file.path);
        let folder_name = paths::file_name(folder);
        let is_blank = self.file.naming == Naming::Placeholder;

        // Elsewhere a blank is a skill that someone forgot to fill in, which `lint` reports.
        let Some(outer) = self.outer else {
            return (is_blank && is_template_folder(folder_name)).then_some(Reason::Placeholders);
        };

        let between = paths::below(paths::parent(folder), outer).unwrap_or_default();
        // A skill may be about templates, and be called so.
        let is_loose = is_material_folder(folder_name) && self.file.naming != Naming::AfterFolder;

        if is_loose || between.split('/').any(is_material_folder) {
            Some(Reason::Place)
        } else {
            is_blank.then_some(Reason::Placeholders)
        }
    }
}

fn place<'a>(files: &[Candidate<'a>]) -> Vec<Placed<'a>> {
    // A file right in `Agent/skills` is misplaced, and holds no other.
    let folders: foldhash::HashSet<&str> = files
        .iter()
        .map(|file| paths::parent(file.path))
        .filter(|folder| *folder != layout::SKILLS)
        .collect();

    let place_one = |file: &Candidate<'a>| {
        let mut outers = folders_above(file.path).filter(|folder| folders.contains(folder));
        let outer = outers.next();

        Placed {
            file: *file,
            outer,
            depth: outer.map_or(0, |_| 1 + outers.count()),
        }
    };
    files.iter().map(place_one).collect()
}

/// The folders above that of the file at `path`, the nearest first, up to the empty path.
fn folders_above(path: &str) -> impl Iterator<Item = &str> {
    let own = paths::parent(path);

    paths::ancestors(paths::parent(own))
        .chain([""])
        .filter(move |folder| *folder != own)
}

/// Moves the skills that lie in the folder of a sample to the samples.
fn take_contents<'a>(skills: &mut Vec<Placed<'a>>, samples: &mut BTreeMap<&'a str, Reason>) {
    let folders: HashSet<&str> = samples.keys().map(|path| paths::parent(path)).collect();
    if folders.is_empty() {
        return;
    }

    skills.retain(|skill| {
        // A category called `templates` may hold a template beside its skills.
        let is_inside = skill.depth > 1
            && folders_above(skill.file.path).any(|folder| folders.contains(folder));
        if is_inside {
            samples.insert(skill.file.path, Reason::Place);
        }
        !is_inside
    });
}

/// Namesakes that are nested equally deep are left in conflict, as nothing tells which is meant.
fn namesakes<'a>(skills: &[Placed<'a>]) -> impl Iterator<Item = &'a str> {
    let nested = skills.iter().filter(|skill| skill.depth > 0);
    let mut least_depths: HashMap<&str, usize> = nested
        .clone()
        .filter_map(|skill| Some((skill.file.name?, skill.depth)))
        .collect();

    for skill in skills {
        if let Some(least) = skill.file.name.and_then(|name| least_depths.get_mut(name))
            && !layout::is_set_aside(skill.file.path)
        {
            *least = skill.depth.min(*least);
        }
    }

    nested
        .filter(move |skill| {
            let least = skill.file.name.and_then(|name| least_depths.get(name));
            least.is_some_and(|least| *least < skill.depth)
        })
        .map(|skill| skill.file.path)
}

/// `__Fixtures__` and `.fixtures` are both `fixtures`.
fn plain(folder_name: &str) -> String {
    name::fold(folder_name.trim_start_matches('.'))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn named(path: &str) -> Candidate<'_> {
        Candidate {
            path,
            name: Some(paths::file_name(paths::parent(path))),
            naming: Naming::AfterFolder,
        }
    }

    fn samples_of<'a>(paths: &[&'a str]) -> Vec<&'a str> {
        let files: Vec<_> = paths.iter().map(|path| named(path)).collect();
        among(&files).into_keys().collect()
    }

    #[test]
    fn a_skill_at_the_top_of_a_source_has_samples_too() {
        let files = ["SKILL.md", "examples/a/SKILL.md", "skills/b/SKILL.md"];

        assert_eq!(samples_of(&files), ["examples/a/SKILL.md"]);
    }

    #[test]
    fn a_folder_above_the_outer_skill_makes_no_sample() {
        assert!(samples_of(&["examples/a/SKILL.md", "examples/a/b/SKILL.md"]).is_empty());
    }

    #[test]
    fn what_lies_in_a_sample_is_one() {
        let files = ["a/SKILL.md", "a/demo/b/SKILL.md", "a/demo/b/c/SKILL.md"];

        assert_eq!(samples_of(&files), files[1..]);
    }

    #[test]
    fn namesakes_that_are_nested_equally_deep_both_stay() {
        let files = ["a/SKILL.md", "a/c/SKILL.md", "b/SKILL.md", "b/c/SKILL.md"];

        assert!(samples_of(&files).is_empty());
    }
}
