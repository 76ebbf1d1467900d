//! Our hooks as a plugin, which a user installs once for all projects.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::Value;

use super::diagnosis::Diagnosis;
use super::json_file;
use crate::project::snapshot::Snapshot;
use crate::project::tree::Tree;
use crate::text::paths;

pub(crate) const NAME: &str = "harness";
/// Where every client looks for a plugin's hooks.
pub(crate) const HOOKS: &str = "hooks/hooks.json";

/// How one client keeps its plugins.
pub(crate) struct PluginSupport {
    /// The plugins with our name that are switched on here, given the folder of the user's settings.
    pub enabled: fn(&Snapshot<'_>, &Path) -> Result<Vec<PluginPlace>>,
    /// The checks that `doctor` makes where the plugin is the only wiring.
    pub diagnose: fn(&Snapshot<'_>, &InstalledPlugin) -> Result<Vec<Diagnosis>>,
}

pub(crate) struct PluginPlace {
    /// What the client calls it, such as `harness@harness`.
    pub id: String,
    pub folder: PathBuf,
}

pub(crate) struct InstalledPlugin {
    pub id: String,
    /// What its file of hooks says.
    pub settings: Value,
}

impl PluginSupport {
    /// Other people's plugins have our name too, so ours is known by its command.
    pub(crate) fn find(
        &self,
        snapshot: &Snapshot<'_>,
        user_folder: &Path,
    ) -> Result<Option<InstalledPlugin>> {
        for PluginPlace { id, folder } in (self.enabled)(snapshot, user_folder)? {
            let settings = read_json(snapshot.tree, &folder.join(HOOKS))?;
            if json_file::mentions_us(&settings) {
                return Ok(Some(InstalledPlugin { id, settings }));
            }
        }

        Ok(None)
    }
}

/// The settings in a file outside the project; null if there is no such file.
pub(crate) fn read_json(tree: &dyn Tree, path: &Path) -> Result<Value> {
    json_file::read(tree, &paths::from_native(path))
}

/// The entries of a table whose keys are `harness@MARKETPLACE`, by marketplace.
pub(crate) fn by_marketplace(table: &Value) -> impl Iterator<Item = (&str, &Value)> {
    let entries = table.as_object().into_iter().flatten();

    entries.filter_map(|(id, value)| Some((id.strip_prefix(NAME)?.strip_prefix('@')?, value)))
}

pub(crate) fn id_in(marketplace: &str) -> String {
    format!("{NAME}@{marketplace}")
}
