//! Finding our plugin among Copilot's.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::Value;

use crate::clients::shared::plugin::{self, PluginPlace, PluginSupport, read_json};
use crate::clients::shared::records::items;
use crate::project::snapshot::Snapshot;

pub(super) const SUPPORT: PluginSupport = PluginSupport {
    enabled,
    // A plugin's hooks run in a folder that is not trusted too.
    diagnose: |_, _| Ok(Vec::new()),
};

/// Where the plugin is in our marketplace.
const FOLDER: &str = "plugins/copilot";

fn enabled(snapshot: &Snapshot<'_>, user_folder: &Path) -> Result<Vec<PluginPlace>> {
    let settings = read_json(snapshot.tree, &user_folder.join("settings.json"))?;
    let config = read_json(snapshot.tree, &user_folder.join("config.json"))?;

    let copies = items(&config["installedPlugins"]).iter();
    let mut places: Vec<PluginPlace> = copies
        .filter_map(|copy| place_of(copy, &settings))
        .collect();

    // One from a marketplace on this disk is not copied.
    for (marketplace, switch) in plugin::by_marketplace(&settings["enabledPlugins"]) {
        let source = &settings["extraKnownMarketplaces"][marketplace]["source"];
        if let Some(path) = source["path"].as_str()
            && *switch == true
        {
            places.push(PluginPlace {
                id: plugin::id_in(marketplace),
                folder: Path::new(path).join(FOLDER),
            });
        }
    }

    Ok(places)
}

/// `None` unless this copy has our name and is switched on.
fn place_of(copy: &Value, settings: &Value) -> Option<PluginPlace> {
    let id = match copy["marketplace"].as_str() {
        None | Some("") => plugin::NAME.to_owned(),
        Some(marketplace) => plugin::id_in(marketplace),
    };
    let folder = PathBuf::from(copy["cache_path"].as_str()?);

    let switch = settings["enabledPlugins"]
        .get(&id)
        .unwrap_or(&copy["enabled"]);
    (copy["name"] == plugin::NAME && *switch != false).then_some(PluginPlace { id, folder })
}
