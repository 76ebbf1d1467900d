//! What is said of a client that has our plugin.

use anyhow::Result;

use crate::clients::client::Client;
use crate::clients::shared::diagnosis::Diagnosis;
use crate::clients::shared::piece::{PieceContent, WiringTarget};
use crate::clients::shared::plugin::InstalledPlugin;
use crate::project::snapshot::Snapshot;

/// For a client with no wiring in the project.
pub(super) fn diagnose_alone(
    client: &Client,
    snapshot: &Snapshot<'_>,
    plugin: &InstalledPlugin,
) -> Result<Vec<Diagnosis>> {
    let mut findings = vec![check_events(client, snapshot, plugin)];

    if let Some(support) = &client.user_files.plugin {
        findings.extend((support.diagnose)(snapshot, plugin)?);
    }

    Ok(findings)
}

pub(super) fn beside_wiring(plugin: &InstalledPlugin) -> Diagnosis {
    Diagnosis::fine(format!(
        "the plugin {} is installed too; each event is answered once",
        plugin.id
    ))
}

/// The fault is not in this project, and need not concern us at all.
pub(super) fn unknown(error: &anyhow::Error) -> Diagnosis {
    Diagnosis::caution(
        format!("whether our plugin is installed can't be seen: {error:#}"),
        "mend that file, if you use the plugin",
    )
}

fn check_events(client: &Client, snapshot: &Snapshot<'_>, plugin: &InstalledPlugin) -> Diagnosis {
    let id = &plugin.id;

    let mut missing = Vec::new();
    for piece in (client.pieces)(&WiringTarget::new(snapshot, false)) {
        if let PieceContent::Json(entries) = piece.content {
            missing.extend(
                entries
                    .iter()
                    .filter_map(|entry| entry.missing_hook(&plugin.settings)),
            );
        }
    }
    if missing.is_empty() {
        return Diagnosis::fine(format!("wired by the plugin {id}"));
    }

    Diagnosis::caution(
        format!("the plugin {id} lacks our hooks for {}", missing.join(", ")),
        format!("update it in {}", client.title),
    )
}
