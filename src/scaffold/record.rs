//! What the tree was made from: `Agent/.harness/template.toml`, and the saved merge bases.

use anyhow::Result;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::init::InitOptions;
use crate::change::plan::Plan;
use crate::model::layout;
use crate::model::toml_file::Table;
use crate::model::words::Language;
use crate::project::tree::Tree;
use crate::text::{lines, paths};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct PackRecord {
    /// A built-in name, a git URL, or a folder relative to the project root.
    pub source: String,
    pub name: String,
    pub version: String,
    pub language: Language,
    /// The tree was made by hand, so it gets no built-in skills or personas.
    #[serde(default)]
    pub adopted: bool,
    #[serde(default)]
    pub variables: Table<Value>,
}

impl PackRecord {
    pub(crate) fn of(options: &InitOptions, adopted: bool) -> Self {
        let (manifest, variables) = (options.pack.manifest(), options.answers.clone());
        let (name, version) = (manifest.name.clone(), manifest.version.clone());
        Self {
            source: options.source.clone(),
            name,
            version,
            language: options.language,
            adopted,
            variables,
        }
    }
}

/// The paths of the files that have a base in `folder`.
pub(crate) fn based_paths(tree: &dyn Tree, folder: &str) -> Result<Vec<String>> {
    let bases = tree
        .descendants(folder)?
        .into_iter()
        .filter(|(path, _)| tree.is_file(path));
    let based = bases.filter_map(|(path, _)| {
        Some(
            paths::below(&path, folder)?
                .strip_suffix(".base")?
                .to_owned(),
        )
    });
    Ok(based.collect())
}

/// Makes `new` the base at `path`. Line endings that git has converted are no change.
pub(crate) fn keep_base(
    plan: &mut Plan<'_>,
    path: &str,
    old: Option<&[u8]>,
    new: Option<&[u8]>,
) -> Result<()> {
    let plain = |bytes: &[u8]| {
        str::from_utf8(bytes)
            .ok()
            .map(|text| lines::with_ending(text, "\n"))
    };
    match new {
        Some(new) if plain(new).is_some_and(|text| old.and_then(plain) == Some(text)) => Ok(()),
        Some(new) => plan.write(path, new),
        None => plan
            .remove(path)
            .and_then(|()| plan.prune(paths::parent(path), layout::RECORDS)),
    }
}
