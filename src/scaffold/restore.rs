//! The core files that a tree has lost, as its own pack made them.

use anyhow::{Context, Result};

use super::load;
use super::pack::{BUILT_IN, File, Files};
use super::record::PackRecord;
use crate::model::layout;
use crate::model::toml_file::Table;
use crate::project::snapshot::Snapshot;

/// The saved bases serve where they can, so a pack from elsewhere is rarely fetched.
pub(crate) fn missing_core_files(snapshot: &Snapshot<'_>) -> Result<Files> {
    let tree = snapshot.tree;
    let record: PackRecord = tree.toml(layout::TEMPLATE_RECORD)?.with_context(|| {
        format!(
            "{}: it links to nothing; remove it",
            layout::TEMPLATE_RECORD
        )
    })?;
    // The base of Quest.md stays in the first language, and a built-in pack costs nothing to render.
    let uses_bases = !BUILT_IN.contains(&record.source.as_str());

    let mut files = Files::new();
    let mut baseless = Vec::new();
    for path in layout::CORE_FILES
        .into_iter()
        .chain([layout::CONFIG])
        .filter(|path| !tree.exists(path))
    {
        match tree.bytes_at(&layout::base_of(path))? {
            Some(bytes) if uses_bases => {
                drop(files.insert(path.to_owned(), File { bytes, runs: false }))
            }
            _ => baseless.push(path),
        }
    }

    if let Some(first) = baseless.first() {
        let mut made = render(snapshot, &record).with_context(|| {
            format!(
                "{first}: it is missing, and the pack `{}` can't be loaded to restore it",
                record.name
            )
        })?;
        files.extend(baseless.iter().filter_map(|path| made.remove_entry(*path)));
    }
    Ok(files)
}

fn render(snapshot: &Snapshot<'_>, record: &PackRecord) -> Result<Files> {
    let (pack, _) = load::load(&record.source, snapshot.root, snapshot.root)?;
    let answers = pack.answers(&Table::new(), &record.variables)?;
    let language = snapshot.config.language.unwrap_or(record.language);

    let made = pack.render(language, &answers, snapshot.environment)?;
    Ok(made
        .into_iter()
        .map(|(path, made)| (path, made.file))
        .collect())
}
