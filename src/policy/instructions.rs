//! The files that agents obey. They look like documents, but a change to one changes what an
//! agent does.

use std::collections::BTreeSet;

use crate::model::layout;
use crate::project::snapshot::Snapshot;
use crate::text::paths;

/// Files that a client loads by itself, in whichever folder they lie. All are in lower case.
const RULE_NAMES: [&str; 20] = [
    "agents.md",
    "agent.md",
    "agents.override.md",
    "claude.md",
    "claude.local.md",
    "gemini.md",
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

/// The folders in which clients keep their rules, hooks, commands and skills.
const CLIENT_FOLDERS: [&str; 23] = [
    ".agent",
    ".agents",
    ".aiassistant",
    ".amazonq",
    ".augment",
    ".claude",
    ".clinerules",
    ".codebuddy",
    ".codex",
    ".continue",
    ".cursor",
    ".gemini",
    ".hermes",
    ".junie",
    ".kilocode",
    ".kiro",
    ".opencode",
    ".openhands",
    ".qoder",
    ".qwen",
    ".roo",
    ".trae",
    ".windsurf",
];
const GUIDANCE_ENDINGS: [&str; 3] = [".prompt.md", ".agent.md", ".chatmode.md"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Instruction {
    /// It binds every task.
    Rule,
    /// A skill, a memory or a prompt, which is followed when it is loaded.
    Guidance,
}

/// `is_in_skill` says whether the path lies in the folder of a skill, wherever that is.
pub(super) fn kind_of(path: &str, is_in_skill: impl FnOnce() -> bool) -> Option<Instruction> {
    let lower = path.to_lowercase();
    let name = paths::file_name(&lower);
    let has_folder = |wanted: &[&str]| lower.split('/').any(|part| wanted.contains(&part));
    let has_ending = |endings: &[&str]| endings.iter().any(|ending| name.ends_with(ending));

    let is_our_rule = [layout::POLICY, layout::RULES, layout::BOOT].contains(&path)
        || paths::is_within(path, "Agent/rules");
    let is_clients_rule = RULE_NAMES.contains(&name)
        || has_ending(&RULE_ENDINGS)
        || lower.ends_with(".junie/guidelines.md")
        || lower.starts_with('.') && lower.split('/').nth(1) == Some("rules")
        || has_folder(&CLIENT_FOLDERS)
            && has_folder(&["rules", "steering", "microagents", ".clinerules"]);
    if is_our_rule || is_clients_rule {
        return Some(Instruction::Rule);
    }

    let is_guidance = path == layout::QUEST
        || paths::is_within(path, layout::AGENT)
        || layout::is_skill_file(name)
        || has_folder(&CLIENT_FOLDERS)
        || has_folder(&["memory-bank"])
        || has_ending(&GUIDANCE_ENDINGS)
        || is_in_skill();
    is_guidance.then_some(Instruction::Guidance)
}

/// Files of any name that are rules because a boot step, an `@` import or a symbolic link in a
/// rule's place leads to them.
pub(super) fn loaded_by_rules(snapshot: &Snapshot<'_>) -> BTreeSet<String> {
    let tree = snapshot.tree;
    let root = paths::from_native(snapshot.root);

    let mut waiting = snapshot.chain("");
    waiting.retain(|path| path != layout::QUEST && !paths::is_within(path, layout::AGENT));
    for folder in ["", ".claude", ".github"] {
        // A folder that can't be listed can't be loaded from either.
        let names = tree.names(folder).unwrap_or_default();
        let files = names.iter().map(|name| paths::child(folder, name));
        waiting.extend(files.filter(|path| kind_of(path, || false) == Some(Instruction::Rule)));
    }

    let mut loaded = BTreeSet::new();
    while let Some(path) = waiting.pop() {
        if paths::escapes(&path) || !tree.is_file(&path) || !loaded.insert(path.clone()) {
            continue;
        }

        let real_path = tree.real_path(&path).unwrap_or_default();
        waiting.extend(paths::below(&real_path, &root).map(str::to_owned));

        let text = tree.text(&path).ok().flatten().unwrap_or_default();
        let imports = text
            .split_whitespace()
            .filter_map(|word| word.strip_prefix('@'));
        for import in imports {
            let target = import.trim_end_matches(['.', ',', ';', ':', ')']);
            waiting.push(paths::join(paths::parent(&path), target));
        }
    }
    loaded
}
