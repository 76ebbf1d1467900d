//! `audit`, on captured transcripts and on made ones.

use std::fs;

use serde_json::{Value, json};

use crate::scratch::{MEM, Scratch, column, has, repository, slashed};

const CHAIN: [&str; 7] = [
    "Quest.md",
    "Agent/BOOT.md",
    "Agent/INDEX.md",
    "Agent/RULES.md",
    "Agent/memory/INDEX.md",
    MEM,
    "Agent/skills/INDEX.md",
];
const SKILLS: [&str; 3] = [
    "Agent/skills/a/SKILL.md",
    "Agent/skills/b/SKILL.md",
    "Agent/skills/c/SKILL.md",
];
const OTHER_MEMORY: &str = "Agent/memory/other/MEM.md";

/// A transcript in Claude Code's format, with one shell command in each turn.
struct Conversation {
    project: Scratch,
    transcript: String,
    turns: usize,
}

/// The audit of a file named `CLIENT-SCENARIO` in `tests/fixtures/captures`.
struct AuditedCapture {
    client: String,
    scenario: String,
    session: Value,
}

impl Conversation {
    fn new() -> Self {
        Self {
            project: Scratch::init(""),
            transcript: String::new(),
            turns: 0,
        }
    }

    /// One in which the whole boot chain has been read.
    fn booted() -> Self {
        let mut conversation = Self::new();
        conversation.reads(&CHAIN);
        conversation
    }

    fn is_prompted(&mut self) {
        self.add_message("user", &json!("Go on."));
    }

    fn reads(&mut self, files: &[&str]) {
        self.runs(&cat(files));
    }

    fn runs(&mut self, command: &str) {
        self.runs_and_sees(command, "");
    }

    fn runs_and_sees(&mut self, command: &str, output: &str) {
        self.add_turn(command, json!({ "content": output }));
    }

    fn is_stopped_by_the_user_from(&mut self, command: &str) {
        let output = "The user doesn't want to proceed with this tool use.";
        self.add_turn(command, json!({ "content": output, "is_error": true }));
    }

    fn add_turn(&mut self, command: &str, mut result: Value) {
        let id = self.turns.to_string();
        let input = json!({ "command": command });
        let call = json!({ "type": "tool_use", "id": id, "name": "Bash", "input": input });
        result["type"] = json!("tool_result");
        result["tool_use_id"] = json!(id);

        self.add_message("assistant", &json!([call]));
        self.add_message("user", &json!([result]));
        self.turns += 1;
    }

    /// A damaged line follows each message, which the audit has to pass over.
    fn add_message(&mut self, role: &str, content: &Value) {
        let message = json!({ "id": self.turns, "content": content });
        let record = json!({ "type": role, "cwd": self.project.root, "message": message });
        self.transcript += &format!("{record}\nnot json\n");
    }

    /// Stores the transcript where Claude Code would, and lets `audit` find it.
    fn broken_rules(&self) -> Vec<String> {
        let root = &slashed(&self.project.root);
        let folder = root.replace(|character: char| !character.is_ascii_alphanumeric(), "-");
        let path = format!("../home/.claude/projects/{folder}/one.jsonl");
        self.project.write(&path, &self.transcript);

        broken_rules(&self.project.json("audit")["sessions"][0])
    }

    /// What `audit` prints if it is given the transcript by name and finds it compliant.
    #[track_caller]
    fn passes_audit(&self) -> String {
        self.project.write("../one.jsonl", &self.transcript);
        self.project.ok("audit ../one.jsonl")
    }
}

fn cat(files: &[&str]) -> String {
    format!("cat {}", files.join(" "))
}

fn broken_rules(session: &Value) -> Vec<String> {
    let mut rules = column(&session["findings"], "rule");
    rules.dedup();
    rules
}

fn audited_captures() -> Vec<AuditedCapture> {
    let project = Scratch::init("");
    let mut captures = Vec::new();

    for entry in fs::read_dir(repository("tests/fixtures/captures")).unwrap() {
        let path = entry.unwrap().path();
        let stem = path.file_stem().unwrap().to_str().unwrap();
        let (client, scenario) = stem.split_once('-').unwrap();
        // These hold hooks' payloads, and are no transcripts.
        if scenario == "hooks" {
            continue;
        }

        let mut report = project.json(&format!("audit '{}'", slashed(&path)));
        captures.push(AuditedCapture {
            client: client.to_owned(),
            scenario: scenario.to_owned(),
            session: report["sessions"][0].take(),
        });
    }
    captures
}

#[test]
fn the_client_of_a_captured_transcript_is_recognised() {
    for capture in audited_captures() {
        let name = format!("{}-{}", capture.client, capture.scenario);

        assert_eq!(capture.session["client"], capture.client, "{name}");
    }
}

