//! Finding our extension among Gemini's.

use std::path::Path;

use anyhow::Result;

use crate::clients::shared::plugin::{NAME, PluginPlace, read_json};
use crate::clients::shared::records::items;
use crate::project::snapshot::Snapshot;
use crate::text::paths;

pub(super) fn enabled(snapshot: &Snapshot<'_>, user_folder: &Path) -> Result<Vec<PluginPlace>> {
    let extensions = user_folder.join("extensions");
    let installed = extensions.join(NAME);
    if !installed.is_dir() || !is_switched_on(snapshot, &extensions)? {
        return Ok(Vec::new());
    }

    // `extensions link` leaves the files where they are.
    let record = read_json(
        snapshot.tree,
        &installed.join(".gemini-extension-install.json"),
    )?;
    let folder = match record["source"].as_str() {
        Some(source) if record["type"] == "link" => source.into(),
        _ => installed,
    };

    Ok(vec![PluginPlace {
        id: NAME.to_owned(),
        folder,
    }])
}

/// Each rule is a folder, with `*` for those below it and `!` for off. The last that fits decides.
fn is_switched_on(snapshot: &Snapshot<'_>, extensions: &Path) -> Result<bool> {
    let record = read_json(snapshot.tree, &extensions.join("extension-enablement.json"))?;
    let root = paths::from_native(snapshot.work_root);
    let here = format!("/{}/", root.trim_matches('/'));

    let mut rules = items(&record[NAME]["overrides"])
        .iter()
        .filter_map(|rule| rule.as_str());
    let deciding = rules.rfind(|rule| {
        let folder = rule.trim_start_matches('!');
        folder
            .strip_suffix('*')
            .map_or(here == folder, |above| here.starts_with(above))
    });

    Ok(!deciding.is_some_and(|rule| rule.starts_with('!')))
}
