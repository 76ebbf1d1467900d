//! What `doctor` checks of Hermes: its hooks, the user's consent to them, and its identity.

use std::path::Path;

use anyhow::{Context, Result};
use serde_json::Value;

use super::config::{self, WiredHook};
use crate::clients::identity::{self, Identity};
use crate::clients::shared::diagnosis::Diagnosis;
use crate::clients::shared::records::{self, items};
use crate::project::snapshot::Snapshot;
use crate::text::{paths, yaml};

const CONFIG: &str = "config.yaml";
const SOUL: &str = "SOUL.md";
const ALLOWLIST: &str = "shell-hooks-allowlist.json";

const CONNECT: &str = "run `harness connect hermes --global`";
const HOW_TO_CONSENT: &str =
    "start `hermes` and approve each hook, or start it once with `--accept-hooks`";

/// `folder` is Hermes' own.
pub(super) fn has_hooks(snapshot: &Snapshot<'_>, folder: &Path) -> Result<bool> {
    let path = file_in(folder, CONFIG);
    let text = snapshot.tree.text(&path)?.unwrap_or_default();

    // A broken file is not our business unless it has held our hooks.
    Ok(text.contains("harness") && !config::wired_hooks(&text).context(path)?.is_empty())
}

pub(super) fn diagnose(snapshot: &Snapshot<'_>, folder: &Path) -> Result<Vec<Diagnosis>> {
    let path = file_in(folder, CONFIG);
    let text = snapshot.tree.text(&path)?.unwrap_or_default();
    let hooks = config::wired_hooks(&text).with_context(|| path.clone())?;
    if hooks.is_empty() {
        return Ok(vec![Diagnosis::caution("it has no hooks", CONNECT)]);
    }

    let missing = config::missing_events(&text)?.join(", ");
    let mut findings = vec![if missing.is_empty() {
        Diagnosis::fine(format!("wired in {path}"))
    } else {
        let message =
            format!("{path} lacks our hooks for {missing}, as an earlier version's wiring does");
        Diagnosis::caution(message, CONNECT)
    }];

    if is_on(snapshot.environment.variable("HERMES_SAFE_MODE")) {
        findings.push(Diagnosis::caution(
            "no hook runs in safe mode",
            "unset HERMES_SAFE_MODE",
        ));
    }
    if !accepts_all_hooks(snapshot, &text) {
        findings.extend(check_consent(snapshot, folder, &hooks)?);
    }
    findings.extend(check_soul(snapshot, folder)?);

    Ok(findings)
}

fn accepts_all_hooks(snapshot: &Snapshot<'_>, config: &str) -> bool {
    let root = yaml::outline(config).ok().flatten();
    let setting = root
        .as_ref()
        .and_then(|root| root.member("hooks_auto_accept")?.value.text());

    is_on(setting) || is_on(snapshot.environment.variable("HERMES_ACCEPT_HOOKS"))
}

fn is_on(value: Option<&str>) -> bool {
    let value = value.unwrap_or_default().trim().to_lowercase();

    ["1", "true", "yes", "on"].contains(&value.as_str())
}

/// Consent is given to each pair of an event and a command.
fn check_consent(
    snapshot: &Snapshot<'_>,
    folder: &Path,
    hooks: &[WiredHook],
) -> Result<Option<Diagnosis>> {
    // Hermes, too, takes a damaged list for an empty one.
    let list = snapshot
        .tree
        .text(&file_in(folder, ALLOWLIST))?
        .unwrap_or_default();
    let list = records::parse_json(list.as_bytes()).unwrap_or_default();

    let unapproved = hooks.iter().filter(|hook| !is_approved(hook, &list));
    let events: Vec<&str> = unapproved.map(|hook| hook.event).collect();
    if events.is_empty() {
        return Ok(None);
    }

    let events = events.join(", ");
    let message = format!("our hooks for {events} lack your consent, so a headless run skips them");
    Ok(Some(Diagnosis::caution(message, HOW_TO_CONSENT)))
}

fn is_approved(hook: &WiredHook, list: &Value) -> bool {
    items(&list["approvals"])
        .iter()
        .any(|approval| approval["event"] == hook.event && approval["command"] == hook.command)
}

fn check_soul(snapshot: &Snapshot<'_>, folder: &Path) -> Result<Option<Diagnosis>> {
    let path = file_in(folder, SOUL);
    let text = snapshot.tree.text(&path)?.unwrap_or_default();

    Ok(match identity::of(&text).with_context(|| path.clone())? {
        Identity::ReplacedByPointer => Some(Diagnosis::caution(
            format!("{path} holds only our pointer, which replaces the agent's identity"),
            CONNECT,
        )),
        Identity::WithoutPointer => Some(Diagnosis::caution(
            format!("{path} does not point to your rules for all projects"),
            CONNECT,
        )),
        Identity::BuiltIn | Identity::WithPointer => None,
    })
}

fn file_in(folder: &Path, name: &str) -> String {
    paths::join(&paths::from_native(folder), name)
}
