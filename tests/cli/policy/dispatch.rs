//! `harness dispatch`, with a script in the place of the client.

use super::{POLICY, with_policy};
use crate::scratch::{Scratch, has};

/// The reviewer has no client.
const ROLES: &str = r#"
[roles.scout]
client = "codex"
model = "m"

[roles.lead]
client = "codex"
"#;

const PLAN: &str = "dispatch Task --risk high";
const RUN_SCOUT: &str = "dispatch Task --risk high --execute --stage scout";
const RUN_LEAD: &str = "dispatch Task --risk high --execute --stage lead";

/// Each run of the stand-in client adds the attempts that are on record to this file.
const LOG: &str = "../log";

fn with_stand_in_client() -> Scratch {
    let mut project = with_policy(ROLES);

    let script = format!("#!/bin/sh\ncat Agent/.harness/local/attempts/* >> {LOG}\n");
    project.program("codex", &script);

    project
}

fn runs(project: &Scratch) -> usize {
    project.read(LOG).matches(r#""outcome":"started""#).count()
}

#[test]
fn a_stages_command_has_its_access_effort_and_model() {
    let project = with_policy(ROLES);

    let stages = project.json(PLAN)["stages"].take();

    let effort = "model_reasoning_effort=\"low\"";
    assert_eq!(
        stages[0]["argv"].as_array().unwrap()[3..9],
        ["--sandbox", "read-only", "-c", effort, "-m", "m"]
    );
    assert_eq!(stages[1]["argv"][4], "workspace-write");
}

#[test]
fn a_role_without_a_client_has_no_command() {
    let project = with_policy(ROLES);

    let plan = project.json(PLAN);

    assert!(plan["stages"][2]["argv"].is_null());
    assert_eq!(plan["ready"], false);
}

#[test]
fn nothing_runs_without_execute() {
    let project = with_stand_in_client();

    project.ok(PLAN);

    assert!(!project.exists(LOG));
}

#[test]
fn a_stage_is_on_record_before_it_runs() {
    let project = with_stand_in_client();

    project.ok(RUN_SCOUT);

    assert_eq!(runs(&project), 1);
}

#[test]
fn a_stage_runs_only_once() {
    let project = with_stand_in_client();
    project.ok(RUN_SCOUT);

    let said = project.refuses(RUN_SCOUT);

    has(said, "--again");
    assert_eq!(runs(&project), 1);
}

#[test]
fn a_stage_that_writes_does_not_start_without_its_reviewer() {
    let project = with_stand_in_client();

    let said = project.refuses(RUN_LEAD);

    has(said, "high-reviewer");
    assert!(!project.exists(LOG));
}

#[test]
fn an_effort_that_is_never_chosen_is_refused() {
    let project = with_policy(ROLES);
    project.append(POLICY, "effort = \"max\"\n");

    has(project.refuses("dispatch --models"), "never chosen");
}

#[test]
fn a_client_that_cannot_run_a_stage_is_refused_with_those_that_can() {
    let project = with_policy("[roles.worker]\nclient = \"cursor\"\n");

    let said = project.refuses("dispatch --models");

    has(said, "`cursor` can't run a stage; use claude, codex");
}
