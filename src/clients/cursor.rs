//! Cursor, wired from its documentation. It reads AGENTS.md by itself.

use serde::Serialize;
use serde_json::Value;

use super::client::{Client, HookProtocol, UserFiles};
use super::shared::dialect::{BorrowedHooks, Dialect, EventType, PayloadField, ToolType};
use super::shared::hook_json::{bare_command, to_json};
use super::shared::json_file::JsonSetting;
use super::shared::piece::{Piece, WiringTarget};
use super::shared::released::ReleasedHooks;
use crate::model::event::{Reply, SizeLimit};

pub(super) static CLIENT: Client = Client {
    name: "cursor",
    title: "Cursor",
    signs: &[".cursor"],
    instruction_file: None,
    skill_folders: &[".cursor/skills"],
    pieces,
    next_step: None,
    user_files: UserFiles {
        // It ignores a rule file without this.
        header: Some("---\nalwaysApply: true\n---\n"),
        ..UserFiles::new(".cursor", ".cursor/rules/harness.mdc")
    },
    diagnose: |_| Ok(Vec::new()),
    dialect: DIALECT,
    hooks: Some(HookProtocol {
        size_limit: SizeLimit::Characters(9900),
        boots_at_prompt: false,
        keeps_start_context: true,
        hears_before_tool: false,
        compaction_mark: None,
        project_variable: None,
        reply,
    }),
    transcripts: None,
    headless: None,
};

const DIALECT: Dialect = Dialect {
    events: &[
        ("sessionStart", EventType::Start),
        ("preToolUse", EventType::BeforeTool),
        ("postToolUse", EventType::AfterTool),
        ("beforeShellExecution", EventType::Before(ToolType::Shell)),
        ("beforeReadFile", EventType::Before(ToolType::Read)),
        ("preCompact", EventType::BeforeCompaction),
    ],
    tools: &[
        ("Shell", ToolType::Shell),
        ("Read", ToolType::Read),
        ("Glob", ToolType::Glob),
        ("Grep", ToolType::Grep),
        ("Write", ToolType::Edit),
        ("StrReplace", ToolType::Edit),
        ("Delete", ToolType::Edit),
    ],
    fields: &[
        (PayloadField::Conversation, "conversation_id"),
        (PayloadField::Cwd, "/workspace_roots/0"),
        (PayloadField::Path, "target_directory"),
        (PayloadField::CommandFolder, "working_directory"),
        (PayloadField::GlobPattern, "glob_pattern"),
    ],
    borrows: Some(BorrowedHooks {
        lender: "claude",
        is_sender: |payload, _| payload.get("cursor_version").is_some(),
    }),
    ..Dialect::EMPTY
};

const WIRED_EVENTS: [&str; 4] = ["sessionStart", "preToolUse", "postToolUse", "preCompact"];

#[derive(Serialize)]
struct CursorHook {
    command: String,
    /// In seconds.
    timeout: u32,
}

#[derive(Serialize)]
#[serde(untagged)]
enum CursorReply<'a> {
    Context {
        additional_context: &'a str,
    },
    Denial {
        permission: &'static str,
        agent_message: &'a str,
        user_message: Option<&'a str>,
    },
}

const RELEASED: ReleasedHooks = ReleasedHooks {
    events: &[
        ("sessionStart", None),
        ("preToolUse", None),
        ("postToolUse", None),
        ("preCompact", None),
    ],
    fault: Some("`|| true` takes the payload away from them, so no call is guarded"),
    next_step: None,
};

fn pieces(_: &WiringTarget<'_>) -> Vec<Piece> {
    let hook = CursorHook {
        // The payload is a here-document that it appends, so nothing may follow the command.
        command: bare_command(CLIENT.name),
        timeout: 10,
    };

    let mut settings = vec![
        JsonSetting::FormatVersion(1.into()),
        JsonSetting::Replaces(&RELEASED),
    ];
    settings.extend(WIRED_EVENTS.map(|event| JsonSetting::hook(event, &hook)));

    vec![Piece::json(".cursor/hooks.json", settings)]
}

fn reply(reply: &Reply, _event: &str) -> Option<Value> {
    let reply = match reply {
        Reply::Context(text) => CursorReply::Context {
            additional_context: text,
        },
        Reply::Deny(reason) => CursorReply::Denial {
            permission: "deny",
            agent_message: reason,
            user_message: reason.lines().next(),
        },
        Reply::Continue(_) => return None,
    };

    Some(to_json(reply))
}
