//! GitHub Copilot, in the CLI and in VS Code, wired from its documentation.

mod headless;
mod plugin;

use serde::Serialize;
use serde_json::Value;

use super::client::{Client, HookProtocol, UserFiles};
use super::shared::dialect::{BorrowedHooks, Dialect, EventType, PayloadField, ToolType};
use super::shared::hook_json::{NestedReply, ReplyFields, hook_command, to_json};
use super::shared::json_file::JsonSetting;
use super::shared::piece::{Piece, WiringTarget};
use super::shared::released::ReleasedHooks;
use crate::model::environment::Environment;
use crate::model::event::{Reply, SizeLimit};

pub(super) static CLIENT: Client = Client {
    name: "copilot",
    title: "GitHub Copilot",
    signs: &[".copilot", ".github/copilot-instructions.md"],
    instruction_file: None,
    skill_folders: &[".github/skills", ".copilot/skills"],
    pieces,
    next_step: None,
    user_files: UserFiles {
        plugin: Some(plugin::SUPPORT),
        ..UserFiles::new(".copilot", ".copilot/copilot-instructions.md")
    },
    diagnose: |_| Ok(Vec::new()),
    dialect: DIALECT,
    hooks: Some(HookProtocol {
        size_limit: SizeLimit::Characters(9900),
        boots_at_prompt: false,
        keeps_start_context: false,
        hears_before_tool: false,
        compaction_mark: None,
        project_variable: None,
        reply,
    }),
    transcripts: None,
    headless: Some(headless::invocation),
};

const DIALECT: Dialect = Dialect {
    events: &[
        ("sessionStart", EventType::Start),
        ("preToolUse", EventType::BeforeTool),
        ("postToolUse", EventType::AfterTool),
        ("preCompact", EventType::BeforeCompaction),
    ],
    tools: &[
        // In the CLI.
        ("bash", ToolType::Shell),
        ("powershell", ToolType::Shell),
        ("view", ToolType::Read),
        ("glob", ToolType::Glob),
        ("grep", ToolType::Grep),
        ("rg", ToolType::Grep),
        ("create", ToolType::Edit),
        ("edit", ToolType::Edit),
        // In VS Code.
        ("run_in_terminal", ToolType::Shell),
        ("read_file", ToolType::Read),
        ("list_dir", ToolType::List),
        ("file_search", ToolType::Glob),
        ("grep_search", ToolType::Grep),
        ("create_file", ToolType::Edit),
        ("multi_replace_string_in_file", ToolType::Edit),
        ("replace_string_in_file", ToolType::Edit),
    ],
    fields: &[
        (PayloadField::EventName, "hookEventName"),
        (PayloadField::Conversation, "sessionId"),
        (PayloadField::Subagent, "agentId"),
        (PayloadField::Content, "file_text"),
        (PayloadField::OldText, "old_str"),
        (PayloadField::NewText, "new_str"),
        (PayloadField::Replacements, "replacements"),
        (PayloadField::ToolName, "toolName"),
        (PayloadField::ToolInput, "toolArgs"),
        (PayloadField::GlobPattern, "query"),
        (PayloadField::SearchedFiles, "includePattern"),
    ],
    borrows: Some(BorrowedHooks {
        lender: "claude",
        is_sender,
    }),
    is_from_subagent: |payload| payload.get("parentAgentId").is_some(),
    // A result comes with the tool's name too, so it is looked for first.
    implied_events: &[
        ("toolResult", "postToolUse"),
        ("toolName", "preToolUse"),
        ("tool_name", "preToolUse"),
        ("source", "sessionStart"),
        ("trigger", "preCompact"),
    ],
    ..Dialect::EMPTY
};

const WIRED_EVENTS: [&str; 4] = ["sessionStart", "preToolUse", "postToolUse", "preCompact"];

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct CopilotHook {
    r#type: &'static str,
    command: String,
    timeout_sec: u32,
}

/// The CLI reads the fields at the top level, and VS Code reads them nested.
#[derive(Serialize)]
struct CopilotReply<'a> {
    #[serde(flatten)]
    fields: ReplyFields<'a>,
    #[serde(flatten)]
    nested: Option<NestedReply<'a>>,
}

const RELEASED: ReleasedHooks = ReleasedHooks::new(&[
    ("sessionStart", None),
    ("preToolUse", None),
    ("postToolUse", None),
    ("preCompact", None),
]);

fn pieces(_: &WiringTarget<'_>) -> Vec<Piece> {
    let hook = CopilotHook {
        r#type: "command",
        command: hook_command(CLIENT.name),
        timeout_sec: 10,
    };

    let mut settings = vec![
        JsonSetting::FormatVersion(1.into()),
        JsonSetting::Replaces(&RELEASED),
    ];
    settings.extend(WIRED_EVENTS.map(|event| JsonSetting::hook(event, &hook)));

    vec![Piece::json(".github/hooks/harness.json", settings)]
}

/// Claude Code, started from Copilot's shell, has the variable too, but sends no timestamp.
fn is_sender(payload: &Value, environment: &Environment) -> bool {
    let is_cli =
        environment.variable("COPILOT_CLI").is_some() && payload.get("timestamp").is_some();

    is_cli || payload.get("sessionId").is_some()
}

fn reply(reply: &Reply, event: &str) -> Option<Value> {
    // Only VS Code capitalises the names of events.
    let is_vs_code = event.starts_with(char::is_uppercase);

    let reply = match reply {
        Reply::Context(text) => CopilotReply {
            fields: ReplyFields::context(text),
            nested: is_vs_code.then(|| NestedReply::context(event, text)),
        },
        Reply::Deny(reason) => CopilotReply {
            fields: ReplyFields::denial(reason),
            nested: is_vs_code.then(|| NestedReply::denial(reason)),
        },
        Reply::Continue(_) => return None,
    };

    Some(to_json(reply))
}
