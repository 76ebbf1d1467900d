//! Where things lie in a project, relative to its root.

use crate::text::paths;

/// The newest on-disk format that this build reads and the one that it writes.
pub(crate) const FORMAT: u32 = 1;

pub(crate) const QUEST: &str = "Quest.md";
pub(crate) const AGENTS: &str = "AGENTS.md";
pub(crate) const GITIGNORE: &str = ".gitignore";

pub(crate) const AGENT: &str = "Agent";
pub(crate) const BOOT: &str = "Agent/BOOT.md";
pub(crate) const INDEX: &str = "Agent/INDEX.md";
pub(crate) const RULES: &str = "Agent/RULES.md";
pub(crate) const CONFIG: &str = "Agent/harness.toml";
pub(crate) const POLICY: &str = "Agent/policy.toml";
/// The project's own Chinese terms and shorthand, for recall.
pub(crate) const TERMS: &str = "Agent/terms.txt";

pub(crate) const MEMORY: &str = "Agent/memory";
pub(crate) const MEMORY_INDEX: &str = "Agent/memory/INDEX.md";
/// The further pages of the memory index.
pub(crate) const PERSONA_PAGES: &str = "Agent/memory/INDEX.d";

pub(crate) const SKILLS: &str = "Agent/skills";
pub(crate) const SKILLS_INDEX: &str = "Agent/skills/INDEX.md";
/// The further pages of the skills index.
pub(crate) const PAGES: &str = "Agent/skills/INDEX.d";
pub(crate) const ARCHIVE: &str = "Agent/skills/.archive";
pub(crate) const ISOLATED: &str = "Agent/skills/.isolated";

pub(crate) const RULE_FILES: &str = "Agent/rules";
/// It exists only while there are more rules than `Agent/INDEX.md` has room for.
pub(crate) const RULES_INDEX: &str = "Agent/rules/INDEX.md";

pub(crate) const QUESTS: &str = "Agent/quests";
pub(crate) const QUESTS_INDEX: &str = "Agent/quests/INDEX.md";

pub(crate) const TEMPLATES: &str = "Agent/templates";
pub(crate) const SKILL_TEMPLATE: &str = "Agent/templates/skill_template.md";
pub(crate) const MEMORY_TEMPLATE: &str = "Agent/templates/memory_template.md";
pub(crate) const EVOLUTION_TEMPLATE: &str = "Agent/templates/evolution_template.md";

/// What `harness` records for itself.
pub(crate) const RECORDS: &str = "Agent/.harness";
/// The files as the pack made them, for merging an upgrade.
pub(crate) const BASES: &str = "Agent/.harness/base";
/// What the pack has appended to each file, for telling it from the user's lines.
pub(crate) const APPENDED: &str = "Agent/.harness/appended";
pub(crate) const TEMPLATE_RECORD: &str = "Agent/.harness/template.toml";
pub(crate) const LAYERS: &str = "Agent/.harness/layers.toml";
pub(crate) const PROPOSALS: &str = "Agent/.harness/proposals";
pub(crate) const REJECTED: &str = "Agent/.harness/rejected";
pub(crate) const SOURCES: &str = "Agent/.harness/sources";
pub(crate) const IMPORTS: &str = "Agent/.harness/imports";
pub(crate) const LAST_ENTRIES: &str = "Agent/.harness/last-entry";

/// This machine's own state, which git never sees.
pub(crate) const LOCAL: &str = "Agent/.harness/local";
pub(crate) const SCOPES: &str = "Agent/.harness/local/scopes.toml";
pub(crate) const CHOSEN_PERSONA: &str = "Agent/.harness/local/persona";

pub(crate) const SKILL_FILE: &str = "SKILL.md";
pub(crate) const SUPPORT_FOLDER: &str = "RefAndTool";
pub(crate) const MEMORY_FILE: &str = "MEM.md";
pub(crate) const EVOLUTION_FILE: &str = "EVO.md";

