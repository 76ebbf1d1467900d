//! The indexes as a sync would leave them, without loading any skill if none has changed.

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::pages::Page;
use super::render::render;
use super::{overview, personas};
use crate::model::layout;
use crate::project::snapshot::Snapshot;
use crate::text::paths;

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct SyncedIndexes {
    /// The path and whole text of each index.
    pub texts: Vec<(String, String)>,
    pub has_stale_pages: bool,
}

/// Comes from the cache while nothing that the indexes depend on has changed.
pub(crate) fn fresh(snapshot: &Snapshot<'_>) -> Result<SyncedIndexes> {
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
        &on_disk,
        personas,
        settings,
        overview::inputs(snapshot)?,
    );

    snapshot.cached("indexes", &key, || synced(snapshot, &on_disk))
}

fn synced(snapshot: &Snapshot<'_>, on_disk: &[Option<String>]) -> Result<SyncedIndexes> {
    log::debug!("no cached indexes fit this tree, so they are rendered");
    let rendered = render(snapshot)?;

    let mut texts = Vec::new();
    let mut has_stale_pages = false;
    for (index, old) in rendered.indexes.into_iter().zip(on_disk) {
        // The root gives each page's range and size, so it changes when skills come or go.
        let has_changed = old.as_ref() != Some(&index.text);
        has_stale_pages |= has_changed && is_paged(index.path, &rendered.pages);
        texts.push((index.path.to_owned(), index.text));
    }

    Ok(SyncedIndexes {
        texts,
        has_stale_pages,
    })
}

fn is_paged(index: &str, pages: &[Page]) -> bool {
    pages
        .iter()
        .any(|page| paths::parent(paths::parent(&page.path)) == paths::parent(index))
}
