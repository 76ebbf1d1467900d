//! GitHub Copilot, in the CLI and in VS Code, wired from its documentation.

use serde_json::{Value, json};

use super::json_file::JsonSetting;
use super::wiring::{Piece, WiringTarget};
use super::{Client, claude, hook_command};
use crate::model::event::{Reply, SizeLimit};

pub(super) static CLIENT: Client = Client {
    name: "copilot",
    title: "GitHub Copilot",
    signs: &[".copilot", ".github/copilot-instructions.md"],
    pieces,
    next_step: "",
    cap: SizeLimit::Characters(9900),
    boots_at_prompt: false,
    compaction_mark: None,
    hears_before_tool: false,
    reply,
    diagnose: |_| Ok(Vec::new()),
    transcripts: None,
    headless: None,
};

fn pieces(_: &WiringTarget<'_>) -> Vec<Piece> {
    let hook = |event| {
        JsonSetting::Hook(
            event,
            json!({ "type": "command", "command": hook_command("copilot"), "timeoutSec": 10 }),
        )
    };
    let entries = vec![
        JsonSetting::Setting("version", 1.into()),
        hook("sessionStart"),
        hook("preToolUse"),
        hook("postToolUse"),
        hook("preCompact"),
    ];
    vec![Piece::Json(".github/hooks/harness.json", entries)]
}

fn reply(reply: &Reply, event: &str) -> Option<Value> {
    let mut flat = match reply {
        Reply::Context(text) => json!({ "additionalContext": text }),
        Reply::Deny(reason) => {
            json!({ "permissionDecision": "deny", "permissionDecisionReason": reason })
        }
        Reply::Continue(_) => return None,
    };
    // VS Code names events as Claude Code does, and wants its replies.
    if event.starts_with(char::is_uppercase) {
        flat["hookSpecificOutput"] = claude::reply(reply, event)?["hookSpecificOutput"].take();
    }
    Some(flat)
}
