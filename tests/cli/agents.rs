//! Hooks, boot delivery, wiring and `doctor`.

use serde_json::{Value, json};

use crate::scratch::{BINARY, Scratch, has, lacks, repository};

const ALL: &str = "claude codex gemini opencode cursor copilot hermes";

#[test]
fn captured_payloads_are_denied_exactly_where_they_list() {
    for (client, denial, due) in [
        ("claude", "\"permissionDecision\":\"deny\"", 5),
        ("codex", "\"permissionDecision\":\"deny\"", 5),
        ("gemini", "\"decision\":\"deny\"", 5),
    ] {
        let project = Scratch::init("");
        let payloads = std::fs::read_to_string(repository(&format!(
            "tests/fixtures/captures/{client}-hooks.jsonl"
        )))
        .unwrap();
        let replies: String = payloads
            .replace("/home/dev/project", project.root.to_str().unwrap())
            .lines()
            .map(|it| project.call(BINARY, &["hook", client], it).said)
            .collect();
        assert_eq!(
            (
                replies.matches(denial).count(),
                replies.matches("=== boot file: Agent/RULES.md").count()
            ),
            (due, 1),
            "{client}"
        );
        lacks(replies, "allow\"");
    }
}

#[test]
fn each_documented_client_is_denied_in_its_own_form() {
    let project = Scratch::init("");
    let shell = |tool: &str| json!({ "tool_name": tool, "tool_input": { "command": "ls Agent" } });
    assert_eq!(
        project.hook("cursor", "preToolUse", shell("Shell"))["permission"],
        "deny"
    );
    assert_eq!(
        project.hook("hermes", "pre_tool_call", shell("terminal"))["decision"],
        "block"
    );
    assert_eq!(
        project.hook(
            "opencode",
            "PreToolUse",
            json!({ "tool_name": "read", "tool_input": { "filePath": "Agent" } })
        )["decision"],
        "block"
    );
    let copilot = json!({ "sessionId": "s", "cwd": project.root, "toolName": "bash", "toolArgs": "{\"command\":\"ls Agent\"}" });
    for called_as in ["copilot", "claude"] {
        assert!(
            project
                .call(BINARY, &["hook", called_as], &copilot.to_string())
                .out
                .starts_with("{\"permissionDecision\":\"deny\"")
        );
    }
    has(
        project.hook(
            "hermes",
            "pre_llm_call",
            json!({ "extra": { "user_message": "hi" } }),
        )["context"]
            .as_str()
            .unwrap(),
        "# Rules",
    );
}

#[test]
fn a_hook_is_silent_on_odd_input_and_leaves_a_record() {
    let project = Scratch::empty();
    assert_eq!(
        project.hook("claude", "SessionStart", json!({})),
        Value::Null
    );
    project.ok("init --connect claude");
    for (args, input) in [
        (&["hook"][..], "{}"),
        (&["--json", "hook", "nobody", "--new"], "{}"),
        (&["hook", "claude"], "[1]"),
        (&["hook", "claude"], "{"),
    ] {
        let run = project.call(BINARY, args, input);
        assert_eq!((run.status, run.said.as_str()), (0, ""));
    }
    has(project.ok("doctor"), "its payload is not JSON");
    project.write("Agent/harness.toml", "= broken");
    assert_eq!(
        project.tool("Bash", json!({ "command": "ls Agent" })),
        Value::Null
    );
}

#[test]
fn the_boot_is_fresh_capped_and_repeated_after_compaction_only() {
    let project = Scratch::init("");
    project.skill("Agent/skills/deploy", "Unsynced words.", "");
    has(
        project.context("SessionStart", json!({ "source": "startup" })),
        "Unsynced words.",
    );
    assert_eq!(
        project.context("SessionStart", json!({ "source": "resume" })),
        ""
    );
    project.append(
        "Agent/RULES.md",
        &"每次改动之前先读相关的代码。\n".repeat(250),
    );
    project.call(BINARY, &["handoff", "save"], "Goal: ship the importer");
    let compacted = project.context("SessionStart", json!({ "source": "compact" }));
    ["do not restart it", "ship the importer", "每次改动"]
        .iter()
        .for_each(|part| has(&compacted, part));
    let by_bytes = project.hook("codex", "SessionStart", json!({})).to_string();
    has(&by_bytes, "boot file to read: Agent/RULES.md");
    lacks(&by_bytes, "每次改动");
}

