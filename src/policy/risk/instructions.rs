//! The files that agents obey. They look like documents, but a change to one changes what an
//! agent does.

use std::collections::BTreeSet;

use crate::clients;
use crate::model::layout;
use crate::project::snapshot::Snapshot;
use crate::project::tree::Tree;
use crate::text::paths;

/// Files that some client loads by itself, in whichever folder they lie, besides those that
/// `clients` names. All are in lower case.
const RULE_NAMES: [&str; 18] = [
    "agents.md",
    "agent.md",
    "agents.override.md",
    "claude.local.md",
    "qwen.md",
    "warp.md",
    "crush.md",
    "conventions.md",
    ".goosehints",
    "hermes.md",
    ".hermes.md",
    "soul.md",
    "copilot-instructions.md",
    ".cursorrules",
    ".windsurfrules",
    ".clinerules",
    ".roorules",
    ".rules",
];
const RULE_ENDINGS: [&str; 2] = [".mdc", ".instructions.md"];

/// Where the clients that we don't connect to keep their rules, hooks, commands and skills.
const OTHER_CLIENT_FOLDERS: [&str; 17] = [
    ".agent",
    ".agents",
    ".aiassistant",
    ".amazonq",
    ".augment",
    ".clinerules",
    ".codebuddy",
    ".continue",
    ".junie",
    ".kilocode",
    ".kiro",
    ".openhands",
    ".qoder",
    ".qwen",
    ".roo",
    ".trae",
    ".windsurf",
];

/// Inside a client's folder, these hold rules.
const RULE_FOLDERS: [&str; 4] = ["rules", "steering", "microagents", ".clinerules"];
const GUIDANCE_ENDINGS: [&str; 3] = [".prompt.md", ".agent.md", ".chatmode.md"];

/// The folders whose rule files are searched for imports and links. The first is the root.
const TOP_RULE_FOLDERS: [&str; 3] = ["", ".claude", ".github"];

/// When an agent follows a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum InstructionKind {
    /// It binds every task.
    Rule,
    /// A skill, a memory or a prompt, which is followed when it is loaded.
    Guidance,
}

/// What the place and the name of a file make it, if agents obey it at all.
pub(super) fn kind_of(tree: &dyn Tree, path: &str) -> Option<InstructionKind> {
    if is_rule(path) {
        Some(InstructionKind::Rule)
    } else if is_guidance(path) || is_in_skill(tree, path) {
        Some(InstructionKind::Guidance)
    } else {
        None
    }
}

/// Files of any name that are rules because a boot step, an `@` import or a symbolic link in a
/// rule's place leads to them.
pub(super) fn loaded_by_rules(snapshot: &Snapshot<'_>, tree: &dyn Tree) -> BTreeSet<String> {
    let root = paths::from_native(snapshot.work_root);

    let mut waiting = snapshot.chain("");
    waiting.retain(|path| !layout::is_of_tree(path));
    waiting.extend(top_rule_files(tree));

    let mut loaded = BTreeSet::new();
    while let Some(path) = waiting.pop() {
        if paths::escapes(&path) || !tree.is_file(&path) || !loaded.insert(path.clone()) {
            continue;
        }

        let real_path = tree.real_path(&path).unwrap_or_default();
        if let Some(link_target) = paths::below(&real_path, &root) {
            waiting.push(link_target.to_owned());
        }

        let text = tree.text(&path).ok().flatten().unwrap_or_default();
        for import in imports(&text) {
            waiting.push(paths::join(paths::parent(&path), import));
        }
    }

    log::debug!("files that are loaded as rules: {loaded:?}");
    loaded
}

fn is_rule(path: &str) -> bool {
    [layout::POLICY, layout::RULES, layout::BOOT].contains(&path)
        || paths::is_within(path, "Agent/rules")
        || is_clients_rule(&path.to_lowercase())
}

fn is_clients_rule(lower: &str) -> bool {
    let is_in_hidden_rules = lower.starts_with('.') && lower.split('/').nth(1) == Some("rules");
    let is_in_clients_rules = is_in_client_folder(lower) && has_component(lower, &RULE_FOLDERS);

    is_rule_name(paths::file_name(lower))
        || has_ending(lower, &RULE_ENDINGS)
        || lower.ends_with(".junie/guidelines.md")
        || is_in_hidden_rules
        || is_in_clients_rules
}

fn is_rule_name(name: &str) -> bool {
    RULE_NAMES.contains(&name)
        || clients::instruction_files().any(|file| file.eq_ignore_ascii_case(name))
}

fn is_in_client_folder(lower: &str) -> bool {
    paths::parent(lower).split('/').any(clients::owns_name)
        || has_component(lower, &OTHER_CLIENT_FOLDERS)
}

fn is_guidance(path: &str) -> bool {
    let lower = path.to_lowercase();

    layout::is_of_tree(path)
        || layout::is_skill_file(paths::file_name(&lower))
        || is_in_client_folder(&lower)
        || has_component(&lower, &["memory-bank"])
        || has_ending(&lower, &GUIDANCE_ENDINGS)
}

/// Whether the path lies in the folder of a skill, wherever that is.
fn is_in_skill(tree: &dyn Tree, path: &str) -> bool {
    paths::ancestors(path).any(|folder| tree.is_file(&paths::child(folder, layout::SKILL_FILE)))
}

fn has_component(path: &str, wanted: &[&str]) -> bool {
    path.split('/').any(|component| wanted.contains(&component))
}

fn has_ending(path: &str, endings: &[&str]) -> bool {
    let name = paths::file_name(path);

    endings.iter().any(|ending| name.ends_with(ending))
}

fn top_rule_files(tree: &dyn Tree) -> Vec<String> {
    let mut files = Vec::new();

    for folder in TOP_RULE_FOLDERS {
        // A folder that can't be listed can't be loaded from either.
        let names = tree.names(folder).unwrap_or_default();
        files.extend(names.iter().map(|name| paths::child(folder, name)));
    }

    files.retain(|path| is_rule(path));
    files
}

/// The path of each `@path`, without the punctuation that follows it in a sentence.
fn imports(text: &str) -> impl Iterator<Item = &str> {
    text.split_whitespace()
        .filter_map(|word| word.strip_prefix('@'))
        .map(|import| import.trim_end_matches(['.', ',', ';', ':', ')']))
}
