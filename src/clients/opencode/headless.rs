//! Running OpenCode without a person.
//!
//! Its `plan` agent keeps the shell, and the user's settings for an agent overrule
//! `OPENCODE_PERMISSION`. So the limits are an agent's own, in settings that are loaded last.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use serde::Serialize;
use serde_json::{Map, Value};

use crate::clients::shared::headless::{Headless, Invocation, Runner};
use crate::clients::shared::hook_json::to_json;
use crate::clients::shared::json_file;

const SETTINGS_VARIABLE: &str = "OPENCODE_CONFIG_CONTENT";

pub(super) const RUNNER: Runner = Runner {
    invocation,
    reads_ignored_files: true,
};

#[derive(Serialize)]
struct StageSettings {
    /// By the agent's name.
    agent: BTreeMap<&'static str, AgentSettings>,
}

#[derive(Serialize)]
struct AgentSettings {
    mode: &'static str,
    permission: Map<String, Value>,
}

fn invocation(run: &Headless<'_>) -> Result<Invocation> {
    let agent = if run.access.edit {
        "build"
    } else {
        "harness-reader"
    };
    let limits = AgentSettings {
        mode: "primary",
        permission: permissions(run),
    };
    let settings = to_json(StageSettings {
        agent: BTreeMap::from([(agent, limits)]),
    });

    let mut invocation = run.prompted(&["opencode", "run"], &["opencode", "run"]);
    invocation.add(&["--agent", agent, "--variant", run.effort]);
    if run.access.commands {
        // Approves what the user's settings would ask about. What they deny stays denied.
        invocation.add(&["--auto"]);
    }
    invocation.add_option("-m", run.model);
    invocation
        .env
        .insert(SETTINGS_VARIABLE, settings.to_string());

    if let Some(text) = run.environment.variable(SETTINGS_VARIABLE) {
        let mut merged = parse_settings(text)?;
        merge(&mut merged, settings);
        invocation
            .merged_env
            .insert(SETTINGS_VARIABLE, merged.to_string());
    }

    Ok(invocation)
}

/// The parser's error is left out, since it could quote a key.
fn parse_settings(text: &str) -> Result<Value> {
    json_file::parse(text)
        .ok()
        .with_context(|| format!("{SETTINGS_VARIABLE} holds no JSON; correct it, or unset it"))
}

/// Our keys go last, where a permission counts most.
fn merge(theirs: &mut Value, ours: Value) {
    match (theirs, ours) {
        (Value::Object(theirs), Value::Object(ours)) => {
            for (key, value) in ours {
                let mut merged = theirs.shift_remove(&key).unwrap_or_default();
                merge(&mut merged, value);
                theirs.insert(key, merged);
            }
        }
        (theirs, ours) => *theirs = ours,
    }
}

/// The last rule that matches a call decides.
fn permissions(run: &Headless<'_>) -> Map<String, Value> {
    let access = run.access;

    let mut denied = vec!["task"];
    if !access.edit {
        denied.push("edit");
    }
    if !access.commands {
        denied.push("bash");
    }
    if !access.web {
        denied.extend(["webfetch", "websearch"]);
    }
    if !access.can_write() {
        // The tools of MCP servers are named SERVER_TOOL.
        denied.push("*_*");
    }
    denied.push("external_directory");

    let mut rules: Map<String, Value> = denied
        .into_iter()
        .map(|name| (name.to_owned(), "deny".into()))
        .collect();
    if let Some(tree) = run.outside_tree {
        let by_folder = [("*".to_owned(), "deny"), (format!("{tree}/*"), "allow")];
        rules["external_directory"] = by_folder.into_iter().collect();
    }

    rules
}
