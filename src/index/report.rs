//! What a sync tells the user about the skills and personas that it read.

use anyhow::Result;
use serde::Serialize;

use super::file::{DeadRow, IndexFile};
use super::personas;
use super::skills::IndexShape;
use crate::model::catalog::Conflict;
use crate::model::layout;
use crate::model::skill_file::Skipped;
use crate::project::snapshot::Snapshot;
use crate::project::sparse::LeftOut;
use crate::project::tree::Tree;
use crate::text::paths;

/// What a sync found, besides the changes that it plans.
#[derive(Debug, Default, Serialize)]
pub(crate) struct SyncReport {
    pub skills: usize,
    pub personas: usize,
    pub shape: IndexShape,
    pub skipped: Vec<Skipped>,
    pub conflicts: Vec<Conflict>,
    pub dead_rows: Vec<DeadRow>,
    /// The names of the skills that are left out because only people may call them.
    pub manual: Vec<String>,
    /// The files that were copied from a template and still hold its blanks.
    pub unfilled: Vec<String>,
    /// The SKILL.md and MEM.md files that a sparse checkout leaves out. They keep their rows.
    pub not_checked_out: Vec<String>,
    /// Of the skills in every layer.
    #[serde(skip)]
    pub names: Vec<String>,
}

impl SyncReport {
    pub(super) fn new(
        snapshot: &Snapshot<'_>,
        shape: IndexShape,
        files: [&IndexFile; 3],
    ) -> Result<Self> {
        let catalog = snapshot.catalog()?;

        let mut skipped = catalog.skipped.clone();
        skipped.extend(personas::unusable(snapshot)?);
        skipped.extend(skills_among_pages(snapshot.tree)?);

        let manual = catalog.active.iter().filter(|skill| skill.is_manual);
        let unfilled_skills = catalog.active.iter().filter(|skill| skill.is_unfilled);
        let unfilled_personas = snapshot
            .personas()
            .iter()
            .filter(|persona| persona.is_unfilled);

        Ok(Self {
            skills: catalog.active.len(),
            personas: snapshot.personas().len(),
            shape,
            skipped,
            conflicts: catalog.conflicts.clone(),
            dead_rows: files
                .iter()
                .flat_map(|file| file.dead_rows(snapshot, catalog))
                .collect(),
            manual: manual.map(|skill| skill.name.clone()).collect(),
            unfilled: unfilled_skills
                .map(|skill| skill.path.clone())
                .chain(unfilled_personas.map(|persona| persona.path.clone()))
                .collect(),
            not_checked_out: Vec::new(),
            names: catalog.all().map(|skill| skill.name.clone()).collect(),
        })
    }

    pub(super) fn with_left_out(mut self, left_out: &LeftOut) -> Self {
        let indexed = left_out.files().filter(|path| {
            let name = paths::file_name(path);
            layout::is_skill_file(name) || name == layout::MEMORY_FILE
        });
        self.not_checked_out = indexed.map(str::to_owned).collect();

        for link in left_out.links_in(layout::SKILLS) {
            let message = "the sparse checkout leaves this link out; check it out with its target";
            self.skipped
                .push(Skipped::new(link, "file-unreadable", message));
        }
        self
    }
}

/// The skills that were put into the folder of generated pages, where no scan looks.
fn skills_among_pages(tree: &dyn Tree) -> Result<Vec<Skipped>> {
    let names = tree.names(layout::PAGES)?;
    let mut skipped = Vec::new();

    for name in names.iter().filter(|name| !paths::is_markdown(name)) {
        let path = format!("{}/{name}/{}", layout::PAGES, layout::SKILL_FILE);
        if tree.exists(&path) {
            let message = "this folder is for generated pages; move the skill out of it";
            skipped.push(Skipped::new(&path, "file-unreadable", message));
        }
    }

    Ok(skipped)
}
