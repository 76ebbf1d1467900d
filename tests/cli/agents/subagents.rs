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
