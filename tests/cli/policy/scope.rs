//! `harness scope`, and the hook's refusal of edits in another's claim.

use serde_json::json;

use super::with_policy;
use crate::scratch::{Scratch, column, has, lacks};

/// The owner `one` holds the folder `a`, in which `dirty` was not committed at the claim.
fn with_claim() -> Scratch {
    let project = with_policy("");
    project.sh("mkdir a b; echo x > a/dirty");
    project.ok("scope claim --owner one --allow 'a/**' --protect a/lock");

    project
}

fn acting_as(owner: &str) -> Scratch {
    let mut project = with_claim();
    project.env.insert("HARNESS_OWNER", owner.to_owned());

    project
}

fn reply_to_writing(project: &Scratch, path: &str) -> String {
    let input = json!({ "file_path": project.root.join(path) });

    project.tool("Write", input).to_string()
}

#[test]
fn a_claim_that_overlaps_another_is_refused() {
    let project = with_claim();

    let said = project.exits(1, "scope claim --owner two --allow '*.rs'");

    has(said, "`one`");
}

#[test]
fn two_spellings_of_one_scope_overlap() {
    let project = with_policy("");
    project.ok("scope claim --owner one --allow /src/api/");

    project.exits(1, "scope claim --owner two --allow './src/api/**'");
}

#[test]
fn a_neighbours_edits_are_accepted_after_it_has_closed() {
    let project = with_claim();
    project.ok("scope claim --owner two --allow b");
    project.sh("touch a/x b/y");

    project.ok("scope close --owner two");

    project.ok("scope checkpoint --owner one");
    project.ok("scope check --owner one");
}

#[test]
fn each_kind_of_violation_is_found_even_if_it_is_committed() {
    let project = with_claim();
    project.sh("touch a/x");
    project.ok("scope checkpoint --owner one");
    project.sh("echo y | tee a/dirty a/lock a/x stray; git add stray; git commit -qm hide");

    let check = project.json("scope check --owner one");

    assert_eq!(
        column(&check["violations"], "kind"),
        ["already-dirty", "protected", "drift", "outside"]
    );
}

#[test]
fn a_second_claim_widens_the_first_and_keeps_its_baseline() {
    let project = with_claim();
    project.sh("echo y | tee a/dirty a/x stray");

    project.ok("scope claim --owner one --allow stray");

    let said = project.exits(1, "scope check --owner one");
    has(&said, "a/dirty");
    lacks(&said, "outside");
}

#[test]
fn the_hook_lets_an_owner_write_in_its_own_claim() {
    let project = acting_as("one");

    lacks(reply_to_writing(&project, "a/z"), "deny");
}

#[test]
fn the_hook_denies_a_write_in_anothers_claim() {
    let project = acting_as("two");

    has(reply_to_writing(&project, "a/z"), "deny");
}

#[test]
fn the_hook_denies_shell_commands_that_change_anothers_claim() {
    let project = acting_as("two");
    project.sh("touch a/x b/y");

    for command in [
        "rm a/x",
        "mv b/y a/y",
        "echo | tee a/x",
        "apply_patch <<E\n*** Update File: a/x\nE",
    ] {
        let reply = project.tool("Bash", json!({ "command": command }));

        has(reply.to_string(), "`one` has claimed");
    }
}
