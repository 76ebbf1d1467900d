//! Gemini CLI.

mod extension;
mod headless;
mod history;
mod own_rules;
mod subagent;
mod transcript;
mod trust;

use std::path::PathBuf;

use anyhow::Result;
use serde_json::Value;

use super::client::{
    Client, CompactionMark, FolderVariable, HookProtocol, TranscriptFormat, UserFiles,
};
use super::reader::{OnCallKind, OnCallPlace, Reading};
use super::shared::binary::Binary;
use super::shared::diagnosis::Diagnosis;
use super::shared::dialect::{DelegatingTool, Dialect, EventType, PayloadField, ToolType};
use super::shared::hook_json::{DecisionReply, HookGroup, NestedReply, hook_command, to_json};
use super::shared::json_file::{self, JsonSetting};
use super::shared::piece::{Piece, Selection, WiringTarget};
use super::shared::plugin::PluginSupport;
use super::shared::pointer::{Pointer, UsersRules};

use super::shared::released::ReleasedHooks;
use crate::model::event::{Reply, SizeLimit, ToolContext};
use crate::model::words::Language;
use crate::project::root::{self, GitMode};
use crate::project::snapshot::Snapshot;
use crate::text::paths;
use crate::text::region::Region;

pub(super) static CLIENT: Client = Client {
    name: "gemini",
    title: "Gemini CLI",
    signs: &[FOLDER, INSTRUCTIONS],
    instruction_file: Some(INSTRUCTIONS),
    skill_folders: &[".gemini/skills"],
    own_rules: own_rules::OWN_RULES,
    reading: READING,
    pieces,
    next_step: Some(HOW_TO_TRUST),
    user_files: UserFiles {
        moved_by: Some(FolderVariable::Parent("GEMINI_CLI_HOME")),
        plugin: Some(PluginSupport {
            enabled: extension::enabled,
            // An extension brings hooks only, so the project's settings matter as much as ever.
            diagnose: |snapshot, _| diagnose(snapshot),
        }),
        ..UserFiles::new(FOLDER, ".gemini/GEMINI.md")
    },
    diagnose,
    dialect: DIALECT,
    hooks: Some(HookProtocol {
        size_limit: SizeLimit::Characters(30_000),
        // Start context is glued to the first prompt, which `--resume` then loses.
        boots_at_prompt: true,
        may_skip_start: false,
        may_skip_prompt: false,
        may_skip_stop: false,
        keeps_start_context: true,
        tool_context: ToolContext::After,
        // `PreCompress` is no help: it comes before every model call, compacting or not.
        compaction_mark: Some(CompactionMark::Anyones(history::COMPACTION_MARK)),
        replay_history: Some(history::read),
        project_variable: Some("GEMINI_PROJECT_DIR"),
        reply,
    }),
    transcripts: Some(TranscriptFormat {
        recognises: transcript::recognises,
        read: transcript::read,
        newest: |snapshot| transcript::newest(snapshot, &user_folder(snapshot)?),
        export: None,
    }),
    headless: Some(headless::RUNNER),
};

const READING: Reading = Reading {
    on_call: &[
        OnCallPlace::skills(".agents/skills"),
        OnCallPlace::skills(".gemini/skills"),
        OnCallPlace::new(OnCallKind::Command, ".gemini/commands", ".toml"),
        OnCallPlace::subagents(".gemini/agents"),
    ],
    further_files: own_rules::further_files,
    without_agents_md: Some(
        "it looks for GEMINI.md; add AGENTS.md to `context.fileName` in .gemini/settings.json",
    ),
    ..Reading::USUAL
};

const DIALECT: Dialect = Dialect {
    events: &[
        ("SessionStart", EventType::Start),
        ("BeforeAgent", EventType::Prompt),
        ("BeforeTool", EventType::BeforeTool),
        ("AfterTool", EventType::AfterTool),
        ("AfterAgent", EventType::Stop),
    ],
    tools: &[
        ("run_shell_command", ToolType::Shell),
        ("read_file", ToolType::Read),
        ("read_many_files", ToolType::ReadEach("include")),
        ("list_directory", ToolType::List),
        ("glob", ToolType::Glob),
        ("grep_search", ToolType::Grep),
        ("search_file_content", ToolType::Grep),
        ("write_file", ToolType::Edit),
        ("replace", ToolType::Edit),
    ],
    fields: &[
        (PayloadField::Path, "dir_path"),
        (PayloadField::CommandFolder, "dir_path"),
        (PayloadField::SearchedFiles, "include_pattern"),
        (PayloadField::MostLines, "end_line"),
    ],
    prompt_starts_after: Some("</hook_context>"),
    // It drops what a hook adds to a failed call. A subagent's end counts all the same.
    is_irrelevant: |payload| has_failed(payload) && payload["tool_name"] != subagent::TOOL,
    delegating_tool: Some(DelegatingTool {
        name: subagent::TOOL,
        has_failed,
        with_brief: subagent::with_brief,
    }),
    ..Dialect::EMPTY
};

const FOLDER: &str = ".gemini";
const INSTRUCTIONS: &str = "GEMINI.md";
const SETTINGS: &str = ".gemini/settings.json";
const IGNORE_FILE: &str = ".geminiignore";
const IGNORE_EXCEPTIONS: &str = "!Quest.md\n!Agent/\n";
const WATCHED_TOOLS: &str = "run_shell_command|read_file|read_many_files|list_directory|glob|\
                             grep_search|write_file|replace|invoke_agent|mcp_.*";
const TIMEOUT_MILLISECONDS: u32 = 10_000;
/// The key of a message.
const HOW_TO_TRUST: &str = "trust-gemini";

