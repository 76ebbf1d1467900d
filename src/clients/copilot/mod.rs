//! GitHub Copilot, in the CLI and in VS Code. The latter is wired from its documentation.

mod headless;
mod own_rules;
mod plugin;
mod transcript;
mod trust;

use std::path::PathBuf;

use serde::Serialize;
use serde_json::Value;

use super::client::{
    Client, CompactionMark, FolderVariable, HookProtocol, TranscriptFormat, UserFiles,
};
use super::reader::{OnCallKind, OnCallPlace, Reading};
use super::shared::dialect::{BorrowedHooks, Dialect, EventType, PayloadField, ToolType};
use super::shared::hook_json::{DecisionReply, NestedReply, ReplyFields, hook_command, to_json};
use super::shared::json_file::JsonSetting;
use super::shared::piece::{Piece, WiringTarget};
use super::shared::released::ReleasedHooks;
use crate::model::environment::Environment;
use crate::model::event::{Reply, SizeLimit, ToolContext};

pub(super) static CLIENT: Client = Client {
    name: "copilot",
    title: "GitHub Copilot",
    signs: &[
        ".copilot",
        ".github/copilot-instructions.md",
        ".github/instructions",
        ".github/prompts",
        ".github/agents",
        ".github/chatmodes",
        ".github/skills",
    ],
    instruction_file: None,
    skill_folders: &[".github/skills", ".copilot/skills"],
    own_rules: own_rules::OWN_RULES,
    reading: READING,
    pieces,
    next_step: Some(trust::HOW_TO_TRUST),
    user_files: UserFiles {
        moved_by: Some(FolderVariable::Itself("COPILOT_HOME")),
        plugin: Some(plugin::SUPPORT),
        ..UserFiles::new(".copilot", ".copilot/copilot-instructions.md")
    },
    diagnose: |snapshot| {
        let folder = CLIENT.user_folder(snapshot.environment).unwrap_or_default();
        trust::diagnose(snapshot, &folder, HOOKS_FILE)
    },
    dialect: DIALECT,
    hooks: Some(HookProtocol {
        size_limit: SizeLimit::Characters(9900),
        boots_at_prompt: false,
        may_skip_start: false,
        may_skip_prompt: false,
        may_skip_stop: false,
        keeps_start_context: false,
        tool_context: ToolContext::Before,
        compaction_mark: Some(CompactionMark::Anyones(transcript::COMPACTION_MARK)),
        replay_history: None,
        project_variable: Some("COPILOT_PROJECT_DIR"),
        reply,
    }),
    transcripts: Some(TranscriptFormat {
        recognises: transcript::recognises,
        read: transcript::read,
        newest: |snapshot| {
            let folder = CLIENT.user_folder(snapshot.environment)?;
            transcript::newest(snapshot.work_root, &folder)
        },
        export: None,
    }),
    headless: Some(headless::RUNNER),
};

const READING: Reading = Reading {
    on_call: &[
        OnCallPlace::skills(".github/skills"),
        OnCallPlace::skills(".agents/skills"),
        OnCallPlace::skills(".claude/skills"),
        OnCallPlace::new(OnCallKind::Command, ".github/prompts", ".prompt.md"),
        OnCallPlace::subagents(".github/agents"),
        OnCallPlace::subagents(".github/chatmodes"),
    ],
    ..Reading::USUAL
};

