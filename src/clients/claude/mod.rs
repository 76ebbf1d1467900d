//! Claude Code.

mod headless;
mod own_rules;
mod plugin;
mod pointer;
mod transcript;

use anyhow::Result;

use super::client::{Client, FolderVariable, HookProtocol, TranscriptFormat, UserFiles};
use super::reader::{OnCallPlace, Reading};
use super::shared::binary::Binary;
use super::shared::diagnosis::Diagnosis;
use super::shared::dialect::{Dialect, EventType, ToolType};
use super::shared::hook_json::{self, HookGroup};
use super::shared::json_file::{self, JsonSetting};
use super::shared::piece::{Piece, Visibility, WiringTarget};
use super::shared::plugin::PluginSupport;
use super::shared::released::ReleasedHooks;
use crate::model::event::{SizeLimit, ToolContext};
use crate::model::layout;
use crate::project::snapshot::Snapshot;
use crate::text::region::Region;

pub(super) static CLIENT: Client = Client {
    name: "claude",
    title: "Claude Code",
    signs: &[FOLDER, SHARED.instructions, PERSONAL.instructions],
    instruction_file: Some(SHARED.instructions),
    skill_folders: &[".claude/skills"],
    own_rules: own_rules::OWN_RULES,
    reading: READING,
    pieces,
    next_step: None,
    user_files: UserFiles {
        import_prefix: "@",
        moved_by: Some(FolderVariable::Itself("CLAUDE_CONFIG_DIR")),
        plugin: Some(PLUGIN),
        ..UserFiles::new(FOLDER, ".claude/CLAUDE.md")
    },
    diagnose,
    dialect: DIALECT,
    hooks: Some(HookProtocol {
        size_limit: SizeLimit::Characters(9900),
        boots_at_prompt: false,
        may_skip_start: false,
        may_skip_prompt: false,
        may_skip_stop: false,
        keeps_start_context: true,
        tool_context: ToolContext::Before,
        compaction_mark: None,
        replay_history: None,
        project_variable: Some("CLAUDE_PROJECT_DIR"),
        reply: hook_json::standard_reply,
    }),
    transcripts: Some(TranscriptFormat {
        recognises: transcript::recognises,
        read: transcript::read,
        newest: |snapshot| {
            let folder = CLIENT.user_folder(snapshot.environment)?;
            transcript::newest(snapshot, &folder)
        },
        export: None,
    }),
    headless: Some(headless::RUNNER),
};

const READING: Reading = Reading {
    on_call: &[
        OnCallPlace::skills(".claude/skills"),
        OnCallPlace::commands(".claude/commands").listed(),
        OnCallPlace::subagents(".claude/agents"),
    ],
    without_agents_md: Some(
        "a CLAUDE.md takes its place; put the line `@AGENTS.md` into a CLAUDE.md beside it",
    ),
    further_files: own_rules::further_files,
    ..Reading::USUAL
};

const DIALECT: Dialect = Dialect {
    events: &[
        ("SessionStart", EventType::Start),
        ("SubagentStart", EventType::SubagentStart),
        ("UserPromptSubmit", EventType::Prompt),
        ("PreToolUse", EventType::BeforeTool),
        ("PostToolUse", EventType::AfterTool),
        ("Stop", EventType::Stop),
    ],
    tools: &[
        ("Bash", ToolType::Shell),
        ("Monitor", ToolType::Shell),
        ("PowerShell", ToolType::PowerShell),
        ("Read", ToolType::Read),
        ("LS", ToolType::List),
        ("Glob", ToolType::Glob),
        ("Grep", ToolType::Grep),
        ("Edit", ToolType::Edit),
        ("MultiEdit", ToolType::Edit),
        ("Write", ToolType::Edit),
        ("NotebookEdit", ToolType::Edit),
    ],
    ..Dialect::EMPTY
};

