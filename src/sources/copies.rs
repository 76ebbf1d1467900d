//! Comparing the copies of skills in the clients' own folders with ours.

use anyhow::Result;
use serde::Serialize;

use super::import::{self, version_of};
use super::three_way::is_unedited;
use crate::model::skill::Skill;
use crate::model::{layout, name};
use crate::project::scan;
use crate::project::snapshot::Snapshot;
use crate::project::tree::{FileKind, Tree};
use crate::text::paths;

/// Each is looked for in the project and in the home folder.
const ROOTS: [&str; 11] = [
    ".agents/skills",
    ".claude/skills",
    ".codex/skills",
    ".gemini/skills",
    ".opencode/skills",
    ".config/opencode/skills",
    ".cursor/skills",
    ".github/skills",
    ".copilot/skills",
    ".hermes/skills",
    ".dsh/skills",
];

#[derive(Debug, Serialize)]
pub(crate) struct Copy {
    pub name: String,
    pub path: String,
    /// `same`, `older`, `drifted` or `unknown`.
    pub status: &'static str,
}

pub(crate) fn all(snapshot: &Snapshot<'_>) -> Result<Vec<Copy>> {
    let (tree, catalog) = (snapshot.tree, snapshot.catalog()?);
    let by_name: std::collections::HashMap<String, &Skill> =
        catalog.all().map(|it| (name::fold(&it.name), it)).collect();
    let home = snapshot
        .environment
        .home
        .as_deref()
        .filter(|home| *home != snapshot.root)
        .map(paths::from_native);
    let mut copies = Vec::new();
    for root in [String::new()]
        .iter()
        .chain(&home)
        .flat_map(|base| ROOTS.map(|root| paths::child(base, root)))
    {
        for copy in (scan::SkillRoot {
            tree,
            root: &root,
            cache: None,
            on_disk: false,
        })
        .refresh()
        .skills
        {
            let status = match by_name.get(&name::fold(&copy.name)) {
                None => "unknown",
                Some(ours) if is_same(tree, ours.folder(), copy.folder()) => "same",
                Some(ours) if is_older(tree, ours, &copy)? => "older",
                Some(_) => "drifted",
            };
            copies.push(Copy {
                name: copy.name,
                path: copy.path,
                status,
            });
        }
    }
    Ok(copies)
}

/// Every file of the copy is as ours is. It may lack some: many tools copy only SKILL.md.
fn is_same(tree: &dyn Tree, ours: &str, copy: &str) -> bool {
    let agrees = |(path, _): &(String, FileKind)| {
        let twin = paths::rebase(path, copy, ours).unwrap_or_default();
        matches!((tree.bytes_at(&twin), tree.bytes_at(path)), (Ok(Some(one)), Ok(Some(other))) if is_unedited(path, &one, &other))
    };
    tree.descendants(copy).is_ok_and(|all| {
        all.iter()
            .filter(|(_, kind)| *kind == FileKind::File)
            .all(agrees)
    })
}

fn is_older(tree: &dyn Tree, ours: &Skill, copy: &Skill) -> Result<bool> {
    let version = |path: &str| {
        tree.text(path)
            .map(|text| text.map(|text| version_of(&text)))
    };
    let mut known = import::provenance(tree, &ours.name)?.map_or(Vec::new(), |it| it.versions);
    known.extend(version(&layout::base_of(&ours.path))?);

    let Some(theirs) = version(&copy.path)? else {
        return Ok(false);
    };
    Ok(known.contains(&theirs) && Some(theirs) != version(&ours.path)?)
}
