//! Copilot's events, trust and transcripts. The CLI's payloads have the shapes that it really sends.

use serde_json::{Value, json};

use crate::scratch::{BINARY, Scratch, has, lacks, slashed};

const BOOT: &str = "boot file: Agent/RULES.md";
const TASK: &str = "Fix a bug in the code.";
const SKILL: &str = "Agent/skills/coding/SKILL.md";
const TRANSCRIPT: &str = "../home/.copilot/session-state/s1/events.jsonl";

fn new_project() -> Scratch {
    let mut project = Scratch::init("--connect copilot");
    project.env.insert("COPILOT_CLI", "1".into());
    project
}

/// An event by its own hook file, which names none.
fn send(project: &Scratch, mut payload: Value) -> String {
    payload["sessionId"] = "s1".into();
    payload["cwd"] = json!(project.root);

    project
        .call(BINARY, &["hook", "copilot"], &payload.to_string())
        .out
}

fn send_by_claudes_file(project: &Scratch, event: &str, mut fields: Value) -> String {
    fields["session_id"] = "s1".into();
    fields["timestamp"] = "2026-12-25T15:09:32.681Z".into();

    project.hook("claude", event, fields)["additionalContext"].to_string()
}

fn started() -> Scratch {
    let project = new_project();
    has(
        send(&project, json!({ "source": "new", "initialPrompt": TASK })),
        BOOT,
    );
    project
}

fn tool_result() -> Value {
    json!({ "toolName": "bash", "toolArgs": { "command": "pwd" }, "toolResult": {} })
}

fn compaction_record(success: bool) -> String {
    format!("{{\"type\":\"session.compaction_complete\",\"data\":{{\"success\":{success}}}}}\n")
}

#[test]
fn a_prompt_brings_skills_and_no_second_boot() {
    let reply = send(&started(), json!({ "prompt": TASK }));

    has(&reply, SKILL);
    lacks(&reply, BOOT);
}

#[test]
fn a_boot_from_the_start_is_repeated_after_a_resume() {
    has(send(&started(), json!({ "source": "resume" })), BOOT);
}

#[test]
fn a_boot_from_after_a_compaction_is_not_repeated_after_a_resume() {
    let project = started();
    send(&project, json!({ "trigger": "auto" }));

    has(send(&project, tool_result()), BOOT);
    assert_eq!(send(&project, json!({ "source": "resume" })), "");
}

#[test]
fn an_announced_compaction_is_not_found_again_in_the_transcript() {
    let project = started();
    send(&project, json!({ "trigger": "auto" }));
    send(&project, tool_result());
    project.write(TRANSCRIPT, compaction_record(true));

    let reply = send_by_claudes_file(&project, "UserPromptSubmit", json!({ "prompt": "Go on." }));

    lacks(reply, BOOT);
}

#[test]
fn under_claudes_file_alone_the_transcript_tells_of_a_compaction() {
    let project = new_project();
    let prompt =
        || send_by_claudes_file(&project, "UserPromptSubmit", json!({ "prompt": "Go on." }));
    has(
        send_by_claudes_file(&project, "SessionStart", json!({ "source": "new" })),
        BOOT,
    );

    project.write(TRANSCRIPT, compaction_record(false));
    lacks(prompt(), BOOT);

    project.append(TRANSCRIPT, &compaction_record(true));
    has(prompt(), BOOT);
    lacks(prompt(), BOOT);
}

#[test]
fn in_vs_code_a_compaction_brings_the_boot_nested() {
    let project = Scratch::init("");
    let call = json!({ "tool_name": "run_in_terminal", "tool_input": { "command": "pwd" } });

    project.hook("copilot", "PreCompact", json!({ "trigger": "auto" }));
    let reply = project.hook("copilot", "PostToolUse", call);

    has(reply["hookSpecificOutput"].to_string(), BOOT);
}

#[test]
fn a_subagents_brief_in_front_of_its_prompt_brings_up_no_skill() {
    let project = started();
    project.ok("add-skill delegating --description Delegate. --trigger 'You are a subagent'");

    let start = send(&project, json!({ "agentId": "a1", "agentName": "explore" }));
    let start: Value = serde_json::from_str(&start).unwrap();
    let brief = start["additionalContext"].as_str().unwrap();
    let prompt = json!({ "agentId": "a1", "prompt": format!("{brief}\n\n{TASK}") });
    let reply = send(&project, prompt);

    has(brief, "Agent/RULES.md");
    has(&reply, SKILL);
    lacks(&reply, "delegating");
    has(send(&project, json!({ "prompt": brief })), "delegating");
}

#[test]
fn doctor_knows_that_a_trusted_parent_folder_will_do() {
    let project = new_project();
    has(project.ok("doctor"), "not trusted");

    let config = json!({ "trustedFolders": [project.root.parent()] });
    project.write(
        "../home/.copilot/config.json",
        format!("// Managed.\n{config}"),
    );

    lacks(project.ok("doctor"), "not trusted");
}

#[test]
fn doctor_names_the_setting_that_turns_hooks_off() {
    let project = new_project();
    project.write(
        ".github/copilot/settings.json",
        r#"{ "disableAllHooks": true }"#,
    );

    has(project.exits(1, "doctor"), "sets `disableAllHooks`");
}

/// A transcript of one call, by a subagent if `agent` is its id.
fn transcript(cwd: &Value, agent: &Value, tool: &str, path: &str) -> String {
    let call = json!({ "toolCallId": "1", "toolName": tool, "arguments": { "path": path } });
    let result = json!({ "toolCallId": "1", "success": true });

    [
        json!({ "type": "session.start", "data": { "context": { "cwd": cwd } } }),
        json!({ "type": "tool.execution_start", "data": call, "agentId": agent }),
        json!({ "type": "tool.execution_complete", "data": result, "agentId": agent }),
    ]
    .map(|record| format!("{record}\n"))
    .concat()
}

#[test]
fn audit_finds_this_projects_transcript_in_a_moved_folder() {
    let mut project = new_project();
    let moved = project.root.with_file_name("moved");
    project.env.insert("COPILOT_HOME", slashed(&moved));

    for (id, cwd) in [
        ("ours", json!(project.root)),
        ("newer", json!("/elsewhere")),
    ] {
        let path = format!("../moved/session-state/{id}/events.jsonl");
        project.write(&path, transcript(&cwd, &Value::Null, "view", "Agent"));
    }

    has(
        project.json("audit")["sessions"][0]["path"].to_string(),
        "session-state/ours/",
    );
}

#[test]
fn audit_reports_a_folder_that_a_subagent_lists() {
    let project = new_project();
    project.write(
        TRANSCRIPT,
        transcript(&json!(project.root), &json!("a1"), "view", "Agent"),
    );

    has(project.exits(1, "audit"), "directory-listed");
}

#[test]
fn a_backslash_parts_folders_in_powershell() {
    let project = started();
    let reply = |command: &str| {
        let input = json!({ "command": command });
        send(
            &project,
            json!({ "toolName": "powershell", "toolArgs": input }),
        )
    };

    has(reply(r"Get-ChildItem .\Agent\skills"), "\"deny\"");
    has(reply(r#"dir "Agent\""#), "\"deny\"");
    lacks(reply(r"dir .\Agent\RULES.md"), "\"deny\"");
}
