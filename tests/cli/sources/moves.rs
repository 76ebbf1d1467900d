//! `skill update` follows a skill that moved at its source.

use super::{INSTALLED, SKILL};
use crate::scratch::{Scratch, has, lacks};

const BODY: &str =
    "Read the whole change first.\n\nName each risk with its line.\n\nSay what you ran.\n";

fn with_review_installed() -> Scratch {
    let project = Scratch::init("");
    project.skill(SKILL, "Use it.", BODY);
    project.ok("add-skill review --from ../source");
    project
}

fn installed_text(project: &Scratch) -> String {
    project.read(&format!("{INSTALLED}/SKILL.md"))
}

#[test]
fn a_moved_skill_is_merged_with_the_users_edits() {
    let project = with_review_installed();
    project.replace(&format!("{INSTALLED}/SKILL.md"), "whole", "entire");
    project.sh("cd ../source; mv skills code; echo Newer. >> code/review/SKILL.md");

    has(
        project.ok("skill update"),
        "from skills/review to code/review",
    );

    has(installed_text(&project), "entire");
    has(installed_text(&project), "Newer.");
}

#[test]
fn a_move_is_remembered() {
    let project = with_review_installed();
    project.sh("cd ../source; mv skills code");

    project.ok("skill update");

    project.ok("skill update --check");
}

#[test]
fn a_skill_is_followed_out_of_the_subfolder_that_was_named() {
    let project = Scratch::init("");
    project.skill(SKILL, "Use it.", BODY);
    project.sh("cd ../source; git init -q; git add -A; git commit -qm one");
    let url = project.file_url("../source");
    project.ok(&format!("add-skill --to audit --from {url}#:skills/review"));
    project.sh("cd ../source; git mv skills code; echo Newer. >> code/review/SKILL.md; git commit -qam two");

    project.ok("skill update");

    has(project.read("Agent/skills/audit/SKILL.md"), "Newer.");
    lacks(project.ok("skill list"), "skills/review");
}

#[test]
fn a_renamed_skill_is_known_by_its_text_and_keeps_its_name_here() {
    let project = with_review_installed();
    project.sh(&format!("rm -r {SKILL}"));
    project.skill(
        "../source/skills/code-review",
        "Use it.",
        &format!("{BODY}Newer.\n"),
    );
    project.skill(
        "../source/skills/deploy",
        "Ships.",
        "Tag it, and push the tag.\n",
    );

    project.ok("skill update");

    has(installed_text(&project), "name: review\n");
    has(installed_text(&project), "Newer.");
}

#[test]
fn a_namesake_that_was_always_there_does_not_take_its_place() {
    let project = Scratch::init("");
    project.skill(SKILL, "Use it.", BODY);
    project.skill(
        "../source/plugins/hr/review",
        "Reviews people.",
        "Be kind.\n",
    );
    project.ok("add-skill review --from ../source");
    project.sh(&format!("rm -r {SKILL}"));

    has(
        project.exits(2, "skill update"),
        "no longer at skills/review",
    );

    has(installed_text(&project), BODY);
}

#[test]
fn two_equal_candidates_are_named() {
    let project = with_review_installed();
    project.sh("cd ../source; cp -r skills one; mv skills two");

    has(project.exits(2, "skill update"), "one/review, two/review");
}

#[test]
fn a_new_sample_of_its_name_does_not_take_its_place() {
    let project = with_review_installed();
    project.sh(&format!("rm -r {SKILL}"));
    project.skill("../source/skills/builder", "Builds.", "");
    project.skill("../source/skills/builder/examples/review", "A sample.", "");

    has(project.exits(2, "skill update"), "nor anywhere else");
}
