//! Claude Code.

use std::collections::HashMap;
use std::io::BufRead;
use std::path::PathBuf;

use anyhow::Result;
use serde_json::{Value, json};

use super::doctor::Diagnosis;
use super::json_file::JsonSetting;
use super::transcript::{self, Format, Sink, all_text, count, items};
use super::wiring::{Piece, WiringTarget};
use super::{Client, Headless, added_context, hook_group, payload};
use crate::model::event::{Call, CallOutcome, Reply, SizeLimit, TokenUse, TranscriptRecord};
use crate::model::layout;
use crate::project::snapshot::Snapshot;
use crate::text::region::Region;

pub(super) static CLIENT: Client = Client {
    name: "claude",
    title: "Claude Code",
    signs: &[".claude", "CLAUDE.md"],
    pieces,
    next_step: "",
    cap: SizeLimit::Characters(9900),
    boots_at_prompt: false,
    compaction_mark: None,
    hears_before_tool: true,
    reply,
    diagnose,
    transcripts: Some(Format {
        recognises,
        read,
        newest,
        export: None,
    }),
    headless: Some(headless),
};

const SHARED: [&str; 2] = [".claude/settings.json", "CLAUDE.md"];
const PERSONAL: [&str; 2] = [".claude/settings.local.json", "CLAUDE.local.md"];

/// How a result starts when a hook, the user or a setting kept the call from running.
const REFUSALS: [&str; 4] = [
    "PreToolUse:",
    "The user doesn't want to",
    "Permission to use",
    "Claude requested permissions",
];

fn pieces(site: &WiringTarget<'_>) -> Vec<Piece> {
    let [settings, instructions] = if site.private { PERSONAL } else { SHARED };
    let hook = |event, matcher| JsonSetting::Hook(event, hook_group("claude", matcher, 10));
    let tools = Some("Bash|Read|Glob|Grep|Edit|MultiEdit|Write|NotebookEdit");
    let hooks = vec![
        hook("SessionStart", None),
        hook("UserPromptSubmit", None),
        hook("PreToolUse", tools),
        hook("Stop", None),
    ];
    let region = Region::hashed("claude").with_wording(ignore_rules);
    let ignore = site
        .private
        .then(|| Piece::Region(layout::GITIGNORE, region, ignore_rules()));
    [
        Some(Piece::Json(settings, hooks)),
        site.import_agents(instructions, &["CLAUDE.md"]),
        ignore,
    ]
    .into_iter()
    .flatten()
    .collect()
}

fn ignore_rules() -> String {
    PERSONAL.map(|path| format!("/{path}\n")).concat()
}

/// Codex takes the same replies, but ignores a denial that has any other key.
pub(super) fn reply(reply: &Reply, event: &str) -> Option<Value> {
    Some(match reply {
        Reply::Context(text) => added_context(event, text),
        Reply::Deny(reason) => json!({ "hookSpecificOutput": {
            "hookEventName": "PreToolUse",
            "permissionDecision": "deny",
            "permissionDecisionReason": reason,
        }}),
        Reply::Continue(reason) => json!({ "decision": "block", "reason": reason }),
    })
}

fn diagnose(snapshot: &Snapshot<'_>) -> Result<Vec<Diagnosis>> {
    let mut findings = Vec::new();
    for path in [SHARED[0], PERSONAL[0]] {
        if super::json_file::read(snapshot.tree, path)?["disableAllHooks"] == true {
            let message = format!("{path} sets `disableAllHooks`");
            findings.push(Diagnosis::broken(message, "remove that setting"));
        }
    }
    if snapshot.environment.cwd != snapshot.root && !snapshot.tree.exists(PERSONAL[0]) {
        findings.push(Diagnosis::caution(
            "started in this subfolder, it runs no hooks",
            "start it in the project's root",
        ));
    }
    Ok(findings)
}

fn headless(run: &Headless<'_>) -> Vec<String> {
    let (mode, tools) = if run.writes {
        ("acceptEdits", "Read,Glob,Grep,Edit,Write,Bash")
    } else {
        ("dontAsk", "Read,Glob,Grep")
    };
    run.argv(
        &[
            "claude",
            "-p",
            run.prompt,
            "--effort",
            run.effort,
            "--permission-mode",
            mode,
            "--tools",
            tools,
        ],
        "--model",
    )
}

fn recognises(head: &str) -> bool {
    transcript::starts_with_record(head, |record| {
        record["type"].is_string()
            && (record["sessionId"].is_string() || record["message"]["content"].is_array())
    })
}

