//! A project's own `agent/`, `Agent/` and `quest.md`.

use crate::scratch::{Scratch, has, lacks};

fn with_committed(path: &str, ignores_case: bool) -> Scratch {
    let project = Scratch::empty();
    project.sh(&format!("git config core.ignorecase {ignores_case}"));
    project.write(path, "print()\n");
    project.commit();
    project
}

#[test]
fn where_git_ignores_case_no_mode_starts_beside_an_agent_folder() {
    let project = with_committed("agent/main.py", true);

    for flag in ["", "--track", "--stealth"] {
        let said = project.refuses(&format!("init {flag}"));
        has(&said, "agent: ");
        has(&said, "ignores case");
    }

    project.write("agent/new.py", "print()\n");
    has(project.sh("git status --porcelain"), "agent/new.py");
}

#[test]
fn where_git_ignores_case_a_quest_of_the_project_is_not_hidden() {
    let project = with_committed("quest.md", true);

    has(project.refuses("init"), "quest.md: ");
}

#[test]
fn a_folder_that_is_tracked_but_not_checked_out_counts() {
    let project = with_committed("agent/main.py", true);
    project.sh("git sparse-checkout set docs; test ! -e agent");

    has(project.refuses("init"), "core.ignorecase");
}

#[test]
fn the_way_out_that_the_refusal_names_works() {
    let project = with_committed("agent/main.py", true);
    has(project.refuses("init"), "harness init DIR");

    project.ok("init notes");

    project.write("agent/new.py", "print()\n");
    has(project.sh("git status --porcelain"), "agent/new.py");
}

#[test]
#[cfg(target_os = "linux")]
fn where_case_counts_the_ignore_line_comes_with_a_note() {
    let project = with_committed("agent/main.py", false);

    has(project.ok("init"), "as on macOS and Windows");

    assert_eq!(project.sh("ls agent"), "main.py\n");
}

#[test]
#[cfg(target_os = "macos")]
fn a_file_system_that_ignores_case_is_noticed_whatever_git_says() {
    let project = with_committed("agent/main.py", false);

    has(project.refuses("init"), "this file system ignores case");
}

#[test]
#[cfg(target_os = "linux")]
fn doctor_sees_a_folder_that_came_later() {
    let project = Scratch::init("");
    project.sh("git config core.ignorecase true");
    project.write("agent/main.py", "print()\n");

    has(project.exits(1, "doctor"), "agent: git ignores case");
}

#[test]
fn source_code_in_a_folder_of_our_name_is_not_ignored() {
    for path in ["Agent/Program.cs", "Agent/memory/store.py"] {
        let project = with_committed(path, false);

        has(project.refuses("init"), path);
        has(project.refuses("init --stealth"), path);
    }
}

#[test]
fn source_code_beside_skills_is_not_ignored() {
    let project = with_committed("Agent/main.py", false);
    project.skill("Agent/skills/deploy", "Use it.", "");

    has(project.refuses("init"), "Agent/main.py");
}

#[test]
fn a_tracked_harness_may_share_the_folder_with_source_code() {
    let project = with_committed("Agent/Program.cs", false);

    project.ok("init --track");

    project.write("Agent/New.cs", "");
    has(project.sh("git status --porcelain"), "Agent/New.cs");
}

#[test]
fn a_script_of_a_skill_is_no_source_code() {
    let project = Scratch::empty();
    project.skill("Agent/skills/deploy", "Use it.", "");
    project.write("Agent/skills/deploy/scripts/run.py", "print()\n");

    lacks(project.ok("init"), "own files");
}

#[test]
fn notes_in_the_folder_are_said_to_be_ignored() {
    let project = Scratch::empty();
    project.write("Agent/ideas.md", "Mine.\n");

    has(
        project.ok("init"),
        "your own files there too (Agent/ideas.md)",
    );
}
