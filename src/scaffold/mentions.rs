//! Finding the Markdown files that may mention a path, so that only those are parsed for links.

use std::collections::BTreeSet;

use aho_corasick::AhoCorasick;
use anyhow::{Error, Result, anyhow};
use rayon::prelude::*;

use crate::change::plan::Plan;
use crate::model::layout;
use crate::project::snapshot::Snapshot;
use crate::text::{paths, prose};

/// A file whose text holds the last part of a wanted path.
pub(super) struct MentioningFile {
    pub path: String,
    pub text: String,
    /// Which of the wanted paths it may mention, by their position.
    pub mentioned: BTreeSet<usize>,
}

/// Looks for many file names in one pass over a text.
struct NameFinder {
    names: AhoCorasick,
    /// The positions of the names that a link may spell with percent escapes.
    escapable: Vec<usize>,
}

/// Calls `visit`, in parallel, for each file that may mention one of `wanted`, and collects what
/// it returns. What can't be searched is noted in `plan`.
pub(super) fn search<T: Send>(
    snapshot: &Snapshot<'_>,
    plan: &mut Plan<'_>,
    wanted: &[&str],
    visit: impl Fn(MentioningFile) -> Option<T> + Sync,
) -> Result<Vec<T>> {
    let finder = NameFinder::new(wanted)?;
    let mut failures = Vec::new();
    let files = markdown_files(snapshot, &mut failures)?;
    log::debug!(
        "searching {} files for links to {} paths",
        files.len(),
        wanted.len()
    );

    let results: Vec<Result<Option<T>>> = files
        .into_par_iter()
        .map(|path| Ok(finder.search_file(snapshot, path)?.and_then(&visit)))
        .collect();

    let mut found = Vec::new();
    for result in results {
        match result {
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

impl NameFinder {
    fn new(wanted: &[&str]) -> Result<Self> {
        let names: Vec<&str> = wanted.iter().map(|path| paths::file_name(path)).collect();

        Ok(Self {
            names: AhoCorasick::new(&names)?,
            escapable: (0..names.len())
                .filter(|&position| !is_url_safe(names[position]))
                .collect(),
        })
    }

    fn search_file(&self, snapshot: &Snapshot<'_>, path: String) -> Result<Option<MentioningFile>> {
        let Some(text) = snapshot.tree.text(&path)? else {
            return Ok(None);
        };

        let mut mentioned: BTreeSet<usize> = self
            .names
            .find_overlapping_iter(&text)
            .map(|found| found.pattern().as_usize())
            .collect();
        if text.contains('%') {
            mentioned.extend(&self.escapable);
        }
        if mentioned.is_empty() {
            return Ok(None);
        }

        // A symbolic link to a file of the project is edited under that file's own name.
        if snapshot.tree.link_target(&path).is_some() && snapshot.is_inside_project(&path) {
            return Ok(None);
        }
        Ok(Some(MentioningFile {
            path,
            text,
            mentioned,
        }))
    }
}

fn is_url_safe(name: &str) -> bool {
    name.chars()
        .all(|character| character.is_ascii_alphanumeric() || "-_.".contains(character))
}

/// Those of the harness, of the top folder and of `docs/`. A folder that can't be listed adds
/// to `failures`.
fn markdown_files(snapshot: &Snapshot<'_>, failures: &mut Vec<Error>) -> Result<Vec<String>> {
    let catalog = snapshot.catalog()?;
    let (mut files, unlisted) = snapshot.outer_documents();
    for folder in unlisted {
        failures.push(anyhow!("{}: {}", folder.path, folder.message));
    }

    files.extend(catalog.all().map(|skill| skill.path.clone()));
    files.extend(
        catalog
            .conflicts
            .iter()
            .flat_map(|conflict| conflict.paths.clone()),
    );
    files.extend(catalog.skipped.iter().map(|skipped| skipped.path.clone()));
    files.extend_from_slice(snapshot.skill_documents()?);

    let mut outside = snapshot.tree.names("")?;
    match snapshot.tree.descendants("docs") {
        Ok(docs) => outside.extend(docs.into_iter().map(|(path, _)| path)),
        Err(error) => failures.push(error),
    }
    outside.retain(|path| paths::is_markdown(path) && path != layout::QUEST);
    files.extend(outside);

    Ok(files)
}
