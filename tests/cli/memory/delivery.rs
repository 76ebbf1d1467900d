//! What an agent is told of its memory, and when.

use serde_json::{Value, json};

use super::fixtures::{add, entry};
use crate::scratch::{MEM, Scratch, has, lacks};

/// The oldest of 299 entries is about invoices, and so is one of another persona.
fn with_a_large_memory() -> Scratch {
    let project = Scratch::init("");
    project.ok("add-persona other -d Other");
    let foreign = entry("Foreign");
    project.ok(&format!("memory add --yes --persona other {foreign}"));

    project.append(MEM, "\nMy own rule.\n");
    add(&project, "Half to even");
    project.append(MEM, &(2..300).map(port_entry).collect::<String>());
    project
}

fn port_entry(port: u32) -> String {
    format!("\n### MEM-{port}\n- Trigger: service {port}\n- Content: It owns port {port}\n")
}

fn after_using(tool: &str) -> Scratch {
    let project = Scratch::init("");
    project.tool(tool, json!({ "file_path": "README.md" }));
    project
}

fn stop(project: &Scratch) -> Value {
    project.hook("claude", "Stop", json!({ "stop_hook_active": false }))
}

#[test]
fn a_superseded_entry_stays_but_is_not_delivered() {
    let project = Scratch::init("");
    add(&project, "Round half up");

    project.ok("memory supersede 1 --yes --content 'Round half down'");

    has(project.read(MEM), "Round half up");
    lacks(project.ok("boot"), "Round half up");
    lacks(project.ok("memory search round"), "Round half up");
    project.ok("lint --strict");
}

#[test]
fn a_large_memory_boots_with_the_users_text_and_the_newest_entries() {
    let boot = with_a_large_memory().context("SessionStart", json!({}));

    has(&boot, "My own rule.");
    has(&boot, "port 299");
    has(&boot, "Older entries left out here");
    lacks(&boot, "Half to even");
}

#[test]
fn a_prompt_brings_up_the_personas_own_entries_that_the_boot_left_out() {
    let project = with_a_large_memory();
    project.context("SessionStart", json!({}));

    let prompt = json!({ "prompt": "The invoices are rounded wrongly" });
    let added = project.context("UserPromptSubmit", prompt);

    has(&added, "Half to even");
    lacks(&added, "Foreign");
}

#[test]
fn the_stop_hook_reminds_once_after_an_edit() {
    let project = after_using("Edit");

    has(stop(&project)["reason"].as_str().unwrap(), "coder/EVO.md");
    assert_eq!(stop(&project), Value::Null);
}

#[test]
fn the_stop_hook_leaves_the_report_of_a_dispatched_stage_alone() {
    let mut project = after_using("Edit");
    project.env.insert("HARNESS_STAGE", "lead".to_owned());

    assert_eq!(stop(&project), Value::Null);
}

#[test]
fn the_stop_hook_is_silent_after_mere_reading() {
    assert_eq!(stop(&after_using("Read")), Value::Null);
}

#[test]
fn the_stop_hook_is_silent_while_reminders_are_turned_off() {
    let project = after_using("Edit");

    project.append("Agent/harness.toml", "[memory]\nremind = false\n");
    assert_eq!(stop(&project), Value::Null);

    project.replace("Agent/harness.toml", "false", "true");
    assert_ne!(stop(&project), Value::Null);
}

#[test]
fn the_reminder_waits_while_a_stop_hook_keeps_the_agent_going() {
    let project = after_using("Edit");

    let reply = project.hook("claude", "Stop", json!({ "stop_hook_active": true }));

    assert_eq!(reply, Value::Null);
    assert_ne!(stop(&project), Value::Null);
}
