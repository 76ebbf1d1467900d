//! What each stage of `harness dispatch` is allowed, in each client's words.

use serde_json::{Value, json};

use super::POLICY;
use super::stand_in::{project_of, stage};
use crate::scratch::{Scratch, has, lacks, slashed};

const PLAN: &str = "dispatch Task --risk high";
const OPENCODE_SETTINGS: &str = "OPENCODE_CONFIG_CONTENT";

/// The arguments and the variables that the client received, on one line.
fn received(project: &Scratch, role: &str) -> String {
    project.ok(&stage(role));

    (project.read("../arguments") + &project.read("../variables")).replace('\n', " ")
}

#[test]
fn a_writing_stage_may_run_commands_and_a_read_only_one_may_not() {
    for (client, opening) in [
        ("claude", "--allowedTools Bash"),
        ("codex", "--sandbox workspace-write"),
        ("gemini", "--allowed-tools run_shell_command"),
        ("opencode", "--agent build"),
        (
            "copilot",
            if cfg!(windows) {
                ",powershell,"
            } else {
                ",bash,"
            },
        ),
        ("hermes", "--toolsets file,terminal"),
    ] {
        let project = project_of(client, "");

        has(received(&project, "lead"), opening);
        lacks(received(&project, "scout"), opening);
        lacks(received(&project, "high-reviewer"), opening);
    }
}

#[test]
fn a_read_only_stage_is_barred_whatever_the_users_settings_allow() {
    for (client, bar) in [
        ("claude", "--tools Read,Glob,Grep --strict-mcp-config"),
        ("codex", "--ignore-rules"),
        ("opencode", r#""task":"deny","edit":"deny","bash":"deny""#),
        ("copilot", "--available-tools view,glob,grep,rg "),
        ("hermes", "HERMES_WRITE_SAFE_ROOT=/dev/null/nowhere"),
    ] {
        has(received(&project_of(client, ""), "scout"), bar);
    }
}

#[test]
fn geminis_policy_file_is_there_when_it_starts() {
    let project = project_of("gemini", "");
    project.write("../job", "cat \"$(grep gemini-policy ../arguments)\"");

    let output = project.ok(&stage("scout"));

    has(&output, r#""write_file", "replace", "run_shell_command""#);
    has(&output, r#"decision = "deny""#);
}

#[test]
fn the_preview_shows_permissions_and_variables() {
    let project = project_of("hermes", "");

    let text = project.ok(PLAN);
    let stages = project.json(PLAN)["stages"].take();

    has(&text, "(read, edit, commands)");
    has(&text, "\nHARNESS_STAGE=scout HERMES_");
    has(
        &text,
        " HERMES_WRITE_SAFE_ROOT=/dev/null/nowhere hermes chat",
    );
    assert_eq!(
        stages[0]["permissions"],
        json!({"edit": false, "commands": false, "web": false})
    );
    assert_eq!(
        stages[0]["env"]["HERMES_WRITE_SAFE_ROOT"],
        "/dev/null/nowhere"
    );
    assert_eq!(stages[1]["env"]["HARNESS_STAGE"], "lead");
    lacks(stages[1]["env"].to_string(), "SAFE_ROOT");
}

#[test]
fn the_preview_shows_a_file_without_writing_it() {
    let project = project_of("gemini", "");

    has(project.ok(PLAN), "#   decision = \"deny\"");

    assert!(!project.exists("Agent/.harness/local/stages"));
}

#[test]
fn the_policy_widens_one_role() {
    let project = project_of("claude", "allow = ['commands', 'web']\n");

    let reviewer = received(&project, "high-reviewer");

    has(&reviewer, "--allowedTools Bash,WebFetch,WebSearch");
    lacks(&reviewer, "Edit");
    lacks(received(&project, "lead"), "WebFetch");
}

#[test]
fn a_stage_with_commands_is_not_called_read_only() {
    let project = project_of("claude", "allow = ['commands']\n");

    assert_eq!(project.json(PLAN)["stages"][2]["writes"], true);
}

#[test]
fn an_unknown_permission_is_refused_with_the_known_ones() {
    let project = project_of("claude", "allow = ['shell']\n");

    has(project.refuses(PLAN), "`commands` or `web`");
}

#[test]
fn lint_reports_a_client_that_cannot_run_a_stage() {
    let project = project_of("cursor", "");

    has(
        project.exits(1, "lint --strict"),
        "`cursor` can't run a stage",
    );
}

#[test]
fn lint_reports_a_role_that_does_not_exist() {
    let project = project_of("claude", "");
    project.append(POLICY, "[roles.boss]\nclient = 'claude'\n");

    has(project.exits(1, "lint --strict"), "there is no role `boss`");
}

#[test]
fn the_users_own_settings_for_opencode_are_kept_and_never_shown() {
    let mut project = project_of("opencode", "");
    let own = r#"{"provider": {"key": "hush"}, /* mine */ "agent": {"build": {"steps": 9}}}"#;
    project.env.insert(OPENCODE_SETTINGS, own.to_owned());
    project.write(
        "../job",
        format!("echo \"${OPENCODE_SETTINGS}\" > ../settings"),
    );

    let run = project.json(&stage("lead"));

    let settings: Value = serde_json::from_str(&project.read("../settings")).unwrap();
    assert_eq!(settings["provider"]["key"], "hush");
    assert_eq!(settings["agent"]["build"]["steps"], 9);
    assert_eq!(settings["agent"]["build"]["permission"]["task"], "deny");
    lacks(run.to_string(), "hush");
    lacks(project.ok(PLAN), "hush");
}

#[test]
fn hermes_is_refused_where_its_own_file_would_lift_the_bar() {
    let mut project = project_of("hermes", "");
    let home = slashed(project.root.join("../hermes"));
    project.env.insert("HERMES_HOME", home);
    project.write("../hermes/.env", "export HERMES_WRITE_SAFE_ROOT=/srv\r\n");

    has(
        project.refuses(&stage("scout")),
        ".env sets HERMES_WRITE_SAFE_ROOT",
    );

    assert!(!project.exists("../arguments"));
}

#[test]
fn a_model_cannot_pass_for_an_option() {
    let project = project_of("gemini", "model = '--yolo'\n");

    has(project.refuses(PLAN), "for an option");
}
