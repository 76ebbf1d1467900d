//! `import --move`

use super::{UI, UI_COPY, UI_TEXT, imported, outcome, with};
use crate::scratch::{Scratch, has};

fn why_it_stays(scratch: &Scratch, source: &str) -> String {
    let outcome = outcome(scratch, "--move", source);

    assert!(scratch.exists(source));
    outcome["stays"].as_str().unwrap().to_owned()
}

#[test]
fn a_rule_that_hooks_bring_goes_also_after_an_earlier_copy() {
    let scratch = imported(&[(UI, UI_TEXT)]);
    scratch.ok("connect cursor");
    let clients = scratch.json("import --move")["clients"].clone();
    let cursor = clients
        .as_array()
        .unwrap()
        .iter()
        .find(|client| client["name"] == "cursor")
        .unwrap();

    assert!(!scratch.exists(".cursor/rules") && scratch.exists(UI_COPY));
    assert_ne!(cursor["before"]["paths"], 0);
    assert_eq!(cursor["after"]["paths"], 0);
}

#[test]
fn a_connected_client_keeps_its_commands_and_subagents() {
    let scratch = with(&[
        (".claude/commands/a.md", "Tag it.\n"),
        (".claude/agents/b.md", "Be strict.\n"),
    ]);
    scratch.ok("connect claude");

    has(
        why_it_stays(&scratch, ".claude/commands/a.md"),
        "Claude Code offers it as a command",
    );
    has(
        why_it_stays(&scratch, ".claude/agents/b.md"),
        "Claude Code runs it as a subagent",
    );
}

#[test]
fn a_client_that_is_not_connected_is_mentioned() {
    has(
        with(&[(UI, UI_TEXT)]).run("import --move").said,
        "Cursor is not connected",
    );
}

#[test]
fn a_changed_original_stays() {
    let scratch = imported(&[(UI, UI_TEXT)]);
    scratch.append(UI, "No ids.\n");

    has(why_it_stays(&scratch, UI), "changed");
}

#[test]
fn an_original_whose_copy_is_gone_stays() {
    let scratch = imported(&[(UI, UI_TEXT)]);
    scratch.sh("rm Agent/rules/ui.md");

    has(why_it_stays(&scratch, UI), "no copy");
}

#[test]
fn a_tracked_original_stays_beside_a_private_harness() {
    let scratch = Scratch::init("");
    scratch.write(UI, UI_TEXT);
    scratch.commit();

    has(why_it_stays(&scratch, UI), "your team would lose it");
}

#[test]
fn an_original_that_a_document_links_stays() {
    let scratch = with(&[
        (UI, UI_TEXT),
        ("docs/a.md", "See [it](../.cursor/rules/ui.mdc).\n"),
    ]);

    has(why_it_stays(&scratch, UI), "docs/a.md refers to it");
}

#[test]
fn a_rule_that_pulls_in_a_file_stays() {
    let rule = ".claude/rules/ui.md";
    let scratch = with(&[
        (rule, "Follow @../../style.md.\n"),
        ("style.md", "Be plain.\n"),
    ]);

    has(why_it_stays(&scratch, rule), "pulls in style.md");
}

#[test]
fn a_skill_with_a_file_that_was_left_out_stays() {
    let scratch = with(&[
        (".claude/skills/a/SKILL.md", "Ship.\n"),
        (".claude/skills/a/.env", "KEY=1\n"),
    ]);

    has(why_it_stays(&scratch, ".claude/skills/a"), "not copied");
}

#[test]
#[cfg_attr(windows, ignore = "needs symbolic links")]
fn a_link_goes_and_the_document_behind_it_stays() {
    let scratch = with(&[("docs/style.md", "Be plain.\n")]);
    scratch.sh("ln -s docs/style.md .cursorrules");
    scratch.ok("import --move");

    assert!(scratch.exists("docs/style.md") && !scratch.exists(".cursorrules"));
}

#[test]
fn a_skill_in_the_place_of_a_link_stays() {
    let scratch = with(&[(".claude/skills/ship/SKILL.md", "Ship it.\n")]);
    scratch.append("Agent/harness.toml", "\n[skills]\nlink = true\n");

    has(
        why_it_stays(&scratch, ".claude/skills/ship"),
        "harness sync",
    );
}

#[test]
fn a_command_goes_once_its_client_finds_the_linked_skill() {
    let scratch = with(&[(".claude/commands/ship.md", "Ship it.\n")]);
    scratch.append("Agent/harness.toml", "\n[skills]\nlink = true\n");
    scratch.ok("connect claude");
    scratch.ok("import --move");

    assert!(!scratch.exists(".claude/commands"));
    has(scratch.read(".claude/skills/ship/SKILL.md"), "Ship it.");
}

#[test]
fn a_skill_that_is_checked_out_in_part_stays() {
    let scratch = with(&[
        (".claude/skills/a/SKILL.md", "Ship.\n"),
        (".claude/skills/a/more.md", "More.\n"),
    ]);
    scratch.commit();
    scratch.sh("git sparse-checkout set --no-cone '/*' '!more.md'");

    has(scratch.run("import").said, "a/more.md: left out");
    has(why_it_stays(&scratch, ".claude/skills/a"), "not copied");
}

#[test]
fn a_run_that_only_removes_says_so() {
    has(
        imported(&[(UI, UI_TEXT)]).run("import --move").said,
        "Removed 1 original.",
    );
}
