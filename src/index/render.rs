//! Working out the text of the three indexes and their pages. Nothing is written here.

use anyhow::Result;
use rayon::prelude::*;

use super::file::IndexFile;
use super::merged::PresentList;
use super::pages::{IndexRows, Page, Space};
use super::regions::{OVERVIEW, PERSONAS, SKILLS};
use super::report::SyncReport;
use super::share::{BootCosts, Share};
use super::skills::SkillsRegion;
use super::style::{Edition, Style};
use super::{links, overview, personas, skills};
use crate::model::layout;
use crate::model::skill::Skill;
use crate::project::snapshot::Snapshot;
use crate::project::tree::Tree;
use crate::text::tokens;

/// Everything that a sync generates.
pub(super) struct RenderedIndexes {
    pub indexes: [RenderedIndex; 3],
    pub pages: Vec<Page>,
    /// Whether pages that say the same are still written anew, if the first release laid them out.
    pub renews_layout: bool,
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

/// What becomes of indexes that the first release wrote, and that are still true.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ReleasedLines {
    Keep,
    Replace,
}

/// The three indexes as they are before the sync.
struct IndexFiles {
    top: IndexFile,
    memory: IndexFile,
    skills: IndexFile,
}

pub(super) fn render(snapshot: &Snapshot<'_>, released: ReleasedLines) -> Result<RenderedIndexes> {
    snapshot.catalog()?;
    let mut files = IndexFiles {
        top: IndexFile::load(snapshot, layout::INDEX, OVERVIEW, "overview-title")?,
        memory: IndexFile::load(snapshot, layout::MEMORY_INDEX, PERSONAS, "personas-title")?,
        skills: IndexFile::load(snapshot, layout::SKILLS_INDEX, SKILLS, "skills-title")?,
    };
    let current = Style::current(snapshot.language());
    let first = Style {
        edition: Edition::Released,
        ..current
    };

    // The overview tells the editions apart, and costs next to nothing.
    if released == ReleasedLines::Keep
        && files
            .top
            .says(&overview::render(snapshot, &files.top, first)?)
    {
        let rendered = render_in(snapshot, &files, first)?;
        if rendered.are_in(snapshot.tree)? {
            log::debug!("the indexes are of the first release, and still true");
            return Ok(rendered);
        }
    }

    // All at once, or each branch would later lay out the same region, and they might conflict.
    let is_current = files.top.content().contains(current.word("overview-all"));
    for file in [&mut files.top, &mut files.memory, &mut files.skills] {
        file.renews_layout = released == ReleasedLines::Replace || !is_current;
    }

    render_in(snapshot, &files, current)
}

impl RenderedIndexes {
    fn are_in(&self, tree: &dyn Tree) -> Result<bool> {
        for index in &self.indexes {
            if tree.text(index.path)?.as_ref() != Some(&index.text) {
                return Ok(false);
            }
        }
        Ok(self.pages.par_iter().all(|page| page.is_in(tree)))
    }
}

fn render_in(snapshot: &Snapshot<'_>, files: &IndexFiles, style: Style) -> Result<RenderedIndexes> {
    let catalog = snapshot.catalog()?;
    let top = RenderedIndex::new(&files.top, &overview::render(snapshot, &files.top, style)?)?;
    let persona_rows = personas_region(snapshot, &files.memory, style)?;
    let memory = RenderedIndex::new(&files.memory, &persona_rows.root)?;

    // The skills come last, since they get what the rest of the boot leaves of its budget.
    let spent = tokens::estimate(&top.text)
        + tokens::estimate(&memory.text)
        + tokens_besides_indexes(snapshot);
    let SkillsRegion { rows, shape } = skills_region(snapshot, &files.skills, spent, style)?;
    let report = SyncReport::new(snapshot, shape, [&files.top, &files.memory, &files.skills])?;

    let mut pages = persona_rows.pages;
    pages.extend(rows.pages);

    Ok(RenderedIndexes {
        indexes: [top, memory, RenderedIndex::new(&files.skills, &rows.root)?],
        pages,
        renews_layout: files.top.renews_layout,
        links: snapshot
            .config
            .skills
            .link
            .then(|| links::targets(&catalog.active)),
        report,
    })
}

fn personas_region(snapshot: &Snapshot<'_>, file: &IndexFile, style: Style) -> Result<IndexRows> {
    let within = |space: Space<'_>| personas::render(snapshot, file, space, style);
    let exact = within(Space::exactly(personas::ROOM));
    if style.edition == Edition::Released {
        return Ok(exact);
    }

    let present = PresentList::load(snapshot.tree, file)?;
    let rooms = present.rooms_around(personas::ROOM);
    Ok(present.or_exact(exact, &rooms, |room, pages| {
        within(Space::keeping(pages, room))
    }))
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
fn skills_region(
    snapshot: &Snapshot<'_>,
    file: &IndexFile,
    spent: usize,
    style: Style,
) -> Result<SkillsRegion> {
    let active = &snapshot.catalog()?.active;
    let costs = BootCosts {
        budget: snapshot.config.budget.boot,
        others: spent,
        frame: tokens::estimate(&file.frame()?),
    };

    let (by_hand, listed): (Vec<&Skill>, Vec<&Skill>) =
        active.iter().partition(|skill| file.links_to(&skill.path));
    let share = Share::of(costs, &listed);
    log::debug!(
        "indexing {} skills in {} tokens, or their names in {}; the user's own text links {} more",
        listed.len(),
        share.room,
        share.room_for_names,
        by_hand.len()
    );

    if active.is_empty() {
        return Ok(skills::render_none(style));
    }

    let key = (snapshot.catalog_key()?, by_hand, share, style);
    let exact = snapshot.cached("listing", &key, || {
        Ok(skills::render(&listed, share, None, style))
    })?;

    let present = PresentList::load(snapshot.tree, file)?;
    let mut shares = match style.edition {
        Edition::Released => Vec::new(),
        Edition::Current => share.after_merging(&present, &listed),
    };
    shares.extend(Share::before_formatting(costs, &listed));

    Ok(present.or_exact(exact, &shares, |share, pages| {
        skills::render(&listed, share, Some(pages), style)
    }))
}
