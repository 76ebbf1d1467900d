//! The hook command's forms, and what becomes of the wiring that version 0.1 wrote.

use std::fs;

use serde_json::{Value, json};

use crate::scratch::{Scratch, has, lacks, repository, slashed};

const ALL: &str = "claude codex gemini cursor copilot opencode";
const CLAUDE: &str = ".claude/settings.json";
const CURSOR: &str = ".cursor/hooks.json";
const OPENCODE: &str = ".opencode/plugins/harness.js";
/// Each fixture, and its place in a project.
const FILES: [(&str, &str); 6] = [
    ("claude.json", CLAUDE),
    ("codex.json", ".codex/hooks.json"),
    ("gemini.json", ".gemini/settings.json"),
    ("cursor.json", CURSOR),
    ("copilot.json", ".github/hooks/harness.json"),
    ("opencode.js", OPENCODE),
];

/// A project in which version 0.1 has connected these clients.
fn released(clients: &str) -> Scratch {
    let project = Scratch::init("--track");
    project.ok(&format!("connect {clients}"));

    for (fixture, path) in FILES.iter().filter(|(_, path)| project.exists(path)) {
        let fixture = repository(&format!("tests/fixtures/wiring-0.1/{fixture}"));
        project.write(path, fs::read(fixture).unwrap());
    }
    project
}

fn settings(project: &Scratch, path: &str) -> Value {
    serde_json::from_str(&project.read(path)).unwrap()
}

/// Claude Code's old wiring, after the user has changed the group that runs before a tool.
fn with_changed_group(change: impl FnOnce(&mut Value)) -> Scratch {
    let project = released("claude");
    let mut settings = settings(&project, CLAUDE);
    change(&mut settings["hooks"]["PreToolUse"][0]);

    project.write(CLAUDE, format!("{settings:#}\n"));
    project
}

fn tool_groups(project: &Scratch) -> Value {
    settings(project, CLAUDE)["hooks"]["PreToolUse"].take()
}

/// The states of `doctor`'s findings about old wiring.
fn states_of_old_wiring(project: &Scratch, client: &str) -> Vec<Value> {
    let report: Value = serde_json::from_str(&project.run("doctor --json").out).unwrap();
    let clients = report["clients"].as_array().unwrap();
    let examined = clients.iter().find(|row| row["name"] == client).unwrap();

    let findings = examined["findings"].as_array().unwrap().iter();
    findings
        .filter(|finding| finding["message"].to_string().contains("earlier version"))
        .inspect(|finding| has(finding["remedy"].to_string(), &format!("connect {client}")))
        .map(|finding| finding["state"].clone())
        .collect()
}

#[test]
fn without_the_binary_a_hook_that_could_block_succeeds() {
    let project = Scratch::init("--track --connect claude,codex,gemini,copilot");

    for (_, path) in FILES.iter().filter(|(_, path)| project.exists(path)) {
        for groups in settings(&project, path)["hooks"]
            .as_object()
            .unwrap()
            .values()
        {
            let hook = groups[0].get("hooks").map_or(&groups[0], |hooks| &hooks[0]);
            let command = hook["command"].as_str().unwrap();

            let run = project.call("sh", &["-c", &format!("PATH=/none; {command}")], "");

            assert_eq!((run.status, run.out.as_str()), (0, ""), "{command}");
            lacks(command, "||");
        }
    }
}

#[test]
fn cursors_here_document_reaches_the_hook() {
    let project = Scratch::init("--connect cursor");
    let hook = &settings(&project, CURSOR)["hooks"]["preToolUse"][0];
    let command = hook["command"].as_str().unwrap();
    let call = json!({
        "hook_event_name": "preToolUse",
        "tool_name": "Shell",
        "tool_input": { "command": "ls Agent" },
    });

    has(
        project.sh(&format!("{command} <<'EOF'\n{call}\nEOF")),
        "deny",
    );
}

#[test]
fn cursor_running_claude_codes_command_is_no_failure() {
    let mut project = Scratch::init("--connect claude");
    project
        .env
        .insert("CURSOR_PROJECT_DIR", slashed(&project.root));

    project.sh("harness hook claude; exit 0 <<'EOF'\n{}\nEOF");

    lacks(project.ok("doctor"), "a hook failed");
}