const DIALECT: Dialect = Dialect {
    events: &[
        ("sessionStart", EventType::Start),
        ("subagentStart", EventType::SubagentStart),
        ("userPromptSubmitted", EventType::Prompt),
        ("preToolUse", EventType::BeforeTool),
        ("postToolUse", EventType::AfterTool),
        ("preCompact", EventType::BeforeCompaction),
        ("agentStop", EventType::Stop),
    ],
    tools: &[
        // In the CLI.
        ("bash", ToolType::Shell),
        ("powershell", ToolType::PowerShell),
        ("view", ToolType::Read),
        ("glob", ToolType::Glob),
        ("grep", ToolType::Grep),
        ("rg", ToolType::Grep),
        ("create", ToolType::Edit),
        ("edit", ToolType::Edit),
        ("apply_patch", ToolType::Edit),
        // In VS Code.
        ("run_in_terminal", ToolType::Shell),
        ("read_file", ToolType::Read),
        ("list_dir", ToolType::List),
        ("file_search", ToolType::Glob),
        ("grep_search", ToolType::Grep),
        ("create_file", ToolType::Edit),
        ("insert_edit_into_file", ToolType::Edit),
        ("edit_notebook_file", ToolType::Edit),
        ("multi_replace_string_in_file", ToolType::Edit),
        ("replace_string_in_file", ToolType::Edit),
    ],
    fields: &[
        (PayloadField::EventName, "hookEventName"),
        (PayloadField::Conversation, "sessionId"),
        (PayloadField::Subagent, "agentId"),
        (PayloadField::Parent, "parentAgentId"),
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
    find_transcript,
    surface: own_rules::surface,
    // The CLI names no event in its own hook files. The first key that a payload has decides: a
    // result comes with the tool's name too, and a subagent's stop with that agent's name.
    implied_events: &[
        ("toolResult", "postToolUse"),
        ("toolName", "preToolUse"),
        ("tool_name", "preToolUse"),
        ("prompt", "userPromptSubmitted"),
        ("stopReason", "agentStop"),
        ("stop_hook_active", "agentStop"),
        ("agentName", "subagentStart"),
        ("source", "sessionStart"),
        ("trigger", "preCompact"),
    ],
    ..Dialect::EMPTY
};

const HOOKS_FILE: &str = ".github/hooks/harness.json";
const WIRED_EVENTS: [&str; 7] = [
    "sessionStart",
    "subagentStart",
    "userPromptSubmitted",
    "preToolUse",
    "postToolUse",
    "preCompact",
    "agentStop",
];

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct CopilotHook {
    r#type: &'static str,
    command: String,
    timeout_sec: u32,
}

/// VS Code reads the fields nested. The CLI reads them at the top level, except before a tool call
/// under Claude Code's hook file.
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

fn pieces(target: &WiringTarget<'_>) -> Vec<Piece> {
    let hook = CopilotHook {
        r#type: "command",
        command: hook_command(target.binary(), CLIENT.name),
        timeout_sec: 10,
    };

    let mut settings = vec![
        JsonSetting::FormatVersion(1.into()),
        JsonSetting::Replaces(&RELEASED),
    ];
    settings.extend(WIRED_EVENTS.map(|event| JsonSetting::hook(event, &hook)));

    vec![Piece::json(HOOKS_FILE, settings)]
}

/// Claude Code, started from Copilot's shell, has the variable too, but sends no timestamp.
fn is_sender(payload: &Value, environment: &Environment) -> bool {
    let is_cli =
        environment.variable("COPILOT_CLI").is_some() && payload.get("timestamp").is_some();

    is_cli || payload.get("sessionId").is_some()
}

/// Only for a payload in Claude Code's shape: that client's hook file has no event for a
/// compaction. The transcript is the second choice, because it is written with a delay.
fn find_transcript(payload: &Value, environment: &Environment) -> Option<PathBuf> {
    let folder = CLIENT.user_folder(environment)?;

    transcript::of_conversation(&folder, payload["session_id"].as_str()?)
}

fn reply(reply: &Reply, event: &str) -> Option<Value> {
    let fields = || match reply {
        Reply::Context(text) => ReplyFields::context(text),
        Reply::Deny(reason) => ReplyFields::denial(reason),
        Reply::Continue(reason) => ReplyFields::Decision(DecisionReply::block(reason)),
    };

    // VS Code capitalises the names of events, and so does the CLI under Claude Code's hook file.
    let is_capitalised = event.starts_with(char::is_uppercase);

    Some(to_json(CopilotReply {
        fields: fields(),
        nested: is_capitalised.then(|| NestedReply::new(event, fields())),
    }))
}
