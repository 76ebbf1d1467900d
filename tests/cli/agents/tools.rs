//! Every client's tools, and those of MCP file servers, are read as the same calls.

use serde_json::{Value, json};

use crate::scratch::{Scratch, has};

const PATCH: &str = "*** Begin Patch\n*** Update File: a.rs\n@@\n-old\n+one\n+two\n*** End Patch";

fn is_denied(project: &Scratch, tool: &str, input: Value) -> bool {
    !project.tool(tool, input).is_null()
}

/// The hook's log of one call, which tells each edit's file and size.
fn logged(client: &str, tool: &str, input: Value) -> String {
    let project = Scratch::init("");
    let call = json!({ "hook_event_name": "PreToolUse", "tool_name": tool, "tool_input": input });
    project.write("call.json", call.to_string());

    project.sh(&format!(
        "HARNESS_LOG=debug harness hook {client} < call.json"
    ));
    project.read("Agent/.harness/local/hook.log")
}

#[test]
fn a_file_server_may_not_list_the_harness_under_any_clients_name_for_it() {
    let project = Scratch::init("");

    for tool in [
        "mcp__filesystem__list_directory",
        "mcp_filesystem_list_directory",
        "filesystem_list_directory",
        "filesystem-list_directory",
        "MCP:list_directory",
        "mcp__files__directory_tree",
        "mcp__files__search_files",
    ] {
        assert!(
            is_denied(&project, tool, json!({ "path": "Agent" })),
            "{tool}"
        );
        assert!(
            !is_denied(&project, tool, json!({ "path": "src" })),
            "{tool}"
        );
    }
}

#[test]
fn a_listing_in_another_repository_passes() {
    let input = json!({ "repo": "theirs", "path": "Agent" });

    assert!(!is_denied(
        &Scratch::init(""),
        "mcp__forge__list_files",
        input
    ));
}

#[test]
fn each_of_several_paths_is_judged() {
    let project = Scratch::init("");

    assert!(is_denied(
        &project,
        "grep",
        json!({ "pattern": "a", "paths": ["src", "Agent"] })
    ));
    assert!(is_denied(
        &project,
        "read_many_files",
        json!({ "include": ["a.rs", "Agent/*"] })
    ));
    assert!(!is_denied(
        &project,
        "read_many_files",
        json!({ "include": ["Agent/RULES.md"] })
    ));
}

#[test]
fn a_replacement_is_the_same_edit_from_every_client() {
    let (old, new) = ("old", "one\ntwo");
    let part = json!({ "oldText": old, "newText": new });

    for (client, tool, input) in [
        (
            "claude",
            "Edit",
            json!({ "file_path": "a.rs", "old_string": old, "new_string": new }),
        ),
        (
            "claude",
            "mcp__files__edit_file",
            json!({ "path": "a.rs", "edits": [part] }),
        ),
        ("codex", "apply_patch", json!({ "command": PATCH })),
        (
            "gemini",
            "replace",
            json!({ "file_path": "a.rs", "old_string": old, "new_string": new }),
        ),
        (
            "opencode",
            "edit",
            json!({ "filePath": "a.rs", "oldString": old, "newString": new }),
        ),
        ("opencode", "apply_patch", json!({ "patchText": PATCH })),
        (
            "copilot",
            "edit",
            json!({ "path": "a.rs", "old_str": old, "new_str": new }),
        ),
        ("copilot", "apply_patch", json!(PATCH)),
        (
            "hermes",
            "patch",
            json!({ "mode": "patch", "patch": PATCH }),
        ),
    ] {
        has(logged(client, tool, input), "it edits a.rs: +2 -1 lines");
    }
}

#[test]
fn a_written_file_is_the_same_edit_from_every_client() {
    for (client, tool, input) in [
        (
            "claude",
            "Write",
            json!({ "file_path": "a.rs", "content": "one\n" }),
        ),
        (
            "opencode",
            "write",
            json!({ "filePath": "a.rs", "content": "one\n" }),
        ),
        (
            "copilot",
            "create",
            json!({ "path": "a.rs", "file_text": "one\n" }),
        ),
        (
            "hermes",
            "write_file",
            json!({ "path": "a.rs", "content": "one\n" }),
        ),
    ] {
        has(
            logged(client, tool, input),
            "it edits a.rs: +1 lines, in place of the whole file",
        );
    }
}