#[test]
fn connect_and_upgrade_give_the_wiring_of_a_new_project() {
    let fresh = Scratch::init("--track");
    fresh.ok(&format!("connect {ALL}"));

    for command in [&format!("connect {ALL}"), "upgrade"] {
        let project = released(ALL);

        project.ok(command);

        assert_eq!(project.read(OPENCODE), fresh.read(OPENCODE));
        for (_, path) in FILES.iter().filter(|(_, path)| *path != OPENCODE) {
            assert_eq!(settings(&project, path), settings(&fresh, path), "{path}");
        }
        assert_eq!(project.json(command)["changes"], json!([]));
    }
}

#[test]
fn old_wiring_that_works_is_a_caution() {
    let project = released("claude gemini opencode");

    project.ok("doctor");

    for client in ["claude", "gemini", "opencode"] {
        assert_eq!(states_of_old_wiring(&project, client), ["caution"]);
    }
}

#[test]
fn cursors_old_wiring_is_broken_until_it_is_renewed() {
    let project = released("cursor");
    assert_eq!(states_of_old_wiring(&project, "cursor"), ["broken"]);

    project.ok("upgrade");

    lacks(project.ok("doctor"), "earlier version");
}

#[test]
fn renewing_says_once_that_codex_needs_trust_again() {
    let project = released("codex");

    has(project.run("upgrade").said, "trust them again");
    lacks(project.run("upgrade").said, "trust");
}

#[test]
fn a_users_timeout_and_way_to_the_binary_stay() {
    let programs = [
        "/opt/bin/harness",
        "\"/my tools/harness\"",
        r"C:\tools\harness.exe",
        "HARNESS_LOG=debug harness",
    ];
    for program in programs {
        let project = with_changed_group(|group| {
            group["hooks"][0]["command"] = format!("{program} hook claude || true").into();
            group["hooks"][0]["timeout"] = 45.into();
        });

        project.ok("connect claude");

        let groups = tool_groups(&project);
        let command = format!("{program} hook claude; exit 0");
        assert_eq!(groups.as_array().unwrap().len(), 1);
        assert_eq!(
            groups[0]["hooks"],
            json!([{ "type": "command", "command": command, "timeout": 45 }])
        );
    }
}

#[test]
fn a_users_matcher_gains_only_the_new_tools() {
    let project = with_changed_group(|group| group["matcher"] = "Bash|WebFetch".into());

    project.ok("upgrade");

    assert_eq!(
        tool_groups(&project)[0]["matcher"],
        "Bash|WebFetch|mcp__.*|Monitor|PowerShell"
    );
}

#[test]
fn a_users_hook_in_our_group_keeps_its_command_and_its_tools() {
    let mine = json!({ "type": "command", "command": "./mine || true" });
    let project = with_changed_group(|group| {
        group["hooks"].as_array_mut().unwrap().push(mine.clone());
    });
    let matcher = tool_groups(&project)[0]["matcher"].take();

    project.ok("upgrade");

    let groups = tool_groups(&project);
    assert_eq!(groups[0], json!({ "matcher": matcher, "hooks": [mine] }));
    assert_eq!(
        groups[1]["hooks"][0]["command"],
        "harness hook claude; exit 0"
    );
    has(groups[1]["matcher"].to_string(), "mcp__");
}

#[test]
fn a_hook_that_leaves_a_shared_group_takes_its_comments_along() {
    let project = with_changed_group(|group| {
        group["hooks"][0]["timeout"] = 45.into();
        group["hooks"]
            .as_array_mut()
            .unwrap()
            .push(json!({ "command": "./mine" }));
    });
    project.replace(
        CLAUDE,
        "45\n          },",
        "45 // inside\n          }, // beside",
    );

    project.ok("upgrade");

    has(
        project.read(CLAUDE),
        "[\n          // beside\n          {\n",
    );
    has(project.read(CLAUDE), "45 // inside\n          }\n        ]");
    lacks(project.ok("doctor"), "earlier version");
}

#[test]
fn an_old_hook_beside_a_new_one_leaves_one() {
    let project = released("cursor");
    let mut merged = settings(&project, CURSOR);
    let hooks = merged["hooks"]["preToolUse"].as_array_mut().unwrap();
    hooks.push(json!({ "command": "harness hook cursor", "timeout": 10 }));
    project.write(CURSOR, merged.to_string());

    project.ok("connect cursor");

    let hooks = &settings(&project, CURSOR)["hooks"]["preToolUse"];
    assert_eq!(hooks.as_array().unwrap().len(), 1);
}

