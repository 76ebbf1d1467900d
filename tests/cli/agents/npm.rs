//! A project that has the binary as an npm dependency, on a machine that has none on PATH.

use serde_json::{Value, json};

use crate::scratch::{SKILLS_INDEX, Scratch, has, lacks, slashed};

/// What npm puts in the place of a link on Windows.
const WRAPPER: &str = "#!/bin/sh\nexec \"$(dirname \"$0\")/../md-harness/harness\" \"$@\"\n";

fn install(project: &mut Scratch) {
    project.write("node_modules/md-harness/package.json", "{}");
    project.write("node_modules/.gitignore", "*\n");

    if cfg!(windows) {
        project.sh(r#"cp "$(command -v harness)"* node_modules/md-harness/"#);
        project.script("node_modules/.bin/harness", WRAPPER);
        project.write("node_modules/.bin/harness.cmd", "@exit 1\r\n");
    } else {
        project.sh(r#"cd node_modules; mkdir .bin
            ln "$(command -v harness)" md-harness/ || cp "$(command -v harness)" md-harness/
            ln -s ../md-harness/harness .bin/harness"#);
    }
    project.take_harness_off_the_path();
}

fn with_dependency(flags: &str) -> Scratch {
    let mut project = Scratch::empty();
    install(&mut project);
    project.ok(&format!("init --track {flags}"));
    project
}

fn by_npx(mut project: Scratch, arguments: &str) -> String {
    project.put_on_the_path(&project.root.join("node_modules/.bin"));

    project.sh(&format!("harness {arguments} || true"))
}

#[test]
fn claude_finds_the_dependency_from_a_subfolder() {
    let project = with_dependency("--connect claude");
    let settings: Value = serde_json::from_str(&project.read(".claude/settings.json")).unwrap();
    let command = &settings["hooks"]["SessionStart"][0]["hooks"][0]["command"];
    let command = command.as_str().unwrap();
    let event = json!({"hook_event_name": "SessionStart", "session_id": "s", "source": "startup"});

    let script = format!("export CLAUDE_PROJECT_DIR=$PWD; cd Agent; {command}");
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
        lacks(project.read(path), &slashed(&project.root));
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

    project.commit();

    has(project.read(SKILLS_INDEX), "deploy");
}

#[test]
fn a_commit_runs_no_program_that_git_tracks() {
    let mut project = Scratch::init("--track --connect git");
    project.take_harness_off_the_path();
    project.write("node_modules/md-harness/package.json", "{}");
    project.script("node_modules/.bin/harness", "#!/bin/sh\ntouch ran\n");

    project.commit();

    assert!(!project.exists("ran"));
}

#[test]
fn connecting_by_npx_says_what_still_needs_path() {
    let project = with_dependency("");

    let said = by_npx(project, "connect opencode");

    has(said, "not on PATH, so OpenCode");
}

#[test]
fn doctor_does_not_count_the_path_of_npx() {
    let mut project = Scratch::init("--connect claude");
    install(&mut project);

    has(by_npx(project, "doctor"), "look for `harness` on PATH");
}

#[test]
fn doctor_names_a_dependency_that_is_not_installed() {
    let project = with_dependency("--connect claude");
    project.sh("rm -r node_modules");

    has(project.exits(1, "doctor"), "which is not installed");
}
