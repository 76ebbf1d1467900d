//! What is imported, and under which name.

use serde_json::json;

use super::{UI, UI_COPY, UI_TEXT, header, imported, outcome, with};
use crate::scratch::{Scratch, has, lacks};

#[test]
fn without_a_harness_it_names_init() {
    has(Scratch::empty().refuses("import"), "harness init");
}

#[test]
fn a_file_that_clients_start_from_is_imported_only_by_name() {
    let scratch = with(&[]);
    scratch.append("AGENTS.md", "\nUse tabs.\n");

    assert_eq!(outcome(&scratch, "", "AGENTS.md")["state"], "left");
    scratch.ok("import AGENTS.md --move");

    has(scratch.read("Agent/rules/agents-md.md"), "Use tabs.");
    lacks(scratch.read("Agent/rules/agents-md.md"), "Quest.md");
    has(scratch.read("AGENTS.md"), "Use tabs.");
}

#[test]
fn a_path_limits_the_import() {
    let scratch = with(&[(UI, UI_TEXT), (".cursorrules", "Use tabs.\n")]);
    scratch.ok("-C .cursor import rules");

    assert!(scratch.exists(UI_COPY));
    assert!(!scratch.exists("Agent/rules/cursorrules.md"));
}

#[test]
fn any_named_document_becomes_a_rule() {
    let scratch = with(&[("docs/style.md", "# House style\n\nBe plain.\n")]);
    scratch.ok("import docs/style.md");

    assert_eq!(
        header(&scratch, "Agent/rules/style.md")["description"],
        "House style"
    );
}

#[test]
fn a_missing_path_is_refused_by_name() {
    has(
        with(&[]).refuses("import nothing.md"),
        "nothing.md: there is no such file",
    );
}

#[test]
fn an_ignored_file_enters_a_tracked_tree_only_by_name() {
    let scratch = with(&[(UI, UI_TEXT), (".cursor/.gitignore", "rules/\n")]);

    has(scratch.ok("import"), "git ignores it");
    assert!(!scratch.exists(UI_COPY));

    scratch.ok(&format!("import {UI}"));
    assert!(scratch.exists(UI_COPY));
}

#[test]
fn namesakes_are_told_apart_by_their_clients() {
    let scratch = with(&[(UI, UI_TEXT)]);
    scratch.ok("add-rule ui --description Mine");
    let mine = scratch.read(UI_COPY);
    scratch.ok("import");

    assert_eq!(scratch.read(UI_COPY), mine);
    has(
        scratch.read("Agent/rules/ui-cursor.md"),
        "No inline styles.",
    );
}

#[test]
fn identical_rules_of_two_clients_share_a_copy() {
    let other = ".windsurf/rules/style.md";
    let scratch = imported(&[
        (UI, UI_TEXT),
        (
            other,
            "---\ntrigger: glob\nglobs: *.tsx\n---\nNo inline styles.\n",
        ),
    ]);

    assert_eq!(
        header(&scratch, UI_COPY)["imported-from"],
        json!([UI, other])
    );
    assert!(!scratch.exists("Agent/rules/style.md"));
}

#[test]
#[cfg_attr(windows, ignore = "needs symbolic links")]
fn a_linked_folder_is_imported_once() {
    let scratch = with(&[(".agents/skills/ship/SKILL.md", "Ship it.\n")]);
    scratch.sh("mkdir .claude && ln -s ../.agents/skills .claude/skills");

    assert_eq!(
        scratch.json("import")["originals"]
            .as_array()
            .unwrap()
            .len(),
        1
    );
}

#[test]
#[cfg_attr(windows, ignore = "needs symbolic links")]
fn a_link_out_of_the_repository_is_not_followed() {
    let scratch = with(&[]);
    scratch.sh("echo private > ../outside.md && ln -s ../outside.md .cursorrules");

    has(scratch.exits(1, "import"), "outside the repository");
    assert!(!scratch.exists("Agent/rules"));
}

#[test]
fn chinese_names_stay() {
    let scratch = imported(&[
        (".cursor/rules/代码 规范.mdc", "不要内联样式。\n"),
        (".claude/commands/发布.md", "打标签。\n"),
    ]);

    has(scratch.read("Agent/rules/代码-规范.md"), "不要内联样式。");
    has(scratch.ok("skill list"), "发布");
}

#[test]
fn an_unreadable_file_costs_only_itself() {
    let scratch = with(&[(UI, UI_TEXT), (".gemini/commands/bad.toml", "prompt = \n")]);

    has(
        scratch.exits(1, "import"),
        ".gemini/commands/bad.toml: it is no valid TOML",
    );
    assert!(scratch.exists(UI_COPY));
}

#[test]
fn a_dry_run_shows_the_plan_and_the_costs() {
    let scratch = with(&[(UI, UI_TEXT)]);
    let before = scratch.files();
    let said = scratch.ok("import --dry-run");

    has(&said, "→ Agent/rules/ui.md (by path)");
    has(&said, "Tokens, before and after");
    assert_eq!(scratch.files(), before);
}

#[test]
fn an_ignored_page_of_a_shared_memory_bank_is_left_out() {
    let scratch = with(&[
        ("memory-bank/brief.md", "A shop.\n"),
        ("memory-bank/mine.md", "Private.\n"),
    ]);
    scratch.write(".git/info/exclude", "/memory-bank/mine.md\n");

    has(scratch.run("import").said, "memory-bank/mine.md: left out");
    assert!(!scratch.exists("Agent/memory/coder/memory-bank/mine.md"));
}
