//! Working out the text of the three indexes and their pages. Nothing is written here.

use anyhow::Result;

use super::file::IndexFile;
use super::pages::Page;
use super::regions::{OVERVIEW, PERSONAS, SKILLS};
use super::report::SyncReport;
use super::skills::SkillsRegion;
use super::{links, overview, personas, skills};
use crate::model::layout;
use crate::model::skill::Skill;
use crate::project::snapshot::Snapshot;
use crate::text::tokens;

/// Everything that a sync generates.
pub(super) struct RenderedIndexes {
    pub indexes: [RenderedIndex; 3],
    pub pages: Vec<Page>,
    /// `None` unless the settings ask for links.
    pub links: Option<links::Targets>,
    pub report: SyncReport,
}

pub(super) struct RenderedIndex {
    pub path: &'static str,
    /// The whole new text.
    pub text: String,
    /// The user's lines that have left the region for the text below it.
    pub moved: Vec<String>,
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

pub(super) fn render(snapshot: &Snapshot<'_>) -> Result<RenderedIndexes> {
    let catalog = snapshot.catalog()?;
    let top_file = IndexFile::load(snapshot, layout::INDEX, OVERVIEW, "overview-title")?;
    let memory_file = IndexFile::load(snapshot, layout::MEMORY_INDEX, PERSONAS, "personas-title")?;
    let skills_file = IndexFile::load(snapshot, layout::SKILLS_INDEX, SKILLS, "skills-title")?;

    let top = RenderedIndex::new(&top_file, &overview::render(snapshot, catalog, &top_file)?)?;
    let persona_rows = personas::render(snapshot, &memory_file);
    let memory = RenderedIndex::new(&memory_file, &persona_rows.root)?;

    // The skills come last, since they get what the rest of the boot leaves of its budget.
    let spent = tokens::estimate(&top.text)
        + tokens::estimate(&memory.text)
        + tokens_besides_indexes(snapshot);
    let SkillsRegion { rows, shape } = skills_region(snapshot, &skills_file, spent)?;
    let report = SyncReport::new(snapshot, shape, [&top_file, &memory_file, &skills_file])?;

    let mut pages = persona_rows.pages;
    pages.extend(rows.pages);

    Ok(RenderedIndexes {
        indexes: [top, memory, RenderedIndex::new(&skills_file, &rows.root)?],
        pages,
        links: snapshot
            .config
            .skills
            .link
            .then(|| links::targets(&catalog.active)),
        report,
    })
}

fn tokens_besides_indexes(snapshot: &Snapshot<'_>) -> usize {
    snapshot
        .highest_costs()
        .iter()
        .filter(|cost| !layout::INDEXES.contains(&cost.path.as_str()))
        .map(|cost| cost.tokens)
        .sum()
}

/// Lists the active skills that the user's own text in `file` doesn't link.
fn skills_region(snapshot: &Snapshot<'_>, file: &IndexFile, spent: usize) -> Result<SkillsRegion> {
    let active = &snapshot.catalog()?.active;
    let language = snapshot.language();
    let room = skills::room(snapshot.config.budget.boot, spent, &file.frame()?);

    let (by_hand, listed): (Vec<&Skill>, Vec<&Skill>) =
        active.iter().partition(|skill| file.links_to(&skill.path));
    log::debug!(
        "indexing {} skills in {room} tokens; the user's own text links {} more",
        listed.len(),
        by_hand.len()
    );

    let key = (snapshot.catalog_key()?, by_hand, room, language);
    snapshot.cached("listing", &key, || {
        if active.is_empty() {
            return Ok(skills::render_none(language));
        }
        Ok(skills::render(&listed, room, language))
    })
}
