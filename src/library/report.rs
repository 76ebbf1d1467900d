//! Advice about each skill: its use, its tags, its score and its nearest twin.

use std::collections::HashMap;

use anyhow::Result;
use jiff::Timestamp;
use rayon::prelude::*;
use serde::Serialize;

use super::History;
use super::score::{self, Dimensions};
use crate::model::reference;
use crate::model::skill::{Layer, Skill};
use crate::model::skill_file::SkillFile;
use crate::project::scan;
use crate::project::snapshot::Snapshot;
use crate::text::terms::Analyser;
use crate::text::{links, paths};

const NEAR_DUPLICATE: f32 = 0.75;
/// A term in more skills than this says little, and would make the comparison quadratic.
const MOST_SHARING: usize = 200;

#[derive(Debug, Serialize)]
pub(crate) struct Row {
    pub name: String,
    pub layer: Layer,
    #[serde(rename = "type")]
    pub kind: String,
    pub uses: u64,
    pub last_used: Option<Timestamp>,
    pub tags: Vec<&'static str>,
    pub score: u32,
    pub dimensions: Dimensions,
    pub near_duplicate: Option<String>,
}

/// The best score first. Isolated skills are not opened.
pub(crate) fn rows(snapshot: &Snapshot<'_>, history: &History) -> Result<Vec<Row>> {
    let skills: Vec<&Skill> = snapshot
        .catalog()?
        .all()
        .filter(|skill| skill.layer != Layer::Isolation)
        .collect();
    let by_key: HashMap<&str, usize> = skills
        .iter()
        .enumerate()
        .flat_map(|(at, it)| [(it.name.as_str(), at), (it.path.as_str(), at)])
        .collect();
    let read = |(at, skill): (usize, &&Skill)| {
        let file = scan::read_skill(snapshot.tree, &skill.path)
            .unwrap_or_else(|_| SkillFile::new(&skill.path, Default::default()));
        let mut related: Vec<usize> = relations(skill, &file)
            .iter()
            .filter_map(|key| by_key.get(key.as_str()).copied())
            .collect();
        related.retain(|other| *other != at);
        related.sort_unstable();
        related.dedup();
        let has_support = snapshot.tree.descendants(skill.folder()).is_ok_and(|all| {
            all.iter()
                .filter(|(path, _)| snapshot.tree.is_file(path))
                .count()
                > 1
        });
        let own = Dimensions {
            completeness: score::completeness(&file, has_support),
            adaptability: score::adaptability(&file, snapshot.environment),
            ..Dimensions::default()
        };
        (score::kind(&file), own, related)
    };
    let read: Vec<_> = skills.par_iter().enumerate().map(read).collect();
    let mut incoming = vec![0; skills.len()];
    read.iter()
        .flat_map(|(.., related)| related)
        .for_each(|other| incoming[*other] += 1);
    let twins = nearest(&skills);
    let row = |at: usize| {
        let ((kind, own, related), (twin, likeness)) = (read[at].clone(), twins[at]);
        let (skill, used) = (skills[at], history.of(&skills[at].name));
        let dimensions = Dimensions {
            activity: score::activity(
                used.uses,
                used.last_used.map_or(0, |time| history.days_since(time)),
            ),
            relationship: score::relationship(incoming[at], related.len()),
            robustness: score::robustness(&used),
            uniqueness: (100.0 * (1.0 - likeness)).round() as u32,
            ..own
        };
        let (name, layer, tags) = (
            skill.name.clone(),
            skill.layer,
            tags(history, skill, &dimensions, incoming[at]),
        );
        let near_duplicate = (likeness >= NEAR_DUPLICATE).then(|| skills[twin].name.clone());
        Row {
            name,
            layer,
            uses: used.uses,
            last_used: used.last_used,
            tags,
            score: dimensions.score(&kind),
            kind,
            dimensions,
            near_duplicate,
        }
    };
    let mut rows: Vec<Row> = (0..skills.len()).map(row).collect();
    rows.sort_by(|a, b| b.score.cmp(&a.score).then(a.name.cmp(&b.name)));
    Ok(rows)
}

