//! Commands, skills, subagents, modes and memory banks.

use super::{header, imported, with};
use crate::scratch::{has, lacks};

const RELEASE: &str = "Agent/skills/release/SKILL.md";
const REVIEWER: &str = "Agent/memory/reviewer/MEM.md";

#[test]
fn every_clients_command_becomes_a_skill() {
    let markdown =
        "---\ndescription: Cut one\nargument-hint: [version] [notes]\n---\nTag $ARGUMENTS.\n";
    let toml = "description = 'Cut one'\nargument-hint = '[version] [notes]'\nprompt = '''\nTag $ARGUMENTS.\n'''\n";
    let cases = [
        (".claude/commands/release.md", markdown),
        (".github/prompts/release.prompt.md", markdown),
        (".windsurf/workflows/release.md", markdown),
        (".gemini/commands/release.toml", toml),
    ];

    for case in cases {
        let scratch = imported(&[case]);

        assert_eq!(header(&scratch, RELEASE)["description"], "Cut one");
        assert_eq!(
            header(&scratch, RELEASE)["argument-hint"],
            "[version] [notes]"
        );
        has(scratch.read(RELEASE), "\nTag $ARGUMENTS.\n");
        scratch.ok("sync --check");
    }
}

#[test]
fn a_command_in_a_folder_is_named_for_both() {
    let scratch = imported(&[(".claude/commands/git/Fix_Up.md", "# Mend the last commit\n")]);
    let header = header(&scratch, "Agent/skills/git-fix-up/SKILL.md");

    assert_eq!(header["description"], "Mend the last commit");
}

#[test]
#[cfg_attr(windows, ignore = "Windows has no executable bit")]
fn a_skill_brings_its_files_with_their_modes() {
    let text =
        "---\nname: release\ndescription: Cut one\n---\n\nRun `.claude/skills/release/tag.sh`.\n";
    let scratch = with(&[(".claude/skills/release/SKILL.md", text)]);
    scratch.script(".claude/skills/release/tag.sh", "#!/bin/sh\necho tagged\n");
    scratch.ok("import");

    assert_eq!(scratch.read(RELEASE), text.replace(".claude/", "Agent/"));
    has(scratch.sh("Agent/skills/release/tag.sh"), "tagged");
}

#[test]
fn a_subagent_becomes_a_persona_that_is_not_the_default() {
    let text = "---\nname: reviewer\ndescription: Reviews\ntools: Read, Grep\n---\nBe strict.\n";
    let scratch = imported(&[(".claude/agents/a.md", text)]);

    assert_eq!(header(&scratch, REVIEWER)["tools"], "Read, Grep");
    has(scratch.ok("boot --persona reviewer"), "Be strict.");
    lacks(scratch.ok("boot"), "Be strict.");
}

#[test]
fn a_long_subagent_is_linked_from_its_memory() {
    let scratch = imported(&[(
        ".claude/agents/reviewer.md",
        &"Question every line.\n\n".repeat(800),
    )]);

    has(scratch.read(REVIEWER), "(instructions.md)");
    has(
        scratch.read("Agent/memory/reviewer/instructions.md"),
        "Question every line.",
    );
    scratch.ok("lint --strict");
}

#[test]
fn a_mode_becomes_a_persona_with_its_rules() {
    let scratch = imported(&[(".roo/rules-reviewer/1_steps.xml", "<step>Read.</step>\n")]);

    has(scratch.read(REVIEWER), "(rules/1_steps.xml)");
    assert_eq!(
        scratch.read("Agent/memory/reviewer/rules/1_steps.xml"),
        "<step>Read.</step>\n"
    );
}

#[test]
fn a_memory_bank_costs_the_boot_one_line() {
    let page = "The queue is drained at night.\n".repeat(2000);
    let scratch = imported(&[("docs/memory-bank/progress.md", &page)]);

    assert_eq!(
        scratch.read("Agent/memory/coder/memory-bank/progress.md"),
        page
    );
    has(scratch.ok("boot"), "(memory-bank.md)");
    lacks(scratch.ok("boot"), "drained");
    scratch.ok("lint --strict");
}

#[test]
fn an_unreadable_page_costs_only_itself() {
    let scratch = with(&[
        ("memory-bank/brief.md", "A shop.\n"),
        ("memory-bank/log.md", &"x".repeat(2 << 20)),
    ]);

    has(
        scratch.run("import --move").said,
        "memory-bank/log.md: left out",
    );
    assert!(scratch.exists("Agent/memory/coder/memory-bank/brief.md"));
    assert!(scratch.exists("memory-bank/log.md"));
}
