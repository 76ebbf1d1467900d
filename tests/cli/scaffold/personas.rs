//! Adding, choosing, renaming and removing personas.

use crate::scratch::{Scratch, lacks};

/// The default persona is renamed to `dev`, which sorts after the new `author`.
fn project_with_two_personas() -> Scratch {
    let project = Scratch::init("--track");
    project.ok("add-persona author -d 'Writes the release notes'");
    project.ok("persona rename coder dev");
    project
}

#[test]
fn the_default_persona_survives_a_rename() {
    let project = project_with_two_personas();

    assert_eq!(project.json("boot")["persona"], "dev");
}

#[test]
fn a_new_persona_boots_for_the_tasks_that_it_describes() {
    let project = project_with_two_personas();

    let boot = project.json("boot --task 'draft release notes'");

    assert_eq!(boot["persona"], "author");
}

#[test]
fn choosing_a_persona_changes_nothing_that_git_sees() {
    let project = project_with_two_personas();
    project.commit();

    project.ok("persona use author");

    assert_eq!(project.sh("git status --porcelain"), "");
    assert_eq!(project.json("boot")["persona"], "author");
}

#[test]
fn a_removed_persona_is_no_longer_named_in_the_settings() {
    let project = project_with_two_personas();
    project.ok("persona use author");

    project.ok("persona remove dev --yes");

    lacks(project.read("Agent/harness.toml"), "\"dev\"");
}

#[test]
fn a_name_that_is_taken_in_another_case_is_refused() {
    Scratch::init("").refuses("add-persona CODER");
}

#[test]
fn the_only_persona_cannot_be_removed() {
    Scratch::init("").refuses("persona remove coder --yes");
}
