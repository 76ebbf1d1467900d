//! Comparing the copies of skills in the clients' own folders with ours.

use std::collections::HashMap;

use anyhow::Result;
use serde::Serialize;

use super::provenance::{self, Provenance};
use super::three_way;
use crate::clients::CLIENTS;
use crate::clients::global::Home;
use crate::model::skill::Skill;
use crate::model::{layout, name};
use crate::project::scan::SkillRoot;
use crate::project::snapshot::Snapshot;
use crate::project::tree::{FileKind, Tree};
use crate::text::paths;

/// The folder that most clients read, besides their own.
const SHARED_SKILL_FOLDER: &str = ".agents/skills";

/// A skill in a client's own folder.
#[derive(Debug, Serialize)]
pub(crate) struct SkillCopy {
    pub name: String,
    pub path: String,
    pub status: CopyStatus,
}

/// How a copy compares with our skill of the same name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum CopyStatus {
    Same,
    /// It is a version that our skill once had.
    Older,
    /// It differs in some other way.
    Drifted,
    /// We have no skill of its name.
    Unknown,
}

impl CopyStatus {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Same => "same",
            Self::Older => "older",
            Self::Drifted => "drifted",
            Self::Unknown => "unknown",
        }
    }
}

/// Every skill in the clients' folders, those of the project first.
pub(crate) fn all(snapshot: &Snapshot<'_>) -> Result<Vec<SkillCopy>> {
    let tree = snapshot.tree;
    let by_name: HashMap<String, &Skill> = snapshot
        .catalog()?
        .all()
        .map(|skill| (name::fold(&skill.name), skill))
        .collect();

    let mut copies = Vec::new();
    for folder in client_folders(snapshot) {
        for copy in skills_in(tree, &folder) {
            let status = match by_name.get(&name::fold(&copy.name)) {
                None => CopyStatus::Unknown,
                Some(ours) if is_same(tree, ours, &copy) => CopyStatus::Same,
                Some(ours) if is_older(tree, ours, &copy)? => CopyStatus::Older,
                Some(_) => CopyStatus::Drifted,
            };
            copies.push(SkillCopy {
                name: copy.name,
                path: copy.path,
                status,
            });
        }
    }
    Ok(copies)
}

/// Each folder is looked for in the project and in the home folder.
fn client_folders(snapshot: &Snapshot<'_>) -> Vec<String> {
    let mut relative = vec![SHARED_SKILL_FOLDER];
    relative.extend(CLIENTS.iter().flat_map(|client| client.skill_folders));

    let mut folders: Vec<String> = relative.iter().map(ToString::to_string).collect();

    if snapshot.environment.home.as_deref() != Some(snapshot.root)
        && let Ok(home) = Home::of(snapshot.environment)
    {
        folders.extend(relative.iter().map(|folder| home.path(folder)));
    }

    folders
}

fn skills_in(tree: &dyn Tree, folder: &str) -> Vec<Skill> {
    let root = SkillRoot {
        tree,
        root: folder,
        cache: None,
        on_disk: false,
    };
    root.refresh().skills
}

/// Every file of the copy is as ours is. It may lack some: many tools copy only SKILL.md.
fn is_same(tree: &dyn Tree, ours: &Skill, copy: &Skill) -> bool {
    let Ok(descendants) = tree.descendants(copy.folder()) else {
        return false;
    };

    descendants
        .iter()
        .filter(|(_, kind)| *kind == FileKind::File)
        .all(|(path, _)| {
            let original = paths::rebase(path, copy.folder(), ours.folder()).unwrap_or_default();
            is_same_file(tree, &original, path)
        })
}

fn is_same_file(tree: &dyn Tree, original: &str, copy: &str) -> bool {
    match (tree.bytes_at(original), tree.bytes_at(copy)) {
        (Ok(Some(ours)), Ok(Some(theirs))) => three_way::is_unedited(copy, &ours, &theirs),
        _ => false,
    }
}

/// Whether the copy's SKILL.md is one that a source or the pack gave us, and ours is no longer.
fn is_older(tree: &dyn Tree, ours: &Skill, copy: &Skill) -> Result<bool> {
    let mut known = match Provenance::read(tree, &ours.name)? {
        Some(provenance) => provenance.versions,
        None => Vec::new(),
    };
    known.extend(hash_at(tree, &layout::base_of(&ours.path))?);

    let Some(theirs) = hash_at(tree, &copy.path)? else {
        return Ok(false);
    };
    Ok(known.contains(&theirs) && Some(theirs) != hash_at(tree, &ours.path)?)
}

fn hash_at(tree: &dyn Tree, path: &str) -> Result<Option<String>> {
    Ok(tree.text(path)?.as_deref().map(provenance::hash_of_text))
}
