//! Codex CLI.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use anyhow::Result;
use percent_encoding::percent_decode_str;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::doctor::Diagnosis;
use super::json_file::{self, JsonSetting};
use super::transcript::{self, Format, Sink, all_text, count, items};
use super::wiring::{Piece, WiringTarget};
use super::{Client, Headless, claude, hook_group, payload};
use crate::model::event::{Call, CallOutcome, SizeLimit, TokenUse, Tool, TranscriptRecord};
use crate::model::layout;
use crate::project::snapshot::Snapshot;
use crate::text::paths;
use crate::text::region::Region;

pub(super) static CLIENT: Client = Client {
    name: "codex",
    title: "Codex",
    signs: &[".codex"],
    pieces,
    next_step: TRUST,
    cap: SizeLimit::Bytes(9600),
    boots_at_prompt: false,
    compaction_mark: None,
    hears_before_tool: true,
    reply: claude::reply,
    diagnose,
    transcripts: Some(Format {
        recognises,
        read,
        newest,
        export: None,
    }),
    headless: Some(headless),
};

const HOOKS: &str = ".codex/hooks.json";
const OVERRIDE: &str = "AGENTS.override.md";
const TRUST: &str = "start Codex here, trust the project, and approve the hooks under `/hooks`";
/// Codex cuts its instruction file here.
const INSTRUCTION_BYTES: u64 = 32 * 1024;
/// Each event, its name in the trust record, and its matcher.
const EVENTS: [(&str, &str, Option<&str>); 4] = [
    ("SessionStart", "session_start", None),
    ("UserPromptSubmit", "user_prompt_submit", None),
    ("PreToolUse", "pre_tool_use", Some("Bash|apply_patch")),
    ("Stop", "stop", None),
];

fn pieces(site: &WiringTarget<'_>) -> Vec<Piece> {
    let hooks = EVENTS
        .map(|(event, _, matcher)| JsonSetting::Hook(event, hook_group("codex", matcher, 10)));
    [Piece::Json(HOOKS, hooks.into())]
        .into_iter()
        .chain(site.repeat_entry(OVERRIDE, Region::markdown("codex")))
        .collect()
}

fn diagnose(snapshot: &Snapshot<'_>) -> Result<Vec<Diagnosis>> {
    let (tree, mut findings) = (snapshot.tree, Vec::new());
    let instructions = if tree.is_file(OVERRIDE) {
        OVERRIDE
    } else {
        layout::AGENTS
    };
    if tree
        .meta(instructions)
        .is_ok_and(|meta| meta.size > INSTRUCTION_BYTES)
    {
        let message = format!("{instructions} is past 32 KiB, and Codex drops the rest");
        findings.push(Diagnosis::broken(
            message,
            "move detail into skills, or raise `project_doc_max_bytes`",
        ));
    }
    let path = snapshot
        .environment
        .folder("CODEX_HOME", ".codex")
        .unwrap_or_default()
        .join("config.toml");
    let config: Value = tree.toml(&paths::from_native(&path))?.unwrap_or_default();
    let root = paths::from_native(snapshot.root);
    if !paths::ancestors(&root).any(|folder| config["projects"][folder]["trust_level"] == "trusted")
    {
        findings.push(Diagnosis::broken(
            "this project is not trusted, so no hook runs",
            TRUST,
        ));
    }
    let file = json_file::read(tree, HOOKS)?;
    let mut untrusted = Vec::new();
    for (event, key, _) in EVENTS {
        for (group_at, group) in items(&file["hooks"][event]).iter().enumerate() {
            let ours = items(&group["hooks"])
                .iter()
                .enumerate()
                .filter(|(_, it)| all_text(&it["command"]).contains("harness hook"));
            for (hook_at, hook) in ours {
                let state =
                    &config["hooks"]["state"][format!("{root}/{HOOKS}:{key}:{group_at}:{hook_at}")];
                untrusted.extend(
                    (state["trusted_hash"] != trust_hash(key, group, hook)).then_some(event),
                );
            }
        }
    }
    if !untrusted.is_empty() {
        let message = format!(
            "hooks not trusted, or changed since, are skipped silently: {}",
            untrusted.join(", ")
        );
        findings.push(Diagnosis::broken(
            message,
            "approve them under `/hooks` in Codex",
        ));
    }
    Ok(findings)
}

/// Codex hashes compact JSON with sorted keys.
fn trust_hash(event: &str, group: &Value, hook: &Value) -> String {
    let handler = json!({ "async": false, "command": hook["command"], "timeout": hook["timeout"], "type": "command" });
    let mut identity = json!({ "event_name": event, "hooks": [handler] });
    if let Some(matcher) = group.get("matcher") {
        identity["matcher"] = matcher.clone();
    }
    Sha256::digest(identity.to_string())
        .iter()
        .fold("sha256:".to_owned(), |hash, byte| {
            format!("{hash}{byte:02x}")
        })
}

