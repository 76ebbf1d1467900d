//! Finding our plugin among Codex's.

use std::path::Path;

use anyhow::Result;
use serde_json::Value;

use crate::clients::shared::plugin::{self, PluginPlace};
use crate::project::snapshot::Snapshot;
use crate::text::paths;

pub(super) fn enabled(snapshot: &Snapshot<'_>, user_folder: &Path) -> Result<Vec<PluginPlace>> {
    let tree = snapshot.tree;
    let cache = user_folder.join("plugins/cache");
    if !cache.is_dir() {
        return Ok(Vec::new());
    }

    let path = paths::from_native(&user_folder.join("config.toml"));
    let config: Value = tree.toml(&path)?.unwrap_or_default();
    if config["features"]["plugins"] == false {
        return Ok(Vec::new());
    }

    let mut places = Vec::new();
    for (marketplace, entry) in plugin::by_marketplace(&config["plugins"]) {
        if entry["enabled"] == false {
            continue;
        }

        let versions = cache.join(marketplace).join(plugin::NAME);
        for version in tree.names(&paths::from_native(&versions))?.iter().rev() {
            places.push(PluginPlace {
                id: plugin::id_in(marketplace),
                folder: versions.join(version),
            });
        }
    }

    Ok(places)
}