/// The names and paths of the skills that this one leads to.
fn relations(skill: &Skill, file: &SkillFile) -> Vec<String> {
    let mut keys: Vec<String> = skill
        .flow
        .targets()
        .map(str::to_owned)
        .chain(file.listed("related_skills"))
        .collect();
    if file.body().contains(paths::file_name(&skill.path)) {
        keys.extend(
            links::links(file.text())
                .iter()
                .map(|link| reference::resolve(&skill.path, link, &|_| false)),
        );
    }
    keys
}

fn tags(
    history: &History,
    skill: &Skill,
    dimensions: &Dimensions,
    dependants: usize,
) -> Vec<&'static str> {
    let (used, idle, age) = (
        history.of(&skill.name),
        history.idle(&skill.name),
        history.age(&skill.name),
    );
    let since_use = used.last_used.map_or(idle, |time| history.days_since(time));
    let activity = match (since_use, used.uses) {
        (..=7, 10..) => "hot",
        (..=30, 3..) => "warm",
        (..=90, _) => "cold",
        _ => "dormant",
    };
    let value = match dimensions.uniqueness {
        80.. => Some("unique"),
        70.. => Some("potential"),
        _ => None,
    };
    let health = match dimensions.robustness {
        None => "untried",
        Some(90..) => "healthy",
        Some(70..) => "degraded",
        Some(_) => "broken",
    };
    let age = match (age, idle) {
        (..30, _) => "incubating",
        (181.., 61..) => "legacy",
        _ => "mature",
    };
    let (core, trial) = (
        (dependants >= 5).then_some("core"),
        used.trial.map(|_| "on-trial"),
    );
    [Some(activity), value, core, Some(health), Some(age), trial]
        .into_iter()
        .flatten()
        .collect()
}

/// For each skill, the most similar other one and the cosine between their weighted terms.
fn nearest(skills: &[&Skill]) -> Vec<(usize, f32)> {
    let mut analyser = Analyser::default();
    let mut holders: HashMap<u64, Vec<usize>> = HashMap::new();
    let mut documents: Vec<Vec<u64>> = Vec::new();
    for (at, skill) in skills.iter().enumerate() {
        let mut stems: Vec<u64> = analyser
            .terms(&skill.description, 200)
            .iter()
            .map(|term| term.stem)
            .collect();
        stems.sort_unstable();
        stems.dedup();
        stems
            .iter()
            .for_each(|stem| holders.entry(*stem).or_default().push(at));
        documents.push(stems);
    }
    let weight = |stem: &u64| {
        (1.0 + skills.len() as f32 / holders[stem].len() as f32)
            .ln()
            .powi(2)
    };
    let norms: Vec<f32> = documents
        .iter()
        .map(|stems| stems.iter().map(weight).sum::<f32>().sqrt())
        .collect();
    let best = |(at, stems): (usize, &Vec<u64>)| {
        let mut rarest: Vec<&Vec<usize>> = stems
            .iter()
            .map(|stem| &holders[stem])
            .filter(|it| it.len() > 1)
            .collect();
        rarest.sort_by_key(|holders| holders.len());
        let candidates = rarest
            .into_iter()
            .flatten()
            .filter(|other| **other != at)
            .take(MOST_SHARING);
        let cosine = |other: &usize| {
            let shared = stems
                .iter()
                .filter(|stem| documents[*other].binary_search(stem).is_ok());
            (
                *other,
                (shared.map(weight).sum::<f32>() / (norms[at] * norms[*other])).min(1.0),
            )
        };
        candidates
            .map(cosine)
            .max_by(|a, b| a.1.total_cmp(&b.1))
            .unwrap_or((at, 0.0))
    };
    documents.par_iter().enumerate().map(best).collect()
}