fn headless(run: &Headless<'_>) -> Vec<String> {
    let (sandbox, effort) = (
        if run.writes {
            "workspace-write"
        } else {
            "read-only"
        },
        format!("model_reasoning_effort=\"{}\"", run.effort),
    );
    run.argv(
        &[
            "codex",
            "exec",
            run.prompt,
            "--sandbox",
            sandbox,
            "-c",
            &effort,
        ],
        "-m",
    )
}

fn recognises(head: &str) -> bool {
    transcript::starts_with_record(head, |record| {
        record["payload"].is_object() && record["type"].is_string()
    })
}

fn read(input: &mut dyn BufRead, sink: Sink<'_>) -> Result<()> {
    let (mut turn, mut answered, mut total) = (0, true, None);
    let marks = [
        "session_meta",
        "response_item",
        "CommandExecution",
        "FileChange",
        "total_token_usage",
    ];
    transcript::each_line(input, &marks, |record| {
        let payload = &record["payload"];
        match (
            record["type"].as_str().unwrap_or_default(),
            payload["type"].as_str().unwrap_or_default(),
        ) {
            ("session_meta", _) => sink(TranscriptRecord::StartedIn(all_text(&payload["cwd"]))),
            ("response_item", "message") if payload["role"] == "developer" => {
                sink(TranscriptRecord::Context(all_text(&payload["content"])))
            }
            ("response_item", "message") if payload["role"] == "user" => {
                sink(TranscriptRecord::Prompted)
            }
            ("response_item", "custom_tool_call" | "function_call") => {
                turn += usize::from(std::mem::take(&mut answered))
            }
            ("response_item", "custom_tool_call_output" | "function_call_output") => {
                answered = true;
                // A denied command leaves no item of its own, only this text.
                if let Some((_, reason)) =
                    all_text(&payload["output"]).split_once("blocked by PreToolUse hook: ")
                {
                    let call = Call {
                        tool: Tool::Other,
                        cwd: String::new(),
                    };
                    sink(TranscriptRecord::Call {
                        call,
                        turn,
                        outcome: CallOutcome::Denied,
                        output: reason.to_owned(),
                    });
                }
            }
            ("event_msg", "item_completed") => completed(&payload["item"], turn)
                .into_iter()
                .for_each(&mut *sink),
            ("event_msg", "token_count") => {
                let usage = &payload["info"]["total_token_usage"];
                let [input, cached, output] =
                    ["input_tokens", "cached_input_tokens", "output_tokens"]
                        .map(|key| count(&usage[key]));
                total = Some(TokenUse {
                    input,
                    cached,
                    output,
                });
            }
            _ => {}
        }
    })?;
    total
        .map(TranscriptRecord::Tokens)
        .into_iter()
        .for_each(sink);
    Ok(())
}

/// The model's calls are JavaScript; these items say what really ran.
fn completed(item: &Value, turn: usize) -> Option<TranscriptRecord> {
    let url = all_text(&item["cwd"]);
    let cwd = percent_decode_str(url.trim_start_matches("file://")).decode_utf8_lossy();
    let call = match item["type"].as_str()? {
        "CommandExecution" => payload::call("shell", item, &cwd),
        "FileChange" => Call {
            tool: Tool::Edit(item["changes"].as_object()?.keys().cloned().collect()),
            cwd: cwd.into(),
        },
        _ => return None,
    };
    let succeeded = item["status"] == "completed" && item["exit_code"].as_i64().unwrap_or(0) == 0;
    let outcome = if succeeded {
        CallOutcome::Done
    } else {
        CallOutcome::Failed
    };
    Some(TranscriptRecord::Call {
        call,
        turn,
        outcome,
        output: all_text(&item["aggregated_output"]),
    })
}

fn newest(snapshot: &Snapshot<'_>) -> Option<PathBuf> {
    let mut paths = vec![
        snapshot
            .environment
            .folder("CODEX_HOME", ".codex")?
            .join("sessions"),
    ];
    for _year_month_day_file in 0..4 {
        paths = paths
            .iter()
            .flat_map(|folder| transcript::by_age(folder))
            .collect();
    }
    paths.sort_by_cached_key(|path| std::cmp::Reverse(transcript::modified(path)));
    let started_in = |path: &Path| {
        let first = BufReader::new(std::fs::File::open(path).ok()?)
            .lines()
            .next()?
            .ok()?;
        Some(PathBuf::from(
            serde_json::from_str::<Value>(&first).ok()?["payload"]["cwd"].as_str()?,
        ))
    };
    paths.into_iter().find(|path| {
        path.is_file() && started_in(path).is_some_and(|cwd| cwd.starts_with(snapshot.root))
    })
}
