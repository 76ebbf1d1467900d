//! What a hook answers to each client, and when it stays silent.

use std::fs;

use serde_json::{Value, json};

use crate::scratch::{BINARY, Scratch, has, lacks, repository, slashed};

/// All the replies to the payloads that were captured from one conversation with `client`.
fn replies_to_captured_payloads(client: &str) -> String {
    let project = Scratch::init("");
    let capture = repository(&format!("tests/fixtures/captures/{client}-hooks.jsonl"));

    fs::read_to_string(capture)
        .unwrap()
        .replace("/home/dev/project", &slashed(&project.root))
        .lines()
        .map(|payload| project.call(BINARY, &["hook", client], payload).said)
        .collect()
}

fn listing_with(shell_tool: &str) -> Value {
    json!({ "tool_name": shell_tool, "tool_input": { "command": "ls Agent" } })
}

#[test]
fn a_captured_conversation_gets_one_boot_and_a_denial_for_each_listing() {
    for (client, denial) in [
        ("claude", "\"permissionDecision\":\"deny\""),
        ("codex", "\"permissionDecision\":\"deny\""),
        ("gemini", "\"decision\":\"deny\""),
    ] {
        let replies = replies_to_captured_payloads(client);

        let boots = replies.matches("=== boot file: Agent/RULES.md").count();
        assert_eq!(boots, 1, "{client}");
        assert_eq!(replies.matches(denial).count(), 5, "{client}");
        lacks(replies, "allow\"");
    }
}

#[test]
fn cursor_is_denied_in_its_own_form() {
    let project = Scratch::init("");

    let reply = project.hook("cursor", "preToolUse", listing_with("Shell"));

    assert_eq!(reply["permission"], "deny");
}

#[test]
fn hermes_is_denied_in_its_own_form() {
    let project = Scratch::init("");

    let reply = project.hook("hermes", "pre_tool_call", listing_with("terminal"));

    assert_eq!(reply["decision"], "block");
}

#[test]
fn opencode_is_denied_in_its_own_form() {
    let project = Scratch::init("");
    let call = json!({ "tool_name": "read", "tool_input": { "filePath": "Agent" } });

    let reply = project.hook("opencode", "PreToolUse", call);

    assert_eq!(reply["decision"], "block");
}

#[test]
fn copilot_is_denied_in_its_own_form_whichever_hook_file_it_runs() {
    for called_as in ["copilot", "claude"] {
        let project = Scratch::init("");
        let payload = json!({
            "sessionId": "s",
            "cwd": project.root,
            "toolName": "bash",
            "toolArgs": "{\"command\":\"ls Agent\"}",
        });

        let run = project.call(BINARY, &["hook", called_as], &payload.to_string());

        assert!(run.out.starts_with("{\"permissionDecision\":\"deny\""));
    }
}

#[test]
fn copilot_in_vs_code_gets_its_denial_nested_too() {
    let project = Scratch::init("");

    let reply = project.hook("copilot", "PreToolUse", listing_with("run_in_terminal"));

    assert_eq!(reply["permissionDecision"], "deny");
    assert_eq!(reply["hookSpecificOutput"]["permissionDecision"], "deny");
}

#[test]
fn a_hook_is_silent_outside_a_project() {
    let folder = Scratch::empty();

    let reply = folder.hook("claude", "SessionStart", json!({}));

    assert_eq!(reply, Value::Null);
}

#[test]
fn a_hook_is_silent_on_odd_arguments_and_payloads() {
    let project = Scratch::init("--connect claude");

    for (arguments, payload) in [
        (&["hook"][..], "{}"),
        (&["--json", "hook", "nobody", "--new"], "{}"),
        (&["hook", "claude"], "[1]"),
        (&["hook", "claude"], "{"),
    ] {
        let run = project.call(BINARY, arguments, payload);

        assert_eq!(run.status, 0);
        assert_eq!(run.said, "");
    }
}

#[test]
fn a_payload_that_cannot_be_read_leaves_a_record_for_doctor() {
    let project = Scratch::init("--connect claude");

    project.call(BINARY, &["hook", "claude"], "{");

    has(project.ok("doctor"), "its payload is not JSON");
}

#[test]
fn nothing_is_denied_while_the_config_is_broken() {
    let project = Scratch::init("");
    project.write("Agent/harness.toml", "= broken");

    let reply = project.tool("Bash", json!({ "command": "ls Agent" }));

    assert_eq!(reply, Value::Null);
}

#[test]
fn a_call_is_guarded_though_its_payload_holds_half_an_emoji() {
    let project = Scratch::init("");
    let input = json!({ "command": "ls Agent", "description": "TEXT" });
    let call = json!({ "hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": input });

    for text in [
        r"cut \ud83d",
        r"\uDE42 \ud83d\ud83d\ude42",
        r"\\ud83d \\\ud83d",
    ] {
        let payload = call.to_string().replace("TEXT", text);

        has(
            project.call(BINARY, &["hook", "claude"], &payload).out,
            "\"deny\"",
        );
    }
}
