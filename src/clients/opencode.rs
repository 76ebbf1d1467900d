//! OpenCode. It has plugins, not hooks, so a small plugin speaks to us in Claude Code's form.

use std::fs::File;
use std::io::{BufRead, Seek};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::Result;
use serde::de::{DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::{Value, json};

use super::transcript::{Format, Sink, all_text, count, items};
use super::wiring::Piece;
use super::{Client, Headless, added_context, payload};
use crate::model::event::{CallOutcome, Reply, SizeLimit, TokenUse, TranscriptRecord};
use crate::process::limited;
use crate::project::snapshot::Snapshot;

pub(super) static CLIENT: Client = Client {
    name: "opencode",
    title: "OpenCode",
    signs: &[".opencode", "opencode.json", ".config/opencode"],
    pieces: |_| {
        vec![Piece::File(
            ".opencode/plugins/harness.js",
            include_str!("../../templates/clients/opencode.js"),
        )]
    },
    next_step: "",
    cap: SizeLimit::Characters(30_000),
    // As a part of the first message it is in the transcript, where `audit` sees it.
    boots_at_prompt: true,
    compaction_mark: None,
    hears_before_tool: false,
    reply,
    diagnose: |_| Ok(Vec::new()),
    transcripts: Some(Format {
        recognises,
        read,
        newest,
        export: Some(export),
    }),
    headless: Some(headless),
};

fn reply(reply: &Reply, event: &str) -> Option<Value> {
    match reply {
        Reply::Context(text) => Some(added_context(event, text)),
        Reply::Deny(reason) => Some(json!({ "decision": "block", "reason": reason })),
        Reply::Continue(_) => None,
    }
}

fn headless(run: &Headless<'_>) -> Vec<String> {
    run.argv(
        &[
            "opencode",
            "run",
            run.prompt,
            "--agent",
            if run.writes { "build" } else { "plan" },
            "--variant",
            run.effort,
        ],
        "-m",
    )
}

fn recognises(head: &str) -> bool {
    let opening: String = head
        .chars()
        .filter(|each| !each.is_whitespace())
        .take(12)
        .collect();
    opening.starts_with("{\"info\"") || opening.starts_with("{\"messages\"")
}

fn read(input: &mut dyn BufRead, sink: Sink<'_>) -> Result<()> {
    Ok(Export {
        sink,
        cwd: String::new(),
    }
    .deserialize(&mut serde_json::Deserializer::from_reader(input))?)
}

/// An export is one JSON document. This holds one message of it at a time.
struct Export<'s> {
    sink: Sink<'s>,
    cwd: String,
}

impl<'de> DeserializeSeed<'de> for &mut Export<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<(), D::Error> {
        input.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for &mut Export<'_> {
    type Value = ();

    fn expecting(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str("the output of `opencode export`")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<(), A::Error> {
        while let Some(key) = fields.next_key::<String>()? {
            if key == "messages" {
                fields.next_value_seed(&mut *self)?;
            } else if let Some(folder) = fields.next_value::<Value>()?["directory"].as_str() {
                folder.clone_into(&mut self.cwd);
                (self.sink)(TranscriptRecord::StartedIn(folder.to_owned()));
            }
        }
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut messages: A) -> Result<(), A::Error> {
        let mut turn = 0;
        while let Some(message) = messages.next_element::<Value>()? {
            if message["info"]["role"] == "user" {
                (self.sink)(TranscriptRecord::Prompted);
            }
            for part in items(&message["parts"]) {
                turn += usize::from(part["type"] == "step-start");
                self.part(part, turn);
            }
            turn += 1;
        }
        Ok(())
    }
}

impl Export<'_> {
    fn part(&mut self, part: &Value, turn: usize) {
        let (state, tokens) = (&part["state"], &part["tokens"]);
        (self.sink)(match part["type"].as_str() {
            Some("text") if part["synthetic"] == true => TranscriptRecord::Context(all_text(part)),
            Some("tool") => {
                let (call, output) = (
                    payload::call(&all_text(&part["tool"]), &state["input"], &self.cwd),
                    all_text(state),
                );
                let outcome = match state["status"].as_str() {
                    Some("completed") if state["metadata"]["exit"].as_i64().unwrap_or(0) == 0 => {
                        CallOutcome::Done
                    }
                    Some("completed") => CallOutcome::Failed,
                    // A plugin's refusal looks like any other error, except that nothing ran.
                    _ if output.contains("not found") => CallOutcome::Failed,
                    _ => CallOutcome::Denied,
                };
                TranscriptRecord::Call {
                    call,
                    turn,
                    outcome,
                    output,
                }
            }
            Some("step-finish") => {
                let cached = count(&tokens["cache"]["read"]);
                TranscriptRecord::Tokens(TokenUse {
                    input: count(&tokens["input"]).saturating_add(cached),
                    cached,
                    output: count(&tokens["output"]),
                })
            }
            _ => return,
        });
    }
}

fn newest(snapshot: &Snapshot<'_>) -> Option<PathBuf> {
    let database = snapshot
        .environment
        .folder("XDG_DATA_HOME", ".local/share")?
        .join("opencode/opencode.db");
    database.is_file().then_some(database)
}

/// Its conversations lie in SQLite, so OpenCode itself is asked.
fn export(snapshot: &Snapshot<'_>) -> Option<File> {
    let ask = |args: &[&str]| {
        let mut output = tempfile::tempfile().ok()?;
        let mut command = Command::new("opencode");
        command
            .args(args)
            .current_dir(snapshot.root)
            .stdin(Stdio::null())
            .stderr(Stdio::null());
        limited::run(
            command.stdout(output.try_clone().ok()?),
            Duration::from_secs(60),
        )
        .ok()?
        .filter(|it| it.success())?;
        output.rewind().ok().map(|()| output)
    };
    let listed: Value =
        serde_json::from_reader(ask(&["session", "list", "--format", "json"])?).ok()?;
    let is_ours = |it: &&Value| {
        it["directory"]
            .as_str()
            .is_none_or(|folder| PathBuf::from(folder).starts_with(snapshot.root))
    };
    ask(&[
        "export",
        items(&listed).iter().find(is_ours)?["id"].as_str()?,
    ])
}
