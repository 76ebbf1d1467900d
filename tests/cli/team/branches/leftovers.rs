//! What stays on the disk after a switch of branches.

use super::*;

/// Makes a commit on a side branch with `command`, and comes back.
fn on_a_side_branch(project: &Scratch, command: &str) {
    project.sh(&format!("git checkout -qb side; {command}"));
    project.commit();
    project.sh("git checkout -q -");
}

#[test]
fn the_empty_folders_of_another_branchs_skill_do_not_take_its_name() {
    let project = tracked("");
    on_a_side_branch(&project, "harness add-skill deploy -d Deploys");
    assert!(project.exists("Agent/skills/deploy/RefAndTool"));

    project.ok("add-skill deploy -d Ships");

    has(project.read(SKILLS_INDEX), "Ships");
}

#[test]
fn an_empty_folder_does_not_take_a_personas_name() {
    let project = tracked("");
    project.sh("mkdir -p Agent/memory/writer/notes");

    project.ok("add-persona writer -d Writes");

    has(project.read("Agent/memory/INDEX.md"), "Writes");
}

#[test]
fn a_branch_from_before_the_harness_has_none() {
    let project = Scratch::empty();
    project.write("README.md", "# Ours\n");
    project.commit();
    on_a_side_branch(&project, "harness init --track; harness add-skill deploy");
    assert!(project.exists("Agent/.harness/local"));

    has(project.refuses("sync"), "no harness here");

    project.sh("git checkout -q side; harness sync --check");
}
