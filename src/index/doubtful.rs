//! Rows in a region that have our form, but that the user may have typed.
//!
//! A row for a skill that doesn't exist is ours if its folder was deleted by hand, and theirs if
//! they typed it ahead of the skill. Nothing tells the two apart, so dropping it is always
//! reported.

use std::collections::{HashMap, HashSet};

use anyhow::{Context, Result};

use super::conflicts::untangle;
use super::typed_names::KnownNames;
use super::{name_lines, regions};
use crate::change::plan::Plan;
use crate::model::layout;
use crate::project::tree::Tree;
use crate::text::{conflicts, lines, links, paths, prose};

const COLONS: [char; 2] = [':', '：'];

/// The doubtful rows of `index` that `new_text` lacks, each with its line ending. `tree` is as the
/// command found it.
pub(super) fn rows(tree: &dyn Tree, index: &str, new_text: &str) -> Result<Vec<String>> {
    let text = tree.text(index)?.unwrap_or_default();
    let old_rows = our_lines(index, &text, new_text)?;
    let old_region = &old_rows.join("\n");
    let old_lines = old_rows.iter().map(String::as_str);

    let mut times_seen: HashMap<&str, usize> = HashMap::new();
    for line in old_lines.clone() {
        *times_seen.entry(head(line)).or_default() += 1;
    }
    let new_lines: HashMap<&str, &str> = new_text.lines().map(|line| (head(line), line)).collect();
    let kept: HashSet<&str> = new_text.lines().map(str::trim_end).collect();

    // The sides of a conflict double each other's rows.
    let has_conflict = !conflicts::find(old_region).is_empty();

    let known_names = KnownNames::new(tree, new_text);

    let mut doubtful = Vec::new();
    for line in old_lines.filter(|line| !kept.contains(line.trim_end())) {
        if let Some(names) = name_lines::names_in(line) {
            if !names.iter().all(|name| known_names.has(name)) {
                doubtful.push([line, lines::ending(&text)].concat());
            }
            continue;
        }
        let is_second = times_seen[head(line)] > 1 && line.contains(COLONS);
        let is_longer = new_lines
            .get(head(line))
            .is_some_and(|ours| goes_on_after(line, ours));
        let is_misplaced = regions::is_out_of_its_time(line, old_region);

        let looks_typed = !has_conflict && (is_second || is_longer || is_misplaced);
        if looks_typed || leads_to_nothing(tree, index, line) {
            doubtful.push([line, lines::ending(&text)].concat());
        }
    }
    Ok(doubtful)
}

/// The user's words among the names of `index` that `new_text` lacks, each with a line ending.
pub(super) fn typed_words(tree: &dyn Tree, index: &str, new_text: &str) -> Result<Vec<String>> {
    let text = tree.text(index)?.unwrap_or_default();
    let old_rows = our_lines(index, &text, new_text)?;

    // One side of a conflict may name skills that the pages no longer have.
    if !conflicts::find(&old_rows.join("\n")).is_empty() {
        return Ok(Vec::new());
    }

    let typed = KnownNames::new(tree, new_text).typed_in(paths::parent(index), &old_rows);
    let ending = lines::ending(&text);
    Ok(typed.into_iter().map(|words| words + ending).collect())
}

/// The lines in the region of `text` that have our form. None, if it stays as it is.
fn our_lines(index: &str, text: &str, new_text: &str) -> Result<Vec<String>> {
    let Some(region) = regions::region_of(index).filter(|_| text != new_text) else {
        return Ok(Vec::new());
    };
    let text = untangle(text).with_context(|| index.to_owned())?;
    let new_extent = region.find(new_text).with_context(|| index.to_owned())?;
    let content = new_extent.map_or("", |extent| &new_text[extent.inner]);

    region
        .our_lines(&text, content)
        .with_context(|| index.to_owned())
}

/// Quotes the rows in a note, so that the user can put them back.
pub(super) fn note_dropped(plan: &mut Plan<'_>, index: &str, rows: &[String]) {
    let quoted: Vec<String> = rows
        .iter()
        .map(|row| format!("`{}`", prose::one_line(row)))
        .collect();

    if !quoted.is_empty() {
        plan.note(format!(
            "{index}: dropped as stale; if you typed it, write it outside our markers: {}",
            prose::short_list(&quoted, 3)
        ));
    }
}

/// Keeps the rows as the user's own text, below the region.
pub(super) fn copy_to_the_end(plan: &mut Plan<'_>, index: &str, rows: &[String]) -> Result<()> {
    plan.note_moved_lines(index, rows);
    plan.edit(index, |text| {
        let gap = if lines::is_terminated(text) {
            ""
        } else {
            lines::ending(text)
        };
        Ok([text, gap, &rows.concat()].concat())
    })
}

/// The link or label that a row starts with. We write one row for each.
fn head(line: &str) -> &str {
    line.split(COLONS).next().unwrap_or_default().trim_end()
}

/// Whether words follow the whole description that we give a skill or persona.
fn goes_on_after(line: &str, ours: &str) -> bool {
    ours.contains("](")
        && ours.contains(COLONS)
        && !ours.ends_with(".md)")
        && line.starts_with(ours)
}

fn leads_to_nothing(tree: &dyn Tree, index: &str, line: &str) -> bool {
    let Some(link) = links::links(line).into_iter().next() else {
        return false;
    };
    let target = paths::join(paths::parent(index), &link.target);
    let name = paths::file_name(&target);

    (layout::is_skill_file(name) || name == layout::MEMORY_FILE) && !tree.exists(&target)
}
