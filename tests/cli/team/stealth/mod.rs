//! `init --stealth`, in a repository that is not the user's.

mod exclude;

use std::fs;

use serde_json::json;

use crate::scratch::{Scratch, has, lacks};

const EXCLUDE: &str = ".git/info/exclude";
const CLIENTS: &str = "claude,codex,gemini,opencode,cursor,copilot,hermes,deepseek";
const THEIR_FILES: [(&str, &str); 6] = [
    ("AGENTS.md", "Theirs.\n"),
    ("CLAUDE.md", "@AGENTS.md\n"),
    ("GEMINI.md", "Theirs.\n"),
    (".gitignore", "target\n"),
    (".claude/settings.json", "{}\n"),
    (".claude/skills/.gitignore", "tmp\n"),
];

fn with_committed(files: &[(&str, &str)]) -> Scratch {
    let project = Scratch::empty();
    project.write("src/main.c", "");
    for (path, text) in files {
        project.write(path, text);
    }
    project.commit();
    project
}

fn status(project: &Scratch) -> String {
    project.sh("git status --porcelain --untracked-files=all")
}

/// The command succeeds, and git shows nothing afterwards.
#[track_caller]
fn unseen(project: &Scratch, line: &str) -> String {
    let said = project.ok(line);
    assert_eq!(status(project), "", "harness {line}:\n{said}");
    said
}

#[test]
fn no_command_shows_in_git_and_uninstall_leaves_no_trace() {
    for files in [&THEIR_FILES[..], &[]] {
        let project = with_committed(files);
        let before = (project.files(), project.read(EXCLUDE));

        for line in [
            "init --stealth",
            &format!("connect {CLIENTS},git"),
            "connect --link-skills",
            "add-skill deploy --description 'Use when deploying.'",
            "skill rename deploy ship",
            "undo",
            "skill remove deploy --yes",
            "sync",
            "sync --check",
            "lint --strict",
            "upgrade",
            "init",
            "disconnect claude gemini --link-skills",
            "undo",
            "uninstall --yes",
        ] {
            unseen(&project, line);
        }

        assert_eq!((project.files(), project.read(EXCLUDE)), before);
    }
}

#[test]
fn stealth_and_track_exclude_each_other() {
    has(
        Scratch::empty().refuses("init --stealth --track"),
        "--track",
    );
}

#[test]
fn claude_code_boots_through_its_local_files() {
    let project = with_committed(&THEIR_FILES);

    unseen(&project, "init --stealth --connect claude");

    has(
        project.read(".claude/settings.local.json"),
        "harness hook claude",
    );
    has(project.read("CLAUDE.local.md"), "Quest.md");
    has(project.context("SessionStart", json!({})), "Agent/RULES.md");
}

#[test]
fn claude_code_still_reads_the_projects_agents_file() {
    let project = with_committed(&[("AGENTS.md", "Theirs.\n")]);

    unseen(&project, "init --stealth --connect claude");

    assert!(!project.exists("CLAUDE.local.md"));
}

#[test]
fn a_project_without_instructions_gets_a_hidden_agents_file_and_no_readme() {
    let project = with_committed(&[]);

    unseen(&project, "init --stealth");
    unseen(&project, "upgrade --lang zh");

    has(project.read("AGENTS.md"), "Quest.md");
    assert!(!project.exists("README.md"));
}

#[test]
fn an_agents_file_that_is_yet_to_be_committed_is_left_alone() {
    let project = with_committed(&[]);
    project.write("AGENTS.md", "Mine.\n");

    has(project.ok("init --stealth"), "AGENTS.md: left alone");

    assert_eq!(project.read("AGENTS.md"), "Mine.\n");
    assert_eq!(status(&project), "?? AGENTS.md\n");
}

#[test]
fn a_client_whose_settings_are_tracked_is_named_and_the_rest_are_wired() {
    let project = with_committed(&[
        (".gemini/settings.json", "{}"),
        (".codex/hooks.json", "{ broken"),
    ]);

    let said = unseen(&project, "init --stealth --connect gemini,codex,cursor");

    has(&said, "Gemini CLI can't be wired in stealth");
    has(&said, ".codex/hooks.json, but git tracks it");
    assert!(project.exists(".cursor/hooks.json"));
    assert!(!project.exists(".geminiignore"));
}

#[test]
fn init_and_doctor_name_a_client_in_use_that_cannot_be_wired() {
    let project = with_committed(&[(".cursor/hooks.json", "{}")]);

    has(
        project.ok("init --stealth"),
        "Cursor can't be wired in stealth",
    );

    let said = project.ok("doctor");
    has(&said, "can't be wired in stealth");
    lacks(&said, "harness connect cursor");
}

#[test]
fn hermes_is_sent_to_its_user_level_files() {
    let project = with_committed(&THEIR_FILES);

    let said = unseen(&project, "init --stealth --connect hermes");

    has(&said, "can't be wired in stealth");
    has(&said, "harness connect hermes --global");
}

#[test]
fn a_file_that_a_rule_of_the_project_would_show_is_not_made() {
    let project = with_committed(&[(".gitignore", ".cursor/*\n!.cursor/hooks.json\n")]);

    has(
        unseen(&project, "init --stealth --connect cursor"),
        "a `!` rule",
    );
}

