//! What `init` says of the instructions and clients that were there before it.

use serde_json::json;

use crate::scratch::{Scratch, column, has, lacks};

const UI_RULE: &str = "---\nglobs: *.tsx\n---\nNo inline styles.\n";

fn for_claude_and_cursor() -> Scratch {
    let project = Scratch::empty();
    project.write("CLAUDE.md", "Use tabs.\n");
    project.write(".cursor/rules/ui.mdc", UI_RULE);
    project.write(".cursor/rules/forms.mdc", UI_RULE);
    project
}

#[test]
fn it_names_the_files_the_clients_and_the_commands() {
    let said = for_claude_and_cursor().ok("init");

    has(&said, "  1 instruction file  CLAUDE.md\n");
    has(&said, "  2 rules             .cursor/rules\n");
    has(&said, "In use: Claude Code, Cursor.\n");
    has(&said, "`harness connect claude cursor`");
    has(&said, "`harness import`");
}

#[test]
fn it_says_the_same_in_chinese() {
    let said = for_claude_and_cursor().ok("init --lang zh");

    has(&said, "2 条规则");
    has(&said, "正在使用：Claude Code、Cursor。");
    has(&said, "`harness connect claude cursor`");
}

#[test]
fn json_has_it_too() {
    let report = for_claude_and_cursor().json("init --connect cursor");

    assert_eq!(
        report["found"],
        json!([
            { "kind": "instructions", "files": 1, "paths": ["CLAUDE.md"] },
            { "kind": "rules", "files": 2, "paths": [".cursor/rules"] },
        ])
    );
    assert_eq!(
        column(&report["clients"], "wiring"),
        ["connectable", "connected"]
    );
    assert_eq!(
        column(&report["next"], "command"),
        ["harness connect claude", "harness import"]
    );
}

#[test]
fn a_dry_run_says_it_and_writes_nothing() {
    let project = for_claude_and_cursor();
    let before = project.files();

    has(project.ok("init --dry-run"), "In use: Claude Code, Cursor.");

    assert_eq!(project.files(), before);
    assert!(!project.exists("Agent"));
}

#[test]
fn an_empty_folder_gets_none_of_it() {
    let project = Scratch::empty();
    project.write("../home/.codex/config.toml", "");

    let said = project.ok("init --connect claude");

    lacks(&said, "Found");
    lacks(&said, "In use");
}

#[test]
fn the_machine_tells_who_reads_a_lone_agents_file() {
    let project = Scratch::empty();
    project.write("AGENTS.md", "Use tabs.\n");
    project.write("../home/.codex/config.toml", "");

    let report = project.json("init");

    has(column(&report["clients"], "name").join(" "), "codex");
}

#[test]
fn each_clients_own_files_show_its_use() {
    for (path, client) in [
        (".cursorrules", "cursor"),
        (".github/instructions/a.instructions.md", "copilot"),
        (".github/prompts/a.prompt.md", "copilot"),
        ("AGENTS.override.md", "codex"),
        ("CLAUDE.local.md", "claude"),
        ("HERMES.md", "hermes"),
        (".kiro/steering/a.md", "kiro"),
    ] {
        let project = Scratch::empty();
        project.write(path, "Use tabs.\n");

        let report = project.json("init");

        assert_eq!(column(&report["clients"], "name"), [client], "{path}");
        assert_eq!(report["found"][0]["files"], 1, "{path}");
    }
}

#[test]
fn hermes_is_connected_globally() {
    let project = Scratch::empty();
    project.write(".hermes.md", "Use tabs.\n");

    has(project.ok("init"), "`harness connect hermes --global`");
}

#[test]
fn a_client_that_stealth_cannot_wire_is_not_offered() {
    let project = for_claude_and_cursor();
    project.write(".cursor/hooks.json", "{\"version\": 1}\n");
    project.commit();

    has(project.ok("init --stealth"), "`harness connect claude`");
}

#[test]
#[cfg_attr(windows, ignore = "needs symbolic links")]
fn a_file_with_several_names_counts_once() {
    let project = Scratch::empty();
    project.sh("echo Tabs. > AGENTS.md; ln -s AGENTS.md CLAUDE.md");

    has(
        project.ok("init"),
        "1 instruction file  AGENTS.md, CLAUDE.md\n",
    );
}

#[test]
fn many_files_take_one_line() {
    let project = Scratch::empty();
    for package in 0..20 {
        project.write(&format!("p{package}/AGENTS.md"), "Use tabs.\n");
    }

    has(project.ok("init"), "and 14 more\n");
}

#[test]
fn the_commands_name_a_project_in_another_folder() {
    let project = Scratch::empty();
    project.write("my app/CLAUDE.md", "Use tabs.\n");

    has(
        project.ok("init 'my app'"),
        "`harness -C 'my app' connect claude`",
    );
}

#[test]
fn our_own_lines_are_no_finding() {
    let project = Scratch::init("--connect claude,gemini");
    project.ok("connect --link-skills");

    assert_eq!(project.json("init")["found"], json!([]));
}

#[test]
fn import_is_offered_only_while_something_waits_for_it() {
    let project = for_claude_and_cursor();
    project.ok("init --connect claude,cursor");

    project.ok("import");

    assert_eq!(project.json("init")["next"], json!([]));
}
