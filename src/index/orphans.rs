//! Rows in a region whose skill or persona does not exist.
//!
//! Such a row is ours if its folder was deleted by hand, and the user's if they typed it ahead of
//! the skill. Nothing tells the two apart, so it never goes in silence.

use anyhow::{Context, Result};

use super::regions;
use crate::change::plan::Plan;
use crate::model::layout;
use crate::project::tree::Tree;
use crate::text::{lines, links, paths, prose};

/// Quotes the rows that a sync is about to drop. `before` is the tree as the command found it.
pub(super) fn note_dropped(plan: &mut Plan<'_>, before: &dyn Tree, index: &str) -> Result<()> {
    let rows = find(before, index)?;
    let quoted: Vec<String> =
        rows.iter().map(|row| format!("`{}`", prose::one_line(row))).collect();

    if !quoted.is_empty() {
        plan.note(format!(
            "{index}: a row that leads to no file is dropped; to keep it, write it outside our markers: {}",
            prose::some_of(&quoted, 3)
        ));
    }
    Ok(())
}

/// Copies the rows to the end of each index, for a change that can't be undone.
pub(crate) fn keep(plan: &mut Plan<'_>, before: &dyn Tree) -> Result<()> {
    for index in layout::INDEXES {
        let rows = find(before, index)?;
        if rows.is_empty() {
            continue;
        }

        plan.note_moved_lines(index, &rows);
        plan.edit(index, |text| {
            let gap = if lines::is_terminated(text) { "" } else { lines::ending(text) };
            Ok([text, gap, &rows.concat()].concat())
        })?;
    }
    Ok(())
}

/// Each row comes with its line ending. Lines that are plainly the user's are not among them.
fn find(tree: &dyn Tree, index: &str) -> Result<Vec<String>> {
    let text = tree.text(index)?.unwrap_or_default();
    let Some(region) = regions::region_of(index) else { return Ok(Vec::new()) };
    let Some(extent) = region.find(&text).with_context(|| index.to_owned())? else {
        return Ok(Vec::new());
    };
    let users_lines = region.users_lines(&text, "")?;

    let rows = text[extent.inner]
        .split_inclusive('\n')
        .filter(|line| leads_to_nothing(tree, index, line) && !users_lines.contains(line));
    Ok(rows.map(str::to_owned).collect())
}

fn leads_to_nothing(tree: &dyn Tree, index: &str, line: &str) -> bool {
    let Some(link) = links::links(line).into_iter().next() else { return false };
    let target = paths::join(paths::parent(index), &link.target);
    let name = paths::file_name(&target);

    (layout::is_skill_file(name) || name == layout::MEMORY_FILE) && !tree.exists(&target)
}
