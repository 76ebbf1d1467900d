//! Which projects and hooks the user has told Codex to trust. It runs no others.

use std::path::Path;

use anyhow::Result;
use serde::Serialize;
use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::clients::shared::hook_json::to_json;
use crate::clients::shared::json_file::mentions_us;
use crate::clients::shared::records::items;
use crate::project::snapshot::Snapshot;
use crate::text::paths;

/// The user's `config.toml`, as it bears on one project.
pub(super) struct TrustRecord {
    config: Value,
    root: String,
}

impl TrustRecord {
    pub(super) fn load(snapshot: &Snapshot<'_>, user_folder: &Path) -> Result<Self> {
        let path = paths::from_native(&user_folder.join("config.toml"));

        Ok(Self {
            config: snapshot.tree.toml(&path)?.unwrap_or_default(),
            root: paths::from_native(snapshot.root),
        })
    }

    pub(super) fn covers_project(&self) -> bool {
        let projects = &self.config["projects"];

        paths::ancestors(&self.root).any(|folder| projects[folder]["trust_level"] == "trusted")
    }

    /// How many of our hooks in an event's `groups` were never approved, or have changed since.
    ///
    /// `source` is Codex's name for the file that holds them.
    pub(super) fn count_untrusted(&self, source: &str, event: &str, groups: &Value) -> usize {
        let mut untrusted = 0;

        for (group_index, group) in items(groups).iter().enumerate() {
            for (hook_index, hook) in items(&group["hooks"]).iter().enumerate() {
                if !mentions_us(&hook["command"]) {
                    continue;
                }

                let key = format!("{source}:{event}:{group_index}:{hook_index}");
                let approved = &self.config["hooks"]["state"][key]["trusted_hash"];
                if *approved != hash(event, group, hook) {
                    untrusted += 1;
                }
            }
        }

        untrusted
    }
}

/// Codex hashes compact JSON with sorted keys, so these fields must stay in alphabetical order.
#[derive(Serialize)]
struct HashedGroup<'a> {
    event_name: &'a str,
    hooks: [HashedHook<'a>; 1],
    #[serde(skip_serializing_if = "Option::is_none")]
    matcher: Option<&'a Value>,
}

#[derive(Serialize)]
struct HashedHook<'a> {
    r#async: bool,
    command: &'a Value,
    timeout: &'a Value,
    r#type: &'static str,
}

fn hash(event: &str, group: &Value, hook: &Value) -> String {
    let hashed = HashedGroup {
        event_name: event,
        hooks: [HashedHook {
            r#async: false,
            command: &hook["command"],
            timeout: &hook["timeout"],
            r#type: "command",
        }],
        matcher: group.get("matcher"),
    };

    let digest = Sha256::digest(to_json(hashed).to_string());
    let hex: String = digest.iter().map(|byte| format!("{byte:02x}")).collect();

    format!("sha256:{hex}")
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_hook_is_hashed_as_compact_json_with_sorted_keys() {
        let group = json!({ "matcher": "Bash" });
        let hook = json!({ "timeout": 10, "command": "true" });

        assert_eq!(
            hash("stop", &group, &hook),
            "sha256:fe019373ebcc20e448f3a48220f6321670f1565320fc91d3e155344581e190a0"
        );
    }
}
