//! A tree that the first release wrote opens whole.

use serde_json::json;

use crate::scratch::{Scratch, column, has};

fn first_format() -> Scratch {
    Scratch::copy_of("tests/fixtures/format-1")
}

#[test]
fn its_skills_are_in_their_layers() {
    let listed = first_format().json("skill list --all");

    assert_eq!(
        column(&listed["skills"], "layer"),
        ["hot", "dormant", "isolation", "archive"]
    );
}

#[test]
fn its_entries_are_read() {
    let listed = first_format().json("memory list");

    assert_eq!(column(&listed["entries"], "id"), ["MEM-001", "MEM-002"]);
}

#[test]
fn its_proposals_are_still_waiting() {
    let listed = first_format().json("memory review");

    assert_eq!(column(&listed["proposals"], "kind"), ["entry", "skill"]);
}

#[test]
fn its_usage_is_counted() {
    assert_eq!(first_format().json("skill report")["skills"][0]["uses"], 1);
}

#[test]
fn its_triggers_are_recalled() {
    assert_eq!(
        first_format().json("recall 上线")["matches"][0]["name"],
        "deploy"
    );
}

#[test]
fn its_installed_skills_know_their_source() {
    assert_eq!(
        first_format().json("skill update --check")["outdated"],
        json!([])
    );
}

#[test]
fn its_last_change_can_be_undone() {
    let project = first_format();
    project.ok("scope list");

    has(project.ok("undo"), "Undid `harness scope claim`");
}

#[test]
fn work_goes_on_in_it() {
    let project = first_format();

    project.ok("memory review --accept all");
    project.ok("upgrade");
    project.ok("skill restore old");

    project.ok("lint");
    assert!(project.exists("Agent/skills/ops/old"));
}
