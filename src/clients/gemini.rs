//! Gemini CLI.

use std::io::BufRead;
use std::path::PathBuf;

use anyhow::Result;
use serde_json::{Value, json};

use super::doctor::Diagnosis;
use super::json_file::{self, JsonSetting};
use super::transcript::{self, Format, Sink, all_text, count, items};
use super::wiring::{Piece, WiringTarget};
use super::{Client, Headless, added_context, hook_group, payload};
use crate::model::event::{CallOutcome, Reply, SizeLimit, TokenUse, TranscriptRecord};
use crate::project::root::{self, Mode};
use crate::project::snapshot::Snapshot;
use crate::text::paths;
use crate::text::region::Region;

pub(super) static CLIENT: Client = Client {
    name: "gemini",
    title: "Gemini CLI",
    signs: &[".gemini", "GEMINI.md"],
    pieces,
    next_step: "start Gemini in the project's root, and trust the folder when it asks",
    cap: SizeLimit::Characters(30_000),
    // Start context is glued to the first prompt, which `--resume` then loses.
    boots_at_prompt: true,
    compaction_mark: Some(
        r#""type":"gemini","content":[{"text":"Got it. Thanks for the additional context!"}]"#,
    ),
    hears_before_tool: false,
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

const SETTINGS: &str = ".gemini/settings.json";
const IGNORE: &str = ".geminiignore";
const EXCEPTIONS: &str = "!Quest.md\n!Agent/\n";

fn pieces(site: &WiringTarget<'_>) -> Vec<Piece> {
    let hook = |event, matcher| JsonSetting::Hook(event, hook_group("gemini", matcher, 10_000));
    let tools = Some(
        "run_shell_command|read_file|read_many_files|list_directory|glob|grep_search|write_file|replace",
    );
    let entries = vec![
        hook("BeforeAgent", None),
        hook("BeforeTool", tools),
        hook("AfterTool", tools),
        hook("AfterAgent", None),
        // Or the whole of Agent/ is listed in its first request.
        JsonSetting::Setting("context.includeDirectoryTree", false.into()),
    ];
    // It refuses to read what git ignores.
    let region = Region::hashed("readable").with_wording(|| EXCEPTIONS.into());
    let readable = site
        .private
        .then(|| Piece::Region(IGNORE, region, EXCEPTIONS.into()));
    [
        Some(Piece::Json(SETTINGS, entries)),
        site.import_agents("GEMINI.md", &[]),
        readable,
    ]
    .into_iter()
    .flatten()
    .collect()
}

fn reply(reply: &Reply, event: &str) -> Option<Value> {
    Some(match reply {
        Reply::Context(text) => added_context(event, text),
        Reply::Deny(reason) => json!({ "decision": "deny", "reason": reason }),
        Reply::Continue(reason) => json!({ "decision": "block", "reason": reason }),
    })
}

fn diagnose(snapshot: &Snapshot<'_>) -> Result<Vec<Diagnosis>> {
    let settings = json_file::read(snapshot.tree, SETTINGS)?;
    let context = &settings["context"];
    let mut findings = Vec::new();

    let rules = snapshot.tree.text(IGNORE)?.unwrap_or_default();
    let is_excepted = rules
        .lines()
        .any(|rule| rule.trim().replace('/', "") == "!Agent");
    if !is_excepted
        && context["fileFiltering"]["respectGitIgnore"] != false
        && matches!(root::mode(snapshot.root), Ok(Mode::Private))
    {
        let message = format!("it can't read the git-ignored tree, as {IGNORE} lacks `!Agent/`");
        findings.push(Diagnosis::broken(message, "run `harness connect gemini`"));
    }
    if context["includeDirectoryTree"] != false {
        let remedy = format!("set `context.includeDirectoryTree` to false in {SETTINGS}");
        findings.push(Diagnosis::caution(
            "it lists all of Agent/ in its first request",
            remedy,
        ));
    }
    let record = folder(snapshot)
        .unwrap_or_default()
        .join("trustedFolders.json");
    let trusted = json_file::read(snapshot.tree, &paths::from_native(&record))?;
    if !paths::ancestors(&paths::from_native(snapshot.root))
        .any(|it| all_text(&trusted[it]).starts_with("TRUST"))
    {
        findings.push(Diagnosis::caution(
            "this folder is not recorded as trusted, and `--skip-trust` runs no hooks",
            CLIENT.next_step,
        ));
    }
    Ok(findings)
}

fn headless(run: &Headless<'_>) -> Vec<String> {
    // It has no flag for effort. Without a person, the default mode approves no change.
    run.argv(
        &[
            "gemini",
            "-p",
            run.prompt,
            "--approval-mode",
            if run.writes { "auto_edit" } else { "default" },
        ],
        "-m",
    )
}

fn recognises(head: &str) -> bool {
    transcript::starts_with_record(head, |record| {
        record["projectHash"].is_string() || record["type"] == "gemini"
    })
}

/// A message is written up to three times under one id, and only the last is whole.
fn read(input: &mut dyn BufRead, sink: Sink<'_>) -> Result<()> {
    let (mut latest, mut turn) = (Value::Null, 0);
    transcript::each_line(input, &["\"id\""], |record| {
        if record["type"] == "user" {
            let spoken = items(&record["content"])
                .iter()
                .filter_map(|part| part["text"].as_str());
            for text in spoken {
                turn += 1;
                message(&std::mem::take(&mut latest), turn, sink);
                sink(if text.contains("<hook_context>") {
                    TranscriptRecord::Context(text.to_owned())
                } else {
                    TranscriptRecord::Prompted
                });
            }
        } else if record["type"] == "gemini" {
            if record["id"] != latest["id"] {
                turn += 1;
                message(&latest, turn, sink);
            }
            latest = record.clone();
        }
    })?;
    message(&latest, turn + 1, sink);
    Ok(())
}

fn message(message: &Value, turn: usize, sink: Sink<'_>) {
    for made in items(&message["toolCalls"])
        .iter()
        .filter(|it| it["status"] != "scheduled")
    {
        let output = all_text(&made["result"]);
        let outcome = match made["status"].as_str() {
            Some("success")
                if !output.contains("\nExit Code: ") || output.contains("\nExit Code: 0") =>
            {
                CallOutcome::Done
            }
            Some("cancelled") => CallOutcome::Denied,
            _ if output.contains("Tool execution blocked") => CallOutcome::Denied,
            _ => CallOutcome::Failed,
        };
        sink(TranscriptRecord::Call {
            call: payload::call(&all_text(&made["name"]), &made["args"], ""),
            turn,
            outcome,
            output,
        });
    }
    if let Some(tokens) = message.get("tokens") {
        let [input, cached, output] = ["input", "cached", "output"].map(|key| count(&tokens[key]));
        sink(TranscriptRecord::Tokens(TokenUse {
            input,
            cached,
            output,
        }));
    }
}

fn newest(snapshot: &Snapshot<'_>) -> Option<PathBuf> {
    let folder = folder(snapshot)?;
    let projects = json_file::read(
        snapshot.tree,
        &paths::from_native(&folder.join("projects.json")),
    )
    .ok()?;
    let slug = projects.get("projects").unwrap_or(&projects)[paths::from_native(snapshot.root)]
        .as_str()?;
    transcript::by_age(&folder.join("tmp").join(slug).join("chats"))
        .into_iter()
        .find(|path| path.is_file())
}

fn folder(snapshot: &Snapshot<'_>) -> Option<PathBuf> {
    Some(snapshot.environment.home.as_ref()?.join(".gemini"))
}
