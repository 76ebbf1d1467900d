//! Names in another case. Each test holds on both kinds of file system, and `tests/exfat/run`
//! runs them on one that ignores case.

use serde_json::json;

use crate::scratch::{SKILLS_INDEX, Scratch, has};

fn names_in(project: &Scratch, folder: &str) -> Vec<String> {
    let entries = std::fs::read_dir(project.root.join(folder)).unwrap();
    entries
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .collect()
}

#[track_caller]
fn assert_denied_where_case_is_ignored(project: &Scratch, commands: &[&str]) {
    for command in commands {
        let answer = project.json(&format!("guard -- '{command}'"));
        assert_eq!(
            answer["verdict"] == "deny",
            project.ignores_case(),
            "{command}"
        );
    }
}

#[test]
fn the_guard_knows_the_harness_in_any_case() {
    assert_denied_where_case_is_ignored(
        &Scratch::init(""),
        &[
            "ls agent",
            "cd AGENT/Skills && ls",
            "cat agent/skills/*/SKILL.md",
            "ls ../PROJECT/Agent",
            "ls **/agent/skills/*",
        ],
    );
}

#[test]
fn an_isolated_skill_stays_closed_in_any_case() {
    let project = Scratch::init("");
    project.ok("skill isolate coding");

    assert_denied_where_case_is_ignored(&project, &["cat Agent/SKILLS/.Isolated/coding/skill.md"]);
}

#[test]
fn protected_paths_hold_in_any_case() {
    let project = Scratch::with_rule(r#"protect: [src/Gen, "*.lock", agent/rules.md]"#);
    project.write("src/gen/api.ts", "");

    assert_denied_where_case_is_ignored(
        &project,
        &[
            "rm SRC/gen/api.ts",
            "rm -r Src",
            "touch NEW.LOCK",
            "rm Agent/RULES.md",
        ],
    );
}

#[test]
fn a_rule_arrives_with_its_paths_in_any_case() {
    let project = Scratch::with_rule("paths: [src/api]");

    let answer = project.json("guard --edit SRC/Api/new.ts");

    assert_eq!(answer["arriving"] != json!([]), project.ignores_case());
}

#[test]
fn a_skill_is_renamed_by_case_alone_and_back() {
    let project = Scratch::init("");
    project.skill("Agent/skills/Deploy", "Use when deploying.", "Steps.\n");
    project.ok("sync");
    let before = project.files();

    project.ok("skill rename Deploy deploy");
    has(
        &project.files()["Agent/skills/deploy/SKILL.md"],
        "name: deploy",
    );
    project.ok("sync --check");

    project.ok("undo");
    assert_eq!(project.files(), before);
}

#[test]
fn a_skills_file_gets_its_capitals_and_back() {
    let project = Scratch::init("");
    let text =
        "---\nname: deploy\ndescription: Use when a release is ready to ship.\n---\nSteps.\n";
    project.write("Agent/skills/deploy/skill.md", text);
    project.ok("sync");
    let before = project.files();

    project.ok("lint --fix --strict");
    assert_eq!(project.files()["Agent/skills/deploy/SKILL.md"], text);
    has(project.read(SKILLS_INDEX), "(deploy/SKILL.md)");

    project.ok("undo");
    assert_eq!(project.files(), before);
}

#[test]
fn a_persona_is_renamed_by_case_alone_with_its_records_and_back() {
    let project = Scratch::init("");
    project.ok(&Scratch::remembering("Tabs"));
    project.ok("memory remove MEM-001 --yes");
    let before = project.files();

    project.ok("persona rename coder Coder");
    assert!(project.files().contains_key("Agent/memory/Coder/MEM.md"));
    assert!(
        project
            .files()
            .contains_key("Agent/.harness/last-entry/Coder")
    );

    project.ok("undo");
    assert_eq!(project.files(), before);
}

#[test]
fn a_new_skill_does_not_move_into_a_folder_of_another_case() {
    let project = Scratch::init("");
    project.skill("Agent/skills/Deploy", "Use when deploying.", "Steps.\n");

    has(project.refuses("add-skill deploy -d Use."), "Deploy");
}

#[test]
fn a_category_in_another_case_leaves_the_indexes_in_sync() {
    let project = Scratch::init("");
    project.ok("add-skill deploy --category Ops -d Deploy.");

    project.ok("add-skill restart --category ops -d Restart.");

    project.ok("sync --check");
}

#[test]
fn init_does_not_write_into_the_projects_own_agent_folder() {
    let project = Scratch::empty();
    project.write("agent/main.py", "");

    let run = project.run("init");

    assert_eq!(run.status == 2, project.ignores_case(), "{}", run.said);
    has(run.said, "agent: ");
    assert_eq!(names_in(&project, "agent"), ["main.py"]);
}

#[test]
fn an_agents_file_in_lower_case_keeps_its_name_and_its_text() {
    let project = Scratch::empty();
    project.write("agents.md", "Ours.\n");

    let said = project.ok("init");
    assert_eq!(
        said.contains("agents.md: this file system"),
        project.ignores_case()
    );

    project.ok("uninstall --yes");
    assert_eq!(project.files()["agents.md"], "Ours.\n");
}

#[test]
fn the_folder_of_the_lock_goes_with_the_harness() {
    for command in ["uninstall --yes", "undo"] {
        let project = Scratch::init("");

        project.ok(command);

        assert_eq!(names_in(&project, ""), [".git"], "{command}");
    }
}
