//! The three indexes, as a pure function of the files that travel with the tree.

mod conflicts;
mod doubtful;
mod file;
mod fresh;
mod label;
pub(crate) mod links;
mod merged;
mod overview;
mod pages;
mod personas;
mod regions;
mod released;
mod render;
mod report;
mod row;
mod skills;
mod split;
mod style;

use std::collections::HashSet;

use anyhow::Result;
use rayon::prelude::*;

pub(crate) use self::conflicts::untangle;
pub(crate) use self::fresh::{SyncedIndexes, fresh};
use self::pages::Page;
pub(crate) use self::pages::page_files;
pub(crate) use self::regions::region_of;
use self::render::{ReleasedLines, RenderedIndexes, render};
pub(crate) use self::report::SyncReport;
pub(crate) use self::skills::IndexShape;
use crate::change::plan::Plan;
use crate::project::snapshot::Snapshot;
use crate::text::paths;
use crate::text::region::Region;

/// The region that [`update`] fills in this file, be it an index or the links' ignore rules.
pub(crate) fn generated_region(path: &str) -> Option<Region> {
    region_of(path).or_else(|| links::region_of(path))
}

/// Adds to `plan` whatever makes the indexes true of the tree that it leaves.
pub(crate) fn update(snapshot: &Snapshot<'_>, plan: &mut Plan<'_>) -> Result<SyncReport> {
    update_with(snapshot, plan, ReleasedLines::Keep)
}

/// Like [`update`], but indexes of the first release take the current lines even if they are true.
pub(crate) fn upgrade(snapshot: &Snapshot<'_>, plan: &mut Plan<'_>) -> Result<SyncReport> {
    update_with(snapshot, plan, ReleasedLines::Replace)
}

fn update_with(
    snapshot: &Snapshot<'_>,
    plan: &mut Plan<'_>,
    released: ReleasedLines,
) -> Result<SyncReport> {
    let mut rendered = write_indexes(snapshot, plan, released)?;
    if rendered.indexes.iter().any(|index| !index.moved.is_empty()) {
        // A line that has moved out counts against the budget now, and may link a skill.
        log::debug!("lines of the user's left a region, so the indexes are rendered again");
        rendered = write_indexes(snapshot, plan, released)?;
    }

    for index in &rendered.indexes {
        let rows = doubtful::rows(snapshot.tree, index.path, &index.text)?;
        doubtful::note_dropped(plan, index.path, &rows);
        conflicts::note_unsettled(plan, index.path, &index.text);
    }

    write_pages(plan, &rendered.pages)?;
    if let Some(targets) = &rendered.links {
        links::update(plan, targets)?;
    }
    Ok(rendered.report)
}

/// Copies every row that may be the user's out of the regions, before a change that has no undo.
pub(crate) fn keep_doubtful_rows(snapshot: &Snapshot<'_>, plan: &mut Plan<'_>) -> Result<()> {
    for index in render(snapshot, ReleasedLines::Keep)?.indexes {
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
    log::debug!("{} of {} pages are stale", stale.len(), pages.len());
    for page in stale {
        untangle_page(plan, &page.path)?;
        plan.put_region(&page.path, regions::of_page(&page.path), &page.text)?;

        let text = plan.tree().text(&page.path)?.unwrap_or_default();
        conflicts::note_unsettled(plan, &page.path, &text);
    }

    let wanted: HashSet<&str> = pages.iter().map(|page| page.path.as_str()).collect();
    let existing = page_files(plan.tree())?;
    for path in existing
        .iter()
        .filter(|path| !wanted.contains(path.as_str()))
    {
        untangle_page(plan, path)?;
        plan.remove_region(path, regions::of_page(path))?;

        let folder = paths::parent(path);
        plan.prune(folder, paths::parent(folder))?;
    }
    Ok(())
}

fn untangle_page(plan: &mut Plan<'_>, path: &str) -> Result<()> {
    plan.edit(path, |text| Ok(untangle(text)?))
}

fn write_indexes(
    snapshot: &Snapshot<'_>,
    plan: &mut Plan<'_>,
    released: ReleasedLines,
) -> Result<RenderedIndexes> {
    let rendered = if plan.is_empty() {
        render(snapshot, released)?
    } else {
        render(&snapshot.after(plan)?, released)?
    };

    for index in &rendered.indexes {
        plan.note_moved_lines(index.path, &index.moved);
        plan.edit(index.path, |_| Ok(index.text.clone()))?;
    }
    Ok(rendered)
}
