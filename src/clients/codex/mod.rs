//! Codex CLI.

mod headless;
mod own_rules;
mod plugin;
mod transcript;
mod trust;

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::Value;

use self::own_rules::OVERRIDE;
use self::trust::TrustRecord;
use super::client::{
    Client, CompactionMark, FolderVariable, HookProtocol, TranscriptFormat, UserFiles,
};
use super::reader::{Cut, OnCallPlace, Reading};
use super::shared::diagnosis::Diagnosis;
use super::shared::dialect::{Dialect, EventType, PayloadField, ToolType};
use super::shared::hook_json::{self, HookGroup};
use super::shared::json_file::{self, JsonSetting};
use super::shared::piece::{Piece, WiringTarget};
use super::shared::plugin::{HOOKS as PLUGIN_HOOKS, InstalledPlugin, PluginSupport};
use super::shared::released::ReleasedHooks;
use crate::model::event::{History, SizeLimit, ToolContext};
use crate::model::layout;
use crate::model::words::Language;
use crate::project::snapshot::Snapshot;
use crate::project::tree::Tree;
use crate::text::paths;
use crate::text::region::Region;

pub(super) static CLIENT: Client = Client {
    name: "codex",
    title: "Codex",
    signs: &[FOLDER, OVERRIDE],
    instruction_file: None,
    skill_folders: &[".codex/skills"],
    own_rules: own_rules::OWN_RULES,
    reading: READING,
    pieces,
    next_step: Some(HOW_TO_TRUST),
    user_files: UserFiles {
        moved_by: Some(FolderVariable::Itself("CODEX_HOME")),
        plugin: Some(PluginSupport {
            enabled: plugin::enabled,
            diagnose: diagnose_plugin,
        }),
        ..UserFiles::new(FOLDER, ".codex/AGENTS.md")
    },
    diagnose,
    dialect: DIALECT,
    hooks: Some(HookProtocol {
        size_limit: SizeLimit::Bytes(9600),
        boots_at_prompt: false,
        may_skip_start: false,
        may_skip_prompt: false,
        may_skip_stop: false,
        keeps_start_context: true,
        tool_context: ToolContext::Before,
        compaction_mark: Some(CompactionMark::Subagents(transcript::COMPACTION_MARK)),
        replay_history: None,
        project_variable: None,
        // It ignores a denial that has any key beyond the standard ones.
        reply: hook_json::standard_reply,
    }),
    transcripts: Some(TranscriptFormat {
        recognises: transcript::recognises,
        read: transcript::read,
        newest: |snapshot| transcript::newest(snapshot.work_root, &user_folder(snapshot)?),
        export: None,
    }),
    headless: Some(headless::RUNNER),
};

const READING: Reading = Reading {
    on_call: &[
        OnCallPlace::skills(".agents/skills"),
        OnCallPlace::skills(".codex/skills"),
    ],
    cut: Some(Cut::of_all_files(32 * 1024)),
    further_files: own_rules::further_files,
    lists_descriptions: false,
    ..Reading::USUAL
};

const DIALECT: Dialect = Dialect {
    events: &[
        ("SessionStart", EventType::Start),
        ("UserPromptSubmit", EventType::Prompt),
        ("PreToolUse", EventType::BeforeTool),
        ("Stop", EventType::Stop),
    ],
    tools: &[
        ("Bash", ToolType::Shell),
        ("shell", ToolType::Shell),
        ("exec_command", ToolType::Shell),
        ("apply_patch", ToolType::Edit),
    ],
    fields: &[(PayloadField::Command, "cmd")],
    history: inherited_history,
    ..Dialect::EMPTY
};

const FOLDER: &str = ".codex";
const HOOKS: &str = ".codex/hooks.json";
/// Codex cuts its instruction file here.
const INSTRUCTION_BYTES: u64 = 32 * 1024;
const TIMEOUT_SECONDS: u32 = 10;
/// The key of a message.
const HOW_TO_TRUST: &str = "trust-codex";

struct WiredEvent {
    name: &'static str,
    name_in_trust_record: &'static str,
    matcher: Option<&'static str>,
}