#[test]
fn connecting_is_idempotent_and_exactly_reversible_in_both_modes() {
    for mode in ["", "--track"] {
        let project = Scratch::init(mode);
        project.write(".claude/settings.json", "{\"hooks\": {\"Stop\": []}}");
        project.write(
            ".gemini/settings.json",
            "\u{feff}{\r\n\t// ours\r\n\t\"context\": {},\r\n}",
        );
        project.sh("ln -s AGENTS.md GEMINI.md; echo Mine > AGENTS.override.md");
        let before = project.files();
        project.ok(&format!("connect {ALL}"));
        assert_eq!(
            project.json(&format!("connect {ALL}"))["changes"],
            json!([])
        );
        assert_eq!(
            (
                project.exists(".claude/settings.local.json"),
                project.exists(".geminiignore")
            ),
            (mode.is_empty(), mode.is_empty())
        );
        lacks(project.read("AGENTS.md"), "@./AGENTS.md");
        project.ok(&format!("disconnect {ALL}"));
        assert_eq!(project.files(), before);
    }
}

#[test]
fn disconnecting_keeps_what_was_added_since() {
    let project = Scratch::init("--track --connect gemini,cursor");
    project.replace(
        ".gemini/settings.json",
        "{\n  \"hooks\"",
        "{\n  \"theme\": \"dark\",\n  \"hooks\"",
    );
    project.sh("rm -r Agent/.harness/local; harness disconnect gemini cursor");
    assert_eq!(
        project.read(".gemini/settings.json"),
        "{\n  \"theme\": \"dark\"\n}\n"
    );
    assert!(!project.exists(".cursor"));
}

#[test]
fn global_wiring_needs_consent_keeps_backups_and_comes_out_whole() {
    let project = Scratch::init("");
    let hermes = "model: m\nhooks:\n    pre_tool_call:\n    - command: mine\n";
    project.write("../home/.hermes/config.yaml", hermes);
    project.write("../home/.claude/CLAUDE.md", "Mine.\n");
    has(project.refuses("connect claude --global"), "--yes");
    project.ok("connect claude deepseek hermes cursor --global --yes");
    has(
        project.read("../home/.dsh/AGENTS.md"),
        "~/.config/harness/AGENTS.md",
    );
    assert_eq!(
        project.read("../home/.claude/CLAUDE.md.harness-backup"),
        "Mine.\n"
    );
    let config: Value = serde_yaml::from_str(&project.read("../home/.hermes/config.yaml")).unwrap();
    assert_eq!(
        config["hooks"]["pre_tool_call"].as_array().unwrap().len(),
        2
    );
    project.ok("disconnect --global --yes");
    assert_eq!(
        project.sh("cd ../home; find . -type f | sort | xargs cat"),
        format!("Mine.\n{hermes}")
    );
}

#[test]
fn skill_links_follow_sync_and_never_shadow() {
    let project = Scratch::init("");
    let before = project.files();
    project.ok("connect --link-skills");
    project.ok("skill isolate test");
    assert!(
        project.exists(".agents/skills/coding/SKILL.md") && !project.exists(".claude/skills/test")
    );
    lacks(project.sh("git status --porcelain"), "skills");
    assert_eq!(project.json("skill list")["shadowed"], json!([]));
    project.sh("harness skill release test --yes; harness disconnect --link-skills");
    assert_eq!(
        (project.files(), project.exists(".agents")),
        (before, false)
    );
}

#[test]
fn doctor_names_each_fault_with_its_remedy() {
    let mut project = Scratch::init("--connect codex,gemini");
    project.sh("rm .geminiignore; seq 9000 >> AGENTS.md; ln -s gone CLAUDE.md");
    let said = project.exits(1, "doctor");
    [
        "not trusted",
        "can't read the git-ignored tree",
        "past 32 KiB",
        "CLAUDE.md is a dead link",
        "no hook has run yet",
    ]
    .iter()
    .for_each(|it| has(&said, it));
    project.hook("codex", "SessionStart", json!({}));
    project.env.insert("PATH", "/nonexistent".into());
    ["not on PATH", "a hook last ran"]
        .iter()
        .for_each(|it| has(project.exits(1, "doctor"), it));
}

#[test]
fn a_client_with_no_event_after_compaction_gets_the_boot_with_its_next_tool_result() {
    let project = Scratch::init("");
    let transcript = project.root.with_file_name("chat.jsonl");
    let after = |client: &str, event: &str| {
        let call = json!({ "tool_name": "shell", "tool_input": { "command": "pwd" }, "transcript_path": transcript });
        project
            .hook(client, event, call)
            .to_string()
            .contains("do not restart it")
    };
    project.write("../chat.jsonl", "{}\n");
    assert!(!after("gemini", "AfterTool"));
    project.append(
        "../chat.jsonl",
        r#"{"type":"gemini","content":[{"text":"Got it. Thanks for the additional context!"}]}"#,
    );
    assert_eq!(
        [(); 2].map(|()| after("gemini", "AfterTool")),
        [true, false]
    );
    assert_eq!(project.hook("cursor", "preCompact", json!({})), Value::Null);
    assert_eq!(
        [(); 2].map(|()| after("cursor", "postToolUse")),
        [true, false]
    );
}
