//! What agents propose, and the user's review of it.

use serde_json::json;

use super::fixtures::{add, entry, listed, propose};
use crate::scratch::{MEM, Scratch, has};

const SKILL: &str = "Agent/skills/test/SKILL.md";

fn proposing_lore() -> String {
    format!("memory propose {}", entry("x").replace("solution", "lore"))
}

fn with_two_proposals() -> Scratch {
    let project = Scratch::init("");
    propose(&project, "Use PostgreSQL for storage");
    propose(&project, "Round half to even");
    project
}

/// A line was proposed for a skill, and then the user changed its heading.
fn with_a_proposed_change() -> Scratch {
    let project = Scratch::init("");
    project.write("draft.md", project.read(SKILL) + "A new line.\n");
    project.ok("memory propose --skill test --file draft.md");

    project.replace(SKILL, "# test", "# My test");
    project
}

#[track_caller]
fn proposing_exits(status: i32, known: &str, new: &str) {
    let project = Scratch::init("");
    add(&project, known);

    project.exits(status, &format!("memory propose {}", entry(new)));
}

#[test]
fn an_unknown_category_is_refused() {
    let project = Scratch::init("");

    has(project.refuses(&proposing_lore()), "EVO.md");
}

#[test]
fn a_category_that_evo_lists_is_allowed() {
    let project = Scratch::init("");

    let evolution = "Agent/memory/coder/EVO.md";
    project.replace(evolution, "categories: ", "categories: lore, ");

    project.ok(&proposing_lore());
}

#[test]
fn a_proposal_that_repeats_a_waiting_one_is_refused() {
    let project = Scratch::init("");
    let id = propose(&project, "Use PostgreSQL for storage");

    let repeated = entry("use postgresql for all data storage.");
    let said = project.exits(1, &format!("memory propose {repeated}"));

    has(said, &id);
}

#[test]
fn a_chinese_rewording_is_a_duplicate() {
    proposing_exits(1, "金额一律用整数分存储", "金额一律使用整数分来存储");
}

#[test]
fn a_name_that_differs_only_in_symbols_is_no_duplicate() {
    proposing_exits(0, "Use C++", "Use C#");
}

#[test]
fn the_opposite_of_an_entry_is_no_duplicate() {
    proposing_exits(
        0,
        "Store money as whole cents",
        "Never store money as whole cents",
    );
}

#[test]
fn nothing_reaches_memory_before_the_user_decides() {
    let project = Scratch::init("");
    let before = project.read(MEM);

    propose(&project, "Round half to even");
    project.ok("memory review");
    project.context("SessionStart", json!({}));

    assert_eq!(project.read(MEM), before);
}

#[test]
fn proposals_outlive_the_local_state() {
    let project = with_two_proposals();

    project.sh("rm -r Agent/.harness/local; harness memory review");

    has(project.ok("status"), "2 waiting");
}

#[test]
fn the_boot_counts_the_waiting_proposals() {
    let boot = with_two_proposals().context("SessionStart", json!({}));

    has(boot, "waiting for the user: 2");
}

#[test]
fn all_proposals_but_one_can_be_accepted() {
    let project = Scratch::init("");
    let id = propose(&project, "Use PostgreSQL for storage");
    propose(&project, "Round half to even");

    project.ok(&format!("memory review --accept all --reject {id}"));

    assert_eq!(listed(&project, "content"), ["Round half to even"]);
}

#[test]
fn a_change_to_a_skill_is_shown_as_a_diff() {
    let shown = with_a_proposed_change().ok("memory review");

    has(shown, "\n+A new line.");
}

#[test]
fn an_accepted_change_keeps_the_edits_made_while_it_waited() {
    let project = with_a_proposed_change();

    project.ok("memory review --accept all");

    has(project.read(SKILL), "# My test");
    has(project.read(SKILL), "A new line.");
    project.ok("lint --strict");
}
