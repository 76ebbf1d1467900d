//! The three indexes, as a pure function of the files that travel with the tree.

mod doubtful;
mod file;
mod fresh;
mod label;
pub(crate) mod links;

mod overview;
mod pages;
mod personas;
mod regions;
mod row;
mod skills;
mod split;

use std::collections::HashSet;

use anyhow::Result;
use rayon::prelude::*;
use serde::Serialize;

pub(crate) use self::file::DeadRow;
use self::file::IndexFile;
pub(crate) use self::fresh::{SyncedIndexes, fresh};
use self::pages::Page;
pub(crate) use self::regions::region_of;
use self::regions::{OVERVIEW, PERSONAS, SKILLS};
pub(crate) use self::skills::Shape;
use crate::change::plan::Plan;
use crate::model::catalog::Conflict;
use crate::model::layout;
use crate::model::skill::Skill;
use crate::model::skill_file::Skipped;
use crate::project::snapshot::Snapshot;
use crate::project::tree::Tree;

use crate::text::region::Region;
use crate::text::{paths, tokens};

/// What a sync found, besides the changes that it plans.
#[derive(Debug, Default, Serialize)]
pub(crate) struct SyncReport {
    pub skills: usize,
    pub personas: usize,
    pub shape: Shape,
    pub skipped: Vec<Skipped>,
    pub conflicts: Vec<Conflict>,
    pub dead_rows: Vec<DeadRow>,
    /// The names of the skills that are left out because only people may call them.
    pub manual: Vec<String>,
    /// The files that were copied from a template and still hold its blanks.
    pub unfilled: Vec<String>,
    /// Of the skills in every layer.
    #[serde(skip)]
    pub names: Vec<String>,
}

struct RenderedIndex {
    path: &'static str,
    /// The whole new text.
    text: String,
    /// The user's lines that have left the region for the text below it.
    moved: Vec<String>,
}

impl RenderedIndex {
    fn new(file: &IndexFile, region: &str) -> Result<Self> {
        Ok(Self {
            path: file.path,
            text: file.with(region)?,
            moved: file.users_lines(region)?,
        })
    }
}

struct Rendered {
    indexes: [RenderedIndex; 3],
    pages: Vec<Page>,
    /// `None` unless the settings ask for links.
    links: Option<links::Targets>,
    report: SyncReport,
}

/// The region that [`update`] fills in this file, be it an index or the links' ignore rules.
pub(crate) fn generated_region(path: &str) -> Option<Region> {
    region_of(path).or_else(|| links::region_of(path))
}

/// The generated pages that are there now, wanted or not.
pub(crate) fn page_files(tree: &dyn Tree) -> Result<Vec<String>> {
    let mut files = Vec::new();
    for folder in layout::PAGE_FOLDERS {
        files.extend(
            tree.names(folder)?
                .iter()
                .map(|name| paths::child(folder, name)),
        );
    }

    files.retain(|path| paths::is_markdown(path));
    Ok(files)
}

/// Adds to `plan` whatever makes the indexes true of the tree that it leaves.
pub(crate) fn update(snapshot: &Snapshot<'_>, plan: &mut Plan<'_>) -> Result<SyncReport> {
    let mut rendered = write_indexes(snapshot, plan)?;
    if rendered.indexes.iter().any(|index| !index.moved.is_empty()) {
        // A line that has moved out counts against the budget now, and may link a skill.
        rendered = write_indexes(snapshot, plan)?;
    }

    for index in &rendered.indexes {
        let rows = doubtful::rows(snapshot.tree, index.path, &index.text)?;
        doubtful::note_dropped(plan, index.path, &rows);
    }

    write_pages(plan, &rendered.pages)?;
    if let Some(targets) = &rendered.links {
        links::update(plan, targets)?;
    }
    Ok(rendered.report)
}

/// Before a change that can't be undone, takes out of the regions every row that may be the user's.
pub(crate) fn keep_doubtful_rows(snapshot: &Snapshot<'_>, plan: &mut Plan<'_>) -> Result<()> {
    for index in render(snapshot)?.indexes {
        let rows = doubtful::rows(snapshot.tree, index.path, &index.text)?;
        if !rows.is_empty() {
            doubtful::copy_to_the_end(plan, index.path, &rows)?;
        }
    }
    Ok(())
}

