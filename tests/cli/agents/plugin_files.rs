//! The plugins in `plugins/` and their marketplaces, made from what `connect` writes.
//!
//! `SNAPSHOTS=overwrite cargo test` renews them.

use serde_json::{Value, json};
use snapbox::Data;
use snapbox::data::DataFormat;

use crate::scratch::{Scratch, repository};

const DESCRIPTION: &str = "Boots a project's Markdown harness and guards its Agent/ folder. \
                           Needs the harness binary on PATH.";

struct Plugin {
    client: &'static str,
    /// Where `connect` puts the client's hooks.
    wiring: &'static str,
    /// From the plugin's folder.
    manifest: &'static str,
    /// From the repository's root. Each client prefers its own place, and so gets its own plugin.
    marketplace: Option<&'static str>,
}

const PLUGINS: [Plugin; 4] = [
    Plugin {
        client: "claude",
        wiring: ".claude/settings.json",
        manifest: ".claude-plugin/plugin.json",
        marketplace: Some(".claude-plugin/marketplace.json"),
    },
    Plugin {
        client: "codex",
        wiring: ".codex/hooks.json",
        manifest: ".codex-plugin/plugin.json",
        marketplace: Some(".agents/plugins/marketplace.json"),
    },
    Plugin {
        client: "copilot",
        wiring: ".github/hooks/harness.json",
        manifest: "plugin.json",
        marketplace: Some(".github/plugin/marketplace.json"),
    },
    Plugin {
        client: "gemini",
        wiring: ".gemini/settings.json",
        manifest: "gemini-extension.json",
        marketplace: None,
    },
];

#[track_caller]
fn assert_current(path: &str, content: &Value) {
    let stored = Data::read_from(&repository(path), Some(DataFormat::Text)).raw();

    snapbox::assert_data_eq!(format!("{content:#}\n"), stored);
}

#[test]
fn each_plugin_has_the_hooks_that_connect_writes() {
    for Plugin { client, wiring, .. } in PLUGINS {
        let project = Scratch::init(&format!("--track --connect {client}"));
        let command = format!("harness hook {client}");
        let text = project
            .read(wiring)
            .replace(&command, &format!("{command} --plugin"));

        // A plugin can't carry the client's other settings.
        let mut settings: Value = serde_json::from_str(&text).unwrap();
        let fields = settings.as_object_mut().unwrap();
        fields.retain(|key, _| key == "version" || key == "hooks");

        assert_current(&format!("plugins/{client}/hooks/hooks.json"), &settings);
    }
}

#[test]
fn each_manifest_has_the_crates_version() {
    let content = json!({
        "name": "harness",
        "version": env!("CARGO_PKG_VERSION"),
        "description": DESCRIPTION,
        "author": { "name": "harness" },
        "license": env!("CARGO_PKG_LICENSE"),
    });

    for Plugin {
        client, manifest, ..
    } in PLUGINS
    {
        assert_current(&format!("plugins/{client}/{manifest}"), &content);
    }
}

#[test]
fn each_marketplace_offers_its_own_clients_plugin() {
    for plugin in PLUGINS {
        let source = format!("./plugins/{}", plugin.client);
        let content = json!({
            "name": "harness",
            "owner": { "name": "harness" },
            "metadata": { "description": env!("CARGO_PKG_DESCRIPTION") },
            "plugins": [{ "name": "harness", "source": source, "description": DESCRIPTION }],
        });

        if let Some(path) = plugin.marketplace {
            assert_current(path, &content);
        }
    }
}
