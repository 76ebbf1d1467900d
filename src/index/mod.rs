//! The indexes, as a pure function of the files that travel with the tree.

mod conflicts;
mod doubtful;
mod facets;
mod file;
mod fresh;
mod label;
pub(crate) mod links;
mod merged;
mod name_lines;
mod names;
mod outline;
mod overview;
mod pages;
mod personas;
mod quests;
mod regions;
mod released;
mod render;
mod report;
mod row;
mod rules;
mod share;
mod skills;
mod split;
mod style;
mod topics;
mod typed_names;
mod writing;

use anyhow::Result;

pub(crate) use self::conflicts::untangle;
pub(crate) use self::fresh::{SyncedIndexes, fresh};
pub(crate) use self::name_lines::{NameLayout, starts_list};
pub(crate) use self::pages::page_files;
pub(crate) use self::regions::region_of;
use self::render::{ReleasedLines, render};
pub(crate) use self::report::SyncReport;
pub(crate) use self::skills::IndexShape;
use self::writing::IndexWriter;
use crate::change::plan::Plan;
use crate::project::snapshot::Snapshot;
use crate::project::sparse::LeftOut;
use crate::text::region::Region;

/// The region that [`update`] fills in this file, be it an index or the links' ignore rules.
pub(crate) fn generated_region(path: &str) -> Option<Region> {
    region_of(path).or_else(|| links::region_of(path))
}

/// Adds to `plan` whatever makes the indexes true of the tree that it leaves.
pub(crate) fn update(snapshot: &Snapshot<'_>, plan: &mut Plan<'_>) -> Result<SyncReport> {
    IndexWriter::new(snapshot, ReleasedLines::Keep)?.write(plan)
}

/// Like [`update`], but indexes of the first release take the current lines even if they are true.
pub(crate) fn upgrade(snapshot: &Snapshot<'_>, plan: &mut Plan<'_>) -> Result<SyncReport> {
    IndexWriter::new(snapshot, ReleasedLines::Replace)?.write(plan)
}

/// Copies every row that may be the user's out of the regions, before a change that has no undo.
pub(crate) fn keep_doubtful_rows(snapshot: &Snapshot<'_>, plan: &mut Plan<'_>) -> Result<()> {
    LeftOut::of(snapshot)?.complete(snapshot, |whole| {
        for index in render(whole, ReleasedLines::Keep)?.indexes {
            let rows = doubtful::rows(whole.tree, index.path, &index.text)?;
            if !rows.is_empty() {
                doubtful::copy_to_the_end(plan, index.path, &rows)?;
            }
        }
        Ok(())
    })
}