const FOLDER: &str = ".claude";
const WATCHED_TOOLS: &str =
    "Bash|Read|Glob|Grep|Edit|MultiEdit|Write|NotebookEdit|mcp__.*|Monitor|PowerShell";
const TIMEOUT_SECONDS: u32 = 10;

const RELEASED: ReleasedHooks = ReleasedHooks::new(&[
    ("SessionStart", None),
    ("UserPromptSubmit", None),
    (
        "PreToolUse",
        Some("Bash|Read|Glob|Grep|Edit|MultiEdit|Write|NotebookEdit"),
    ),
    ("Stop", None),
]);

/// It reads two sets of these in a project: one meant for git, and one that is not.
struct ProjectFiles {
    settings: &'static str,
    instructions: &'static str,
}

const SHARED: ProjectFiles = ProjectFiles {
    settings: ".claude/settings.json",
    instructions: pointer::SHARED_FILE,
};

const PERSONAL: ProjectFiles = ProjectFiles {
    settings: ".claude/settings.local.json",
    instructions: pointer::PERSONAL_FILE,
};

const PLUGIN: PluginSupport = PluginSupport {
    enabled: |snapshot, folder| {
        plugin::enabled(snapshot, folder, &[PERSONAL.settings, SHARED.settings])
    },
    diagnose: |snapshot, _| diagnose(snapshot),
};

fn pieces(target: &WiringTarget<'_>) -> Vec<Piece> {
    let files = if target.is_private() {
        PERSONAL
    } else {
        SHARED
    };
    let binary = target.binary();
    let hooks = vec![
        hook(binary, "SessionStart", None),
        hook(binary, "SubagentStart", None),
        hook(binary, "UserPromptSubmit", None),
        hook(binary, "PreToolUse", Some(WATCHED_TOOLS)),
        hook(binary, "Stop", None),
        JsonSetting::Replaces(&RELEASED),
    ];

    let mut pieces = vec![Piece::json(files.settings, hooks)];
    pieces.extend(pointer::pieces(target));

    if target.visibility == Visibility::Private {
        let region = Region::hashed("claude").with_wording(ignore_rules);
        pieces.push(Piece::region(layout::GITIGNORE, region, ignore_rules()));
    }

    pieces
}

fn hook(binary: Binary, event: &'static str, matcher: Option<&'static str>) -> JsonSetting {
    let mut command = hook_json::hook_command(binary, CLIENT.name);

    // Its hooks run in whichever folder the agent has changed to.
    if binary == Binary::Dependency {
        command.insert_str(0, "\"$CLAUDE_PROJECT_DIR\"/");
    }

    JsonSetting::hook(event, HookGroup::new(command, matcher, TIMEOUT_SECONDS))
}

fn ignore_rules() -> String {
    format!("/{}\n/{}\n", PERSONAL.settings, PERSONAL.instructions)
}

/// It reads the personal settings at the top of the main checkout, in whichever worktree it starts.
pub(super) fn serves_worktrees(snapshot: &Snapshot<'_>, piece: &Piece) -> bool {
    piece.path == PERSONAL.settings && snapshot.tree.exists(".git")
}

fn diagnose(snapshot: &Snapshot<'_>) -> Result<Vec<Diagnosis>> {
    let mut findings = Vec::from_iter(pointer::diagnose(snapshot));

    for path in [SHARED.settings, PERSONAL.settings] {
        if json_file::read(snapshot.tree, path)?["disableAllHooks"] == true {
            findings.push(Diagnosis::broken(
                format!("{path} sets `disableAllHooks`"),
                "remove that setting",
            ));
        }
    }

    let has_plugin = matches!(CLIENT.installed_plugin(snapshot), Ok(Some(_)));
    let reaches_subfolders = has_plugin || snapshot.tree.exists(PERSONAL.settings);
    if snapshot.environment.cwd != snapshot.work_root && !reaches_subfolders {
        findings.push(Diagnosis::caution(
            "started in this subfolder, it runs no hooks",
            "start it in the project's root",
        ));
    }

    Ok(findings)
}
