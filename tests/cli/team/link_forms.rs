//! Links to skills that a teammate's system has given another form than this one would.

use crate::scratch::{Scratch, has};

const LINK: &str = ".claude/skills/coding";
const STAND_IN: &str = ".claude/skills/coding/SKILL.md";
/// What Windows writes for the skill `coding`, once it is described as below.
const STAND_IN_TEXT: &str = "\
---
name: coding
description: \"Use for Rust.\"
---

This skill lies in `Agent/skills/coding`. Read [its SKILL.md](../../../Agent/skills/coding/SKILL.md) \
and follow it. Its other files are there too.

<!-- harness:link 53119594a0c82162 Agent/skills/coding -->
";

/// Nothing is at `LINK` yet.
fn linked_but_for_one() -> Scratch {
    let project = Scratch::init("--track --connect git");
    project.skill("Agent/skills/coding", "Use for Rust.", "");
    project.ok("connect --link-skills");
    project.sh(&format!("rm -r {LINK}"));
    project
}

fn with_stand_in() -> Scratch {
    let project = linked_but_for_one();
    project.write(STAND_IN, STAND_IN_TEXT);
    project.commit();
    project
}

/// Commits a symbolic link at `path`, which git checks out as it does on Windows.
fn commit_plain_link(project: &Scratch, path: &str, target: &str) {
    project.sh(&format!(
        "git config core.symlinks false
        git add -A
        object=$(printf {target} | git hash-object -w --stdin)
        git update-index --add --cacheinfo 120000,$object,{path}
        git checkout -q {path}
        git commit -qm link"
    ));
}

fn with_plain_link() -> Scratch {
    let project = linked_but_for_one();
    commit_plain_link(&project, LINK, "../../Agent/skills/coding");
    project
}

fn committed(project: &Scratch, path: &str) -> String {
    project.sh(&format!("git show HEAD:{path}"))
}

fn move_skill(project: &Scratch) {
    project.sh("mkdir Agent/skills/work; git mv Agent/skills/coding Agent/skills/work/");
    project.ok("sync");
}

#[test]
fn a_stand_in_in_the_commit_follows_its_skills_description() {
    let project = with_stand_in();
    project.skill("Agent/skills/coding", "Use for Fortran.", "");

    project.sh("git add Agent; git commit -qm one");

    has(committed(&project, STAND_IN), "Use for Fortran.");
}

#[test]
fn a_stand_in_leaves_in_the_commit_of_its_skill() {
    let project = with_stand_in();

    project.sh("git rm -rq Agent/skills/coding; git commit -qm one");

    assert_eq!(project.sh(&format!("git ls-tree HEAD {LINK}")), "");
}

#[test]
fn under_a_framework_its_folder_goes_too() {
    let project = with_stand_in();

    project.sh("git rm -rq Agent/skills/coding; PRE_COMMIT=1 harness sync --staged || true");

    assert!(!project.exists(LINK));
}

#[test]
fn an_unstaged_edit_leaves_the_committed_stand_in_alone() {
    let project = with_stand_in();
    project.append(STAND_IN, "My own step.\n");

    project.sh("git commit -qm one --allow-empty");

    assert_eq!(committed(&project, STAND_IN), STAND_IN_TEXT);
}

#[test]
fn a_stand_in_follows_a_skill_that_moves() {
    let project = with_stand_in();

    move_skill(&project);

    has(project.read(STAND_IN), "Agent/skills/work/coding/SKILL.md");
}

#[test]
fn a_link_that_is_a_plain_file_is_named_and_stays_a_link_in_git() {
    let project = with_plain_link();

    has(project.ok("sync"), "some links are plain files");

    has(project.sh(&format!("git ls-tree HEAD {LINK}")), "120000");
}

#[test]
fn a_link_that_is_a_plain_file_follows_a_skill_that_moves() {
    let project = with_plain_link();

    move_skill(&project);

    assert_eq!(project.read(LINK), "../../Agent/skills/work/coding");
}

#[test]
fn a_link_of_the_whole_folder_that_is_a_plain_file_stays_a_link_in_git() {
    let project = linked_but_for_one();
    project.sh("rm -r .claude/skills");

    commit_plain_link(&project, ".claude/skills", "../.agents/skills");

    has(project.sh("git ls-tree HEAD .claude/skills"), "120000");
    has(project.ok("sync"), ".claude/skills is a file");
}
