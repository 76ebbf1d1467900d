//! Coming back to a source that the project has skills from.

use serde_json::json;

use super::forge::{self, REPOSITORY, REVIEW};
use crate::scratch::{Scratch, has};

const ADD_ALL: &str = "add-skill --all --from acme/skills";

#[test]
fn all_knows_its_skills_by_any_spelling_of_the_address() {
    let project = forge::project();
    project.ok(ADD_ALL);

    let report = project.json("add-skill --all --from git@github.com:acme/skills#main");

    assert_eq!(report["present"], json!(["deploy", "review"]));
}

#[test]
fn all_knows_a_folder_by_its_url() {
    let project = forge::project();
    project.ok(&format!("add-skill --all --from {REPOSITORY}"));
    let url = project.file_url(REPOSITORY);

    let report = project.json(&format!("add-skill --all --from {url}"));

    assert_eq!(report["present"], json!(["deploy", "review"]));
}

#[test]
fn all_knows_a_skill_that_the_pack_borrowed() {
    let project = forge::project();
    forge::borrow_review(&project, "acme/skills#main");
    project.ok("upgrade --template ../pack");

    assert_eq!(project.json(ADD_ALL)["present"], json!(["review"]));
}

/// `review` came by its own address, and another plugin has a namesake.
fn with_one_of_two_reviews() -> Scratch {
    let project = forge::project();
    project.skill(
        &format!("{REPOSITORY}/hr/review"),
        "Of people.",
        "Be kind.\n",
    );
    forge::commit(&project, REPOSITORY);
    project.ok("add-skill --from acme/skills/skills/review");
    project
}

#[test]
fn a_namesake_from_another_folder_does_not_pass_for_present() {
    let project = with_one_of_two_reviews();

    has(project.refuses(&format!("{ADD_ALL}/hr")), "`review` exists");
}

#[test]
fn a_namesake_outside_the_named_folder_does_not_pass_for_a_move() {
    let project = with_one_of_two_reviews();
    project.sh(&format!("cd {REPOSITORY}; git rm -qr skills/review"));
    forge::commit(&project, REPOSITORY);

    has(
        project.exits(2, "skill update"),
        "no longer at skills/review",
    );

    has(project.read(REVIEW), "First.");
}

#[test]
fn an_update_names_the_isolated_skills_that_it_passes_over() {
    let project = forge::project();
    project.ok(ADD_ALL);
    project.ok("skill isolate review");

    has(project.ok("skill update"), "as isolated: review");
}

#[test]
fn a_skill_that_is_named_twice_is_updated_once() {
    let project = forge::project();
    project.ok(ADD_ALL);
    forge::publish(&project, REPOSITORY, "Second.");

    let report = project.json("skill update review Review");

    assert_eq!(report["updated"], json!(["review"]));
}

#[test]
fn more_skills_start_no_more_readers_of_git() {
    let mut project = forge::project();
    for number in 0..20 {
        project.skill(&format!("{REPOSITORY}/skills/s{number}"), "Does it.", "");
    }
    forge::commit(&project, REPOSITORY);
    project.env.insert("HARNESS_LOG", "debug".into());

    for command in [ADD_ALL, "skill update"] {
        let readers = project.ok(command).matches("git cat-file").count();

        assert!((1..10).contains(&readers), "{command}: {readers}");
    }
}

#[test]
fn a_broken_record_costs_only_its_skill() {
    let project = forge::project();
    project.ok(ADD_ALL);
    project.append("Agent/.harness/sources/deploy/source.toml", "<<<<<<<\n");
    forge::publish(&project, REPOSITORY, "Second.");

    has(project.exits(2, "skill update"), "deploy/source.toml: line");

    has(project.read(REVIEW), "Second.");
}
