//! `uninstall`

use serde_json::json;

use crate::scratch::{MEM, Scratch, has};

#[test]
fn uninstall_restores_the_project() {
    let project = Scratch::empty();
    project.write("AGENTS.md", "Ours");
    let before = project.files();
    project.ok("init --connect claude,codex,gemini,opencode,cursor,copilot,git");
    project.ok("connect --link-skills");

    project.ok("uninstall --yes");

    assert_eq!(project.files(), before);
    let left = project.sh("ls -A . .git/hooks | grep -v sample | xargs");
    assert_eq!(left, ".: .git AGENTS.md .git/hooks:\n");
}

#[test]
fn uninstall_says_what_would_be_lost_and_needs_consent() {
    has(Scratch::init("").refuses("uninstall"), "undo history");
}

#[test]
fn a_second_uninstall_does_nothing() {
    let project = Scratch::init("");
    project.ok("uninstall --yes");

    let report = project.json("uninstall --yes");

    assert_eq!(report, json!({ "changes": [], "kept": [] }));
    assert!(project.files().is_empty());
}

#[test]
fn the_users_text_is_kept_and_stays_ignored() {
    let project = Scratch::init("");
    project.append(MEM, "Mine.\n");

    let report = project.json("uninstall --yes");

    assert_eq!(report["kept"], json!([MEM]));
    project.sh(&format!("git check-ignore {MEM}"));
}

#[test]
fn uninstall_spares_empty_files_and_lines_that_were_put_among_ours() {
    let project = Scratch::empty();
    project.write("AGENTS.md", "");
    project.ok("init");
    project.replace(".gitignore", "/Agent/\n", "/Agent/\n.env\n");

    project.ok("uninstall --yes");

    assert_eq!(
        json!(project.files()),
        json!({ ".gitignore": ".env\n", "AGENTS.md": "" })
    );
}
