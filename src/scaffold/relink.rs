//! Links that lead into a folder which is about to move or go.

use std::collections::BTreeSet;

use aho_corasick::AhoCorasick;
use anyhow::{Error, Result, anyhow};
use percent_encoding::percent_decode_str;
use rayon::prelude::*;

use crate::change::plan::Plan;
use crate::index;
use crate::model::{layout, reference};
use crate::project::snapshot::Snapshot;
use crate::project::tree::Tree;
use crate::text::edit::{self, Edit};
use crate::text::links::{self, Form, Link};
use crate::text::{frontmatter, lines, paths, prose};

/// A file or folder, and the sibling that it is to become.
pub(crate) type PathMove = (String, String);

/// Rewrites every link into each moving path, in one pass over the files. Call it before the moves.
pub(crate) fn redirect(
    snapshot: &Snapshot<'_>,
    plan: &mut Plan<'_>,
    moves: &[PathMove],
) -> Result<()> {
    let olds: Vec<&str> = moves.iter().map(|(from, _)| from.as_str()).collect();
    let edited = mentioning(snapshot, plan, &olds, |path, text, named| {
        let links = resolved_links(snapshot.tree, path, text);
        let edits_for = |at: &usize| {
            let (from, to) = &moves[*at];
            let linked = links
                .iter()
                .filter_map(|link| link_edit(text, link, from, to));
            linked
                .chain(path_edits(path, text, from, to))
                .collect::<Vec<_>>()
        };
        let edits: Vec<Edit> = named.iter().flat_map(edits_for).collect();
        (!edits.is_empty()).then(|| (path.to_owned(), text.to_owned(), edits))
    })?;
    for (path, text, edits) in edited {
        // The offsets hold only for the text that they were found in.
        edit_if_ours(snapshot, plan, &path, |now| {
            if now == text {
                edit::apply(now, edits)
            } else {
                now.to_owned()
            }
        })?;
    }
    Ok(())
}

/// The two paths are siblings, so one component of the link changes, if any.
fn link_edit(text: &str, (link, target): &(Link, String), from: &str, to: &str) -> Option<Edit> {
    let depth = paths::below(target, from)?.split_terminator('/').count();
    let span = link.target_span.clone()?;
    let written = text[span.clone()].trim_end_matches('/');
    let mut parts: Vec<&str> = written.split('/').collect();
    let at = parts.len().checked_sub(depth + 1)?;
    (percent_decode_str(parts[at]).decode_utf8_lossy() == paths::file_name(from)).then(|| {
        parts[at] = paths::file_name(to);
        Edit::new(span.start..span.start + written.len(), parts.join("/"))
    })
}

/// Commands and prose spell a path whole, or from the file's own folder.
fn path_edits(path: &str, text: &str, from: &str, to: &str) -> Vec<Edit> {
    let whole = edit::whole_words(text, from).filter(|at| {
        !text[..at.start]
            .trim_end_matches("./")
            .ends_with(['/', '.'])
    });
    let relative = edit::whole_words(text, paths::file_name(from)).filter(|at| {
        let in_path = |each: char| each.is_alphanumeric() || "./-_".contains(each);
        let written = &text[text[..at.start].trim_end_matches(in_path).len()..at.end];
        text[at.end..].starts_with('/')
            && written.starts_with("../")
            && paths::join(paths::parent(path), written) == from
    });
    let whole = whole.map(|span| Edit::new(span, to));
    whole
        .chain(relative.map(|span| Edit::new(span, paths::file_name(to))))
        .collect()
}

/// The files outside `folder` that link into it, indexes aside.
pub(super) fn referrers(
    snapshot: &Snapshot<'_>,
    plan: &mut Plan<'_>,
    folder: &str,
) -> Result<Vec<String>> {
    mentioning(snapshot, plan, &[folder], |path, text, _| {
        let links = resolved_links(snapshot.tree, path, text);
        let refers = index::region_of(path).is_none()
            && !paths::is_within(path, folder)
            && links
                .iter()
                .any(|(_, target)| paths::is_within(target, folder));
        refers.then(|| path.to_owned())
    })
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
    let Some(title) = first.filter(|line| line.text.starts_with("# ")) else {
        return Vec::new();
    };
    let start = body + title.start;
    let words = edit::whole_words(title.text, old);
    words
        .map(|at| Edit::new(start + at.start..start + at.end, new))
        .take(1)
        .collect()
}