const WIRED_EVENTS: [WiredEvent; 5] = [
    WiredEvent {
        name: "SessionStart",
        name_in_trust_record: "session_start",
        matcher: None,
    },
    WiredEvent {
        name: "SubagentStart",
        name_in_trust_record: "subagent_start",
        matcher: None,
    },
    WiredEvent {
        name: "UserPromptSubmit",
        name_in_trust_record: "user_prompt_submit",
        matcher: None,
    },
    WiredEvent {
        name: "PreToolUse",
        name_in_trust_record: "pre_tool_use",
        matcher: Some("Bash|apply_patch|mcp__.*"),
    },
    WiredEvent {
        name: "Stop",
        name_in_trust_record: "stop",
        matcher: None,
    },
];

const RELEASED: ReleasedHooks = ReleasedHooks {
    events: &[
        ("SessionStart", None),
        ("UserPromptSubmit", None),
        ("PreToolUse", Some("Bash|apply_patch")),
        ("Stop", None),
    ],
    fault: None,
    next_step: Some("Codex skips changed hooks until you trust them again, under `/hooks`"),
};

/// Unless it is told otherwise, a subagent starts with a copy of its parent's history.
fn inherited_history(payload: &Value) -> Option<History> {
    let transcript = Path::new(payload["transcript_path"].as_str()?);
    let starts_subagent = payload["hook_event_name"] == "SubagentStart";

    (starts_subagent && transcript::is_forked(transcript)).then_some(History::WithBoot)
}

fn pieces(target: &WiringTarget<'_>) -> Vec<Piece> {
    // On Windows `cmd` may run this, and without the space it would pass `codex;` as one word.
    let command = hook_json::bare_command(target.binary(), CLIENT.name) + " ; exit 0";

    let mut settings = vec![JsonSetting::Replaces(&RELEASED)];
    settings.extend(WIRED_EVENTS.map(|event| {
        let group = HookGroup::new(command.clone(), event.matcher, TIMEOUT_SECONDS);
        JsonSetting::hook(event.name, group)
    }));

    let mut pieces = vec![Piece::json(HOOKS, settings)];
    pieces.extend(target.repeat_entry(OVERRIDE, Region::markdown("codex")));
    pieces
}

fn diagnose(snapshot: &Snapshot<'_>) -> Result<Vec<Diagnosis>> {
    let mut findings = Vec::new();
    findings.extend(check_instruction_size(snapshot.tree));

    let trust = TrustRecord::load(snapshot, &user_folder(snapshot).unwrap_or_default())?;
    if !trust.covers_project() {
        findings.push(Diagnosis::broken(
            "this project is not trusted, so no hook runs",
            Language::En.message(HOW_TO_TRUST),
        ));
    }
    let source = format!("{}/{HOOKS}", paths::from_native(snapshot.root));
    let settings = json_file::read(snapshot.tree, HOOKS)?;
    findings.extend(check_hook_trust(&source, &settings, &trust));

    Ok(findings)
}

/// A plugin's hooks need approval too, but the project needs no trust for them.
fn diagnose_plugin(snapshot: &Snapshot<'_>, plugin: &InstalledPlugin) -> Result<Vec<Diagnosis>> {
    let trust = TrustRecord::load(snapshot, &user_folder(snapshot).unwrap_or_default())?;
    let source = format!("{}:{PLUGIN_HOOKS}", plugin.id);

    Ok(Vec::from_iter(check_hook_trust(
        &source,
        &plugin.settings,
        &trust,
    )))
}

fn check_instruction_size(tree: &dyn Tree) -> Option<Diagnosis> {
    let instructions = if tree.is_file(OVERRIDE) {
        OVERRIDE
    } else {
        layout::AGENTS
    };
    if tree.meta(instructions).ok()?.size <= INSTRUCTION_BYTES {
        return None;
    }

    Some(Diagnosis::broken(
        format!("{instructions} is past 32 KiB, and Codex drops the rest"),
        "move detail into skills, or raise `project_doc_max_bytes`",
    ))
}

fn check_hook_trust(source: &str, settings: &Value, trust: &TrustRecord) -> Option<Diagnosis> {
    let mut untrusted = Vec::new();
    for event in WIRED_EVENTS {
        let groups = &settings["hooks"][event.name];
        let count = trust.count_untrusted(source, event.name_in_trust_record, groups);
        untrusted.extend(std::iter::repeat_n(event.name, count));
    }
    if untrusted.is_empty() {
        return None;
    }

    let events = untrusted.join(", ");
    Some(Diagnosis::broken(
        format!("hooks not trusted, or changed since, are skipped silently: {events}"),
        "approve them under `/hooks` in Codex",
    ))
}

fn user_folder(snapshot: &Snapshot<'_>) -> Option<PathBuf> {
    CLIENT.user_folder(snapshot.environment)
}
