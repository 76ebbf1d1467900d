//! `Agent/.harness/layers.toml`: the layer of each skill that is not a normal one.

use serde::{Deserialize, Serialize};

use super::layout;
use super::skill::Layer;
use super::toml_file::Table;
use crate::text::paths;

/// The record of layers, by the name of the skill.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Layers {
    #[serde(default)]
    pub skills: Table<Placement>,
}

/// The layer that a skill was put in, and how to bring it back.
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

    /// The layer of a skill. Its folder counts before the record, except that a skill is isolated
    /// if either of them says so.
    pub(crate) fn of(&self, name: &str, path: &str) -> Layer {
        let recorded = self.skills.get(name).map(|placement| placement.layer);

        if paths::is_within(path, layout::ISOLATED) || recorded == Some(Layer::Isolation) {
            return Layer::Isolation;
        }
        if paths::is_within(path, layout::ARCHIVE) {
            return Layer::Archive;
        }

        match recorded {
            Some(layer) if layer.is_indexed() => layer,
            _ => Layer::Normal,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const AMONG_THE_ACTIVE: &str = "Agent/skills/deploy/SKILL.md";

    fn recording(layer: Layer) -> Layers {
        let placement = Placement {
            layer,
            ..Placement::default()
        };

        Layers {
            skills: Table::from([("deploy".to_owned(), placement)]),
        }
    }

    #[test]
    fn a_skill_moved_out_of_the_archive_by_hand_is_normal() {
        let layers = recording(Layer::Archive);

        assert_eq!(layers.of("deploy", AMONG_THE_ACTIVE), Layer::Normal);
    }

    #[test]
    fn a_skill_moved_out_of_isolation_by_hand_stays_isolated() {
        let layers = recording(Layer::Isolation);

        assert_eq!(layers.of("deploy", AMONG_THE_ACTIVE), Layer::Isolation);
    }
}