fn write_pages(plan: &mut Plan<'_>, pages: &[Page]) -> Result<()> {
    let stale: Vec<&Page> = pages
        .par_iter()
        .filter(|page| !page.is_in(plan.tree()))
        .collect();
    for page in stale {
        plan.put_region(&page.path, regions::of_page(&page.path), &page.text)?;
    }

    let wanted: HashSet<&str> = pages.iter().map(|page| page.path.as_str()).collect();
    for path in page_files(plan.tree())?
        .iter()
        .filter(|path| !wanted.contains(path.as_str()))
    {
        plan.remove_region(path, regions::of_page(path))?;

        let folder = paths::parent(path);
        plan.prune(folder, paths::parent(folder))?;
    }
    Ok(())
}

fn write_indexes(snapshot: &Snapshot<'_>, plan: &mut Plan<'_>) -> Result<Rendered> {
    let rendered = if plan.is_empty() {
        render(snapshot)?
    } else {
        render(&snapshot.after(plan)?)?
    };
    for index in &rendered.indexes {
        plan.note_moved_lines(index.path, &index.moved);
        plan.edit(index.path, |_| Ok(index.text.clone()))?;
    }
    Ok(rendered)
}

fn render(snapshot: &Snapshot<'_>) -> Result<Rendered> {
    let (catalog, language) = (snapshot.catalog()?, snapshot.language());
    let load = |path, region, title| IndexFile::load(snapshot, path, region, language.word(title));
    let top = load(layout::INDEX, OVERVIEW, "overview-title")?;
    let memory = load(layout::MEMORY_INDEX, PERSONAS, "personas-title")?;
    let library = load(layout::SKILLS_INDEX, SKILLS, "skills-title")?;

    let new_top = RenderedIndex::new(&top, &overview::render(snapshot, catalog, &top)?)?;
    let (persona_rows, mut pages) = personas::render(snapshot, &memory);
    let new_memory = RenderedIndex::new(&memory, &persona_rows)?;
    let mut others = tokens::estimate(&new_top.text) + tokens::estimate(&new_memory.text);
    for cost in snapshot.highest_costs() {
        others += if layout::INDEXES.contains(&cost.path.as_str()) {
            0
        } else {
            cost.tokens
        };
    }
    let room = skills::room(snapshot.config.budget.boot, others, &library.frame()?);
    let (by_hand, listed): (Vec<&Skill>, Vec<&Skill>) = catalog
        .active
        .iter()
        .partition(|skill| library.links_to(&skill.path));
    let key = (snapshot.catalog_key()?, by_hand, room, language);
    let listing = snapshot.cached("listing", &key, || {
        Ok(skills::render(
            &listed,
            catalog.active.is_empty(),
            room,
            language,
        ))
    })?;

    let mut skipped = catalog.skipped.clone();
    skipped.extend(personas::unusable(snapshot)?);
    for name in snapshot
        .tree
        .names(layout::PAGES)?
        .iter()
        .filter(|name| !paths::is_markdown(name))
    {
        let path = format!("{}/{name}/{}", layout::PAGES, layout::SKILL_FILE);
        let message = "this folder is for generated pages; move the skill out of it";
        skipped.extend(
            snapshot
                .tree
                .exists(&path)
                .then(|| Skipped::new(&path, "file-unreadable", message)),
        );
    }
    let unfilled_skills = catalog.active.iter().filter(|skill| skill.is_unfilled);
    let unfilled_personas = snapshot
        .personas()
        .iter()
        .filter(|persona| persona.is_unfilled);
    let manual = catalog.active.iter().filter(|skill| skill.is_manual);

    let report = SyncReport {
        manual: manual.map(|skill| skill.name.clone()).collect(),
        unfilled: unfilled_skills
            .map(|skill| skill.path.clone())
            .chain(unfilled_personas.map(|persona| persona.path.clone()))
            .collect(),
        skills: catalog.active.len(),
        personas: snapshot.personas().len(),
        shape: listing.shape,
        skipped,
        names: catalog.all().map(|skill| skill.name.clone()).collect(),
        conflicts: catalog.conflicts.clone(),
        dead_rows: [&top, &memory, &library]
            .iter()
            .flat_map(|it| it.dead_rows(snapshot, catalog))
            .collect(),
    };
    let indexes = [
        new_top,
        new_memory,
        RenderedIndex::new(&library, &listing.root)?,
    ];
    let links = snapshot
        .config
        .skills
        .link
        .then(|| links::targets(&catalog.active));
    pages.extend(listing.pages);
    Ok(Rendered {
        indexes,
        pages,
        links,
        report,
    })
}
