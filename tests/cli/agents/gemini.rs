//! Gemini CLI, which tells a hook neither of a compaction nor of a subagent.

use serde_json::{Value, json};

use crate::scratch::{Scratch, has, lacks, slashed};

const BOOT: &str = "The boot files follow";
const TRANSCRIPT: &str = "../chat.jsonl";

/// A conversation whose transcript is kept as Gemini CLI keeps it.
struct Chat {
    project: Scratch,
}

impl Chat {
    /// The message `first` holds the boot.
    fn booted(flags: &str) -> Self {
        let project = Scratch::init(flags);
        project.write(TRANSCRIPT, "");

        let chat = Self { project };
        chat.record_context("first", &chat.prompt());
        chat
    }

    /// One whose boot has just been compacted away.
    fn compacted() -> Self {
        let chat = Self::booted("");
        chat.compact();
        chat
    }

    fn send(&self, event: &str, mut fields: Value) -> Value {
        fields["transcript_path"] = json!(self.project.root.join(TRANSCRIPT));
        self.project.hook("gemini", event, fields)["hookSpecificOutput"].clone()
    }

    fn context(&self, event: &str, fields: Value) -> String {
        let reply = self.send(event, fields);
        reply["additionalContext"].as_str().unwrap_or("").to_owned()
    }

    fn prompt(&self) -> String {
        self.context("BeforeAgent", json!({ "prompt": "Go on." }))
    }

    fn result_of(&self, tool: &str, response: Value) -> String {
        let fields = json!({ "tool_name": tool, "tool_input": {}, "tool_response": response });
        self.context("AfterTool", fields)
    }

    fn result(&self) -> String {
        self.result_of("write_todos", json!({ "llmContent": "Done." }))
    }

    fn delegate(&self, task: &str) -> Value {
        let input = json!({ "agent_name": "generalist", "prompt": task });
        let call = json!({ "tool_name": "invoke_agent", "tool_input": input });
        self.send("BeforeTool", call)["tool_input"].clone()
    }

    fn record(&self, record: Value) {
        self.project.append(TRANSCRIPT, &format!("{record}\n"));
    }

    fn record_context(&self, id: &str, context: &str) {
        self.record(json!({ "id": id, "type": "user", "content": as_result(context) }));
    }

    fn compact(&self) {
        let answer = r#"{"id":"answer","type":"gemini","content":[{"text":"Got it. Thanks for the additional context!"}]}"#;
        self.project.append(TRANSCRIPT, &format!("{answer}\n"));
    }
}

fn as_result(context: &str) -> Value {
    let output = format!("Done.\n\n<hook_context>{context}</hook_context>");

    json!([{ "functionResponse": { "response": { "output": output } } }])
}

fn failure() -> Value {
    json!({ "llmContent": "No.", "error": { "message": "No." } })
}

#[test]
fn a_boot_that_is_in_the_history_is_not_repeated_in_either_language() {
    for flags in ["--lang en", "--lang zh"] {
        let chat = Chat::booted(flags);
        let first = chat.project.read(TRANSCRIPT);
        chat.compact();
        chat.project.append(TRANSCRIPT, &first);

        assert_eq!(chat.result(), "");
        assert_eq!(chat.prompt(), "");
    }
}

#[test]
fn the_result_of_any_tool_brings_a_compacted_boot_back_once() {
    let chat = Chat::compacted();

    let boot = chat.result();
    let parallel = chat.result();
    chat.record_context("result", &boot);

    has(boot, "do not restart it");
    assert_eq!(parallel, "");
    assert_eq!(chat.prompt(), "");
}

#[test]
fn the_hook_hears_of_every_result() {
    let project = Scratch::init("--connect gemini");

    let settings: Value = serde_json::from_str(&project.read(".gemini/settings.json")).unwrap();

    assert_eq!(settings["hooks"]["AfterTool"][0]["matcher"], ".*");
}

#[test]
fn the_event_before_each_model_call_causes_no_boot() {
    let chat = Chat::booted("");

    chat.send("PreCompress", json!({ "trigger": "auto" }));

    assert_eq!(chat.result(), "");
    assert_eq!(chat.prompt(), "");
}

