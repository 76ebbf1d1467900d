//! A private tree outlasts `git clean`.

use serde_json::json;

use crate::scratch::{MEM, Scratch, has, lacks};

const SKILL: &str = "Agent/skills/deploy/SKILL.md";
const COPIES: &str = ".git/harness-backup";

fn private() -> Scratch {
    let project = Scratch::init("");
    project.commit();
    project.ok(&Scratch::remembering("Deploy on Tuesdays"));
    project
}

fn cleaned() -> Scratch {
    let project = private();
    project.sh("git clean -xfdq");
    project
}

#[test]
fn init_brings_back_every_file_and_says_so() {
    let project = private();
    project.script(
        "Agent/skills/coding/RefAndTool/run.sh",
        "#!/bin/sh\necho ran\n",
    );
    project.ok("status");
    let before = project.files();
    project.sh("git clean -xfdq");

    has(project.ok("init"), "Brought back");

    assert_eq!(project.files(), before);
    if cfg!(unix) {
        assert_eq!(project.sh("Agent/skills/coding/RefAndTool/run.sh"), "ran\n");
    }
}

#[test]
fn the_start_hook_copies_what_was_written_by_hand() {
    let project = private();
    project.skill("Agent/skills/deploy", "Use it.", "A week of notes.\n");
    project.context("SessionStart", json!({ "source": "startup" }));

    project.sh("git clean -xfdq; harness init");

    has(project.read(SKILL), "A week of notes.");
}

#[test]
fn an_agents_own_git_clean_is_preceded_by_a_refresh() {
    let project = private();
    project.skill("Agent/skills/deploy", "Use it.", "An hour of notes.\n");
    project.tool("Bash", json!({ "command": "git clean -xfd" }));

    project.sh("git clean -xfdq; harness init");

    has(project.read(SKILL), "An hour of notes.");
}

#[test]
fn the_undo_history_comes_back() {
    let project = private();
    project.ok("skill remove research --yes");
    project.sh("git clean -xfdq; harness init");

    project.ok("undo 3");

    assert!(project.exists("Agent/skills/research/SKILL.md"));
}

#[test]
fn what_the_user_deleted_stays_deleted() {
    let project = private();
    project.sh("rm -r Agent/skills/research; harness sync");

    project.sh("git clean -xfdq; harness init");

    assert!(!project.exists("Agent/skills/research"));
}

#[test]
fn the_tree_is_private_again_where_its_ignore_rules_went_too() {
    let project = Scratch::init("");

    project.sh("git clean -xfdq; harness init");

    lacks(project.sh("git status --porcelain"), "Agent/");
    has(project.read("AGENTS.md"), "Quest.md");
}

#[test]
fn status_mentions_the_copy_from_any_folder() {
    let project = cleaned();
    project.sh("mkdir src");

    has(
        project.exits(2, "-C src status"),
        "`harness init` brings it back",
    );
}

#[test]
fn a_tree_begun_by_hand_after_the_loss_does_not_replace_the_copy() {
    let project = cleaned();
    project.write("Agent/BOOT.md", "1. Read `Agent/RULES.md`\n");

    has(project.ok("sync"), "`harness init` brings them back");
    project.ok("init");

    has(project.read(MEM), "Deploy on Tuesdays");
}

#[test]
fn a_file_written_after_the_loss_stays_with_the_old_one_beside_it() {
    let project = private();
    project.append("Quest.md", "The old request.\n");
    project.sh("harness sync; git clean -xfdq");
    project.write("Quest.md", "A new request.\n");

    project.ok("init");

    has(project.read("Quest.md"), "A new request.");
    has(
        project.read("Agent/.harness/recovered/Quest.md.old"),
        "The old request.",
    );
}

#[test]
fn undoing_the_recovery_keeps_the_copy() {
    let project = cleaned();

    project.sh("harness init; harness undo; harness init");

    has(project.read(MEM), "Deploy on Tuesdays");
}

#[test]
fn a_dry_run_brings_nothing_back() {
    let project = cleaned();

    has(project.ok("init --dry-run"), "Deploy on Tuesdays");

    assert!(!project.exists("Agent"));
}

#[test]
fn clients_are_connected_in_the_same_run() {
    let project = cleaned();

    project.ok("init --connect claude");

    assert!(project.exists(".claude/settings.local.json"));
    has(project.read(MEM), "Deploy on Tuesdays");
}

#[test]
fn a_tree_over_the_limit_is_named_once_and_its_memory_is_still_copied() {
    let project = private();
    project.sh("cd Agent/skills/coding/RefAndTool; seq 5000 | xargs touch");

    has(project.ok("status"), "over 5,000 files");
    lacks(project.ok("status"), "over 5,000 files");

    project.ok(&Scratch::remembering("Indent with tabs"));
    has(
        project.sh("git clean -xfdq; harness init"),
        "some files can't come back",
    );
    has(project.read(MEM), "Indent with tabs");
}

#[test]
fn a_limit_that_a_hook_meets_first_is_still_named() {
    let project = private();
    project.sh("truncate -s 65M Agent/recording.bin");
    project.context("SessionStart", json!({ "source": "startup" }));

    has(project.ok("status"), "lacks some");
}

#[test]
#[cfg(target_os = "linux")]
fn a_file_that_cannot_be_copied_gets_a_warning() {
    let project = private();
    project.sh(r#"echo notes > "Agent/$(printf 'caf\351').txt""#);

    has(project.ok("status"), "lacks some");
}

#[test]
fn the_quest_comes_back_after_a_clean_that_spares_folders() {
    let project = private();
    project.append("Quest.md", "The old request.\n");

    project.sh("harness sync; git clean -xfq; harness status");
    assert!(!project.exists("Quest.md"));
    project.ok("init");

    has(project.read("Quest.md"), "The old request.");
}

#[test]
fn a_second_recovery_keeps_what_the_first_set_aside() {
    let project = private();

    for request in ["The first request.\n", "The second request.\n"] {
        project.append("Quest.md", request);
        project.sh("harness sync; git clean -xfdq; echo New > Quest.md; harness init");
    }

    let set_aside = project.sh("cat Agent/.harness/recovered/*");
    has(&set_aside, "The first request.");
    has(&set_aside, "The second request.");
}

#[test]
#[cfg_attr(windows, ignore = "needs symbolic links")]
fn a_tree_behind_a_link_comes_back_whole() {
    let project = private();
    project.sh("mv Agent store; ln -s store Agent; harness status");

    project.sh("git clean -xfdq; harness init");

    assert!(project.exists("Agent/BOOT.md"));
    has(project.read(MEM), "Deploy on Tuesdays");
}

#[test]
fn giving_up_a_lost_tree_spares_the_harness_above_it() {
    let project = private();
    project.ok("init service");
    project.commit();
    project.sh("git clean -xfdq service");

    project.ok("-C service uninstall --yes");

    assert!(project.exists("Agent/BOOT.md"));
}

#[test]
fn uninstall_removes_the_copy() {
    let project = private();

    project.ok("uninstall --yes");

    assert!(!project.exists(COPIES));
}

#[test]
fn the_copy_of_a_lost_tree_is_removed_only_on_consent() {
    let project = cleaned();

    has(project.refuses("uninstall"), "copy");
    project.ok("uninstall --yes");

    assert!(!project.exists(COPIES));
}

#[test]
fn a_tracked_tree_has_no_copy() {
    let project = private();

    project.ok("init --track");

    assert!(!project.exists(COPIES));
}

#[test]
fn undoing_the_first_init_leaves_no_copy() {
    let project = Scratch::init("");

    project.ok("undo");

    assert!(!project.exists(COPIES));
}
