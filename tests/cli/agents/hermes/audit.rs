//! Auditing what `hermes sessions export` writes.

use serde_json::{Value, json};

use crate::scratch::{Scratch, column, has, slashed};

fn booted_prompt(project: &Scratch) -> Value {
    let reply = project.hook(
        "hermes",
        "pre_llm_call",
        json!({ "extra": { "conversation_history": [] } }),
    );
    let sent = format!("Go.\n\n{}", reply["context"].as_str().unwrap());

    json!({ "role": "user", "content": "Go.", "api_content": sent })
}

fn command(line: &str, result: Value) -> [Value; 2] {
    let function =
        json!({ "name": "terminal", "arguments": json!({ "command": line }).to_string() });

    [
        json!({ "role": "assistant", "content": "", "tool_calls": [{ "id": line, "function": function }] }),
        json!({ "role": "tool", "tool_call_id": line, "content": format!("{result}\n\n[A hint.]") }),
    ]
}

fn done(line: &str) -> [Value; 2] {
    command(line, json!({ "output": "", "exit_code": 0, "error": null }))
}

fn session(project: &Scratch, id: &str, first: Value, calls: &[[Value; 2]]) -> Value {
    let mut messages = vec![first];
    messages.extend(calls.concat());

    json!({
        "id": id,
        "cwd": slashed(&project.root),
        "input_tokens": 70,
        "cache_read_tokens": 30,
        "output_tokens": 5,
        "messages": messages,
    })
}

fn audit(project: &Scratch, sessions: &[Value]) -> Value {
    let lines: Vec<String> = sessions.iter().map(Value::to_string).collect();
    project.write("../export.jsonl", format!("\u{feff}{}", lines.join("\r\n")));

    project.json("audit ../export.jsonl")["sessions"].take()
}

#[test]
fn a_booted_run_with_a_denied_listing_is_compliant() {
    let project = Scratch::init("");
    let calls = [
        command("ls Agent", json!({ "error": "Do not list." })),
        done("make"),
    ];

    let sessions = audit(
        &project,
        &[session(&project, "a", booted_prompt(&project), &calls)],
    );

    assert_eq!(sessions[0]["client"], "hermes");
    assert_eq!(sessions[0]["compliant"], true);
    has(sessions[0]["notes"].to_string(), "was denied: Do not list.");
    assert_eq!(
        sessions[0]["tokens"],
        json!({ "input": 100, "cached": 30, "output": 5 })
    );
}

#[test]
fn a_listing_after_a_change_of_folder_is_found() {
    let project = Scratch::init("");
    let calls = [done("cd Agent"), done("ls"), done("cd .."), done("ls -a")];

    let sessions = audit(
        &project,
        &[session(&project, "a", booted_prompt(&project), &calls)],
    );

    assert_eq!(
        column(&sessions[0]["findings"], "rule"),
        ["directory-listed"]
    );
}

#[test]
fn a_boot_that_a_summary_has_replaced_is_not_missed() {
    let project = Scratch::init("");
    let summary = json!({ "role": "user", "content": "[CONTEXT COMPACTION] So far." });

    let sessions = audit(
        &project,
        &[session(&project, "a", summary, &[done("make")])],
    );

    assert_eq!(sessions[0]["compliant"], true);
    has(sessions[0]["notes"].to_string(), "the boot is not judged");
}

#[test]
fn of_several_conversations_this_projects_and_their_subagents_are_audited() {
    let project = Scratch::init("");
    let unbooted = json!({ "role": "user", "content": "Go." });
    let child = json!({ "id": "child", "cwd": null, "source": "subagent", "parent_session_id": "a", "messages": [] });
    let foreign = json!({ "id": "foreign", "cwd": "/elsewhere", "messages": [unbooted] });

    let sessions = audit(
        &project,
        &[child, foreign, session(&project, "a", unbooted, &[])],
    );

    assert_eq!(column(&sessions, "id"), ["child", "a"]);
    assert_eq!(sessions[0]["compliant"], true);
    assert_eq!(sessions[1]["compliant"], false);
    has(sessions[0]["notes"].to_string(), "are left out: 1");
}

#[test]
fn a_damaged_export_is_refused() {
    let project = Scratch::init("");
    project.write(
        "../export.jsonl",
        "{\"id\": \"a\", \"parent_session_id\": null, \"messa",
    );

    has(
        project.refuses("audit ../export.jsonl"),
        "cannot be read as a transcript",
    );
}

#[test]
fn without_a_file_this_projects_newest_is_exported_from_the_moved_folder() {
    let mut project = Scratch::init("");
    for (id, last_active) in [("old", 1), ("new", 2)] {
        let mut session = session(&project, id, booted_prompt(&project), &[]);
        session["last_active"] = last_active.into();
        project.write(&format!("../moved/{id}.jsonl"), format!("{session}\n"));
    }
    project.write("../moved/state.db", "");
    project.write(
        "../moved/foreign.jsonl",
        "{\"cwd\": \"/elsewhere\", \"last_active\": 3}\n",
    );
    project.program("hermes", "#!/bin/sh\ncat \"$HERMES_HOME\"/*.jsonl\n");

    let said = project.sh("HERMES_HOME=../moved harness audit || true");

    has(said, "(hermes new)");
}

#[test]
fn an_export_that_fails_is_named() {
    let mut project = Scratch::init("");
    project.write("../moved/state.db", "");
    project.program("hermes", "#!/bin/sh\nexit 3\n");

    let said = project.sh("HERMES_HOME=../moved harness audit 2>&1 || true");

    has(said, "`hermes sessions export -` failed");
}

#[test]
fn an_older_conversation_is_audited_with_a_note_of_the_export_that_failed() {
    let mut project = Scratch::init("");
    let header = json!({ "type": "session_meta", "payload": { "cwd": slashed(&project.root) } });
    project.write(
        "../codex/sessions/2020/01/01/a.jsonl",
        format!("{header}\n"),
    );
    project.sh("touch -t 202001010000 ../codex/sessions/2020/01/01/a.jsonl");
    project.write("../moved/state.db", "");
    project.program("hermes", "#!/bin/sh\nexit 3\n");

    let said = project.sh("CODEX_HOME=../codex HERMES_HOME=../moved harness audit || true");

    has(&said, "(codex)");
    has(&said, "Hermes Agent are passed over");
}

#[test]
fn a_long_line_of_subagents_is_traced_to_this_project() {
    let project = Scratch::init("");
    let child = |number: usize| {
        let parent = (number - 1).to_string();
        json!({ "id": number.to_string(), "source": "subagent", "parent_session_id": parent, "messages": [] })
    };
    let mut export: Vec<Value> = (1..2000).rev().map(child).collect();
    export.push(session(&project, "0", booted_prompt(&project), &[]));

    let sessions = audit(&project, &export);

    assert_eq!(sessions.as_array().unwrap().len(), 2000);
}
