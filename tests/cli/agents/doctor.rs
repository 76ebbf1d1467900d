//! The faults that `doctor` names.

use serde_json::json;

use crate::scratch::{Scratch, has};

/// What `doctor` says of a project in which something is broken.
fn faults(project: &Scratch) -> String {
    project.exits(1, "doctor")
}

#[test]
fn a_project_that_codex_does_not_trust_is_named() {
    let project = Scratch::init("--connect codex");

    has(faults(&project), "not trusted");
}

#[test]
fn a_tree_that_gemini_would_ignore_is_named() {
    let project = Scratch::init("--connect gemini");
    project.sh("rm .geminiignore");

    has(faults(&project), "can't read the git-ignored tree");
}

#[test]
fn instructions_that_a_client_would_cut_are_named() {
    let project = Scratch::init("--connect codex");
    project.sh("seq 9000 >> AGENTS.md");

    has(faults(&project), "past 32 KiB");
}

#[test]
#[cfg_attr(windows, ignore = "needs symbolic links")]
fn a_dead_link_is_named() {
    let project = Scratch::init("");
    project.sh("ln -s gone CLAUDE.md");

    has(faults(&project), "CLAUDE.md is a dead link");
}

#[test]
fn a_binary_that_hooks_cannot_find_is_named() {
    let mut project = Scratch::init("--connect codex");
    project.env.insert("PATH", "/nonexistent".into());

    has(faults(&project), "not on PATH");
}

#[test]
fn it_tells_whether_a_hook_has_run() {
    let project = Scratch::init("--connect codex");

    let before = faults(&project);
    project.hook("codex", "SessionStart", json!({}));
    let after = faults(&project);

    has(before, "no hook has run yet");
    has(after, "a hook last ran");
}

#[test]
fn a_mistyped_key_in_a_rule_is_named() {
    let project = Scratch::init("");
    project.write(
        "Agent/rules/generated.md",
        "---\ndescription: Generated code\nprotects: [gen]\n---\n",
    );

    has(project.ok("doctor"), "`protects`");
}
