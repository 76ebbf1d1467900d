//! What is loaded, when, and by whom.

use serde_json::json;

use super::{prose, repository_with};
use crate::scratch::{Scratch, column, has};

#[test]
fn looking_changes_no_byte() {
    let project = repository_with(&[("AGENTS.md", "Use tabs.\n")]);
    project.commit();

    project.ok("status");

    assert_eq!(project.sh("git status --porcelain --ignored"), "");
    assert_eq!(project.sh("find .git \"$HOME\" -name '*harness*'"), "");
}

#[test]
fn each_file_has_its_way_of_loading() {
    let project = repository_with(&[
        ("CLAUDE.md", "Use tabs.\n"),
        ("web/CLAUDE.md", "No inline styles.\n"),
        ("web/app.tsx", ""),
        (
            ".cursor/rules/ui.mdc",
            "---\nglobs: *.tsx\n---\nSmall components.\n",
        ),
        (
            ".cursor/rules/db.mdc",
            "---\ndescription: Migrations\n---\nNever edit one.\n",
        ),
    ]);

    assert_eq!(project.instruction("CLAUDE.md")["loading"], "always");
    assert_eq!(project.instruction("web/CLAUDE.md")["loading"], "paths");
    assert_eq!(
        project.instruction(".cursor/rules/ui.mdc")["loading"],
        "paths"
    );
    assert_eq!(
        project.instruction(".cursor/rules/db.mdc")["loading"],
        "on-demand"
    );
}

#[test]
fn the_largest_file_comes_first() {
    let project = repository_with(&[
        ("AGENTS.md", &prose("route", 2)),
        ("GEMINI.md", &prose("query", 20)),
    ]);

    let files = &project.json("status")["instructions"];

    assert_eq!(column(files, "path"), ["GEMINI.md", "AGENTS.md"]);
}

#[test]
fn an_import_costs_the_clients_that_follow_it() {
    let project = repository_with(&[
        ("GEMINI.md", "See @docs/style.md\n"),
        ("docs/style.md", &prose("style", 50)),
    ]);

    let import = project.instruction("docs/style.md");

    assert_eq!(import["imported_by"], "GEMINI.md");
    assert!(project.cost_of("gemini", "always") > import["tokens"].as_u64().unwrap());
}

#[test]
fn imports_in_a_circle_count_once() {
    let project = repository_with(&[("CLAUDE.md", "@a.md\n"), ("a.md", "Tabs. @CLAUDE.md\n")]);

    let files = &project.json("status")["instructions"];

    assert_eq!(files.as_array().unwrap().len(), 2);
}

#[test]
#[cfg_attr(windows, ignore = "needs symbolic links")]
fn a_file_with_several_names_counts_once() {
    let project = repository_with(&[("AGENTS.md", &prose("route", 10))]);
    let alone = project.cost_of("copilot", "always");

    project.sh("ln -s AGENTS.md CLAUDE.md; ln -s AGENTS.md GEMINI.md");

    let files = &project.json("status")["instructions"];
    assert_eq!(column(files, "path"), ["AGENTS.md"]);
    assert_eq!(files[0]["aliases"], json!(["CLAUDE.md", "GEMINI.md"]));
    assert_eq!(project.cost_of("copilot", "always"), alone);
}

#[test]
fn a_skill_costs_its_description_always_and_its_body_on_demand() {
    let header = "---\nname: deploy\ndescription: Ships a release to production\n---\n";
    let skill = header.to_owned() + &prose("step", 30);
    let project = repository_with(&[(".claude/skills/deploy/SKILL.md", &skill)]);

    assert!((5..15).contains(&project.cost_of("claude", "always")));
    assert!(project.cost_of("claude", "on_demand") > 300);
}

#[test]
fn a_comment_that_claude_code_strips_costs_it_nothing() {
    let project = repository_with(&[("CLAUDE.md", "Use tabs.\n")]);
    let plain = project.cost_of("claude", "always");

    project.append("CLAUDE.md", &format!("<!--\n{}-->", prose("note", 20)));

    assert_eq!(project.cost_of("claude", "always"), plain);
}

#[test]
fn a_rule_saved_on_windows_loads_the_same_way() {
    let rule = "\u{feff}---\r\npaths: src/**\r\n---\r\nValidate input.\r\n";
    let project = repository_with(&[(".claude/rules/api.md", rule), ("src/a.rs", "")]);

    assert_eq!(
        project.instruction(".claude/rules/api.md")["loading"],
        "paths"
    );
}

#[test]
fn the_files_of_dependencies_are_not_the_repositorys() {
    let project = repository_with(&[
        ("AGENTS.md", "Use tabs.\n"),
        ("node_modules/left/AGENTS.md", "Use spaces.\n"),
    ]);

    let files = &project.json("status")["instructions"];

    assert_eq!(column(files, "path"), ["AGENTS.md"]);
}

#[test]
fn it_works_outside_git() {
    let project = repository_with(&[("AGENTS.md", "Use tabs.\n")]);
    project.sh("rm -rf .git");

    assert_eq!(project.instruction("AGENTS.md")["loading"], "always");
}

#[test]
fn a_subfolder_gets_its_repositorys_files() {
    let project = repository_with(&[("AGENTS.md", "Use tabs.\n"), ("src/a.rs", "")]);

    has(project.ok("-C src status"), "../AGENTS.md");
}

#[test]
fn a_harness_shows_its_boot_and_the_clients_files() {
    let project = Scratch::init("");
    project.write("GEMINI.md", "Use tabs.\n");

    assert_eq!(project.json("status")["mode"], "private");
    assert_eq!(project.instruction("GEMINI.md")["loading"], "always");
}

#[test]
fn globs_start_where_the_paths_do() {
    let scratch = repository_with(&[]);
    scratch.write(
        "web/.cursor/rules/ui.mdc",
        "---\nglobs: src/**\n---\nBe plain.\n",
    );
    let status = scratch.json("-C web status");

    assert_eq!(status["instructions"][0]["path"], ".cursor/rules/ui.mdc");
    assert_eq!(status["instructions"][0]["globs"][0], "src/**");
}
