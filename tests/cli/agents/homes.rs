//! Variables that move a client's folder out of the home folder.

use serde_json::json;

use crate::scratch::{Scratch, has, lacks, slashed};

/// Runs `harness` with the variable set to the folder `moved` beside the project.
fn with_moved(project: &Scratch, variable: &str, line: &str) -> String {
    project.sh(&format!(
        "mkdir -p ../moved; {variable}=\"${{PWD%/*}}/moved\" harness {line} 2>&1 || true"
    ))
}

#[test]
fn connecting_globally_writes_where_the_variable_points() {
    for (client, variable, file) in [
        ("claude", "CLAUDE_CONFIG_DIR", "CLAUDE.md"),
        ("codex", "CODEX_HOME", "AGENTS.md"),
        ("gemini", "GEMINI_CLI_HOME", ".gemini/GEMINI.md"),
        ("opencode", "XDG_CONFIG_HOME", "opencode/AGENTS.md"),
        ("opencode", "OPENCODE_CONFIG_DIR", "AGENTS.md"),
        ("deepseek", "DSH_HOME", "AGENTS.md"),
    ] {
        let project = Scratch::empty();

        with_moved(
            &project,
            variable,
            &format!("connect {client} --global --yes"),
        );

        has(project.read(&format!("../moved/{file}")), "harness");
        let at_home = project.sh("cd ../home; find . -name '*.md'");
        assert_eq!(at_home, "./.config/harness/AGENTS.md\n", "{variable}");
    }
}

#[test]
fn a_relative_folder_starts_at_the_working_folder() {
    let project = Scratch::empty();

    project.sh("CODEX_HOME=../moved/ harness connect codex --global --yes");

    assert!(project.exists("../moved/AGENTS.md"));
}

#[test]
fn disconnecting_leaves_the_folder_that_the_variable_names() {
    let project = Scratch::empty();
    with_moved(&project, "CODEX_HOME", "connect codex --global --yes");

    with_moved(&project, "CODEX_HOME", "disconnect codex --global --yes");

    assert_eq!(project.sh("ls -A ../moved"), "");
}

#[test]
fn doctor_reads_trust_in_the_moved_folder() {
    let project = Scratch::init("--connect gemini");
    let root = slashed(&project.root);
    let trust = json!({ root.trim(): "TRUST_FOLDER" });
    project.write("../moved/.gemini/trustedFolders.json", trust.to_string());

    has(project.sh("harness doctor || true"), "as trusted");
    lacks(
        with_moved(&project, "GEMINI_CLI_HOME", "doctor"),
        "as trusted",
    );
}

#[test]
fn a_client_with_a_moved_folder_is_seen_to_be_in_use() {
    let project = Scratch::init("");

    let said = with_moved(&project, "CODEX_HOME", "doctor");

    has(said, "harness connect codex");
}
