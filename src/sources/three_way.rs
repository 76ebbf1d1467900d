//! Bringing one file up to date, from its saved base, its new version and the user's copy.

use anyhow::{Context, Result};
use serde::Serialize;

use crate::change::plan::Plan;
use crate::index;
use crate::model::layout;
use crate::scaffold::pack::File;
use crate::text::document::Document;
use crate::text::{lines, merge, paths, region};

#[derive(Debug, Default, Serialize)]
pub(crate) struct MergeReport {
    /// Files in which the user's edits and the update were combined.
    pub merged: Vec<String>,
    pub conflicts: Vec<String>,
}

/// Whether the user has left a file as we made it. Git may have changed its line endings, and
/// the generated part of an index is ours.
pub(crate) fn is_unedited(path: &str, base: &[u8], current: &[u8]) -> bool {
    let own = |bytes: &[u8]| {
        let text = lines::with_ending(&Document::decode(bytes.to_vec()).ok()?.text, "\n");
        index::region_of(path).map_or(Some(text.clone()), |region| region.remove(&text).ok())
    };
    base == current || own(base).is_some_and(|base| Some(base) == own(current))
}

/// Returns false if the file was passed over, so that its base must stay as it is.
pub(crate) fn update(
    plan: &mut Plan<'_>,
    path: &str,
    base: Option<&[u8]>,
    new: Option<&File>,
    tally: &mut MergeReport,
) -> Result<bool> {
    if plan.tree().exists(path) && plan.tree().exists(&layout::update_beside(path)) {
        tally.conflicts.push(path.to_owned());
        return Ok(false);
    }
    match (base, plan.tree().bytes_at(path)?, new) {
        (None, None, Some(new)) => plan.write_file(path, new.bytes.clone(), new.runs)?,
        // Deleted stays deleted.
        (_, None, _) | (None, _, None) => {}
        (Some(base), Some(ours), None) if is_unedited(path, base, &ours) => {
            plan.remove(path)?;
            plan.prune(paths::parent(path), "")?;
        }
        (Some(_), Some(_), None) => plan.note(format!(
            "{path}: the update drops it, but you changed it, so it stays"
        )),
        (_, Some(ours), Some(new)) => {
            return combine(plan, path, [base.unwrap_or_default(), &ours], new, tally);
        }
    }
    Ok(true)
}

fn combine(
    plan: &mut Plan<'_>,
    path: &str,
    [base, ours]: [&[u8]; 2],
    new: &File,
    tally: &mut MergeReport,
) -> Result<bool> {
    let document = |bytes: &[u8]| Document::decode(bytes.to_vec()).ok();
    let (Some(old), Some(current), Some(theirs)) =
        (document(base), document(ours), document(&new.bytes))
    else {
        if ours == base {
            plan.write_file(path, new.bytes.clone(), new.runs)?;
        } else if base != new.bytes && ours != new.bytes {
            set_beside(plan, path, new, tally)?;
        }
        return Ok(true);
    };
    if current.text.lines().any(|line| line == merge::OURS) {
        tally.conflicts.push(path.to_owned());
        return Ok(false);
    }
    // Git may have turned LF into CRLF on both sides, but a script can't run that way.
    let has_same_endings = lines::ending(&current.text) == "\n" || current.text.starts_with("#!");
    if ours == base && has_same_endings && index::region_of(path).is_none() {
        return plan
            .write_file(path, new.bytes.clone(), new.runs)
            .map(|()| true);
    }
    if let Some(Ok(moved)) =
        index::region_of(path).map(|region| region.users_lines(&current.text, ""))
    {
        plan.note_moved_lines(path, &moved);
    }
    let without_generated = |text: &str| match index::region_of(path) {
        Some(region) => region.put(text, "").unwrap_or_else(|_| text.to_owned()),
        None => text.to_owned(),
    };
    let [old_text, our_text, their_text] =
        [&old, &current, &theirs].map(|it| without_generated(&it.text));
    // What we appended to the file ourselves must not collide with what the update appends.
    let (our_text, added) = match region::split_off_added(&old_text) {
        (_, "") => region::split_off_added(&our_text),
        _ => (our_text.as_str(), ""),
    };
    let mut merged = merge::merge(&old_text, our_text, &their_text);
    if merged.has_conflicts && path == layout::CONFIG {
        // Markers here would stop every command.
        set_beside(plan, path, new, tally)?;
    } else if merged.text != our_text {
        if !added.is_empty() && !lines::is_terminated(&merged.text) {
            merged.text += lines::ending(added);
        }
        let bytes = current
            .encode(&(merged.text + added))
            .with_context(|| path.to_owned())?;
        plan.write_file(path, bytes, new.runs)?;
        let list = if merged.has_conflicts {
            &mut tally.conflicts
        } else {
            &mut tally.merged
        };
        let is_edited = !is_unedited(path, old_text.as_bytes(), our_text.as_bytes());
        list.extend(is_edited.then(|| path.to_owned()));
    } else if new.runs {
        plan.write_file(path, ours.to_vec(), true)?;
    }
    Ok(true)
}

/// For a file that can't take markers: both versions are kept.
fn set_beside(plan: &mut Plan<'_>, path: &str, new: &File, tally: &mut MergeReport) -> Result<()> {
    let beside = layout::update_beside(path);
    plan.note(format!(
        "{path}: it stays as you have it; take what you want from {beside}, then delete that"
    ));
    tally.conflicts.push(path.to_owned());
    plan.write_file(&beside, new.bytes.clone(), new.runs)
}
