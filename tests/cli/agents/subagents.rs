//! A subagent gets the rules, briefly, and the guard binds it.

use serde_json::{Value, json};

use crate::scratch::{Scratch, has, lacks};

const RULE: &str = "Never deploy on a Friday.";

fn with_rule() -> Scratch {
    let project = Scratch::init("");
    project.append("Agent/RULES.md", &format!("\n{RULE}\n"));
    project.context("SessionStart", json!({ "source": "startup" }));
    project
}

fn child() -> Value {
    json!({ "agent_id": "a1", "agent_type": "general-purpose" })
}

#[test]
fn it_gets_the_rules_and_not_the_boot() {
    let brief = with_rule().context("SubagentStart", child());

    has(&brief, RULE);
    lacks(&brief, "boot file");
}

#[test]
fn it_is_sent_to_rules_that_are_long() {
    let project = with_rule();
    project.append("Agent/RULES.md", &"- One more rule.\n".repeat(300));

    let brief = project.context("SubagentStart", child());

    has(&brief, "Read `Agent/RULES.md`");
    lacks(&brief, RULE);
}

#[test]
fn its_first_prompt_does_not_repeat_the_rules() {
    let project = with_rule();
    project.context("SubagentStart", child());

    let prompt = json!({ "agent_id": "a1", "prompt": "Look." });

    lacks(project.context("UserPromptSubmit", prompt), RULE);
}

#[test]
fn where_no_event_starts_it_the_rules_come_with_its_prompt() {
    let prompt = json!({ "session_id": "child", "extra": { "platform": "subagent" } });

    let reply = with_rule()
        .hook("hermes", "pre_llm_call", prompt)
        .to_string();

    has(&reply, RULE);
    lacks(&reply, "boot file");
}

#[test]
fn the_guard_binds_it() {
    let call =
        json!({ "agent_id": "a1", "tool_name": "Bash", "tool_input": { "command": "ls Agent" } });

    has(
        with_rule().hook("claude", "PreToolUse", call).to_string(),
        "deny",
    );
}

/// What Codex's hook adds for a subagent whose transcript is `../child.jsonl`.
fn codex_context(project: &Scratch, event: &str, mut fields: Value) -> String {
    fields["agent_id"] = "a1".into();
    fields["transcript_path"] = json!(project.root.with_file_name("child.jsonl"));

    project.hook("codex", event, fields).to_string()
}

#[test]
fn only_one_without_its_parents_history_needs_the_rules_in_codex() {
    for (forked_from, needs_rules) in [(json!("one"), false), (Value::Null, true)] {
        let project = with_rule();
        let header =
            json!({ "type": "session_meta", "payload": { "forked_from_id": forked_from } });
        project.write("../child.jsonl", format!("{header}\n"));

        let reply = codex_context(&project, "SubagentStart", json!({}));

        assert_eq!(reply.contains(RULE), needs_rules);
    }
}

#[test]
fn after_a_compaction_in_codex_its_next_call_brings_the_rules_once() {
    let project = with_rule();
    let call = json!({ "tool_name": "Bash", "tool_input": { "command": "pwd" } });
    codex_context(&project, "SubagentStart", json!({}));

    project.write("../child.jsonl", r#"{"type":"compacted","payload":{}}"#);

    has(codex_context(&project, "PreToolUse", call.clone()), RULE);
    lacks(codex_context(&project, "PreToolUse", call), RULE);
}

#[test]
fn its_transcript_is_audited_without_asking_for_a_boot() {
    let project = Scratch::init("");
    let source = json!({ "subagent": { "thread_spawn": { "depth": 1 } } });
    let transcripts = [
        json!({ "type": "session_meta", "payload": { "cwd": project.root, "source": source } }),
        json!({ "sessionId": "a1", "projectHash": "0", "kind": "subagent" }),
        json!({ "info": { "id": "ses_2", "parentID": "ses_1", "directory": project.root }, "messages": [] }),
    ];

    for transcript in transcripts {
        project.write("../child.json", format!("{transcript}\n"));

        has(project.ok("audit ../child.json"), "a subagent's transcript");
    }
}
