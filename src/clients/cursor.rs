//! Cursor, wired from its documentation. It reads AGENTS.md by itself.

use serde_json::{Value, json};

use super::json_file::JsonSetting;
use super::wiring::{Piece, WiringTarget};
use super::{Client, hook_command};
use crate::model::event::{Reply, SizeLimit};

pub(super) static CLIENT: Client = Client {
    name: "cursor",
    title: "Cursor",
    signs: &[".cursor"],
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
            json!({ "command": hook_command("cursor"), "timeout": 10 }),
        )
    };
    let entries = vec![
        JsonSetting::Setting("version", 1.into()),
        hook("sessionStart"),
        hook("preToolUse"),
        hook("postToolUse"),
        hook("preCompact"),
    ];
    vec![Piece::Json(".cursor/hooks.json", entries)]
}

fn reply(reply: &Reply, _event: &str) -> Option<Value> {
    match reply {
        Reply::Context(text) => Some(json!({ "additional_context": text })),
        Reply::Deny(reason) => Some(
            json!({ "permission": "deny", "agent_message": reason, "user_message": reason.lines().next() }),
        ),
        Reply::Continue(_) => None,
    }
}
