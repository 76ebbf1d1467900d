//! Merging an index from its three versions alone: the region row by row, the rest by lines.

use std::collections::HashMap;

use anyhow::{Context, Result};

use crate::index::{self, NameLayout};
use crate::model::layout;
use crate::text::chunks::{ConflictMarkers, MarkedText, Versions};
use crate::text::links;
use crate::text::paths;
use crate::text::region::Region;
use crate::text::weave::weave;

/// A line of a region, with the indented lines that a formatter has wrapped it into.
struct Row<'t> {
    /// The file that a row of ours leads to. Any other line is known by its text.
    key: String,
    text: &'t str,
}

/// The lines of `texts` all end in LF. `path` is from the project's root.
pub(super) fn merge(
    texts: Versions<&str>,
    region: Region,
    path: &str,
    markers: &ConflictMarkers,
) -> Result<MarkedText> {
    let extents = texts.try_map(|text| region.find(text))?;
    let inner = extents.map(|extent| extent.as_ref().map(|extent| extent.inner.clone()));
    let ours = inner.ours.context("our side has no generated region")?;
    let theirs = inner
        .theirs
        .context("the other side has no generated region")?;

    let regions = Versions {
        base: inner.base.clone().map_or("", |base| &texts.base[base]),
        ours: &texts.ours[ours.clone()],
        theirs: &texts.theirs[theirs.clone()],
    };
    let rows = merge_rows(regions, region, path);

    // With the same rows in every version, only the user's text can conflict.
    let mut filled = texts.map(|text| (*text).to_owned());
    filled.ours.replace_range(ours, &rows);
    filled.theirs.replace_range(theirs, &rows);
    if let Some(base) = inner.base {
        filled.base.replace_range(base, &rows);
    }
    Ok(MarkedText::merge(filled.map(String::as_str), markers))
}

fn merge_rows(regions: Versions<&str>, region: Region, path: &str) -> String {
    if let Some(settled) = regions.settled() {
        return settled.to_owned();
    }

    // Names that share a line are merged one by one, and then joined again.
    let layout = NameLayout::of(regions.ours.lines().chain(regions.theirs.lines()));
    let regions = regions.map(|inner| NameLayout::OwnLines.apply(inner));
    let rows = regions.map(|inner| rows_of(inner, region));
    let keys = rows.map(|rows| rows.iter().map(|row| row.key.as_str()).collect());
    let texts: Versions<HashMap<&str, &str>> = rows.map(|rows| {
        rows.iter()
            .map(|row| (row.key.as_str(), row.text))
            .collect()
    });

    let order = weave(&keys, |our, their| {
        place_of(our, path) <= place_of(their, path)
    });
    let merged = order.into_iter().filter_map(|key| {
        // If both changed a row, they changed what it is made from, and that conflict shows there.
        let versions = texts.map(|texts| texts.get(key).copied());
        versions.settled().unwrap_or(versions.ours)
    });
    layout.apply(&merged.collect::<String>())
}

fn rows_of(inner: &str, region: Region) -> Vec<Row<'_>> {
    let breaks = inner.match_indices('\n').map(|(at, _)| at + 1);
    let mut rows = Vec::new();
    let mut start = 0;

    for end in breaks.filter(|&end| !inner[end..].starts_with([' ', '\t'])) {
        let text = &inner[start..end];
        // The blank line above a list of names comes and goes with that list.
        if text == "\n" && inner[end..].lines().next().is_some_and(index::starts_list) {
            continue;
        }
        let key = target_of(text, region).unwrap_or_else(|| text.to_owned());
        rows.push(Row { key, text });
        start = end;
    }
    rows
}

/// `None` for a line of the user's, so that no version of it is dropped for another.
fn target_of(row: &str, region: Region) -> Option<String> {
    let link = links::links(row).into_iter().next()?;
    let starts_the_row = link.span.start == "- ".len();
    let is_ours = region.users_lines(&region.wrap(row), "").ok()?.is_empty();

    (starts_the_row && is_ours).then_some(link.target)
}

/// What `sync` sorts by: on a page the category and the name, elsewhere the path.
fn place_of<'k>(key: &'k str, path: &str) -> (Vec<&'k str>, String) {
    let folder = paths::parent(key);

    if layout::is_page(path) {
        let category = paths::parent(folder).split('/').collect();
        (category, paths::file_name(folder).to_lowercase())
    } else if path == layout::MEMORY_INDEX {
        (Vec::new(), folder.to_owned())
    } else if key.starts_with("\n[") {
        // A new list of names comes after the new names of the list above it.
        (vec![key], String::new())
    } else {
        // The overview has a name in backticks where the skills' index has a folder.
        (Vec::new(), key.replace('`', "/"))
    }
}
