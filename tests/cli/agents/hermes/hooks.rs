//! The boot as its history holds it, and the guard as its shell moves.

use serde_json::{Value, json};

use crate::scratch::{Scratch, has, lacks, slashed};

const BOOT: &str = "=== boot file: ";

/// What is added to a prompt that follows these messages.
fn prompt(project: &Scratch, earlier: &[Value]) -> String {
    let mut history = earlier.to_vec();
    history.push(json!({ "role": "user", "content": "Go on." }));
    let extra = json!({
        "user_message": "Go on.",
        "conversation_history": history,
        "is_first_turn": earlier.is_empty(),
    });

    let reply = project.hook("hermes", "pre_llm_call", json!({ "extra": extra }));
    reply["context"].as_str().unwrap_or_default().to_owned()
}

fn sent_with(context: &str) -> Value {
    json!({ "role": "user", "content": "Go on.", "api_content": format!("Go on.\n\n{context}") })
}

fn summary(text: &str) -> Value {
    json!({ "role": "user", "content": format!("[CONTEXT COMPACTION]\n{text}") })
}

fn is_denied(project: &Scratch, tool: &str, input: Value) -> bool {
    let call = json!({ "tool_name": tool, "tool_input": input });

    project.hook("hermes", "pre_tool_call", call)["decision"] == "block"
}

fn is_command_denied(project: &Scratch, command: &str) -> bool {
    is_denied(project, "terminal", json!({ "command": command }))
}

fn ended(project: &Scratch, input: Value, status: &str, result: Value) {
    let extra = json!({ "status": status, "result": result.to_string() });
    let call = json!({ "tool_name": "terminal", "tool_input": input, "extra": extra });

    project.hook("hermes", "post_tool_call", call);
}

fn ran(project: &Scratch, command: &str, exit_code: i32) {
    let result = json!({ "output": "", "exit_code": exit_code, "error": null });

    ended(project, json!({ "command": command }), "ok", result);
}

fn inside_harness() -> Scratch {
    let project = Scratch::init("");
    ran(&project, "cd Agent", 0);
    project
}

#[test]
fn the_boot_comes_again_once_the_history_lacks_it() {
    let project = Scratch::init("");
    prompt(&project, &[]);

    has(prompt(&project, &[summary("So far.")]), "do not restart it");
}

#[test]
fn a_compaction_that_keeps_the_boot_brings_none() {
    let project = Scratch::init("");
    let boot = prompt(&project, &[]);

    lacks(
        prompt(&project, &[sent_with(&boot), summary("So far.")]),
        BOOT,
    );
}

#[test]
fn a_summary_that_quotes_the_boot_is_not_the_boot() {
    let project = Scratch::init("");
    let boot = prompt(&project, &[]);

    has(prompt(&project, &[summary(&boot)]), BOOT);
}

#[test]
fn the_history_counts_even_where_our_record_is_lost() {
    let project = Scratch::init("");
    let boot = prompt(&project, &[]);
    project.sh("rm -r Agent/.harness/local");

    lacks(prompt(&project, &[sent_with(&boot)]), BOOT);
}

#[test]
fn a_first_prompt_that_is_tried_again_gets_the_boot_again() {
    let project = Scratch::init("");

    assert_eq!(prompt(&project, &[]), prompt(&project, &[]));
}

#[test]
fn its_own_review_of_a_turn_gets_nothing() {
    let text = "Review the conversation above and update the skill library. Fix a bug in the code.";
    let prompt = json!({ "extra": { "user_message": text } });

    let reply = Scratch::init("").hook("hermes", "pre_llm_call", prompt);

    assert_eq!(reply, Value::Null);
}

#[test]
fn the_folder_lasts_until_the_shell_leaves_it() {
    let project = inside_harness();
    prompt(&project, &[]);
    assert!(is_command_denied(&project, "ls"));

    ran(&project, "cd ..", 0);

    assert!(!is_command_denied(&project, "ls"));
}

#[test]
fn the_file_tools_start_from_the_shells_folder() {
    let search = json!({ "pattern": "*.md", "target": "files", "path": "skills" });

    assert!(is_denied(&inside_harness(), "search_files", search));
}

#[test]
fn a_workdir_starts_from_the_shells_folder() {
    let project = inside_harness();

    assert!(!is_denied(
        &project,
        "terminal",
        json!({ "command": "ls", "workdir": ".." })
    ));
}

#[test]
fn a_workdir_lasts() {
    let project = Scratch::init("");
    let input = json!({ "command": "pwd", "workdir": "Agent" });

    ended(&project, input, "ok", json!({ "exit_code": 0 }));

    assert!(is_command_denied(&project, "ls"));
}

#[test]
fn a_change_that_did_not_happen_moves_nothing() {
    let project = Scratch::init("");

    ended(
        &project,
        json!({ "command": "cd Agent; ls" }),
        "blocked",
        json!({ "error": "No." }),
    );
    ended(
        &project,
        json!({ "command": "cd Agent", "background": true }),
        "ok",
        json!({ "exit_code": 0 }),
    );
    ended(
        &project,
        json!({ "command": "pwd", "workdir": "gone" }),
        "ok",
        json!({ "exit_code": 126 }),
    );
    ran(&project, "cd Agent; sleep 999", 124);
    ran(&project, "false && cd Agent", 1);
    ran(&project, "cd gone", 1);

    assert!(!is_command_denied(&project, "ls"));
    assert!(is_command_denied(&project, "ls Agent"));
}

#[test]
fn a_command_that_fails_after_the_change_has_moved_the_shell() {
    let project = Scratch::init("");

    ran(&project, "cd Agent && cat gone.md", 1);

    assert!(is_command_denied(&project, "ls"));
}

#[test]
fn from_an_unknown_folder_only_a_whole_path_is_denied() {
    let project = inside_harness();
    let root = slashed(&project.root);

    ran(&project, "cd \"$(mktemp -d)\"", 0);

    assert!(!is_command_denied(&project, "ls; ls Agent; find .."));
    assert!(!is_denied(
        &project,
        "search_files",
        json!({ "pattern": "x", "path": "Agent" })
    ));
    assert!(is_command_denied(
        &project,
        &format!("ls '{}/Agent'", root.trim())
    ));
}

#[test]
fn a_resume_in_another_process_starts_a_new_shell() {
    let project = inside_harness();
    let resumed = json!({ "hook_event_name": "pre_llm_call", "session_id": "one" });

    project.sh(&format!("echo '{resumed}' | harness hook hermes; true"));

    assert!(!is_command_denied(&project, "ls"));
    assert!(is_command_denied(&project, "ls Agent"));
}

#[test]
fn a_subagent_starts_in_its_parents_folder_and_still_gets_the_rules() {
    let project = inside_harness();
    project.hook(
        "hermes",
        "subagent_start",
        json!({ "extra": { "child_session_id": "child" } }),
    );

    let extra = json!({ "platform": "subagent", "conversation_history": [{ "role": "user" }] });
    let brief = project.hook(
        "hermes",
        "pre_llm_call",
        json!({ "session_id": "child", "extra": extra }),
    );
    let listing = json!({ "session_id": "child", "tool_name": "terminal", "tool_input": { "command": "ls" } });

    has(brief.to_string(), "You are a subagent");
    assert_eq!(
        project.hook("hermes", "pre_tool_call", listing)["decision"],
        "block"
    );
}
