//! What `doctor` says of an installed plugin. The home folders are laid out as the real clients do it.

use std::fs;

use serde_json::{Value, json};

use crate::scratch::{Scratch, has, lacks, repository, slashed};

const CLIENTS: [&str; 4] = ["claude", "codex", "copilot", "gemini"];
const ID: &str = "harness@harness";

/// From the home folder.
fn plugin_folder(client: &str) -> String {
    match client {
        "copilot" => "marketplace/plugins/copilot".to_owned(),
        "gemini" => ".gemini/extensions/harness".to_owned(),
        _ => format!(".{client}/plugins/cache/harness/harness/0.1.0"),
    }
}

fn hooks_file(client: &str) -> String {
    format!("../home/{}/hooks/hooks.json", plugin_folder(client))
}

fn install(project: &Scratch, client: &str, is_on: bool) {
    let home = &project.env["HOME"];
    let hooks = repository(&format!("plugins/{client}/hooks/hooks.json"));
    project.write(&hooks_file(client), fs::read(hooks).unwrap());

    let source = json!({ "source": "directory", "path": format!("{home}/marketplace") });
    let settings = json!({
        "enabledPlugins": { ID: is_on },
        "extraKnownMarketplaces": { "harness": { "source": source } },
    });

    match client {
        "claude" => {
            let install = json!({ "installPath": format!("{home}/{}", plugin_folder(client)) });
            let record = json!({ "version": 2, "plugins": { ID: [install] } });
            project.write(
                "../home/.claude/plugins/installed_plugins.json",
                record.to_string(),
            );
            project.write("../home/.claude/settings.json", settings.to_string());
        }
        "codex" => {
            let config = format!("[plugins.\"{ID}\"]\nenabled = {is_on}\n");
            project.write("../home/.codex/config.toml", config);
        }
        "copilot" => project.write("../home/.copilot/settings.json", settings.to_string()),
        _ => {
            let sign = if is_on { "" } else { "!" };
            let rules = [
                "!/*".to_owned(),
                format!(
                    "{sign}/{}/*",
                    slashed(&project.root).trim_start_matches('/')
                ),
            ];
            let record = json!({ "harness": { "overrides": rules } });
            project.write(
                "../home/.gemini/extensions/extension-enablement.json",
                record.to_string(),
            );
        }
    }
}

fn with_plugin(client: &str, flags: &str) -> Scratch {
    let project = Scratch::init(flags);
    install(&project, client, true);
    project
}

fn examination(project: &Scratch, client: &str) -> Value {
    let report: Value = serde_json::from_str(&project.run("doctor --json").out).unwrap();
    let mut clients = report["clients"].as_array().unwrap().iter();

    clients.find(|row| row["name"] == client).unwrap().clone()
}

#[test]
fn a_client_with_the_plugin_is_connected() {
    for client in CLIENTS {
        let examined = examination(&with_plugin(client, "--track"), client);

        assert_eq!(examined["connected"], true, "{client}");
        has(examined.to_string(), "wired by the plugin");
        lacks(examined.to_string(), "not connected");
    }
}

#[test]
fn a_plugin_that_is_switched_off_does_not_count() {
    for client in CLIENTS {
        let project = Scratch::init("");
        install(&project, client, false);

        assert_eq!(
            examination(&project, client)["connected"],
            false,
            "{client}"
        );
    }
}

#[test]
fn someone_elses_plugin_of_the_same_name_does_not_count() {
    for client in CLIENTS {
        let project = with_plugin(client, "");
        project.write(&hooks_file(client), "{\"hooks\": {}}");

        assert_eq!(
            examination(&project, client)["connected"],
            false,
            "{client}"
        );
    }
}

#[test]
fn a_project_can_switch_off_claude_codes_plugin() {
    let project = with_plugin("claude", "");
    let settings = json!({ "enabledPlugins": { ID: false } });
    project.write(".claude/settings.local.json", settings.to_string());

    assert_eq!(examination(&project, "claude")["connected"], false);
}

#[test]
fn a_copy_that_copilot_has_made_counts() {
    let project = with_plugin("copilot", "");
    let folder = format!("{}/{}", project.env["HOME"], plugin_folder("copilot"));
    let copy =
        json!({ "name": "harness", "marketplace": "", "cache_path": folder, "enabled": true });
    let config = json!({ "installedPlugins": [copy] });
    project.write("../home/.copilot/settings.json", "{}");
    project.write(
        "../home/.copilot/config.json",
        format!("// Managed.\n{config}"),
    );

    assert_eq!(examination(&project, "copilot")["connected"], true);
}

#[test]
fn a_plugin_beside_wiring_is_mentioned_and_keeps_the_hooks_in_a_subfolder() {
    let project = with_plugin("claude", "--track --connect claude");

    let said = project.sh("mkdir src; cd src; harness doctor");

    has(&said, "is installed too");
    lacks(&said, "runs no hooks");
}

#[test]
fn a_plugin_that_lacks_an_event_needs_an_update() {
    let project = with_plugin("claude", "");
    project.replace(&hooks_file("claude"), "SubagentStart", "Other");

    has(project.ok("doctor"), "lacks our hooks for SubagentStart");
}

#[test]
fn codexs_plugin_needs_its_hooks_approved_but_no_trusted_project() {
    let said = with_plugin("codex", "").exits(1, "doctor");

    has(&said, "hooks not trusted");
    lacks(&said, "this project is not trusted");
}

#[test]
fn geminis_extension_does_not_make_a_private_tree_readable() {
    let project = with_plugin("gemini", "");

    has(
        project.exits(1, "doctor"),
        "can't read the git-ignored tree",
    );
}

#[test]
fn an_unreadable_record_of_plugins_is_named_and_fails_nothing() {
    let project = Scratch::init("--connect claude");
    project.write("../home/.claude/plugins/installed_plugins.json", "{");

    has(project.ok("doctor"), "installed_plugins.json");
}