fn read(input: &mut dyn BufRead, sink: Sink<'_>) -> Result<()> {
    let mut waiting: HashMap<String, (Call, usize)> = HashMap::new();
    let (mut message_id, mut turn, mut started) = (Value::Null, 0, false);
    let mut usage = None;
    transcript::each_line(input, &["\"message\"", "\"attachment\""], |record| {
        let cwd = record["cwd"].as_str().unwrap_or_default();
        if !cwd.is_empty() && !std::mem::replace(&mut started, true) {
            sink(TranscriptRecord::StartedIn(cwd.to_owned()));
            if record["isSidechain"] == true {
                sink(TranscriptRecord::Delegated);
            }
        }
        let message = &record["message"];
        match record["type"].as_str() {
            Some("attachment") => attachment(&record["attachment"], sink),
            Some("assistant") => {
                // One message is written as a record for each of its blocks.
                if message["id"] != message_id || message_id.is_null() {
                    (message_id, turn) = (message["id"].clone(), turn + 1);
                    usage
                        .take()
                        .map(TranscriptRecord::Tokens)
                        .into_iter()
                        .for_each(&mut *sink);
                }
                usage = tokens(&message["usage"]);
                for block in items(&message["content"])
                    .iter()
                    .filter(|it| it["type"] == "tool_use")
                {
                    let call = payload::call(
                        block["name"].as_str().unwrap_or_default(),
                        &block["input"],
                        cwd,
                    );
                    waiting.insert(all_text(&block["id"]), (call, turn));
                }
            }
            Some("user") if message["content"].is_string() => sink(TranscriptRecord::Prompted),
            Some("user") => {
                for block in items(&message["content"]) {
                    let Some((call, turn)) = waiting.remove(&all_text(&block["tool_use_id"]))
                    else {
                        continue;
                    };
                    let output = all_text(&block["content"]);
                    let outcome = match block["is_error"] == true {
                        true if record["permissionDecision"]["decision"] == "reject"
                            || REFUSALS.iter().any(|it| output.starts_with(it)) =>
                        {
                            CallOutcome::Denied
                        }
                        true => CallOutcome::Failed,
                        false => CallOutcome::Done,
                    };
                    sink(TranscriptRecord::Call {
                        call,
                        turn,
                        outcome,
                        output,
                    });
                }
            }
            _ => {}
        }
    })?;
    usage
        .map(TranscriptRecord::Tokens)
        .into_iter()
        .for_each(sink);
    Ok(())
}

fn attachment(attachment: &Value, sink: Sink<'_>) {
    match attachment["type"].as_str() {
        Some("hook_additional_context") => {
            sink(TranscriptRecord::Context(all_text(&attachment["content"])))
        }
        Some("file") => sink(TranscriptRecord::Attached(all_text(
            &attachment["filename"],
        ))),
        Some("instructions") => items(&attachment["files"])
            .iter()
            .for_each(|it| sink(TranscriptRecord::Attached(all_text(&it["path"])))),
        _ => {}
    }
}

fn tokens(usage: &Value) -> Option<TokenUse> {
    let cached = count(&usage["cache_read_input_tokens"]);
    let input = usage["input_tokens"]
        .as_u64()?
        .saturating_add(count(&usage["cache_creation_input_tokens"]));
    Some(TokenUse {
        input: input.saturating_add(cached),
        cached,
        output: count(&usage["output_tokens"]),
    })
}

fn newest(snapshot: &Snapshot<'_>) -> Option<PathBuf> {
    let slug = snapshot
        .root
        .to_string_lossy()
        .replace(|each: char| !each.is_ascii_alphanumeric(), "-");
    let projects = snapshot
        .environment
        .folder("CLAUDE_CONFIG_DIR", ".claude")?
        .join("projects");
    let exact = snapshot.root.to_string_lossy().replace('/', "-");
    let is_ours = |path: &PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        // A subfolder's slug is longer, but so is that of a neighbour with a longer name.
        let is_below = |rest: &str| {
            snapshot
                .tree
                .names("")
                .iter()
                .flatten()
                .any(|it| rest.starts_with(&format!("-{it}")))
        };
        [&slug, &exact]
            .iter()
            .filter_map(|it| name.strip_prefix(*it))
            .any(|rest| rest.is_empty() || is_below(rest))
    };
    let folders = transcript::by_age(&projects).into_iter().filter(is_ours);
    let files = folders.flat_map(|folder| transcript::by_age(&folder));
    files
        .filter(|path| path.extension().is_some_and(|it| it == "jsonl"))
        .max_by_key(|path| transcript::modified(path))
}
