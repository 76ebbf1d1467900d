//! `harness route`

use super::{POLICY, with_policy};
use crate::scratch::{Scratch, column, has};

const PROFILES: &str = r#"
[profiles.outer]
include = ["inner"]

[profiles.inner]
skills = ["test"]
"#;

fn skills(project: &Scratch, flags: &str) -> Vec<String> {
    let route = project.json(&format!("route 'refactor, write tests' {flags}"));

    column(&route["skills"], "name")
}

fn roles(project: &Scratch, flags: &str) -> Vec<String> {
    let route = project.json(&format!("route task {flags}"));

    column(&route["stages"], "role")
}

#[test]
fn a_skill_that_is_asked_for_comes_before_those_of_the_profile() {
    let project = with_policy(PROFILES);

    let skills = skills(&project, "--profile outer --skill planning");

    assert_eq!(skills, ["planning", "test"]);
}

#[test]
fn the_size_limits_what_recall_adds() {
    let project = with_policy("");

    assert_eq!(skills(&project, "--size 1").len(), 1);
}

#[test]
fn asking_for_more_skills_than_the_size_allows_is_refused() {
    let project = with_policy("");

    let said = project.refuses("route task --size 1 --skill test --skill coding");

    has(said, "allows 1");
}

#[test]
fn profiles_that_include_each_other_are_refused() {
    let project = with_policy(PROFILES);
    project.append(POLICY, "include = [\"outer\"]\n");

    has(project.refuses("route task"), "cycle");
}

#[test]
fn optional_stages_take_their_places_around_the_worker() {
    let project = with_policy("");

    let roles = roles(&project, "--size complex --architect --review");

    assert_eq!(roles, ["scout", "architect", "worker", "medium-reviewer"]);
}
