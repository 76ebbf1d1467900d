//! Cursor's events and replies, in the shapes that its documentation and its users report.

use serde_json::{Value, json};

use crate::scratch::{BINARY, Scratch, has, lacks, slashed};

const SKILL: &str = "Agent/skills/coding/SKILL.md";
const SENT_TO_RULES: &str = "read `Agent/RULES.md`";

fn send(project: &Scratch, event: &str, fields: Value) -> Value {
    let mut payload = json!({
        "hook_event_name": event,
        "conversation_id": "c1",
        "session_id": "c1",
        "cursor_version": "3.9.16",
        "workspace_roots": [project.root],
        "transcript_path": null,
        "cwd": "",
    });
    for (key, value) in fields.as_object().unwrap() {
        payload[key] = value.clone();
    }

    let run = project.call(BINARY, &["hook", "cursor"], &payload.to_string());
    serde_json::from_str(&run.out).unwrap_or_default()
}

fn started() -> Scratch {
    let project = Scratch::init("");
    send(&project, "sessionStart", json!({}));
    project
}

fn shell(command: &str) -> Value {
    json!({ "tool_name": "Shell", "tool_input": { "command": command } })
}

#[test]
fn the_model_gets_the_index_with_a_denial() {
    let reply = send(&started(), "preToolUse", shell("ls Agent/skills"));

    assert_eq!(reply["permission"], "deny");
    has(reply["user_message"].as_str().unwrap(), "env-setup");
}

#[test]
fn a_command_runs_in_the_folder_that_its_input_names() {
    let project = started();
    let mut call = shell("ls");
    call["tool_input"]["cwd"] = json!(project.root.join("Agent"));

    assert_eq!(send(&project, "preToolUse", call)["permission"], "deny");
}

#[test]
fn a_prompt_brings_skills_and_goes_ahead() {
    let prompt = json!({ "prompt": "Fix a bug in the code." });

    let reply = send(&started(), "beforeSubmitPrompt", prompt);

    assert_eq!(reply["continue"], true);
    has(reply["additional_context"].as_str().unwrap(), SKILL);
    lacks(reply.to_string(), SENT_TO_RULES);
}

#[test]
fn a_conversation_with_no_start_is_sent_to_the_rules_once() {
    let project = started();
    let mut call = shell("pwd");
    call["conversation_id"] = "child".into();

    let first = send(&project, "postToolUse", call.clone()).to_string();
    let second = send(&project, "postToolUse", call);

    has(&first, SENT_TO_RULES);
    lacks(&first, "boot file");
    assert_eq!(second, Value::Null);
}

#[test]
fn a_start_that_comes_after_the_prompt_still_brings_the_boot() {
    let project = Scratch::init("");

    let early = send(
        &project,
        "beforeSubmitPrompt",
        json!({ "prompt": "Hello." }),
    );
    let start = send(&project, "sessionStart", json!({}));

    has(early.to_string(), SENT_TO_RULES);
    has(start.to_string(), "boot file: Agent/RULES.md");
}

#[test]
fn the_end_of_a_turn_is_not_followed_up() {
    let project = started();
    send(&project, "postToolUse", shell("echo one > new.rs"));

    for (status, loop_count) in [("completed", 0), ("aborted", 0), ("completed", 1)] {
        let stop = json!({ "status": status, "loop_count": loop_count });

        assert_eq!(send(&project, "stop", stop), Value::Null, "{status}");
    }
}

#[test]
fn doctor_names_an_event_that_voids_the_hooks_file() {
    let project = Scratch::init("--connect cursor");
    lacks(project.ok("doctor"), "unknown event");

    project.replace(
        ".cursor/hooks.json",
        "\"hooks\": {",
        "\"hooks\": { \"afterFileEdit\": [], \"onSave\": [],",
    );

    let report = project.ok("doctor");
    has(&report, "unknown event `onSave`");
    lacks(&report, "afterFileEdit");
}

#[test]
fn the_project_need_not_be_the_first_folder_of_a_workspace() {
    let project = Scratch::init("");
    project.write("../other/notes.txt", "x\n");
    let roots = json!([project.root.with_file_name("other"), project.root]);

    let start = send(
        &project,
        "sessionStart",
        json!({ "workspace_roots": roots }),
    );
    has(start.to_string(), "boot file: Agent/RULES.md");

    let mut call = shell(&format!("ls '{}/Agent'", slashed(&project.root)));
    call["workspace_roots"] = roots;
    assert_eq!(send(&project, "preToolUse", call)["permission"], "deny");
}
