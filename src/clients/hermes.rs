//! Hermes Agent, wired from its documentation and source. Its hooks are per user, not per project.

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::Client;
use super::doctor::Diagnosis;
use crate::model::event::{Reply, SizeLimit};
use crate::project::snapshot::Snapshot;
use crate::text::edit::{self, Edit};
use crate::text::region::Region;
use crate::text::{lines, paths, yaml};

pub(super) static CLIENT: Client = Client {
    name: "hermes",
    title: "Hermes Agent",
    signs: &[".hermes", ".hermes.md"],
    pieces: |site| {
        let first = [".hermes.md", "AGENTS.override.md"].into_iter();
        first
            .filter_map(|file| site.repeat_entry(file, Region::markdown("hermes")))
            .take(1)
            .collect()
    },
    next_step: "it reads AGENTS.md; its hooks are per user, so add them with `harness connect hermes --global`",
    cap: SizeLimit::Characters(9900),
    boots_at_prompt: true,
    compaction_mark: None,
    hears_before_tool: false,
    reply,
    diagnose,
    transcripts: None,
    headless: None,
};

/// In the home folder.
pub(super) const CONFIG: &str = ".hermes/config.yaml";
const COMMAND: &str = "harness hook hermes";
/// Ends each line that we add. YAML's indentation leaves no one place for a region.
const OURS: &str = "  # harness";

fn reply(reply: &Reply, event: &str) -> Option<Value> {
    match reply {
        Reply::Context(text) if event == "pre_llm_call" => Some(json!({ "context": text })),
        Reply::Deny(reason) => Some(json!({ "decision": "block", "reason": reason })),
        _ => None,
    }
}

pub(super) fn has_hooks(snapshot: &Snapshot<'_>) -> Result<bool> {
    let Some(home) = &snapshot.environment.home else {
        return Ok(false);
    };
    let config = snapshot
        .tree
        .text(&paths::from_native(&home.join(CONFIG)))?;
    Ok(config.is_some_and(|text| text.contains(COMMAND)))
}

fn diagnose(snapshot: &Snapshot<'_>) -> Result<Vec<Diagnosis>> {
    if has_hooks(snapshot)? {
        return Ok(Vec::new());
    }
    Ok(vec![Diagnosis::caution(
        "it has no hooks",
        "run `harness connect hermes --global`",
    )])
}

pub(super) fn add_hooks(config: &str) -> Result<String> {
    let mut text = config.to_owned();
    for event in ["pre_llm_call", "pre_tool_call"] {
        let has_ours = |text: &str| {
            yaml::parse(text).is_ok_and(|it| it["hooks"][event].to_string().contains(COMMAND))
        };
        if !has_ours(&text) {
            text = with_hook(&text, event);
            ensure!(
                has_ours(&text),
                "its `hooks` are not in plain block style; add `- command: {COMMAND}` under `{event}` yourself"
            );
        }
    }
    Ok(text)
}

pub(super) fn remove_hooks(config: &str) -> String {
    let all: Vec<_> = lines::lines(config).collect();
    let mut edits = Vec::new();
    for (at, line) in all
        .iter()
        .enumerate()
        .filter(|(_, line)| line.text.ends_with(OURS))
    {
        // A key of ours stays if the user has put something under it.
        let mut below = all[at + 1..]
            .iter()
            .take_while(|next| indent(next.text).len() > indent(line.text).len());
        let is_shared = below.any(|next| !next.text.ends_with(OURS));
        let comment = line.span().end - OURS.len()..line.span().end;
        edits.push(Edit::new(
            if is_shared {
                comment
            } else {
                line.start..line.end
            },
            "",
        ));
    }
    edit::apply(config, edits)
}

fn with_hook(text: &str, event: &str) -> String {
    let all: Vec<_> = lines::lines(text)
        .filter(|line| !line.is_blank() && !line.text.trim_start().starts_with('#'))
        .collect();
    let is_key = |line: &str, key: &str| {
        line.split(" #")
            .next()
            .is_some_and(|it| it.trim_end().strip_suffix(':') == Some(key))
    };
    let item = |indent: &str| format!("{indent}- {{command: {COMMAND}, timeout: 10}}{OURS}\n");
    let section =
        |indent: &str| format!("{indent}{event}:{OURS}\n{}", item(&format!("{indent}  ")));
    let (at, added) = match all.iter().position(|line| is_key(line.text, "hooks")) {
        None if text.is_empty() || lines::is_terminated(text) => {
            (text.len(), format!("hooks:{OURS}\n{}", section("  ")))
        }
        None => (0, format!("hooks:{OURS}\n{}", section("  "))),
        Some(hooks) => {
            let inner: Vec<_> = all[hooks + 1..]
                .iter()
                .take_while(|line| !indent(line.text).is_empty())
                .collect();
            match inner
                .windows(2)
                .find(|pair| is_key(pair[0].text.trim_start(), event))
            {
                Some(pair) => (pair[0].end, item(indent(pair[1].text))),
                None => (
                    all[hooks].end,
                    section(inner.first().map_or("  ", |line| indent(line.text))),
                ),
            }
        }
    };
    edit::apply(
        text,
        vec![Edit::new(
            at..at,
            lines::with_ending(&added, lines::ending(text)),
        )],
    )
}

fn indent(line: &str) -> &str {
    &line[..line.len() - line.trim_start().len()]
}
