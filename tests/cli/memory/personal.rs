//! Keeping a personal memory with `--global`.

use serde_json::json;

use super::fixtures::{PERSONAL, add, listed};
use crate::scratch::{Scratch, column, has, lacks, slashed};

const ADD: &str = "memory add 'Answer in short sentences' --global --yes";

fn personal_ids(project: &Scratch) -> Vec<String> {
    column(&project.json("memory list --global")["entries"], "id")
}

#[test]
fn it_needs_no_project() {
    let folder = Scratch::empty();

    folder.ok(ADD);

    has(folder.ok("memory search short --global"), "GLOBAL-001");
    has(
        folder.read(PERSONAL),
        "# Personal memory\n\n## Entries\n\n### GLOBAL-001\n",
    );
    assert!(folder.files().is_empty());
}

#[test]
fn nothing_is_written_without_consent_or_in_a_dry_run() {
    let folder = Scratch::empty();

    has(folder.refuses("memory add Brief --global"), "--yes");
    has(
        folder.ok("memory add Brief --global --dry-run"),
        "+### GLOBAL-001",
    );
    folder.ok("memory list --global");

    assert!(!folder.exists("../home/.config"));
}

#[test]
fn it_follows_an_absolute_xdg_config_home_only() {
    let mut folder = Scratch::empty();
    folder.env.insert("XDG_CONFIG_HOME", "relative".into());
    folder.ok(ADD);

    let elsewhere = folder.root.with_file_name("settings");
    folder.env.insert("XDG_CONFIG_HOME", slashed(&elsewhere));
    folder.ok(ADD);

    assert!(folder.exists(PERSONAL));
    assert!(folder.exists("../settings/harness/MEM.md"));
}

#[test]
#[cfg_attr(windows, ignore = "needs symbolic links")]
fn its_file_may_be_a_link_into_dotfiles() {
    let folder = Scratch::empty();
    folder.sh("cd; mkdir -p dots .config/harness; : > dots/m.md; ln -s ~/dots/m.md .config/harness/MEM.md");

    folder.ok(ADD);

    has(folder.read("../home/dots/m.md"), "short sentences");
}

#[test]
fn a_chinese_first_entry_makes_a_chinese_file() {
    let folder = Scratch::empty();

    folder.ok("memory add 用中文回答 --global --yes");

    has(folder.read(PERSONAL), "- **触发条件**：总是");
}

#[test]
fn a_repetition_is_not_added() {
    let folder = Scratch::empty();
    folder.ok(ADD);

    has(folder.exits(1, ADD), "GLOBAL-001");
}

#[test]
fn its_id_never_means_a_projects_entry() {
    let project = Scratch::init("");
    add(&project, "Round half up");
    project.ok(ADD);

    has(
        project.refuses("memory remove GLOBAL-001 --yes"),
        "--global",
    );
}

#[test]
fn a_removal_can_be_undone_from_anywhere() {
    let project = Scratch::init("");
    project.ok(ADD);
    project.ok("memory remove global-1 --global --yes");
    assert!(personal_ids(&project).is_empty());

    project.ok("-C .. undo --global --yes");

    assert_eq!(personal_ids(&project), ["GLOBAL-001"]);
}

#[test]
fn a_plain_undo_takes_back_what_was_done_here_last_on_consent() {
    let project = Scratch::init("");
    add(&project, "Round half up");
    project.ok(ADD);

    has(project.refuses("undo"), "personal memory");
    project.ok("undo --yes");

    assert!(personal_ids(&project).is_empty());
    assert_eq!(listed(&project, "id"), ["MEM-001"]);
}

#[test]
fn a_plain_undo_leaves_alone_what_was_done_elsewhere() {
    let project = Scratch::init("");
    add(&project, "Round half up");
    project.ok(&format!("-C .. {ADD}"));

    project.ok("undo --yes");

    assert_eq!(personal_ids(&project), ["GLOBAL-001"]);
}

#[test]
fn an_undone_id_is_not_used_again() {
    let folder = Scratch::empty();
    folder.ok(ADD);
    folder.ok("undo --global --yes");

    assert_eq!(folder.json(ADD)["id"], "GLOBAL-002");
}

#[test]
fn an_entry_is_superseded_on_consent() {
    let project = Scratch::init("");
    project.ok(ADD);
    has(project.refuses("memory supersede 1 --global"), "--yes");

    project.ok("memory supersede 1 'Explain at length' --global --yes");

    has(project.read(PERSONAL), "**Supersedes**: GLOBAL-001");
    lacks(project.ok("boot"), "short sentences");
}

#[test]
fn a_proposal_is_refused_since_it_would_wait_in_the_tree() {
    let project = Scratch::init("");

    has(
        project.refuses("memory propose Brief --global"),
        "memory add",
    );
}

#[test]
fn its_text_enters_no_file_of_the_project() {
    let project = Scratch::init("--track");
    project.ok(ADD);

    project.context("SessionStart", json!({}));
    project.context("UserPromptSubmit", json!({ "prompt": "Which answer?" }));
    project.ok("memory search short --global");
    project.ok("sync");
    project.ok("lint --strict");

    project.sh("test -z \"$(grep -rl 'short sentences' .)\"");
}

#[test]
fn it_belongs_to_no_persona() {
    let project = Scratch::init("");

    has(
        project.refuses("memory --persona coder list --global"),
        "no persona",
    );
}
