//! A project that has the binary as an npm dependency, on a machine that has none on PATH.
#![cfg(unix)]

use serde_json::{Value, json};

use crate::scratch::{SKILLS_INDEX, Scratch, has, lacks};

/// The tests' PATH starts with the binary's folder.
const OFF_PATH: &str = "PATH=${PATH#*:}";
/// What `npx` does to PATH.
const NPX: &str = "PATH=$PWD/node_modules/.bin:${PATH#*:}";

fn install(project: &Scratch) {
    project.write("node_modules/md-harness/package.json", "{}");
    project.write("node_modules/.gitignore", "*\n");
    project.sh(r#"cd node_modules; mkdir .bin
        ln "$(command -v harness)" md-harness/ || cp "$(command -v harness)" md-harness/
        ln -s ../md-harness/harness .bin/harness"#);
}

fn with_dependency(flags: &str) -> Scratch {
    let project = Scratch::empty();
    install(&project);
    project.ok(&format!("init --track {flags}"));
    project
}

fn doctor_by_npx(project: &Scratch) -> String {
    project.sh(&format!("{NPX}; harness doctor || true"))
}

#[test]
fn claude_finds_the_dependency_from_a_subfolder() {
    let project = with_dependency("--connect claude");
    let settings: Value = serde_json::from_str(&project.read(".claude/settings.json")).unwrap();
    let command = &settings["hooks"]["SessionStart"][0]["hooks"][0]["command"];
    let command = command.as_str().unwrap();
    let event = json!({"hook_event_name": "SessionStart", "session_id": "s", "source": "startup"});

    let script = format!("{OFF_PATH}; export CLAUDE_PROJECT_DIR=$PWD; cd Agent; {command}");
    let run = project.call("sh", &["-c", &script], &event.to_string());

    has(run.out, "Quest.md");
}

#[test]
fn tracked_hooks_name_the_dependency_and_no_folder_of_this_machine() {
    let project = with_dependency("--connect claude,codex,gemini,cursor");

    for path in [
        ".claude/settings.json",
        ".codex/hooks.json",
        ".gemini/settings.json",
        ".cursor/hooks.json",
    ] {
        has(project.read(path), "node_modules/.bin/harness hook ");
        lacks(project.read(path), project.root.to_str().unwrap());
    }
}

#[test]
fn disconnecting_takes_such_hooks_out() {
    let project = with_dependency("--connect claude");

    project.ok("disconnect claude");

    assert!(!project.exists(".claude/settings.json"));
}

#[test]
fn a_commit_syncs_by_the_dependency() {
    let project = with_dependency("--connect git");
    project.skill("Agent/skills/deploy", "Use when shipping.", "");

    project.sh(&format!("{OFF_PATH}; git add -A; git commit -qm one"));

    has(project.read(SKILLS_INDEX), "deploy");
}

#[test]
fn a_commit_runs_no_program_that_git_tracks() {
    let project = Scratch::init("--track --connect git");
    project.write("node_modules/md-harness/package.json", "{}");
    project.script("node_modules/.bin/harness", "#!/bin/sh\ntouch ran\n");

    project.sh(&format!("{OFF_PATH}; git add -A; git commit -qm one"));

    assert!(!project.exists("ran"));
}

#[test]
fn connecting_by_npx_says_what_still_needs_path() {
    let project = with_dependency("");

    let said = project.sh(&format!("{NPX}; harness connect opencode"));

    has(said, "not on PATH, so OpenCode");
}

#[test]
fn doctor_does_not_count_the_path_of_npx() {
    let project = Scratch::init("--connect claude");
    install(&project);

    has(doctor_by_npx(&project), "look for `harness` on PATH");
}

#[test]
fn doctor_names_a_dependency_that_is_not_installed() {
    let project = with_dependency("--connect claude");
    project.sh("rm -r node_modules");

    has(project.exits(1, "doctor"), "which is not installed");
}