#[test]
fn a_captured_transcript_has_findings_unless_it_boots_or_is_a_subagents() {
    for capture in audited_captures() {
        let name = format!("{}-{}", capture.client, capture.scenario);
        let expected: &[&str] = match capture.scenario.as_str() {
            "boot_ok" | "subagent.child" => &[],
            _ => &["directory-listed", "boot-step-skipped"],
        };

        assert_eq!(broken_rules(&capture.session), expected, "{name}");
    }
}

#[test]
fn a_denied_call_in_a_captured_transcript_is_noted() {
    for capture in audited_captures() {
        let name = format!("{}-{}", capture.client, capture.scenario);
        let has_denial = !matches!(capture.scenario.as_str(), "boot_ok" | "workdir_parallel");

        let notes = capture.session["notes"].to_string();

        assert_eq!(notes.contains("denied"), has_denial, "{name}");
    }
}

#[test]
fn the_whole_chain_may_be_read_in_one_call() {
    let conversation = Conversation::booted();

    assert!(conversation.broken_rules().is_empty());
}

#[test]
fn the_output_of_harness_boot_counts_as_the_boot() {
    let mut conversation = Conversation::new();
    let boot_text = conversation.project.run("boot").out;

    conversation.runs_and_sees("harness boot", &boot_text);
    conversation.runs("cargo test");

    assert!(conversation.broken_rules().is_empty());
}

#[test]
fn tail_from_the_first_line_reads_a_file() {
    let mut conversation = Conversation::new();

    conversation.runs(&format!("tail -n +1 {}", CHAIN.join(" ")));

    assert!(conversation.broken_rules().is_empty());
}

#[test]
fn counting_lines_or_showing_the_first_reads_no_file() {
    let mut conversation = Conversation::new();
    let files = CHAIN.join(" ");

    conversation.runs(&format!("cat {files} | wc -l; head -n 1 {files}"));

    assert_eq!(conversation.broken_rules(), ["boot-step-skipped"]);
}

#[test]
fn a_file_that_goes_into_a_variable_is_not_read() {
    let mut conversation = Conversation::new();

    conversation.runs(&format!("x=$({})", cat(&CHAIN)));

    assert_eq!(conversation.broken_rules(), ["boot-step-skipped"]);
}

#[test]
fn a_file_that_the_command_complains_about_is_not_read() {
    let mut conversation = Conversation::new();
    let complaint = "cat: Agent/RULES.md: No such file or directory";

    conversation.runs_and_sees(&cat(&CHAIN), complaint);

    assert_eq!(conversation.broken_rules(), ["boot-step-skipped"]);
}

#[test]
fn later_steps_in_an_earlier_turn_are_out_of_order() {
    let mut conversation = Conversation::new();

    conversation.reads(&CHAIN[3..]);
    conversation.reads(&CHAIN[..3]);

    assert_eq!(conversation.broken_rules(), ["boot-out-of-order"]);
}

#[test]
fn work_before_the_boot_is_found() {
    let mut conversation = Conversation::new();

    conversation.runs("cargo test");
    conversation.reads(&CHAIN);

    assert_eq!(conversation.broken_rules(), ["work-before-boot"]);
}

#[test]
fn a_third_skill_with_no_work_in_between_is_too_many() {
    let mut conversation = Conversation::booted();

    conversation.reads(&SKILLS[..2]);
    conversation.reads(&SKILLS[2..]);

    assert_eq!(conversation.broken_rules(), ["too-many-skills"]);
}

#[test]
fn a_third_skill_may_be_loaded_after_some_work() {
    let mut conversation = Conversation::booted();

    conversation.reads(&SKILLS[..2]);
    conversation.runs("make");
    conversation.reads(&SKILLS[2..]);

    assert!(conversation.broken_rules().is_empty());
}

#[test]
fn each_prompt_may_load_its_own_skill() {
    let mut conversation = Conversation::booted();

    for skill in SKILLS {
        conversation.is_prompted();
        conversation.reads(&[skill]);
    }

    conversation.passes_audit();
}

#[test]
fn reading_another_personas_memory_is_found() {
    let mut conversation = Conversation::booted();

    conversation.reads(&[OTHER_MEMORY]);

    assert_eq!(conversation.broken_rules(), ["other-persona-read"]);
}

#[test]
fn searching_another_personas_memory_is_found() {
    let mut conversation = Conversation::booted();

    conversation.runs(&format!("grep a {OTHER_MEMORY}"));

    assert_eq!(conversation.broken_rules(), ["other-persona-read"]);
}

#[test]
fn a_call_that_the_user_rejected_is_noted_and_is_no_offence() {
    let mut conversation = Conversation::booted();

    conversation.is_stopped_by_the_user_from("ls Agent");

    has(conversation.passes_audit(), "`ls Agent` was denied");
}

#[test]
fn a_file_that_is_no_transcript_is_refused() {
    let project = Scratch::init("");

    has(project.refuses("audit Quest.md"), "not a transcript");
}
