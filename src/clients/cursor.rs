//! Cursor, wired from its documentation. It reads AGENTS.md by itself.

use anyhow::Result;
use serde::Serialize;
use serde_json::Value;

use super::client::{Client, HookProtocol, UserFiles};
use super::reader::{OnCallPlace, Reading};
use super::rule_files::{ClientRule, Format, OwnRules, Session};
use super::shared::diagnosis::Diagnosis;
use super::shared::dialect::{BorrowedHooks, Dialect, EventType, PayloadField, ToolType};
use super::shared::hook_json::{bare_command, to_json};
use super::shared::json_file::{self, JsonSetting};
use super::shared::piece::{Piece, WiringTarget};
use super::shared::released::ReleasedHooks;
use crate::model::event::{Reply, SizeLimit, ToolContext};
use crate::project::snapshot::Snapshot;
use crate::text::paths;

pub(super) static CLIENT: Client = Client {
    name: "cursor",
    title: "Cursor",
    signs: &[".cursor", ".cursorrules"],
    instruction_file: None,
    skill_folders: &[".cursor/skills"],
    own_rules: OwnRules {
        loads,
        follows_imports: false,
    },
    reading: READING,
    pieces,
    next_step: None,
    user_files: UserFiles {
        // It ignores a rule file without this.
        header: Some("---\nalwaysApply: true\n---\n"),
        ..UserFiles::new(".cursor", ".cursor/rules/harness.mdc")
    },
    diagnose,
    dialect: DIALECT,
    hooks: Some(HookProtocol {
        size_limit: SizeLimit::Characters(9900),
        boots_at_prompt: false,
        // It sends none for a subagent, and doesn't wait for the reply to one.
        may_skip_start: true,
        may_skip_prompt: true,
        may_skip_stop: false,
        keeps_start_context: true,
        tool_context: ToolContext::After,
        compaction_mark: None,
        replay_history: None,
        project_variable: Some("CURSOR_PROJECT_DIR"),
        reply,
    }),
    transcripts: None,
    headless: None,
};

const READING: Reading = Reading {
    on_call: &[
        OnCallPlace::skills(".agents/skills"),
        OnCallPlace::skills(".cursor/skills"),
        OnCallPlace::skills(".claude/skills"),
        OnCallPlace::skills(".codex/skills"),
        OnCallPlace::commands(".cursor/commands"),
        OnCallPlace::subagents(".cursor/agents"),
    ],
    ..Reading::USUAL
};

const DIALECT: Dialect = Dialect {
    events: &[
        ("sessionStart", EventType::Start),
        (PROMPT_EVENT, EventType::Prompt),
        ("preToolUse", EventType::BeforeTool),
        ("postToolUse", EventType::AfterTool),
        ("beforeShellExecution", EventType::Before(ToolType::Shell)),
        ("beforeReadFile", EventType::Before(ToolType::Read)),
        ("preCompact", EventType::BeforeCompaction),
        ("subagentStop", EventType::SubagentEnd("modified_files")),
        ("stop", EventType::Stop),
    ],
    tools: &[
        ("Shell", ToolType::Shell),
        ("Read", ToolType::Read),
        ("Glob", ToolType::Glob),
        ("Grep", ToolType::Grep),
        ("Write", ToolType::Edit),
        ("StrReplace", ToolType::Edit),
        ("Delete", ToolType::Delete),
    ],
    fields: &[
        (PayloadField::Conversation, "conversation_id"),
        (PayloadField::Cwd, "/workspace_roots/0"),
        (PayloadField::Path, "target_directory"),
        (PayloadField::CommandFolder, "working_directory"),
        (PayloadField::CommandFolder, "cwd"),
        (PayloadField::GlobPattern, "glob_pattern"),
    ],
    borrows: Some(BorrowedHooks {
        lender: "claude",
        is_sender: |payload, _| payload.get("cursor_version").is_some(),
    }),
    open_folders: Some("workspace_roots"),
    is_forced_stop: |payload| {
        payload["loop_count"]
            .as_u64()
            .is_some_and(|count| count > 0)
    },
    is_irrelevant: is_broken_off_turn,
    ..Dialect::EMPTY
};