#[test]
fn comments_and_line_endings_outlast_a_renewal() {
    let project = released("gemini");
    let path = ".gemini/settings.json";
    let commented = project.read(path).replace("10000", "10000 // slow disk");
    project.write(path, format!("\u{feff}{}", commented.replace('\n', "\r\n")));

    project.ok("upgrade");

    let text = project.read(path);
    assert!(text.starts_with('\u{feff}'));
    assert_eq!(text.matches("10000 // slow disk\r\n").count(), 4);
    lacks(text.replace("\r\n", ""), "\n");
    lacks(text, "|| true");
}

#[test]
fn the_old_opencode_plugin_is_known_after_a_formatter() {
    let project = released("opencode");
    let formatted = project
        .read(OPENCODE)
        .replace('"', "'")
        .replace("(part) =>", "part =>")
        .replace(")\n", ");\r\n");
    project.write(OPENCODE, formatted);

    project.ok("upgrade");

    let current = fs::read_to_string(repository("templates/clients/opencode.js")).unwrap();
    assert_eq!(project.read(OPENCODE), current);
}

#[test]
fn an_edited_opencode_plugin_is_kept_and_named() {
    let project = released("opencode");
    project.replace(OPENCODE, "10000", "45000");

    has(project.run("upgrade").said, "is kept");

    has(project.read(OPENCODE), "45000");
}

#[test]
fn disconnecting_leaves_nothing_of_old_or_renewed_wiring() {
    let unwired = Scratch::init("--track").files();

    for command in ["status", "upgrade"] {
        let project = released(ALL);
        project.ok(command);

        project.ok(&format!("disconnect {ALL}"));

        assert!(project.files().keys().eq(unwired.keys()), "{command}");
    }
}

#[test]
fn disconnecting_after_a_renewal_restores_the_users_bytes() {
    let project = Scratch::init("--track");
    let mine = "{\"hooks\": {\"Stop\": []}}";
    project.write(CLAUDE, mine);
    project.ok("connect claude");
    project.sh(&format!(
        "sed -i.old 's/; exit 0/ || true/' {CLAUDE} Agent/.harness/local/wiring.toml"
    ));

    project.ok("upgrade");
    project.ok("disconnect claude");

    assert_eq!(project.read(CLAUDE), mine);
}

#[test]
fn upgrade_connects_no_client_and_restores_nothing_that_was_taken_out() {
    let project = released("claude");
    let mut without_stop = settings(&project, CLAUDE);
    without_stop["hooks"]
        .as_object_mut()
        .unwrap()
        .remove("Stop");
    project.write(CLAUDE, without_stop.to_string());
    project.write(CURSOR, "{}");
    project.sh("rm CLAUDE.md");

    let changes = project.json("upgrade")["changes"].to_string();

    has(&changes, CLAUDE);
    lacks(&changes, "cursor");
    lacks(&changes, "CLAUDE.md");
    lacks(project.read(CLAUDE), "Stop");
}

#[test]
fn unreadable_settings_are_named_and_hold_up_no_other_client() {
    let project = released("claude cursor");
    project.append(CLAUDE, "<<<<<<< HEAD\n");

    has(
        project.run("upgrade").said,
        ".claude/settings.json: it is not valid JSON",
    );

    lacks(project.read(CURSOR), "|| true");
}

#[test]
fn checking_and_previewing_show_old_wiring_and_write_nothing() {
    let project = released("cursor");
    let before = project.files();

    has(project.exits(1, "upgrade --check"), CURSOR);
    has(project.ok("upgrade --dry-run"), "|| true");
    assert_eq!(project.files(), before);

    project.ok("upgrade");
    project.ok("upgrade --check");
}

#[test]
fn of_two_equal_hooks_the_one_with_a_comment_stays() {
    let old = r#"{ "command": "harness hook cursor || true" }"#;
    for new in [
        r#"{ "command": "harness hook cursor" } // for the audit"#,
        r#"{ "command": "harness hook cursor" /* for the audit */ }"#,
    ] {
        let project = released("cursor");
        let hooks = format!("{{ \"hooks\": {{ \"preToolUse\": [\n{old},\n{new}\n] }} }}\n");
        project.write(CURSOR, hooks);

        project.ok("upgrade");

        has(project.read(CURSOR), &format!("[\n{new}\n]"));
    }
}
