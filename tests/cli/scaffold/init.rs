//! `init` in a project that has files or a harness of its own.

use serde_json::json;

use crate::scratch::{SKILLS_INDEX, Scratch, column, has};

const HANDMADE: &str = "tests/fixtures/handmade-zh";

fn project_with_own_files() -> Scratch {
    let project = Scratch::empty();
    project.write("AGENTS.md", "Tabs.\r\n");
    project.write(".gitignore", "target");
    project.write("readme.rst", "App");
    project.write("Quest.md", "Fix login.\n");
    project
}

#[test]
fn a_dry_run_shows_the_diff_and_writes_nothing() {
    let project = project_with_own_files();

    let said = project.ok("init --dry-run");

    has(said, "+/Agent/");
    assert!(!project.exists("Agent"));
}

#[test]
fn init_keeps_what_is_there() {
    let project = project_with_own_files();

    project.ok("init");

    assert!(project.read("Quest.md").starts_with("Fix login.\n"));
    assert!(!project.exists("README.md"));
    project.ok("lint --strict");
}

#[test]
fn git_ignores_the_harness_but_not_another_folder_of_its_name() {
    let project = project_with_own_files();

    project.ok("init");

    let ignored = project.sh("git check-ignore Agent/BOOT.md src/Agent/x Quest.md");
    assert_eq!(ignored, "Agent/BOOT.md\nQuest.md\n");
}

#[test]
fn a_second_init_changes_nothing_even_from_a_subfolder() {
    let project = project_with_own_files();
    project.ok("init");

    let report = project.json("-C Agent/skills init");

    assert_eq!(report["changes"], json!([]));
}

#[test]
fn init_can_be_undone_even_after_a_second_one() {
    let project = project_with_own_files();
    let before = project.files();
    project.ok("init");
    project.ok("init");

    project.ok("undo");

    assert_eq!(project.files(), before);
    assert!(!project.exists("Agent"));
}

#[test]
fn a_new_tree_takes_the_language_of_the_locale() {
    let mut project = Scratch::empty();
    project.env.insert("LANG", "zh_CN.UTF-8".into());

    assert_eq!(project.json("init")["language"], "zh");
}

#[test]
fn an_adopted_tree_keeps_its_language_and_its_text() {
    let project = Scratch::copy_of(HANDMADE);
    let before = project.files();

    let report = project.json("init");

    assert_eq!(report["language"], "zh");
    for (path, text) in &before {
        assert!(project.read(path).starts_with(text), "{path}");
    }
}

#[test]
fn an_adopted_tree_has_its_own_skills_indexed_and_gets_no_others() {
    let project = Scratch::copy_of(HANDMADE);

    project.ok("init");

    let skills = column(&project.json("skill list")["skills"], "name");
    assert_eq!(skills, ["coding", "deploy", "envSetup"]);
    has(
        project.read(SKILLS_INDEX),
        "- [deploy](deploy/SKILL.md)：需要把服务发布到测试环境。",
    );
}

#[test]
fn a_newly_adopted_tree_needs_no_upgrade() {
    let project = Scratch::copy_of(HANDMADE);
    project.ok("init");

    assert_eq!(project.json("upgrade")["changes"], json!([]));
}
