//! The indexes as a sync would leave them, without loading any skill if none has changed.

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::render::{ReleasedLines, render};
use super::{overview, personas};
use crate::model::layout;
use crate::project::snapshot::Snapshot;
use crate::project::sparse::LeftOut;

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct SyncedIndexes {
    /// The path and whole text of each index.
    pub texts: Vec<(String, String)>,
    pub has_stale_pages: bool,
}

/// Comes from the cache while nothing that the indexes depend on has changed.
pub(crate) fn fresh(snapshot: &Snapshot<'_>) -> Result<SyncedIndexes> {
    LeftOut::of(snapshot)?.complete(snapshot, cached)
}

fn cached(snapshot: &Snapshot<'_>) -> Result<SyncedIndexes> {
    let on_disk: Vec<Option<String>> = layout::INDEXES
        .iter()
        .map(|path| snapshot.tree.text(path))
        .collect::<Result<_>>()?;
    let personas = personas::inputs(snapshot);
    let settings = (
        snapshot.language(),
        snapshot.config.budget.boot,
        snapshot.highest_costs(),
    );
    let key = (
        snapshot.catalog_key()?,
        on_disk,
        // Pages are replaced by renaming, which their folder shows.
        layout::PAGE_FOLDERS.map(|folder| snapshot.tree.stamp(folder)),
        personas,
        settings,
        overview::inputs(snapshot)?,
    );

    snapshot.cached("indexes", &key, || synced(snapshot))
}

fn synced(snapshot: &Snapshot<'_>) -> Result<SyncedIndexes> {
    log::debug!("no cached indexes fit this tree, so they are rendered");
    let rendered = render(snapshot, ReleasedLines::Keep)?;
    let indexes = rendered.indexes.into_iter();

    Ok(SyncedIndexes {
        texts: indexes
            .map(|index| (index.path.to_owned(), index.text))
            .collect(),
        has_stale_pages: rendered.pages.iter().any(|page| !page.is_in(snapshot.tree)),
    })
}
