//! Our records: those of a later release, damaged ones, and those that namesakes share.

use crate::scratch::{Scratch, has};

const USAGE: &str = "Agent/.harness/local/usage.json";
const NEWER: &str = r#"{"format": 99, "later": "kept"}"#;

#[test]
fn a_usage_record_that_is_newer_or_damaged_is_not_overwritten() {
    for (record, cause) in [(NEWER, "it has format 99"), (r#"{"skills": {"#, "it is damaged")] {
        let project = Scratch::init("");
        project.write(USAGE, record);

        has(project.exits(2, "skill outcome coding ok"), cause);

        assert_eq!(project.read(USAGE), record);
    }
}

#[test]
fn a_newer_usage_record_stops_no_change_to_the_tree() {
    let project = Scratch::init("");
    project.write(USAGE, NEWER);

    has(project.ok("skill pin coding"), "not counted as use");

    assert_eq!(project.read(USAGE), NEWER);
}

#[test]
fn skills_are_not_called_idle_while_their_usage_cannot_be_read() {
    let project = Scratch::init("");
    project.write(USAGE, NEWER);

    has(project.refuses("skill tidy --yes"), "it has format 99");
}

#[test]
fn no_other_state_of_a_newer_format_is_overwritten() {
    let project = Scratch::init("");
    let states = ["seen.json", "hooks/claude.json", "replaced.json"]
        .map(|name| format!("Agent/.harness/local/{name}"));
    states.iter().for_each(|path| project.write(path, NEWER));

    project.ok("add-skill deploy -d Use.");
    project.context("SessionStart", serde_json::json!({ "source": "startup" }));

    states.iter().for_each(|path| assert_eq!(project.read(path), NEWER, "{path}"));
}

#[test]
fn a_newer_record_of_wiring_is_not_overwritten() {
    let project = Scratch::init("");
    project.write("Agent/.harness/local/wiring.toml", "format = 99\n");

    has(project.refuses("connect claude"), "wiring.toml: it has format 99");
}
