//! A library whose names nearly fill the boot: they share lines, and pass a client's limit.

use serde_json::json;

use crate::index_steps::{library, name};
use crate::scaffold::boot_tokens;
use crate::scratch::{SKILLS_INDEX, Scratch, has, lacks};

/// Too many for a line each.
const CROWD: usize = 400;

/// A library and a quest that don't fit one reply together.
fn beside_a_long_quest() -> Scratch {
    let project = library("en", 300);
    let request = "Export the orders every night. ".repeat(90);

    project.ok(&format!("quest new '{request}'"));
    project
}

fn start(project: &Scratch, source: &str) -> String {
    project.context("SessionStart", json!({ "source": source }))
}

fn prompt(project: &Scratch) -> String {
    project.context("UserPromptSubmit", json!({ "prompt": "hello" }))
}

#[test]
fn names_share_lines_before_any_is_left_out() {
    let project = library("en", CROWD);

    let index = project.read(SKILLS_INDEX);

    has(&index, "(INDEX.d/p-cloud.md): docker-aa docker-af ");
    for number in 0..CROWD {
        has(&index, &name(number));
    }
    assert!(boot_tokens(&project) <= 2400);
}

#[test]
fn words_typed_among_shared_lines_are_moved_out() {
    for (old, new) in [
        ("docker-aa ", "docker-aa ask first "),
        ("docker-aa ", "docker-aa\nask first\n"),
    ] {
        let project = library("en", CROWD);
        let before = project.read(SKILLS_INDEX);
        project.replace(SKILLS_INDEX, old, new);
        project.sh("rm -r Agent/skills/docker-af");

        lacks(project.ok("sync"), "dropped");

        let expected = before.replace(" docker-af", "") + "ask first\n";
        assert_eq!(project.read(SKILLS_INDEX), expected);
    }
}

#[test]
fn the_driver_merges_two_new_names_on_one_line() {
    let project = library("en", CROWD);
    project.ok("connect git");
    project.commit();
    project.sh("git checkout -qb other && harness add-skill docker-one -d 'Use for docker.'");
    project.commit();
    project.sh("git checkout -q - && harness add-skill docker-two -d 'Use for docker.'");
    project.commit();

    project.sh("git merge --no-edit other");

    project.ok("sync --check");
    has(project.read(SKILLS_INDEX), " docker-one");
    has(project.read(SKILLS_INDEX), " docker-two\n");
}

#[test]
fn names_that_pass_the_clients_limit_come_with_the_first_prompt() {
    let project = beside_a_long_quest();

    let started = start(&project, "startup");
    let first = prompt(&project);

    has(&started, "comes with the user's next message");
    has(&started, "Export the orders");
    for number in 0..300 {
        has(&first, &name(number));
    }
    lacks(prompt(&project), "docker-aa");
}

#[test]
fn after_a_compaction_the_agent_is_told_to_read_them() {
    let project = beside_a_long_quest();
    start(&project, "startup");

    has(start(&project, "compact"), "Read it now");

    lacks(prompt(&project), "docker-aa");
}

#[test]
fn a_category_in_any_words_titles_a_page() {
    let project = library("zh", 60);

    project.ok("skill set docker-aa --category '夜间 任务'");

    has(project.read(SKILLS_INDEX), "[夜间 任务](INDEX.d/");
}
