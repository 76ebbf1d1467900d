//! An event that comes by several hook entries is acted on once.

use std::thread;

use serde_json::{Value, json};

use crate::scratch::{BINARY, Scratch, has};

const PROJECT: &[&str] = &["hook", "claude"];
const PLUGIN: &[&str] = &["hook", "claude", "--plugin"];

fn send(project: &Scratch, route: &[&str], event: &Value) -> String {
    project.call(BINARY, route, &event.to_string()).out
}

fn start() -> Value {
    json!({ "hook_event_name": "SessionStart", "session_id": "s", "source": "startup" })
}

fn listing() -> Value {
    json!({
        "hook_event_name": "PreToolUse",
        "session_id": "s",
        "tool_name": "Bash",
        "tool_input": { "command": "ls Agent" },
    })
}

#[test]
fn two_routes_at_the_same_moment_give_one_boot() {
    let project = Scratch::init("");

    let replies = thread::scope(|scope| {
        let plugin = scope.spawn(|| send(&project, PLUGIN, &start()));
        send(&project, PROJECT, &start()) + &plugin.join().unwrap()
    });

    assert_eq!(replies.matches("boot file: Agent/RULES.md").count(), 1);
}

#[test]
fn a_repeated_call_is_denied_each_time_whichever_route_comes_first() {
    let project = Scratch::init("");

    for [first, second] in [[PROJECT, PLUGIN], [PLUGIN, PROJECT]] {
        has(send(&project, first, &listing()), "deny");
        assert_eq!(send(&project, second, &listing()), "");
    }
}

#[test]
fn the_same_call_by_the_same_route_is_a_new_event() {
    let project = Scratch::init("");
    send(&project, PROJECT, &listing());

    has(send(&project, PROJECT, &listing()), "deny");
}

#[test]
fn a_plugin_is_silent_where_there_is_no_harness() {
    let project = Scratch::empty();

    assert_eq!(send(&project, PLUGIN, &start()), "");
    assert!(project.files().is_empty());
}
