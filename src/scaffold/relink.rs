//! Links that lead into a folder which is about to move or go.

use anyhow::Result;
use percent_encoding::percent_decode_str;
use rayon::prelude::*;

use crate::change::plan::Plan;
use crate::index;
use crate::model::{layout, reference};
use crate::project::snapshot::Snapshot;
use crate::project::tree::Tree;
use crate::text::edit::{self, Edit};
use crate::text::links::{self, Form, Link};
use crate::text::{frontmatter, lines, paths};

/// Rewrites every link into `from` to lead into its sibling `to`. Call it before the move.
pub(crate) fn redirect(
    snapshot: &Snapshot<'_>,
    plan: &mut Plan<'_>,
    from: &str,
    to: &str,
) -> Result<()> {
    for (path, text) in mentioning(snapshot, from)? {
        let mut edits = Vec::new();
        for (link, target) in links_into(snapshot.tree, &path, &text, from) {
            let Some(span) = link.target_span else { continue };
            // The two folders are siblings, so one component of the link changes, if any.
            let mut parts: Vec<&str> =
                text[span.clone()].trim_end_matches('/').split('/').collect();
            let depth =
                paths::below(&target, from).unwrap_or_default().split_terminator('/').count();
            let at = parts.len().checked_sub(depth + 1);
            if let Some(at) = at.filter(|at| {
                percent_decode_str(parts[*at]).decode_utf8_lossy() == paths::file_name(from)
            }) {
                let end = span.start + parts.join("/").len();
                parts[at] = paths::file_name(to);
                edits.push(Edit::new(span.start..end, parts.join("/")));
            }
        }
        // Commands and prose spell the whole path.
        let whole = edit::whole_words(&text, from)
            .filter(|at| !text[..at.start].trim_end_matches("./").ends_with(['/', '.']));
        edits.extend(whole.map(|span| Edit::new(span, to)));
        for at in edit::whole_words(&text, paths::file_name(from))
            .filter(|at| text[at.end..].starts_with('/'))
        {
            let start = text[..at.start]
                .trim_end_matches(|each: char| each.is_alphanumeric() || "./-_".contains(each))
                .len();
            let is_relative_path = text[start..].starts_with("../")
                && paths::join(paths::parent(&path), &text[start..at.end]) == from;
            edits.extend(is_relative_path.then(|| Edit::new(at, paths::file_name(to))));
        }
        if !edits.is_empty() {
            // The offsets hold only for the text that they were found in.
            edit_if_ours(snapshot, plan, &path, |now| {
                if now == text { edit::apply(now, edits) } else { now.to_owned() }
            })?;
        }
    }
    Ok(())
}

/// The files outside `folder` that link into it, indexes aside.
pub(super) fn referrers(snapshot: &Snapshot<'_>, folder: &str) -> Result<Vec<String>> {
    let mut found = mentioning(snapshot, folder)?;
    found.retain(|(path, text)| {
        index::region_of(path).is_none()
            && !paths::is_within(path, folder)
            && !links_into(snapshot.tree, path, text, folder).is_empty()
    });
    Ok(found.into_iter().map(|(path, _)| path).collect())
}

/// Edits a file, unless a link puts it outside the project: that is only said.
pub(super) fn edit_if_ours(
    snapshot: &Snapshot<'_>,
    plan: &mut Plan<'_>,
    path: &str,
    change: impl FnOnce(&str) -> String,
) -> Result<()> {
    if !snapshot.holds(path) {
        plan.note(format!(
            "{path}: it lies outside the project, so it keeps the old name; edit it there"
        ));
        return Ok(());
    }
    plan.edit(path, |text| Ok(change(text)))
}

/// The edits that rename a file's title, if that is its first heading and holds the old name.
pub(super) fn retitle(text: &str, old: &str, new: &str) -> Vec<Edit> {
    let body = frontmatter::body_start(text);
    let first = lines::lines(&text[body..]).find(|line| !line.is_blank());
    let Some(title) = first.filter(|line| line.text.starts_with("# ")) else { return Vec::new() };
    let start = body + title.start;
    let words = edit::whole_words(title.text, old);
    words.map(|at| Edit::new(start + at.start..start + at.end, new)).take(1).collect()
}

fn links_into(tree: &dyn Tree, path: &str, text: &str, folder: &str) -> Vec<(Link, String)> {
    let resolved = links::links(text).into_iter().map(|link| {
        let target = reference::resolve(path, &link, &|path| tree.is_file(path));
        (link, target)
    });
    let is_real = |link: &Link, target: &str| link.form == Form::Markdown || tree.exists(target);
    resolved
        .filter(|(link, target)| paths::is_within(target, folder) && is_real(link, target))
        .collect()
}

/// The Markdown files of the harness, the top folder and `docs/` whose text could name `folder`.
fn mentioning(snapshot: &Snapshot<'_>, folder: &str) -> Result<Vec<(String, String)>> {
    let catalog = snapshot.catalog()?;
    let mut files = snapshot.outer_documents();
    files.extend(catalog.all().map(|skill| skill.path.clone()));
    files.extend(catalog.conflicts.iter().flat_map(|conflict| conflict.paths.clone()));
    files.extend(catalog.skipped.iter().map(|skipped| skipped.path.clone()));
    files.extend_from_slice(snapshot.skill_documents()?);
    let docs =
        snapshot.tree.descendants("docs").unwrap_or_default().into_iter().map(|(path, _)| path);
    files.extend(
        snapshot
            .tree
            .names("")
            .into_iter()
            .chain(docs)
            .filter(|it| paths::is_markdown(it) && it != layout::QUEST),
    );
    let name = paths::file_name(folder);
    let is_plain = name.chars().all(|each| each.is_ascii_alphanumeric() || "-_".contains(each));
    let read = |path: String| {
        let text = snapshot.tree.text(&path)?;
        let could_name_it = text.contains(name) || !is_plain && text.contains('%');
        // A link to a file of the project is edited under that file's own name.
        (could_name_it && (snapshot.tree.link_target(&path).is_none() || !snapshot.holds(&path)))
            .then_some((path, text))
    };
    Ok(files.into_par_iter().filter_map(read).collect())
}
