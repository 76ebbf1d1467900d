//! A pack in memory: its layers, its variables, and which layer supplies each file.

mod rendering;

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail};
use include_dir::{Dir, include_dir};
use serde_json::Value;

pub(crate) use self::rendering::Made;
use super::manifest::{self, Manifest, SUPPLIED, Variable};
use crate::model::toml_file;
use crate::model::toml_file::Table;
use crate::model::words::Language;
use crate::text::document::Document;
use crate::text::paths;

static TEMPLATES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/templates");
pub(crate) const BUILT_IN: [&str; 2] = ["default", "minimal"];
pub(crate) const MANIFEST: &str = "pack.toml";

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct File {
    pub bytes: Vec<u8>,
    pub runs: bool,
}

pub(crate) type Files = BTreeMap<String, File>;

#[derive(Clone, Debug)]
pub(crate) struct PackLayer {
    pub manifest: Manifest,
    /// A built-in name, a folder or a URL.
    pub origin: String,
    pub built_in: bool,
    /// By their path in the pack, such as `files.zh/Quest.md`.
    pub files: Files,
    /// What was left out of its folder.
    pub notes: Vec<String>,
}

/// The lowest layer first.
#[derive(Clone, Debug)]
pub(crate) struct Pack {
    pub layers: Vec<PackLayer>,
}

/// A file of a pack that supplies a file of the project.
#[derive(Clone, Copy)]
pub(crate) struct Supply<'p> {
    pub layer: &'p PackLayer,
    pub source: &'p str,
    pub file: &'p File,
}

impl PackLayer {
    pub(crate) fn new(origin: &str, files: Files) -> Result<Self> {
        let path = paths::child(origin, MANIFEST);
        let file = files.get(MANIFEST).with_context(|| {
            format!("{path}: there is no such file; `harness template new` starts a pack")
        })?;
        let text = Document::decode(file.bytes.clone())
            .with_context(|| path.clone())?
            .text;
        let manifest: Manifest = toml_file::from_toml(&path, &text)?;
        for (name, variable) in &manifest.variables {
            let default = variable.default.as_ref().map(manifest::as_typed);
            default
                .map(|it| variable.accept(name, &it))
                .transpose()
                .with_context(|| path.clone())?;
            if name == "language" {
                bail!("{path}: `language` is set by `--lang`; give the variable another name");
            }
        }
        Ok(Self {
            manifest,
            origin: origin.to_owned(),
            built_in: false,
            files,
            notes: Vec::new(),
        })
    }

    pub(crate) fn built_in(name: &str) -> Result<Self> {
        let mut waiting: Vec<&Dir<'_>> = TEMPLATES.get_dir(name).into_iter().collect();
        let mut files = Files::new();
        while let Some(folder) = waiting.pop() {
            waiting.extend(folder.dirs());
            for file in folder.files() {
                let path = paths::relative(name, &paths::from_native(file.path()));
                files.insert(
                    path,
                    File {
                        bytes: file.contents().to_vec(),
                        runs: false,
                    },
                );
            }
        }
        Ok(Self {
            built_in: true,
            ..Self::new(name, files)?
        })
    }
}

impl Supply<'_> {
    pub(crate) fn location(&self) -> String {
        paths::child(&self.layer.origin, self.source)
    }
}

impl Pack {
    pub(crate) fn built_in(name: &str) -> Result<Self> {
        let layer = PackLayer::built_in(name)?;
        let below = layer
            .manifest
            .extends
            .as_deref()
            .map(Self::built_in)
            .transpose()?;
        let mut layers = below.map_or(Vec::new(), |pack| pack.layers);
        layers.push(layer);
        Ok(Self { layers })
    }

    pub(crate) fn manifest(&self) -> &Manifest {
        &self.layers[self.layers.len() - 1].manifest
    }

    pub(crate) fn variables(&self) -> BTreeMap<&str, &Variable> {
        let all = self
            .layers
            .iter()
            .flat_map(|layer| &layer.manifest.variables);
        all.map(|(name, variable)| (name.as_str(), variable))
            .collect()
    }

    /// Each variable's value: as given, else as remembered, else its default.
    pub(crate) fn answers(
        &self,
        given: &Table<String>,
        known: &Table<Value>,
    ) -> Result<Table<Value>> {
        let declared = self.variables();
        let mut answers: Table<Value> = known.clone();
        for (key, text) in given {
            if !declared.contains_key(key.as_str()) && key != "project" {
                let names: Vec<&str> = declared.keys().copied().chain(["project"]).collect();
                let pack = &self.manifest().name;
                bail!(
                    "the pack `{pack}` has no variable `{key}`; it has {}",
                    names.join(", ")
                );
            }
            answers.insert(key.clone(), text.as_str().into());
        }
        answers.retain(|key, _| {
            declared.contains_key(key.as_str()) || SUPPLIED.contains(&key.as_str())
        });
        for (name, variable) in declared {
            let answer = answers.get(name).or(variable.default.as_ref());
            let answer =
                answer.with_context(|| format!("`{name}` needs a value; add `--var {name}=…`"))?;
            let value = variable.accept(name, &manifest::as_typed(answer))?;
            answers.insert(name.to_owned(), value);
        }
        Ok(answers)
    }

    /// The winning source of each file, by its unrendered path without `.tera`.
    pub(crate) fn supplies(&self, language: Language) -> BTreeMap<&str, Supply<'_>> {
        let mut supplies = BTreeMap::new();
        for layer in &self.layers {
            for folder in ["files".to_owned(), format!("files.{}", language.code())] {
                for (source, file) in &layer.files {
                    if let Some(path) = paths::below(source, &folder) {
                        let path = path.strip_suffix(".tera").unwrap_or(path);
                        supplies.insert(
                            path,
                            Supply {
                                layer,
                                source,
                                file,
                            },
                        );
                    }
                }
            }
        }
        supplies
    }
}