#[test]
fn a_harness_that_a_rule_of_the_project_would_show_is_refused() {
    for rules in ["!Agent/\n", "*.log\n!*.md\n"] {
        let project = with_committed(&[(".gitignore", rules)]);

        has(project.refuses("init --stealth"), "a `!` rule");
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs symbolic links")]
fn a_tracked_file_is_not_changed_through_a_link() {
    let project = with_committed(&[("docs/notes.md", "Theirs.\n")]);
    project.sh("ln -s docs/notes.md CLAUDE.local.md; echo CLAUDE.local.md >> .git/info/exclude");

    unseen(&project, "init --stealth --connect claude");
}

#[test]
fn the_users_own_local_settings_show_again_after_disconnect() {
    let project = with_committed(&[]);
    project.write(".claude/settings.local.json", "{ \"model\": \"x\" }\n");
    unseen(&project, "init --stealth --connect claude");

    project.ok("disconnect claude");

    assert_eq!(status(&project), "?? .claude/settings.local.json\n");
}

#[test]
fn status_and_doctor_know_the_mode() {
    let project = with_committed(&THEIR_FILES);
    project.ok("init --stealth --connect claude,gemini");

    has(project.ok("status"), "stealth");
    assert_eq!(project.json("status")["stealth"], true);
    has(project.ok("doctor"), "it is stealth");
    assert_eq!(Scratch::init("").json("status")["stealth"], false);
}

#[test]
fn harnesses_in_subfolders_come_and_go_one_by_one() {
    let project = with_committed(&[]);
    let before = project.read(EXCLUDE);

    unseen(&project, "init src --stealth --connect claude");
    unseen(&project, "init 'app [new]/#web' --stealth --connect codex");
    unseen(&project, "-C src uninstall --yes");
    unseen(&project, "-C 'app [new]/#web' uninstall --yes");

    assert_eq!(project.read(EXCLUDE), before);
}

#[test]
fn it_works_in_a_linked_worktree() {
    let mut project = with_committed(&THEIR_FILES);
    let before = project.read(EXCLUDE);
    project.sh("git worktree add -q ../side");
    project.root = project.root.with_file_name("side");

    unseen(&project, "init --stealth --connect claude");
    has(project.context("SessionStart", json!({})), "Agent/RULES.md");
    unseen(&project, "uninstall --yes");

    assert_eq!(project.read("../project/.git/info/exclude"), before);
}

#[test]
fn a_worktree_uses_the_main_checkouts_harness_unseen() {
    let project = with_committed(&THEIR_FILES);
    project.ok("init --stealth");
    project.sh("git worktree add -q ../side");

    for line in ["init", "connect claude cursor", "add-skill deploy"] {
        unseen(&project, &format!("-C ../side {line}"));
        assert_eq!(project.sh("git -C ../side status --porcelain"), "");
    }

    assert!(project.exists("Agent/skills/deploy/SKILL.md"));
}

#[test]
fn uninstall_in_one_worktree_does_not_show_the_harness_of_another() {
    let project = with_committed(&[]);
    project.sh("git worktree add -q ../side");
    project.ok("init ../side --stealth --connect claude");
    unseen(&project, "init --stealth --connect codex");

    unseen(&project, "uninstall --yes");

    assert_eq!(project.sh("git -C ../side status --porcelain"), "");
}

#[test]
fn outside_git_it_says_so_and_hides_once_there_is_a_repository() {
    let project = Scratch::empty();
    fs::remove_dir_all(project.root.join(".git")).unwrap();

    has(
        project.ok("init --stealth --connect claude"),
        "not a git repository",
    );
    assert!(!project.exists(".gitignore"));

    project.sh("git init -q");
    unseen(&project, "init --stealth");
    has(project.read(".claude/settings.local.json"), "harness hook");
}

#[test]
fn a_private_harness_turns_stealth() {
    for files in [&THEIR_FILES[..], &[(".codex/hooks.json", "{}\n")]] {
        let project = with_committed(files);
        project.ok(&format!("init --connect {CLIENTS}"));
        project.ok("connect --link-skills");

        unseen(&project, "init --stealth");

        has(project.read("CLAUDE.local.md"), "Quest.md");
        assert!(project.exists(".claude/skills/coding"));
    }
}

#[test]
fn a_stealth_harness_turns_tracked() {
    let project = with_committed(&THEIR_FILES);
    let before = project.read(EXCLUDE);
    project.ok("init --stealth --connect claude");

    project.ok("init --track");

    assert_eq!(project.read(EXCLUDE), before);
    has(project.read("AGENTS.md"), "Quest.md");
    has(project.read(".claude/settings.json"), "harness hook");
    lacks(status(&project), "local");
    unseen(&project, "undo");
}

#[test]
fn a_committed_harness_cannot_be_hidden() {
    let project = Scratch::init("--track");
    project.commit();

    has(project.refuses("init --stealth"), "git tracks it");
}

#[test]
fn a_fix_does_not_edit_a_tracked_skill() {
    let skill = "---\nname: deploy\ndescription: Use when: deploying\n---\nSteps.\n";
    let project = with_committed(&[(".claude/skills/deploy/SKILL.md", skill)]);
    project.ok("init --stealth");

    has(
        project.run("lint --fix .claude/skills").said,
        "left as it is",
    );

    assert_eq!(status(&project), "");
}

#[test]
fn a_fix_does_not_move_a_tracked_skill() {
    let skill = "---\nname: other\ndescription: Use when deploying.\n---\nSteps.\n";
    let project = with_committed(&[(".claude/skills/deploy/SKILL.md", skill)]);
    project.ok("init --stealth");

    has(
        project.refuses("lint --fix .claude/skills"),
        "moves no tracked file",
    );
}
