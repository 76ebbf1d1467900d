//! `connect` and `disconnect`.

use serde_json::{Value, json};

use crate::scratch::{Scratch, has, lacks};

const ALL: &str = "claude codex gemini opencode cursor copilot hermes";
/// The flags of `init` for a private and for a tracked tree.
const MODES: [&str; 2] = ["", "--track"];

const HERMES_CONFIG: &str = "model: m\nhooks:\n    pre_tool_call:\n    - command: mine\n";
const CONNECT_GLOBALLY: &str = "connect claude deepseek hermes cursor --global --yes";

fn project_with_own_settings(mode: &str) -> Scratch {
    let project = Scratch::init(mode);
    project.write(".claude/settings.json", "{\"hooks\": {\"Stop\": []}}");
    project.write(
        ".gemini/settings.json",
        "\u{feff}{\r\n\t// ours\r\n\t\"context\": {},\r\n}",
    );
    project.sh("ln -s AGENTS.md GEMINI.md; echo Mine > AGENTS.override.md");
    project
}

fn project_with_own_files_in_home() -> Scratch {
    let project = Scratch::init("");
    project.write("../home/.hermes/config.yaml", HERMES_CONFIG);
    project.write("../home/.claude/CLAUDE.md", "Mine.\n");
    project
}

#[test]
fn connecting_again_changes_nothing() {
    for mode in MODES {
        let project = project_with_own_settings(mode);
        project.ok(&format!("connect {ALL}"));

        let again = project.json(&format!("connect {ALL}"));

        assert_eq!(again["changes"], json!([]));
    }
}

#[test]
fn disconnecting_restores_every_file() {
    for mode in MODES {
        let project = project_with_own_settings(mode);
        let before = project.files();

        project.ok(&format!("connect {ALL}"));
        project.ok(&format!("disconnect {ALL}"));

        assert_eq!(project.files(), before);
    }
}

#[test]
fn only_a_private_tree_gets_personal_settings_and_ignore_exceptions() {
    for (mode, is_private) in [("", true), ("--track", false)] {
        let project = project_with_own_settings(mode);

        project.ok(&format!("connect {ALL}"));

        assert_eq!(project.exists(".claude/settings.local.json"), is_private);
        assert_eq!(project.exists(".geminiignore"), is_private);
    }
}

#[test]
fn a_link_to_agents_md_gets_no_import_of_it() {
    for mode in MODES {
        let project = project_with_own_settings(mode);

        project.ok(&format!("connect {ALL}"));

        lacks(project.read("AGENTS.md"), "@./AGENTS.md");
    }
}

#[test]
fn disconnecting_keeps_what_was_added_since() {
    let project = Scratch::init("--track --connect gemini");
    project.replace(
        ".gemini/settings.json",
        "{\n  \"hooks\"",
        "{\n  \"theme\": \"dark\",\n  \"hooks\"",
    );

    project.sh("rm -r Agent/.harness/local; harness disconnect gemini");

    assert_eq!(
        project.read(".gemini/settings.json"),
        "{\n  \"theme\": \"dark\"\n}\n"
    );
}

#[test]
fn settings_that_we_made_go_even_without_the_record_of_them() {
    let project = Scratch::init("--track --connect cursor");

    project.sh("rm -r Agent/.harness/local; harness disconnect cursor");

    assert!(!project.exists(".cursor"));
}

#[test]
fn connecting_globally_needs_consent() {
    let project = project_with_own_files_in_home();

    has(project.refuses("connect claude --global"), "--yes");
}

#[test]
fn connecting_globally_points_a_client_to_the_policy() {
    let project = project_with_own_files_in_home();

    project.ok(CONNECT_GLOBALLY);

    let instructions = project.read("../home/.dsh/AGENTS.md");
    has(instructions, "~/.config/harness/AGENTS.md");
}

#[test]
fn connecting_globally_keeps_a_backup_of_the_users_file() {
    let project = project_with_own_files_in_home();

    project.ok(CONNECT_GLOBALLY);

    let backup = project.read("../home/.claude/CLAUDE.md.harness-backup");
    assert_eq!(backup, "Mine.\n");
}

#[test]
fn connecting_globally_adds_our_hook_beside_the_users() {
    let project = project_with_own_files_in_home();

    project.ok(CONNECT_GLOBALLY);

    let config: Value = serde_yaml::from_str(&project.read("../home/.hermes/config.yaml")).unwrap();
    let hooks = config["hooks"]["pre_tool_call"].as_array().unwrap();
    assert_eq!(hooks.len(), 2);
}

#[test]
fn disconnecting_globally_leaves_only_the_users_files() {
    let project = project_with_own_files_in_home();
    project.ok(CONNECT_GLOBALLY);

    project.ok("disconnect --global --yes");

    let all_text = project.sh("cd ../home; find . -type f | sort | xargs cat");
    assert_eq!(all_text, format!("Mine.\n{HERMES_CONFIG}"));
}

#[test]
fn an_isolated_skill_loses_its_link() {
    let project = Scratch::init("");
    project.ok("connect --link-skills");

    project.ok("skill isolate test");

    assert!(project.exists(".agents/skills/coding/SKILL.md"));
    assert!(!project.exists(".claude/skills/test"));
}

#[test]
fn skill_links_neither_show_in_git_nor_shadow_a_skill() {
    let project = Scratch::init("");

    project.ok("connect --link-skills");
    project.ok("skill isolate test");

    lacks(project.sh("git status --porcelain"), "skills");
    assert_eq!(project.json("skill list")["shadowed"], json!([]));
}

#[test]
fn unlinking_skills_leaves_nothing_behind() {
    let project = Scratch::init("");
    let before = project.files();
    project.ok("connect --link-skills");
    project.ok("skill isolate test");
    project.ok("skill release test --yes");

    project.ok("disconnect --link-skills");

    assert_eq!(project.files(), before);
    assert!(!project.exists(".agents"));
}
