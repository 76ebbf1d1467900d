//! The region of `Agent/INDEX.md`: the files near the top, and the personas and skills by name.

use anyhow::Result;

use super::file::IndexFile;
use super::row;
use crate::model::catalog::Catalog;
use crate::model::layout;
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
    let line = |label: &str, items: &str| match items {
        "" => String::new(),
        _ => format!(
            "- {}{}{items}\n",
            language.word(label),
            language.word("colon")
        ),
    };
    let linked = |files: Vec<String>| {
        let unlinked = files
            .iter()
            .filter(|path| !index.links_to(path))
            .take(MOST_FILES);
        let link = |path: &String| {
            let name =
                paths::below(path, layout::TEMPLATES).map(|it| it.trim_end_matches("_template.md"));
            row::link(
                layout::AGENT,
                name.unwrap_or(&paths::relative(layout::AGENT, path)),
                path,
            )
        };
        unlinked
            .map(link)
            .collect::<Vec<_>>()
            .join(language.word("comma"))
    };
    let named = |mut names: Vec<&str>| {
        if names.len() <= NAMES_ROOM {
            names.sort_unstable();
            let all = prose::escape(&prose::one_line(&names.join(language.word("comma"))));
            if tokens::estimate(&all) <= NAMES_ROOM {
                return all;
            }
        }
        language.format("count", &[("count", &names.len().to_string())])
    };
    let personas = snapshot
        .personas()
        .iter()
        .map(|persona| persona.name.as_str());
    let skills = catalog.offered().map(|skill| skill.name.as_str());
    let lines = [
        line("overview-files", &linked(top_files(snapshot)?)),
        line(
            "overview-templates",
            &linked(markdown_in(snapshot, layout::TEMPLATES)?),
        ),
        line("overview-personas", &named(personas.collect())),
        line("overview-skills", &named(skills.collect())),
    ];
    Ok(lines.concat())
}

/// What the region depends on besides the catalog and the personas.
pub(super) fn inputs(snapshot: &Snapshot<'_>) -> Result<impl serde::Serialize + use<>> {
    Ok((
        top_files(snapshot)?,
        markdown_in(snapshot, layout::TEMPLATES)?,
    ))
}

/// The other two indexes, the Markdown files beside this one, and any other folder's INDEX.md.
fn top_files(snapshot: &Snapshot<'_>) -> Result<Vec<String>> {
    let mut files = vec![
        layout::MEMORY_INDEX.to_owned(),
        layout::SKILLS_INDEX.to_owned(),
    ];
    files.extend(markdown_in(snapshot, layout::AGENT)?);
    for name in snapshot
        .tree
        .names(layout::AGENT)?
        .iter()
        .filter(|name| !name.starts_with('.'))
    {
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
