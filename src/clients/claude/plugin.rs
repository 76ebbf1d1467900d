//! Finding our plugin among Claude Code's.

use std::path::Path;

use anyhow::Result;

use crate::clients::shared::plugin::{self, PluginPlace, read_json};
use crate::clients::shared::records::items;
use crate::project::snapshot::Snapshot;

/// `project_settings` overrule the user's, and the first of them overrules the rest.
pub(super) fn enabled(
    snapshot: &Snapshot<'_>,
    user_folder: &Path,
    project_settings: &[&str],
) -> Result<Vec<PluginPlace>> {
    let tree = snapshot.tree;
    let record = read_json(tree, &user_folder.join("plugins/installed_plugins.json"))?;

    let mut places = Vec::new();
    for (marketplace, installs) in plugin::by_marketplace(&record["plugins"]) {
        let id = plugin::id_in(marketplace);
        if !is_switched_on(snapshot, user_folder, project_settings, &id)? {
            continue;
        }

        for folder in items(installs)
            .iter()
            .filter_map(|install| install["installPath"].as_str())
        {
            places.push(PluginPlace {
                id: id.clone(),
                folder: folder.into(),
            });
        }
    }

    Ok(places)
}

fn is_switched_on(
    snapshot: &Snapshot<'_>,
    user_folder: &Path,
    project_settings: &[&str],
    id: &str,
) -> Result<bool> {
    let in_project = project_settings.iter().map(|path| snapshot.root.join(path));

    for file in in_project.chain([user_folder.join("settings.json")]) {
        if let Some(is_on) = read_json(snapshot.tree, &file)?["enabledPlugins"][id].as_bool() {
            return Ok(is_on);
        }
    }

    Ok(false)
}
