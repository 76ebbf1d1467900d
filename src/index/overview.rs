//! The region of `Agent/INDEX.md`: the files near the top, and the personas and skills by name.

use anyhow::Result;

use super::file::IndexFile;
use super::row;
use crate::model::catalog::Catalog;
use crate::model::layout;
use crate::model::words::Language;
use crate::project::snapshot::Snapshot;
use crate::text::{paths, prose, tokens};

/// Tokens for one line of names. Past that, the line gives a count.
const NAMES_ROOM: usize = 80;
/// Files past this many stay out, and `lint` reports them as unreachable.
const MOST_FILES: usize = 16;

pub(super) fn render(
    snapshot: &Snapshot<'_>,
    catalog: &Catalog,
    index: &IndexFile,
) -> Result<String> {
    let language = snapshot.language();
    let personas = snapshot
        .personas()
        .iter()
        .map(|persona| persona.name.as_str());
    let skills = catalog.offered().map(|skill| skill.name.as_str());
    let files = top_files(snapshot)?;
    let templates = markdown_in(snapshot, layout::TEMPLATES)?;

    let lists = [
        ("overview-files", list_of_links(&files, index, language)),
        (
            "overview-templates",
            list_of_links(&templates, index, language),
        ),
        (
            "overview-personas",
            names_or_count(personas.collect(), language),
        ),
        (
            "overview-skills",
            names_or_count(skills.collect(), language),
        ),
    ];

    let mut text = String::new();
    for (label, list) in lists {
        if !list.is_empty() {
            text += &format!(
                "- {}{}{list}\n",
                language.word(label),
                language.word("colon")
            );
        }
    }

    Ok(text)
}

/// What the region depends on besides the catalog and the personas.
pub(super) fn inputs(snapshot: &Snapshot<'_>) -> Result<impl serde::Serialize + use<>> {
    Ok((
        top_files(snapshot)?,
        markdown_in(snapshot, layout::TEMPLATES)?,
    ))
}

/// Links to those of `files` that the user's own text doesn't link.
fn list_of_links(files: &[String], index: &IndexFile, language: Language) -> String {
    let unlinked = files.iter().filter(|path| !index.links_to(path));
    let links: Vec<String> = unlinked
        .take(MOST_FILES)
        .map(|path| link_to(path))
        .collect();

    links.join(language.word("comma"))
}

fn link_to(path: &str) -> String {
    match paths::below(path, layout::TEMPLATES) {
        Some(name) => row::link(layout::AGENT, name.trim_end_matches("_template.md"), path),
        None => row::link(layout::AGENT, &paths::relative(layout::AGENT, path), path),
    }
}

fn names_or_count(mut names: Vec<&str>, language: Language) -> String {
    if names.len() <= NAMES_ROOM {
        names.sort_unstable();
        let all = prose::escape(&prose::one_line(&names.join(language.word("comma"))));
        if tokens::estimate(&all) <= NAMES_ROOM {
            return all;
        }
    }

    language.format("count", &[("count", &names.len().to_string())])
}

/// The other two indexes, the Markdown files beside this one, and any other folder's INDEX.md.
fn top_files(snapshot: &Snapshot<'_>) -> Result<Vec<String>> {
    let mut files = vec![
        layout::MEMORY_INDEX.to_owned(),
        layout::SKILLS_INDEX.to_owned(),
    ];
    files.extend(markdown_in(snapshot, layout::AGENT)?);

    let names = snapshot.tree.names(layout::AGENT)?;
    for name in names.iter().filter(|name| !name.starts_with('.')) {
        let index = format!("{}/{name}/INDEX.md", layout::AGENT);
        if !files.contains(&index) && snapshot.tree.is_file(&index) {
            files.push(index);
        }
    }

    files.retain(|path| path != layout::INDEX && path != layout::BOOT);
    Ok(files)
}

fn markdown_in(snapshot: &Snapshot<'_>, folder: &str) -> Result<Vec<String>> {
    let files = snapshot
        .tree
        .names(folder)?
        .into_iter()
        .filter(|name| paths::is_markdown(name) && !name.starts_with('.'))
        .map(|name| paths::child(folder, &name))
        .filter(|path| snapshot.tree.is_file(path));
    Ok(files.collect())
}
