//! When a hook delivers the boot, and what it holds.

use serde_json::{Value, json};

use crate::scratch::{BINARY, Scratch, has, lacks};

/// Only the boot after a compaction says this.
const AFTER_COMPACTION: &str = "do not restart it";

/// The rules are within Claude Code's limit in characters, but past Codex's in bytes.
fn project_with_long_chinese_rules() -> Scratch {
    let project = Scratch::init("");
    let rules = "每次改动之前先读相关的代码。\n".repeat(250);
    project.append("Agent/RULES.md", &rules);
    project
}

fn start(project: &Scratch, source: &str) -> String {
    project.context("SessionStart", json!({ "source": source }))
}

fn reply_after_a_command(project: &Scratch, client: &str, event: &str) -> String {
    let fields = json!({
        "tool_name": "shell",
        "tool_input": { "command": "pwd" },
        "transcript_path": project.root.with_file_name("chat.jsonl"),
    });

    project.hook(client, event, fields).to_string()
}

#[test]
fn the_boot_lists_a_skill_that_is_not_synced_yet() {
    let project = Scratch::init("");
    project.skill("Agent/skills/deploy", "Unsynced words.", "");

    has(start(&project, "startup"), "Unsynced words.");
}

#[test]
fn a_resumed_conversation_gets_no_second_boot() {
    let project = Scratch::init("");
    start(&project, "startup");

    assert_eq!(start(&project, "resume"), "");
}

#[test]
fn a_compacted_conversation_gets_the_boot_again_with_the_saved_handoff() {
    let project = project_with_long_chinese_rules();
    start(&project, "startup");
    project.call(BINARY, &["handoff", "save"], "Goal: ship the importer");

    let boot = start(&project, "compact");

    has(&boot, AFTER_COMPACTION);
    has(&boot, "ship the importer");
    has(&boot, "每次改动");
}

#[test]
fn a_file_past_a_clients_limit_in_bytes_is_only_named() {
    let project = project_with_long_chinese_rules();

    let reply = project.hook("codex", "SessionStart", json!({})).to_string();

    has(&reply, "boot file to read: Agent/RULES.md");
    lacks(&reply, "每次改动");
}

#[test]
fn hermes_gets_the_boot_with_its_first_prompt() {
    let project = Scratch::init("");
    let prompt = json!({ "extra": { "user_message": "hi" } });

    let reply = project.hook("hermes", "pre_llm_call", prompt);

    has(reply["context"].as_str().unwrap(), "# Rules");
}

#[test]
fn a_compaction_in_the_transcript_brings_the_boot_with_the_next_tool_result() {
    let project = Scratch::init("");
    project.write("../chat.jsonl", "{}\n");

    let before = reply_after_a_command(&project, "gemini", "AfterTool");
    project.append(
        "../chat.jsonl",
        r#"{"type":"gemini","content":[{"text":"Got it. Thanks for the additional context!"}]}"#,
    );
    let next = reply_after_a_command(&project, "gemini", "AfterTool");
    let later = reply_after_a_command(&project, "gemini", "AfterTool");

    lacks(before, AFTER_COMPACTION);
    has(next, AFTER_COMPACTION);
    lacks(later, AFTER_COMPACTION);
}

#[test]
fn an_announced_compaction_brings_the_boot_with_the_next_tool_result() {
    let project = Scratch::init("");

    let at_once = project.hook("cursor", "preCompact", json!({}));
    let next = reply_after_a_command(&project, "cursor", "postToolUse");
    let later = reply_after_a_command(&project, "cursor", "postToolUse");

    assert_eq!(at_once, Value::Null);
    has(next, AFTER_COMPACTION);
    lacks(later, AFTER_COMPACTION);
}

#[test]
fn a_compaction_at_a_resume_in_codex_brings_one_boot() {
    let project = Scratch::init("");
    let transcript = project.root.with_file_name("chat.jsonl");
    let start = |source: &str| {
        let fields = json!({ "source": source, "transcript_path": transcript });
        project.hook("codex", "SessionStart", fields)
    };
    start("startup");

    project.write("../chat.jsonl", r#"{"type":"compacted","payload":{}}"#);

    assert_eq!(start("resume"), Value::Null);
    has(start("compact").to_string(), AFTER_COMPACTION);
}
