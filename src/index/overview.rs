//! The region of `Agent/INDEX.md`: the files near the top, and the personas and skills by name.

use anyhow::Result;

use super::file::IndexFile;
use super::style::{Edition, Style};
use super::{name_lines, released, row, rules};
use crate::model::layout;
use crate::project::cache;
use crate::project::snapshot::Snapshot;
use crate::text::{paths, tokens};

/// With more personas or skills than this, or names that cost more, only their index has them.
const MOST_NAMES: usize = 12;
/// What else a merge may have left: the names of a few more, or none of a few less.
const MOST_NAMES_AFTER_MERGE: [usize; 3] = [MOST_NAMES, 2 * MOST_NAMES, MOST_NAMES / 2];
const TOKENS_PER_NAME: usize = 12;
/// Files past this many stay out, and `lint` reports them as unreachable.
const MOST_FILES: usize = 16;

pub(super) fn render(snapshot: &Snapshot<'_>, index: &IndexFile, style: Style) -> Result<String> {
    let files = file_lines(snapshot, index, style)?;
    let rules = rules::overview_lines(snapshot, index, style);
    let personas = persona_names(snapshot);
    let skills = skill_names(snapshot)?;

    if style.edition == Edition::Released {
        let personas = released::names_or_count(personas, style);
        let skills = released::names_or_count(skills, style);
        return Ok(files
            + &rules
            + &list_line("overview-personas", &personas, style)
            + &list_line("overview-skills", &skills, style));
    }

    // Each name has a line of its own, in the order of its index, so that branches merge. The fixed
    // line keeps a new last persona and a new first skill from being neighbours.
    let with_at_most = |most_personas, most_skills| {
        format!(
            "{rules}{files}{}- {}\n{}",
            name_lines("overview-persona", &personas, most_personas, style),
            style.word("overview-all"),
            name_lines("overview-skill", &skills, most_skills, style),
        )
    };

    for most_personas in MOST_NAMES_AFTER_MERGE {
        for most_skills in MOST_NAMES_AFTER_MERGE {
            let content = with_at_most(most_personas, most_skills);
            if index.says(&content) {
                return Ok(content);
            }
        }
    }
    Ok(with_at_most(MOST_NAMES, MOST_NAMES))
}

/// What the region depends on besides the catalog and the personas.
pub(super) fn inputs(snapshot: &Snapshot<'_>) -> Result<impl serde::Serialize + use<>> {
    Ok((
        top_files(snapshot)?,
        markdown_in(snapshot, layout::TEMPLATES)?,
        cache::key_of(&rules::inputs(snapshot)),
    ))
}

/// Links to those of `files` that the user's own text doesn't link.
fn list_of_links(files: &[String], index: &IndexFile, style: Style) -> String {
    let unlinked = files.iter().filter(|path| !index.links_to(path));
    let links: Vec<String> = unlinked
        .take(MOST_FILES)
        .map(|path| link_to(path, style))
        .collect();

    links.join(style.word("comma"))
}

fn link_to(path: &str, style: Style) -> String {
    match paths::below(path, layout::TEMPLATES) {
        Some(name) => row::link(
            layout::AGENT,
            name.trim_end_matches("_template.md"),
            path,
            style,
        ),
        None => row::link(
            layout::AGENT,
            &paths::relative(layout::AGENT, path),
            path,
            style,
        ),
    }
}

fn file_lines(snapshot: &Snapshot<'_>, index: &IndexFile, style: Style) -> Result<String> {
    let files = list_of_links(&top_files(snapshot)?, index, style);
    let templates = list_of_links(&markdown_in(snapshot, layout::TEMPLATES)?, index, style);

    Ok(list_line("overview-files", &files, style)
        + &list_line("overview-templates", &templates, style))
}

fn list_line(label: &str, list: &str, style: Style) -> String {
    if list.is_empty() {
        return String::new();
    }
    format!("- {}{}{list}\n", style.word(label), style.word("colon"))
}

fn persona_names<'s>(snapshot: &'s Snapshot<'_>) -> Vec<&'s str> {
    let personas = snapshot.personas().iter();
    personas.map(|persona| persona.name.as_str()).collect()
}

fn skill_names<'s>(snapshot: &'s Snapshot<'_>) -> Result<Vec<&'s str>> {
    let skills = snapshot.catalog()?.offered();
    Ok(skills.map(|skill| skill.name.as_str()).collect())
}

/// A line in the wording `key` for each name, or none at all if they are too many.
fn name_lines(key: &str, names: &[&str], most: usize, style: Style) -> String {
    if names.len() > most || tokens::estimate(&names.join(" ")) > most * TOKENS_PER_NAME {
        return String::new();
    }

    names
        .iter()
        .filter(|name| name_lines::fits_in_backticks(name))
        .map(|name| format!("- {} `{name}`\n", style.word(key)))
        .collect()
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
