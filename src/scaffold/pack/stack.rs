//! A pack as a stack of layers: its variables, and which layer supplies each file.

use std::collections::BTreeMap;

use anyhow::{Result, bail};
use serde_json::Value;

use super::layer::PackLayer;
use crate::model::toml_file::Table;
use crate::model::words::Language;
use crate::scaffold::manifest::{self, LANGUAGE_VARIABLE, Manifest, PROJECT_VARIABLE, Variable};
use crate::sources::FileContent;
use crate::text::paths;

/// Files with this ending are rendered. All others are copied.
const TEMPLATE_ENDING: &str = ".tera";

/// A pack with all the packs that it extends.
#[derive(Clone, Debug)]
pub(crate) struct Pack {
    /// The lowest first. There is at least one.
    pub(super) layers: Vec<PackLayer>,
}

/// A file as it lies in a layer, before it is rendered.
#[derive(Clone, Copy)]
pub(crate) struct LayerFile<'p> {
    pub layer: &'p PackLayer,
    /// Its path in the layer.
    path: &'p str,
    pub content: &'p FileContent,
}

impl Pack {
    pub(crate) fn built_in(name: &str) -> Result<Self> {
        let layer = PackLayer::built_in(name)?;
        let mut layers = match &layer.manifest.extends {
            Some(below) => Self::built_in(below)?.layers,
            None => Vec::new(),
        };

        layers.push(layer);
        Ok(Self { layers })
    }

    pub(crate) fn manifest(&self) -> &Manifest {
        &self.top_layer().manifest
    }

    /// What was left out of the folders of its layers.
    pub(crate) fn notes(&self) -> impl Iterator<Item = &String> {
        self.layers.iter().flat_map(|layer| &layer.notes)
    }

    /// The variables of all layers. Of two declarations, the higher one counts.
    pub(crate) fn variables(&self) -> BTreeMap<&str, &Variable> {
        self.layers
            .iter()
            .flat_map(|layer| &layer.manifest.variables)
            .map(|(name, variable)| (name.as_str(), variable))
            .collect()
    }

    /// Each variable's value: as given, else as remembered, else its default.
    pub(crate) fn answers(
        &self,
        given: &Table<String>,
        known: &Table<Value>,
    ) -> Result<Table<Value>> {
        let declared = self.variables();

        let mut answers = known.clone();
        for (name, text) in given {
            if !declared.contains_key(name.as_str()) && name != PROJECT_VARIABLE {
                let names: Vec<&str> = declared.keys().copied().chain([PROJECT_VARIABLE]).collect();
                bail!(
                    "the pack `{}` has no variable `{name}`; it has {}",
                    self.manifest().name,
                    names.join(", ")
                );
            }
            answers.insert(name.clone(), text.as_str().into());
        }

        // A remembered answer may be to a variable that the pack no longer has.
        answers.retain(|name, _| {
            declared.contains_key(name.as_str())
                || [LANGUAGE_VARIABLE, PROJECT_VARIABLE].contains(&name.as_str())
        });

        for (name, variable) in declared {
            let Some(answer) = answers.get(name).or(variable.default.as_ref()) else {
                bail!("`{name}` needs a value; add `--var {name}=…`");
            };
            let value = variable.parse(name, &manifest::as_typed(answer))?;
            answers.insert(name.to_owned(), value);
        }

        Ok(answers)
    }

    /// The files to render or copy, by their unrendered path in the project. A higher layer wins
    /// over a lower one, and within a layer `files.LANGUAGE` wins over `files`.
    pub(crate) fn files(&self, language: Language) -> BTreeMap<&str, LayerFile<'_>> {
        let translated = format!("files.{}", language.code());
        let mut files = BTreeMap::new();

        for layer in &self.layers {
            for folder in ["files", &translated] {
                for (path, content) in &layer.files {
                    if let Some(target) = paths::below(path, folder) {
                        let target = target.strip_suffix(TEMPLATE_ENDING).unwrap_or(target);
                        files.insert(
                            target,
                            LayerFile {
                                layer,
                                path,
                                content,
                            },
                        );
                    }
                }
            }
        }

        files
    }

    pub(super) fn top_layer(&self) -> &PackLayer {
        &self.layers[self.layers.len() - 1]
    }
}

impl LayerFile<'_> {
    /// Where the author of the pack finds it.
    pub(crate) fn location(&self) -> String {
        paths::child(&self.layer.origin, self.path)
    }

    pub(super) fn is_template(&self) -> bool {
        self.path.ends_with(TEMPLATE_ENDING)
    }
}
