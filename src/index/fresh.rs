//! The indexes as a sync would leave them, without loading any skill if none has changed.

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::overview;
use crate::model::layout;
use crate::project::snapshot::Snapshot;
use crate::text::paths;

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct SyncedIndexes {
    /// The path and whole text of each index.
    pub texts: Vec<(String, String)>,
    pub has_stale_pages: bool,
}

pub(crate) fn fresh(snapshot: &Snapshot<'_>) -> Result<SyncedIndexes> {
    let on_disk: Vec<Option<String>> = layout::INDEXES
        .iter()
        .map(|path| snapshot.tree.text(path))
        .collect::<Result<_>>()?;
    let personas = super::personas::inputs(snapshot);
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
    snapshot.cached("indexes", &key, || {
        let rendered = super::render(snapshot)?;
        let texts: Vec<_> = rendered
            .indexes
            .into_iter()
            .map(|index| (index.path.to_owned(), index.text))
            .collect();
        // The root gives each page's range and size, so it changes when skills come or go.
        let has_stale_pages = texts.iter().zip(&on_disk).any(|((path, fresh), old)| {
            let folder = paths::parent(path);
            let is_paged = rendered
                .pages
                .iter()
                .any(|page| paths::parent(paths::parent(&page.path)) == folder);
            is_paged && old.as_ref() != Some(fresh)
        });
        Ok(SyncedIndexes {
            texts,
            has_stale_pages,
        })
    })
}
