//! Advice about each skill: its use, its tags, its score and its near-duplicate.

use std::collections::HashMap;

use anyhow::Result;
use jiff::Timestamp;
use rayon::prelude::*;
use serde::Serialize;

use super::history::History;
use super::score::{self, Dimensions, SkillType};
use super::similarity::{self, NearestSkill};
use super::tags::{self, SkillTag};
use crate::model::reference;
use crate::model::skill::{Layer, Skill};
use crate::model::skill_file::SkillFile;
use crate::project::scan;
use crate::project::snapshot::Snapshot;
use crate::project::tree::Tree;
use crate::text::document::Document;
use crate::text::{links, paths};

/// From this likeness on, two skills are near-duplicates.
const NEAR_DUPLICATE: f32 = 0.75;

/// The advice about all skills that are not isolated.
#[derive(Debug, Serialize)]
pub(crate) struct LibraryReport {
    /// The best score first.
    pub skills: Vec<SkillAssessment>,
    /// Pairs of names, each pair once.
    pub near_duplicates: Vec<[String; 2]>,
}

/// The advice about one skill.
#[derive(Debug, Serialize)]
pub(crate) struct SkillAssessment {
    pub name: String,
    pub layer: Layer,
    #[serde(rename = "type")]
    pub skill_type: SkillType,
    pub uses: u64,
    pub last_used: Option<Timestamp>,
    pub tags: Vec<SkillTag>,
    pub score: u32,
    pub dimensions: Dimensions,
    pub near_duplicate: Option<String>,
}

/// The skills and what has been found out about them. All lists are in the same order.
struct LibrarySurvey<'s> {
    skills: Vec<&'s Skill>,
    files: Vec<FileFacts>,
    /// How many other skills lead to each.
    dependants: Vec<usize>,
    nearest: Vec<NearestSkill>,
}

/// What a skill's own files tell, so that their text need not be kept.
struct FileFacts {
    skill_type: SkillType,
    completeness: u32,
    adaptability: u32,
    /// The positions of the other skills that it leads to.
    leads_to: Vec<usize>,
}

/// Each skill's position, by its name and by its path.
type Positions<'s> = HashMap<&'s str, usize>;

impl LibraryReport {
    /// Isolated skills are not opened.
    pub(crate) fn new(snapshot: &Snapshot<'_>, history: &History) -> Result<Self> {
        let survey = LibrarySurvey::new(snapshot)?;

        let mut skills: Vec<SkillAssessment> = (0..survey.skills.len())
            .map(|position| survey.assess(position, history))
            .collect();
        skills.sort_by(|one, other| other.score.cmp(&one.score).then(one.name.cmp(&other.name)));

        Ok(Self {
            near_duplicates: near_duplicate_pairs(&skills),
            skills,
        })
    }
}

impl<'s> LibrarySurvey<'s> {
    fn new(snapshot: &'s Snapshot<'_>) -> Result<Self> {
        let skills: Vec<&Skill> = snapshot
            .catalog()?
            .all()
            .filter(|skill| skill.layer != Layer::Isolation)
            .collect();
        log::debug!("reading {} skills for the report", skills.len());

        let mut positions = Positions::new();
        for (position, skill) in skills.iter().enumerate() {
            positions.insert(&skill.name, position);
            positions.insert(&skill.path, position);
        }

        let files: Vec<FileFacts> = skills
            .par_iter()
            .enumerate()
            .map(|(position, skill)| FileFacts::read(snapshot, skill, position, &positions))
            .collect();

        let mut dependants = vec![0; skills.len()];
        for position in files.iter().flat_map(|facts| &facts.leads_to) {
            dependants[*position] += 1;
        }

        Ok(Self {
            nearest: similarity::nearest(&skills),
            skills,
            files,
            dependants,
        })
    }

    fn assess(&self, position: usize, history: &History) -> SkillAssessment {
        let skill = self.skills[position];
        let facts = &self.files[position];
        let dependants = self.dependants[position];
        let nearest = self.nearest[position];

        let used = history.use_of(&skill.name);
        let days_since_use = used.last_used.map_or(0, |time| history.days_since(time));
        let dimensions = Dimensions {
            activity: score::activity(used.uses, days_since_use),
            relationship: score::relationship(dependants, facts.leads_to.len()),
            completeness: facts.completeness,
            robustness: score::robustness(&used),
            adaptability: facts.adaptability,
            uniqueness: score::uniqueness(nearest.likeness),
        };
        let is_near_duplicate = nearest.likeness >= NEAR_DUPLICATE;

        SkillAssessment {
            name: skill.name.clone(),
            layer: skill.layer,
            skill_type: facts.skill_type.clone(),
            uses: used.uses,
            last_used: used.last_used,
            tags: tags::of(history, &skill.name, &dimensions, dependants),
            score: dimensions.score(&facts.skill_type),
            dimensions,
            near_duplicate: is_near_duplicate.then(|| self.skills[nearest.position].name.clone()),
        }
    }
}

impl FileFacts {
    /// A SKILL.md that can't be read is scored as an empty one.
    fn read(
        snapshot: &Snapshot<'_>,
        skill: &Skill,
        own_position: usize,
        positions: &Positions<'_>,
    ) -> Self {
        let file = scan::read_skill(snapshot.tree, &skill.path)
            .unwrap_or_else(|_| SkillFile::new(&skill.path, Document::default()));

        let mut leads_to: Vec<usize> = related_skills(skill, &file)
            .iter()
            .filter_map(|related| positions.get(related.as_str()).copied())
            .filter(|position| *position != own_position)
            .collect();
        leads_to.sort_unstable();
        leads_to.dedup();

        Self {
            skill_type: SkillType::of(&file),
            completeness: score::completeness(&file, has_other_files(snapshot.tree, skill)),
            adaptability: score::adaptability(&file, snapshot.environment),
            leads_to,
        }
    }
}

/// The names and paths of the skills that this one leads to.
fn related_skills(skill: &Skill, file: &SkillFile) -> Vec<String> {
    let mut related: Vec<String> = skill.flow.targets().map(str::to_owned).collect();
    related.extend(file.listed("related_skills"));

    // Finding links is slow, and one that leads to a skill has `SKILL.md` in it.
    if file.body().contains(paths::file_name(&skill.path)) {
        for link in links::links(file.text()) {
            related.push(reference::resolve(&skill.path, &link, &|_| false));
        }
    }
    related
}

/// Whether the folder holds more than the SKILL.md.
fn has_other_files(tree: &dyn Tree, skill: &Skill) -> bool {
    let Ok(descendants) = tree.descendants(skill.folder()) else {
        return false;
    };

    let files = descendants.iter().filter(|(path, _)| tree.is_file(path));
    files.count() > 1
}

fn near_duplicate_pairs(skills: &[SkillAssessment]) -> Vec<[String; 2]> {
    let mut pairs = Vec::new();
    for skill in skills {
        if let Some(other) = &skill.near_duplicate {
            let mut pair = [skill.name.clone(), other.clone()];
            pair.sort_unstable();
            pairs.push(pair);
        }
    }

    pairs.sort_unstable();
    pairs.dedup();
    pairs
}