/// Each link with the path that it leads to. A path in backticks counts only if it is real.
fn resolved_links(tree: &dyn Tree, path: &str, text: &str) -> Vec<(Link, String)> {
    let resolved = links::links(text).into_iter().map(|link| {
        let target = reference::resolve(path, &link, &|path| tree.is_file(path));
        (link, target)
    });
    resolved
        .filter(|(link, target)| link.form == Form::Markdown || tree.exists(target))
        .collect()
}

/// Shows `visit` the path and text of each file that could name one of `wanted`, and which.
/// What can't be searched is noted in `plan`.
fn mentioning<T: Send>(
    snapshot: &Snapshot<'_>,
    plan: &mut Plan<'_>,
    wanted: &[&str],
    visit: impl Fn(&str, &str, &BTreeSet<usize>) -> Option<T> + Sync,
) -> Result<Vec<T>> {
    let names: Vec<&str> = wanted.iter().map(|path| paths::file_name(path)).collect();
    let finder = AhoCorasick::new(&names)?;
    let is_plain = |name: &str| {
        name.chars()
            .all(|it| it.is_ascii_alphanumeric() || "-_.".contains(it))
    };
    let encodable: Vec<usize> = (0..names.len())
        .filter(|at| !is_plain(names[*at]))
        .collect();
    let search = |path: String| {
        let Some(text) = snapshot.tree.text(&path)? else {
            return Ok(None);
        };
        let mut named: BTreeSet<usize> = finder
            .find_overlapping_iter(&text)
            .map(|it| it.pattern().as_usize())
            .collect();
        if text.contains('%') {
            named.extend(&encodable);
        }
        // A link to a file of the project is edited under that file's own name.
        let is_alias = || snapshot.tree.link_target(&path).is_some() && snapshot.holds(&path);
        Ok(if named.is_empty() || is_alias() {
            None
        } else {
            visit(&path, &text, &named)
        })
    };

    let (files, mut failures) = markdown_files(snapshot)?;
    let searched: Vec<Result<Option<T>>> = files.into_par_iter().map(search).collect();

    let mut found = Vec::new();
    for outcome in searched {
        match outcome {
            Ok(value) => found.extend(value),
            Err(error) => failures.push(error),
        }
    }
    for error in failures {
        plan.note(format!(
            "not searched for links to {}: {error:#}",
            prose::short_list(wanted, 2)
        ));
    }
    Ok(found)
}

/// Those of the harness, of the top folder and of `docs/`. Also why any folder can't be listed.
fn markdown_files(snapshot: &Snapshot<'_>) -> Result<(Vec<String>, Vec<Error>)> {
    let catalog = snapshot.catalog()?;
    let (mut files, unlisted) = snapshot.outer_documents();
    let mut failures: Vec<Error> = unlisted
        .iter()
        .map(|folder| anyhow!("{}: {}", folder.path, folder.message))
        .collect();

    files.extend(catalog.all().map(|skill| skill.path.clone()));
    files.extend(
        catalog
            .conflicts
            .iter()
            .flat_map(|conflict| conflict.paths.clone()),
    );
    files.extend(catalog.skipped.iter().map(|skipped| skipped.path.clone()));
    files.extend_from_slice(snapshot.skill_documents()?);

    let mut beside = snapshot.tree.names("")?;
    match snapshot.tree.descendants("docs") {
        Ok(docs) => beside.extend(docs.into_iter().map(|(path, _)| path)),
        Err(error) => failures.push(error),
    }
    files.extend(
        beside
            .into_iter()
            .filter(|path| paths::is_markdown(path) && path != layout::QUEST),
    );
    Ok((files, failures))
}
