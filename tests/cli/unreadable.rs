//! A file that can't be read never passes for an absent one.

use serde_json::json;

use crate::scratch::{MEM, Scratch, column, has};

/// Makes a file unreadable as text, by a NUL byte.
fn spoil(project: &Scratch, path: &str) {
    project.write(path, b"See [it](../Agent/skills/coding/SKILL.md)\0");
}

#[test]
fn a_rename_names_the_file_that_it_could_not_search() {
    let project = Scratch::init("");
    spoil(&project, "docs/guide.md");

    has(
        project.ok("skill rename coding build"),
        "not searched for links to Agent/skills/coding: docs/guide.md: it holds NUL bytes",
    );
}

#[test]
#[cfg_attr(windows, ignore = "needs symbolic links")]
fn a_removal_names_the_folder_that_it_could_not_search() {
    let project = Scratch::init("");
    project.sh("ln -s docs docs");

    has(
        project.ok("skill remove coding --yes"),
        "docs: it can't be read",
    );
}

#[test]
fn boot_names_a_boot_file() {
    let project = Scratch::init("");
    spoil(&project, "Agent/RULES.md");

    has(
        project.ok("boot"),
        "warning: Agent/RULES.md: it holds NUL bytes",
    );
}

#[test]
fn status_names_a_boot_file_that_it_could_not_count() {
    let project = Scratch::init("");
    spoil(&project, "Agent/RULES.md");

    has(project.ok("status"), "not counted: Agent/RULES.md");
}

#[test]
fn the_start_hook_leaves_a_boot_file_for_the_agent_to_read() {
    let project = Scratch::init("--connect claude");
    spoil(&project, "Agent/RULES.md");

    let boot = project.context("SessionStart", json!({ "source": "startup" }));

    has(boot, "=== boot file to read: Agent/RULES.md");
}

#[test]
fn doctor_names_a_boot_file_that_the_start_hook_could_not_read() {
    let project = Scratch::init("--connect claude");
    spoil(&project, "Agent/RULES.md");

    project.context("SessionStart", json!({ "source": "startup" }));

    has(project.ok("doctor"), "Agent/RULES.md: it holds NUL bytes");
}

#[test]
fn sync_names_a_memory() {
    let project = Scratch::init("");
    spoil(&project, MEM);

    has(project.ok("sync"), MEM);
}

#[test]
fn a_new_entry_is_not_judged_without_its_evolution_file() {
    let project = Scratch::init("");
    spoil(&project, "Agent/memory/coder/EVO.md");

    has(
        project.refuses(&Scratch::remembering("Use cents")),
        "EVO.md",
    );
}

#[test]
fn doctor_names_a_settings_file() {
    let project = Scratch::init("--track --connect claude");
    spoil(&project, ".claude/settings.json");

    has(
        project.exits(1, "doctor"),
        ".claude/settings.json: it holds NUL bytes",
    );
}

#[test]
fn disconnect_names_a_settings_file() {
    let project = Scratch::init("--track --connect claude");
    spoil(&project, ".claude/settings.json");

    has(
        project.ok("disconnect claude"),
        "are left in .claude/settings.json",
    );
}

#[test]
fn lint_reports_an_instruction_file() {
    let project = Scratch::init("");
    spoil(&project, "AGENTS.md");

    let rules = column(&project.json("lint")["diagnostics"], "rule");

    assert!(rules.iter().any(|rule| rule == "file-unreadable"));
}

#[test]
fn uninstall_keeps_a_record_of_layers_that_it_cannot_read() {
    let project = Scratch::init("");
    project.write("Agent/.harness/layers.toml", "format = 2\n");

    has(
        project.refuses("uninstall --yes"),
        "layers.toml: it has format 2",
    );
}
