//! `Agent/.harness/layers.toml`: the layer of each skill that is not a normal one.

use serde::{Deserialize, Serialize};

use super::layout;
use super::skill::Layer;
use super::toml_file::Table;
use crate::text::paths;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Layers {
    #[serde(default)]
    pub skills: Table<Placement>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Placement {
    pub layer: Layer,
    /// The folder that it left, relative to `Agent/skills`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub from: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

impl Layers {
    /// Whether the record under `name` fits the skill at `path`, and not only a namesake.
    pub(crate) fn describes(&self, name: &str, path: &str) -> bool {
        self.skills
            .get(name)
            .is_some_and(|placement| placement.layer == self.of(name, path))
    }
    /// The disk wins over the record, except that isolation by either one holds.
    pub(crate) fn of(&self, name: &str, path: &str) -> Layer {
        let recorded = self.skills.get(name).map(|placement| placement.layer);
        if paths::is_within(path, layout::ISOLATED) || recorded == Some(Layer::Isolation) {
            Layer::Isolation
        } else if paths::is_within(path, layout::ARCHIVE) {
            Layer::Archive
        } else {
            recorded
                .filter(|layer| layer.is_indexed())
                .unwrap_or_default()
        }
    }
}