const RELEASED_TOOLS: &str = "run_shell_command|read_file|read_many_files|list_directory|glob|\
                              grep_search|write_file|replace";
const RELEASED: ReleasedHooks = ReleasedHooks::new(&[
    ("BeforeAgent", None),
    ("BeforeTool", Some(RELEASED_TOOLS)),
    ("AfterTool", Some(RELEASED_TOOLS)),
    ("AfterAgent", None),
]);

fn pieces(target: &WiringTarget<'_>) -> Vec<Piece> {
    let binary = target.binary();
    let settings = vec![
        hook(binary, "BeforeAgent", None),
        hook(binary, "BeforeTool", Some(WATCHED_TOOLS)),
        // The result of any tool may have to bring the boot back.
        hook(binary, "AfterTool", Some(".*")),
        hook(binary, "AfterAgent", None),
        JsonSetting::Replaces(&RELEASED),
        // Or the whole of Agent/ is listed in its first request.
        JsonSetting::Preference {
            path: "context.includeDirectoryTree",
            value: false.into(),
        },
    ];

    let mut pieces = vec![Piece::json(SETTINGS, settings)];
    pieces.extend(pointer(target));

    // It refuses to read what git ignores.
    if target.is_private() {
        let region = Region::hashed("readable").with_wording(|| IGNORE_EXCEPTIONS.into());
        pieces.push(Piece::region(IGNORE_FILE, region, IGNORE_EXCEPTIONS));
    }

    pieces
}

/// It would load AGENTS.md twice if `context.fileName` named that and GEMINI.md imported it.
fn pointer(target: &WiringTarget<'_>) -> Vec<Piece> {
    let pointer = Pointer {
        target,
        client: CLIENT.name,
        file: INSTRUCTIONS,
    };
    if target.selection == Selection::Possible {
        return pointer.both_forms();
    }

    let users = UsersRules::of(target.snapshot, CLIENT.name);
    if users.lead_to_agents_file(CLIENT.own_rules, user_folder(target.snapshot)) {
        pointer.beside_agents_file()
    } else {
        pointer.instead_of_agents_file()
    }
}

fn hook(binary: Binary, event: &'static str, matcher: Option<&'static str>) -> JsonSetting {
    let group = HookGroup::new(
        hook_command(binary, CLIENT.name),
        matcher,
        TIMEOUT_MILLISECONDS,
    );

    JsonSetting::hook(event, group)
}

fn has_failed(payload: &Value) -> bool {
    !payload["tool_response"]["error"].is_null()
}

fn reply(reply: &Reply, event: &str) -> Option<Value> {
    Some(match reply {
        Reply::Context(text) => to_json(NestedReply::context(event, text)),
        Reply::Deny(reason) => to_json(DecisionReply::deny(reason)),
        Reply::Continue(reason) => to_json(DecisionReply::block(reason)),
    })
}

fn diagnose(snapshot: &Snapshot<'_>) -> Result<Vec<Diagnosis>> {
    let settings = json_file::read(snapshot.tree, SETTINGS)?;
    let folder = user_folder(snapshot).unwrap_or_default();
    let user_file = paths::from_native(&folder.join("settings.json"));
    let user_settings = json_file::read(snapshot.tree, &user_file)?;
    let mut findings = Vec::new();

    // The project's setting overrides the user's.
    let switch = [(SETTINGS, &settings), (&user_file, &user_settings)]
        .into_iter()
        .find_map(|(file, settings)| Some((file, settings["hooksConfig"]["enabled"].as_bool()?)));
    if let Some((file, false)) = switch {
        findings.push(Diagnosis::broken(
            format!("{file} sets `hooksConfig.enabled` to false, so no hook runs"),
            "remove that setting",
        ));
    }

    if snapshot.environment.cwd != snapshot.work_root {
        findings.push(Diagnosis::caution(
            "started in this subfolder, it runs none of the project's hooks and can't read Agent/",
            "start it in the project's root",
        ));
    }

    if ignores_harness(snapshot, &settings)? {
        findings.push(Diagnosis::broken(
            format!("it can't read the git-ignored tree, as {IGNORE_FILE} lacks `!Agent/`"),
            "run `harness connect gemini`",
        ));
    }

    if settings["context"]["includeDirectoryTree"] != false {
        findings.push(Diagnosis::caution(
            "it lists all of Agent/ in its first request",
            format!("set `context.includeDirectoryTree` to false in {SETTINGS}"),
        ));
    }

    let checks_trust = user_settings["security"]["folderTrust"]["enabled"] != false;
    if !trust::is_trusted(snapshot, &folder, checks_trust)? {
        findings.push(Diagnosis::caution(
            "this folder is not recorded as trusted, and `--skip-trust` runs no hooks",
            Language::En.message(HOW_TO_TRUST),
        ));
    }

    Ok(findings)
}

fn ignores_harness(snapshot: &Snapshot<'_>, settings: &Value) -> Result<bool> {
    let rules = snapshot.tree.text(IGNORE_FILE)?.unwrap_or_default();
    let is_excepted = rules
        .lines()
        .any(|rule| rule.trim().replace('/', "") == "!Agent");
    let heeds_git = settings["context"]["fileFiltering"]["respectGitIgnore"] != false;

    Ok(!is_excepted && heeds_git && matches!(root::mode(snapshot.root), Ok(GitMode::Private)))
}

fn user_folder(snapshot: &Snapshot<'_>) -> Option<PathBuf> {
    CLIENT.user_folder(snapshot.environment)
}
