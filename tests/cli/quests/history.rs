//! Past quests: their order, their index, and finding them.

use crate::scratch::{Scratch, column, has, lacks};

const INDEX: &str = "Agent/quests/INDEX.md";

fn with_past(requests: &[&str]) -> Scratch {
    let project = Scratch::init("--track");
    for request in requests {
        project.ok(&format!("quest new '{request}'"));
    }
    project.ok("quest done");
    project
}

#[test]
fn the_newest_comes_first() {
    let project = with_past(&["Beta", "Alpha", "Gamma", "Alpha"]);

    assert_eq!(project.past("summary"), ["Alpha", "Gamma", "Alpha", "Beta"]);
}

#[test]
fn a_search_finds_words_in_both_languages() {
    let project = with_past(&["Limit failed logins", "导出订单报表", "Rename the flag"]);
    let found = |words: &str| {
        column(
            &project.json(&format!("quest search {words}"))["quests"],
            "summary",
        )
    };

    assert_eq!(found("login"), ["Limit failed logins"]);
    assert_eq!(found("报表"), ["导出订单报表"]);
    assert!(found("kubernetes").is_empty());
}

#[test]
fn a_part_of_several_ids_is_refused_with_those_ids() {
    let project = with_past(&["Fix login", "Fix logout"]);

    let said = project.refuses("quest reopen fix");

    has(&said, "fix-login");
    has(&said, "fix-logout");
}

#[test]
fn an_id_is_never_a_path() {
    has(
        with_past(&["Fix login"]).refuses("quest reopen ../RULES.md"),
        "no past quest",
    );
}

#[test]
fn the_index_is_reached_from_the_top_and_no_quest_is_in_the_boot() {
    let project = with_past(&["Fix login"]);

    has(project.read(INDEX), "-fix-login.md): Fix login");
    has(project.ok("boot"), "quests/INDEX.md");
    lacks(project.ok("boot"), "login");
}

#[test]
fn sync_keeps_the_index_true() {
    let project = with_past(&["Fix login", "Rename the flag"]);
    project.sh(&format!("rm {}", project.past("path")[1]));
    project.write(
        "Agent/quests/2020-01-01-moved.md",
        "We moved to Postgres.\n",
    );
    project.exits(1, "sync --check");

    project.ok("sync");

    lacks(project.read(INDEX), "login");
    has(project.read(INDEX), "We moved to Postgres.");
    assert_eq!(project.past("id")[1], "2020-01-01-moved");
}

#[test]
fn what_a_past_quest_says_is_no_fault() {
    let project = with_past(&["Follow [the plan](docs/plan.md), then run `ls -R Agent/` {{ x }}"]);

    project.ok("lint --strict");
    project.ok("sync --check");
}

#[test]
fn a_file_that_cannot_be_read_is_named_and_stops_no_other() {
    let project = with_past(&["Fix login"]);
    project.write("Agent/quests/huge.md", "x".repeat(2 << 20));

    let said = project.ok("quest list");

    has(&said, "Agent/quests/huge.md");
    has(&said, "Fix login");
}

#[test]
fn quests_that_two_branches_filed_merge() {
    let project = with_past(&["Fix login"]);
    project.ok("connect git --yes");
    project.commit();
    for branch in ["one", "two"] {
        project.sh(&format!("git switch -qc {branch} main"));
        project.ok(&format!("quest new 'Task {branch}'"));
        project.ok("quest done");
        project.commit();
    }

    project.sh("git merge -q --no-edit one");

    assert_eq!(project.past("id").len(), 3);
    project.ok("sync --check");
}

#[test]
fn uninstalling_keeps_past_quests() {
    let project = with_past(&["Fix login"]);
    let path = project.past("path").remove(0);

    project.ok("uninstall --yes");

    has(project.read(&path), "Fix login");
}

#[test]
fn uninstalling_takes_out_the_index_of_past_quests() {
    let project = with_past(&["Fix login"]);

    project.ok("uninstall --yes");

    assert!(!project.exists("Agent/quests/INDEX.md"));
}