/// What the boot chain needs besides a persona.
pub(crate) const CORE_FILES: [&str; 6] = [QUEST, BOOT, INDEX, RULES, MEMORY_INDEX, SKILLS_INDEX];
pub(crate) const INDEXES: [&str; 3] = [INDEX, MEMORY_INDEX, SKILLS_INDEX];

/// The indexes that are no part of the boot, and that a tree need not have.
pub(crate) const SIDE_INDEXES: [&str; 2] = [QUESTS_INDEX, RULES_INDEX];

/// Where an index goes on once it is too long for the boot.
pub(crate) const PAGE_FOLDERS: [&str; 2] = [PERSONA_PAGES, PAGES];

pub(crate) const MIB: u64 = 1024 * 1024;

/// Whether a path from the project's root is Quest.md, `Agent/` or something in it.
pub(crate) fn is_of_tree(path: &str) -> bool {
    path == QUEST || path.split('/').next() == Some(AGENT)
}

/// How large a text file at this path may be.
pub(crate) fn size_limit(path: &str) -> u64 {
    if paths::file_name(path) == MEMORY_FILE {
        16 * MIB
    } else {
        MIB
    }
}

/// One of the three indexes, a page of one, or a side index.
pub(crate) fn is_index(path: &str) -> bool {
    INDEXES.contains(&path) || is_page(path) || SIDE_INDEXES.contains(&path)
}

/// Whether a file at `path` would be one of the harness's rules.
pub(crate) fn is_rule_file(path: &str) -> bool {
    let is_for_people = paths::file_name(path).eq_ignore_ascii_case("README.md");
    paths::is_within(path, RULE_FILES)
        && paths::is_markdown(path)
        && path != RULES_INDEX
        && !is_for_people
}

pub(crate) fn rule_file_of(name: &str) -> String {
    format!("{RULE_FILES}/{name}.md")
}

pub(crate) fn is_past_quest(path: &str) -> bool {
    let is_hidden = paths::file_name(path).starts_with('.');
    paths::parent(path) == QUESTS && paths::is_markdown(path) && path != QUESTS_INDEX && !is_hidden
}

/// Whether `path` is one of the further pages of an index.
pub(crate) fn is_page(path: &str) -> bool {
    PAGE_FOLDERS.contains(&paths::parent(path)) && paths::is_markdown(path)
}

/// Whether `path` lies among the archived or the isolated skills.
pub(crate) fn is_set_aside(path: &str) -> bool {
    paths::is_within(path, ARCHIVE) || paths::is_within(path, ISOLATED)
}

/// `name` is a file name, not a path.
pub(crate) fn is_skill_file(name: &str) -> bool {
    name.eq_ignore_ascii_case(SKILL_FILE)
}

/// The merge base of a file that a pack made. The suffix keeps other tools' scans for `SKILL.md`
/// from finding the copy.
pub(crate) fn base_of(path: &str) -> String {
    format!("{BASES}/{path}.base")
}

/// Where the new version of a file goes when it can't be merged.
pub(crate) fn update_beside(path: &str) -> String {
    format!("{path}.update")
}

/// The file that holds the highest id that a persona's memory has ever had.
pub(crate) fn last_entry_of(persona: &str) -> String {
    format!("{LAST_ENTRIES}/{persona}")
}

/// The file that exists once this machine has drafted a skill from that entry.
pub(crate) fn distilled_mark_of(persona: &str, id: &str) -> String {
    format!("{LOCAL}/distilled/{persona}/{id}")
}

/// The file at `path` within a skill, as it came from elsewhere.
pub(crate) fn source_base_of(skill: &str, path: &str) -> String {
    format!("{}/files/{path}.base", source_of(skill))
}

/// The folder with the provenance and the merge bases of a skill that came from elsewhere.
pub(crate) fn source_of(skill: &str) -> String {
    format!("{SOURCES}/{skill}")
}
