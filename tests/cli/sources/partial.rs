//! One bad skill, taken name or dead link costs only itself.

use serde_json::json;

use super::{INSTALLED, SKILL, beside_source, installed_files};
use crate::scratch::{column, has, lacks};

const ADD_ALL: &str = "add-skill --all --from ../source";

#[test]
fn a_taken_name_is_named_and_the_rest_arrives() {
    let project = beside_source(&[]);
    project.skill("../source/skills/coding", "Theirs.", "");
    let ours = project.read("Agent/skills/coding/SKILL.md");

    has(project.exits(1, ADD_ALL), "coding: left out");

    assert_eq!(installed_files(&project), ["SKILL.md"]);
    assert_eq!(project.read("Agent/skills/coding/SKILL.md"), ours);
}

#[test]
fn a_name_that_the_source_lacks_costs_only_itself() {
    let project = beside_source(&[]);

    let report = project.json("add-skill reveiw review --from ../source");

    assert_eq!(column(&report["failed"], "skill"), ["reveiw"]);
    assert_eq!(
        report["installed"],
        json!([format!("{INSTALLED}/SKILL.md")])
    );
}

#[test]
fn an_unreadable_skill_is_named_and_the_rest_arrives() {
    let project = beside_source(&[]);
    project.write("../source/skills/huge/SKILL.md", "word ".repeat(300_000));

    has(project.ok(ADD_ALL), "skills/huge/SKILL.md: left out");

    assert_eq!(installed_files(&project), ["SKILL.md"]);
}

#[test]
fn the_faults_of_skills_that_were_not_asked_for_go_unsaid() {
    let project = beside_source(&[]);
    project.write("../source/skills/huge/SKILL.md", "word ".repeat(300_000));

    lacks(project.ok("add-skill review --from ../source"), "huge");
    has(project.refuses("add-skill huge --from ../source"), "1 MiB");
}

#[test]
fn a_skill_past_the_limit_leaves_nothing_behind() {
    let project = beside_source(&[]);
    project.skill("../source/skills/bulky", "Bulky.", "");
    project.sh("truncate -s 65M ../source/skills/bulky/model.bin");

    has(project.exits(1, ADD_ALL), "64 MiB");

    assert!(project.exists(INSTALLED));
    assert!(!project.exists("Agent/skills/bulky"));
    assert!(!project.exists("Agent/.harness/sources/bulky"));
}

#[test]
#[cfg_attr(windows, ignore = "needs symbolic links")]
fn links_that_lead_nowhere_outside_or_round_are_left_out() {
    let project = beside_source(&["notes.md"]);
    project.write("../private.txt", "canary\n");
    project.sh(&format!(
        "cd {SKILL}; ln -s gone.md dead.md; ln -s ../../../private.txt out.txt; ln -s . again; ln -s a a"
    ));

    has(
        project.ok(ADD_ALL),
        "in a circle: a, again, dead.md, out.txt",
    );

    assert_eq!(installed_files(&project), ["SKILL.md", "notes.md"]);
}

#[test]
fn of_two_skills_with_one_name_the_second_is_named() {
    let project = beside_source(&[]);
    project.skill("../source/docs/zh/review", "Translated.", "");

    has(
        project.ok(ADD_ALL),
        "docs/zh/review: left out: skills/review has its name",
    );

    project.ok("add-skill docs/zh/review --to review-zh --from ../source");
    assert_eq!(
        project.json("skill show review-zh")["description"],
        "Translated."
    );
}

#[test]
fn all_again_changes_nothing() {
    let project = beside_source(&[]);
    project.ok(ADD_ALL);
    let once = project.files();

    has(project.ok(ADD_ALL), "Here already: 1 skill");

    assert_eq!(project.files(), once);
}

#[test]
fn all_again_adds_what_is_new_and_keeps_edits() {
    let project = beside_source(&[]);
    project.ok(ADD_ALL);
    project.append(&format!("{INSTALLED}/SKILL.md"), "Mine.\n");
    project.skill("../source/skills/deploy", "Ships.", "");

    let report = project.json(ADD_ALL);

    assert_eq!(report["installed"], json!(["Agent/skills/deploy/SKILL.md"]));
    has(project.read(&format!("{INSTALLED}/SKILL.md")), "Mine.");
}

#[test]
fn all_knows_a_skill_that_was_renamed_or_put_away() {
    let project = beside_source(&[]);
    project.ok("add-skill --to audit --from ../source/skills/review");
    project.ok("skill archive audit");

    assert_eq!(project.json(ADD_ALL)["present"], json!(["audit"]));
}

#[test]
fn a_dry_run_says_what_would_be_left_out() {
    let project = beside_source(&[]);
    project.skill("../source/skills/coding", "Theirs.", "");

    has(
        project.exits(1, &format!("{ADD_ALL} --dry-run")),
        "coding: left out",
    );

    assert!(!project.exists(INSTALLED));
}

#[test]
fn an_update_that_fails_costs_only_its_skill() {
    let project = beside_source(&[]);
    project.skill("../source/skills/deploy", "Ships.", "");
    project.ok(ADD_ALL);
    project.sh("rm -r ../source/skills/deploy");
    project.append(&format!("{SKILL}/SKILL.md"), "Newer.\n");

    has(project.exits(2, "skill update"), "`deploy` is not updated");

    has(project.read(&format!("{INSTALLED}/SKILL.md")), "Newer.");
}
