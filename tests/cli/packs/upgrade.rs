//! `upgrade`

use super::{REVIEW_TEMPLATE, beside_pack};
use crate::scratch::{MEM, Scratch, has};

const REVIEW: &str = "Agent/skills/review/SKILL.md";
const NEW_TEXT: &str = "Never list Agent/.\n";

fn project_from_pack() -> Scratch {
    let project = beside_pack();
    project.ok("init --template ../pack --var team=web");
    project
}

/// The user has reworded the first step of the pack's skill, and saved it with CRLF.
fn project_with_edited_skill() -> Scratch {
    let project = project_from_pack();
    project.replace(REVIEW, "1. Read", "1. Skim");
    project.replace(REVIEW, "\n", "\r\n");
    project
}

/// The pack has reworded the same step, after an upgrade that merged cleanly.
fn project_before_conflict() -> Scratch {
    let project = project_with_edited_skill();
    project.replace(REVIEW_TEMPLATE, "3. Report", "3. List");
    project.ok("upgrade");
    project.replace(REVIEW_TEMPLATE, "1. Read", "1. Study");
    project
}

#[test]
fn an_unedited_file_is_replaced() {
    let project = project_from_pack();
    project.write("../pack/files/Agent/RULES.md", NEW_TEXT);

    project.ok("upgrade");

    assert_eq!(project.read("Agent/RULES.md"), NEW_TEXT);
}

#[test]
fn an_edited_file_is_merged_and_keeps_its_line_endings() {
    let project = project_with_edited_skill();
    project.replace(REVIEW_TEMPLATE, "3. Report", "3. List");

    project.ok("upgrade");

    has(project.read(REVIEW), "1. Skim");
    has(project.read(REVIEW), "web team.\r\n3. List");
}

#[test]
fn the_quest_and_the_memory_are_spared() {
    let project = project_from_pack();
    let quest = project.read("Quest.md");
    let memory = project.read(MEM);
    project.write("../pack/files/Quest.md", NEW_TEXT);
    project.write(&format!("../pack/files/{MEM}"), NEW_TEXT);

    project.ok("upgrade");

    assert_eq!(project.read("Quest.md"), quest);
    assert_eq!(project.read(MEM), memory);
}

#[test]
fn a_new_file_does_not_bring_a_removed_skill_back() {
    let project = project_from_pack();
    project.ok("skill remove research --yes");
    project.write("../pack/files/Agent/skills/research/new.md", NEW_TEXT);

    project.ok("upgrade");

    assert!(!project.exists("Agent/skills/research"));
}

#[test]
fn a_conflict_is_reported_and_marked_for_lint() {
    let project = project_before_conflict();

    let said = project.exits(1, "upgrade");

    has(said, REVIEW);
    has(project.exits(1, "lint"), "merge-conflict");
}

#[test]
fn an_upgrade_with_a_conflict_can_be_undone() {
    let project = project_before_conflict();
    let before = project.files();
    project.exits(1, "upgrade");

    project.ok("undo");

    assert_eq!(project.files(), before);
}

#[test]
fn what_the_pack_appends_does_not_collide_with_our_region() {
    let project = beside_pack();
    project.write("../pack/files/.gitignore", "target/\n");
    project.ok("init --template ../pack");
    project.append("../pack/files/.gitignore", "dist/\n");

    project.ok("upgrade");

    has(
        project.read(".gitignore"),
        "target/\ndist/\n\n# harness:begin ignore\n",
    );
}

#[test]
fn mixed_line_endings_stay_as_they_are() {
    let project = beside_pack();
    project.write("../pack/files/notes.txt", "1\n2\n3\n4\n5\n");
    project.ok("init --template ../pack");
    project.write("notes.txt", "one\n2\r\n3\n4\n5\n");
    project.replace("../pack/files/notes.txt", "5", "five");

    project.ok("upgrade");

    assert_eq!(project.read("notes.txt"), "one\n2\r\n3\n4\nfive\n");
}

#[test]
#[cfg_attr(windows, ignore = "Windows has no executable bit")]
fn an_unedited_script_takes_the_packs_line_endings() {
    let project = beside_pack();
    project.script("../pack/files/run.sh", "#!/bin/sh\r\necho a\r\n");
    project.ok("init --template ../pack");
    project.write("../pack/files/run.sh", "#!/bin/sh\necho b\n");

    project.ok("upgrade");

    assert_eq!(project.sh("./run.sh"), "b\n");
}

#[test]
fn a_language_that_the_user_has_set_causes_no_conflict() {
    let project = project_from_pack();
    project.replace(
        "Agent/harness.toml",
        "language = \"en\"",
        "language = \"zh\"",
    );

    project.ok("upgrade");
}

#[test]
fn a_new_skill_is_left_out_if_the_user_has_one_of_its_name() {
    let project = project_from_pack();
    project.ok("add-skill deploy -c ops -d Mine");
    project.skill("../pack/files/Agent/skills/deploy", "Theirs", "");

    let said = project.ok("upgrade");

    has(said, "Agent/skills/deploy: left out");
    assert_eq!(project.json("skill show deploy")["description"], "Mine");
}