#[test]
fn the_boot_is_not_spent_on_a_failed_call() {
    let chat = Chat::compacted();

    assert_eq!(chat.result_of("read_file", failure()), "");
    has(chat.result(), BOOT);
}

#[test]
fn a_boot_in_a_shortened_result_comes_again_with_the_next_prompt() {
    let chat = Chat::compacted();
    let boot = chat.result();
    chat.record_context("result", &boot);

    let update = json!({ "id": "result", "content": as_result(&boot[..200]) });
    chat.record(json!({ "$patch": { "updates": [update] } }));

    assert_eq!(chat.result(), "");
    has(chat.prompt(), BOOT);
}

#[test]
fn a_conversation_rewound_to_its_start_boots_afresh() {
    let chat = Chat::booted("");

    chat.record(json!({ "$rewindTo": "first" }));

    has(chat.prompt(), "The boot is complete");
}

#[test]
fn a_subagents_task_starts_with_the_way_to_the_rules() {
    let input = Chat::booted("").delegate("Count.");

    let task = input["prompt"].as_str().unwrap();
    has(task, "Read `Agent/RULES.md`");
    lacks(task, "# Rules");
    assert!(task.ends_with("\n\nCount."));
    assert_eq!(input["agent_name"], "generalist");
}

#[test]
fn a_task_that_has_the_brief_is_left_alone() {
    let chat = Chat::booted("");
    let first = chat.delegate("Count.");

    assert_eq!(
        chat.delegate(first["prompt"].as_str().unwrap()),
        Value::Null
    );
}

#[test]
fn a_subagent_does_not_take_its_parents_boot() {
    let chat = Chat::compacted();
    chat.delegate("Count.");

    assert_eq!(chat.result(), "");
    has(chat.result_of("invoke_agent", json!({})), BOOT);
}

#[test]
fn after_a_subagent_has_failed_the_next_result_brings_the_boot() {
    let chat = Chat::compacted();
    chat.delegate("Count.");

    assert_eq!(chat.result_of("invoke_agent", failure()), "");
    has(chat.result(), BOOT);
}

#[test]
fn doctor_lets_the_longest_rule_of_trust_decide() {
    let project = Scratch::init("--connect gemini");
    let root = &slashed(&project.root);
    let above = &slashed(project.root.parent().unwrap());

    for (rules, is_trusted) in [
        (json!({ above: "TRUST_FOLDER" }), true),
        (json!({ format!("{above}/sibling"): "TRUST_PARENT" }), true),
        (
            json!({ above: "TRUST_FOLDER", root: "DO_NOT_TRUST" }),
            false,
        ),
    ] {
        project.write("../home/.gemini/trustedFolders.json", rules.to_string());

        let said = project.run("doctor").said;

        assert_eq!(
            !said.contains("not recorded as trusted"),
            is_trusted,
            "{rules}"
        );
    }
}

#[test]
fn doctor_names_the_setting_that_turns_hooks_off() {
    let project = Scratch::init("--connect gemini");
    let settings = json!({ "hooksConfig": { "enabled": false } });
    project.write("../home/.gemini/settings.json", settings.to_string());

    has(project.exits(1, "doctor"), "`hooksConfig.enabled`");
}

#[test]
fn doctor_warns_of_starting_in_a_subfolder() {
    let project = Scratch::init("--connect gemini");
    project.write("src/main.rs", "");

    has(
        project.run("-C src doctor").said,
        "started in this subfolder",
    );
    lacks(project.run("doctor").said, "started in this subfolder");
}

#[test]
fn a_read_of_a_skills_first_line_does_not_load_it() {
    let chat = Chat::booted("");
    let mut uses = Vec::new();

    for end_line in [1, 500] {
        let input = json!({ "file_path": "Agent/skills/coding/SKILL.md", "end_line": end_line });
        chat.send(
            "BeforeTool",
            json!({ "tool_name": "read_file", "tool_input": input }),
        );

        let report = chat.project.json("skill report");
        let mut skills = report["skills"].as_array().unwrap().iter();
        uses.push(skills.find(|skill| skill["name"] == "coding").unwrap()["uses"].clone());
    }

    assert_eq!(uses, [0, 1]);
}