const HOOKS_FILE: &str = ".cursor/hooks.json";
const PROMPT_EVENT: &str = "beforeSubmitPrompt";

const WIRED_EVENTS: [&str; 7] = [
    "sessionStart",
    PROMPT_EVENT,
    "preToolUse",
    "postToolUse",
    "preCompact",
    "subagentStop",
    "stop",
];

/// With any further name in the hooks file, it runs none of that file's hooks.
const OTHER_EVENTS: [&str; 14] = [
    "sessionEnd",
    "postToolUseFailure",
    "subagentStart",
    "beforeShellExecution",
    "afterShellExecution",
    "beforeMCPExecution",
    "afterMCPExecution",
    "beforeReadFile",
    "afterFileEdit",
    "afterAgentResponse",
    "afterAgentThought",
    "beforeTabFileRead",
    "afterTabFileEdit",
    "workspaceOpen",
];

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
    /// Here a reply also decides whether the prompt is sent.
    PromptContext {
        r#continue: bool,
        additional_context: &'a str,
    },
    /// The documentation gives the model `agent_message`, but users find that it gets the other.
    Denial {
        permission: &'static str,
        agent_message: &'a str,
        user_message: &'a str,
    },
    FollowUp {
        followup_message: &'a str,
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

/// It reads CLAUDE.md unless the user has turned third-party files off, which we can't see.
fn loads(session: &Session<'_>, rule: &ClientRule) -> bool {
    match rule.format {
        Format::AgentsMd | Format::CursorRule => paths::is_within(&rule.folder, session.start),
        Format::CursorLegacy => rule.folder == session.start,
        Format::ClaudeMd => rule.path == paths::child(session.start, "CLAUDE.md"),
        _ => false,
    }
}

fn pieces(target: &WiringTarget<'_>) -> Vec<Piece> {
    let hook = CursorHook {
        // The payload is a here-document that it appends, so nothing may follow the command.
        command: bare_command(target.binary(), CLIENT.name),
        timeout: 10,
    };

    let mut settings = vec![
        JsonSetting::FormatVersion(1.into()),
        JsonSetting::Replaces(&RELEASED),
    ];
    settings.extend(WIRED_EVENTS.map(|event| JsonSetting::hook(event, &hook)));

    vec![Piece::json(HOOKS_FILE, settings)]
}

/// A turn that the user or an error has ended is not to be followed up.
fn is_broken_off_turn(payload: &Value) -> bool {
    payload["hook_event_name"] == "stop"
        && matches!(payload["status"].as_str(), Some("aborted" | "error"))
}

fn diagnose(snapshot: &Snapshot<'_>) -> Result<Vec<Diagnosis>> {
    let settings = json_file::read(snapshot.tree, HOOKS_FILE)?;
    let Some(hooks) = settings["hooks"].as_object() else {
        return Ok(Vec::new());
    };

    // Only a caution, since a newer Cursor may know more names than we do.
    let findings = hooks
        .keys()
        .map(String::as_str)
        .filter(|event| !WIRED_EVENTS.contains(event) && !OTHER_EVENTS.contains(event))
        .map(|event| {
            Diagnosis::caution(
                format!("{HOOKS_FILE} has the unknown event `{event}`, which voids all its hooks"),
                "rename or remove that event, unless your version of Cursor knows it",
            )
        });

    Ok(findings.collect())
}

fn reply(reply: &Reply, event: &str) -> Option<Value> {
    let reply = match reply {
        Reply::Context(text) if event == PROMPT_EVENT => CursorReply::PromptContext {
            r#continue: true,
            additional_context: text,
        },
        Reply::Context(text) => CursorReply::Context {
            additional_context: text,
        },
        Reply::Deny(reason) => CursorReply::Denial {
            permission: "deny",
            agent_message: reason,
            user_message: reason,
        },
        Reply::Continue(reason) => CursorReply::FollowUp {
            followup_message: reason,
        },
    };

    Some(to_json(reply))
}
