//! Adding, renaming and removing skills.

use serde_json::json;

use crate::scratch::{Scratch, has};

const TEMPLATE: &str = "Agent/templates/skill_template.md";
const BUILT_IN_TREES: [&str; 3] = ["--lang en", "--lang zh", "--template minimal"];

/// A new tree, with a skill and a persona whose words are hard to write as YAML.
fn project_with_additions(flags: &str) -> Scratch {
    let project = Scratch::init(flags);
    project.ok("add-skill deploy -d 'Use when: \"x\" --- y' -t 'a, b' -t ship");
    project.ok("add-persona 写作 -d Writes");
    project
}

/// The skill `other` names `coding` in a link, in a path and as a plain word.
fn project_with_links_to_coding() -> Scratch {
    let project = Scratch::init("");
    let links =
        "[a](../coding/SKILL.md#x) `Agent/skills/coding/RefAndTool/review-list.md` coding\n";
    project.skill("Agent/skills/other", "Other.", links);
    project.ok("sync");
    project
}

#[test]
fn a_new_tree_with_additions_is_strictly_valid() {
    for flags in BUILT_IN_TREES {
        project_with_additions(flags).ok("lint --strict --spec");
    }
}

#[test]
fn another_yaml_parser_reads_the_name_of_every_skill_and_persona() {
    for flags in BUILT_IN_TREES {
        let mut files = project_with_additions(flags).files();
        files.retain(|path, _| path.ends_with("/SKILL.md") || path.ends_with("/MEM.md"));

        for (path, text) in files {
            let frontmatter = text.split("---\n").nth(1).unwrap();
            let fields: serde_yaml::Value = serde_yaml::from_str(frontmatter).unwrap();
            assert_eq!(fields["name"].as_str(), path.rsplit('/').nth(1));
        }
    }
}

#[test]
fn a_trigger_with_a_comma_stays_one_trigger() {
    for flags in BUILT_IN_TREES {
        let shown = project_with_additions(flags).json("skill show deploy");

        assert_eq!(shown["triggers"], json!(["a, b", "ship"]));
    }
}

#[test]
fn a_project_template_without_frontmatter_still_gives_a_valid_skill() {
    let project = Scratch::init("");
    project.write(
        TEMPLATE,
        "# {{ name }} in {{ category }}\n{{ description }} {{ triggers | join(sep='+') }}\n",
    );

    project.ok("add-skill fixBugs -d 'When: it {{ breaks }}' -t a -t b -c ops/cloud");

    let shown = project.json("skill show fixBugs");
    assert_eq!(shown["path"], "Agent/skills/ops/cloud/fix-bugs/SKILL.md");
    assert_eq!(
        shown["body"],
        "# fix-bugs in ops/cloud\nWhen: it {{ breaks }} a+b\n"
    );
}

#[test]
fn a_mistake_in_a_project_template_is_reported_with_its_line() {
    let project = Scratch::init("");
    project.write(TEMPLATE, "\n{{ nmae }}");

    has(project.refuses("add-skill other"), "skill_template.md:2");
}

#[test]
fn a_new_skill_needs_a_usable_name_and_category() {
    let project = Scratch::init("");

    for name in [
        "envSetup",
        "../x",
        "'a b'",
        "''",
        "nul",
        "index",
        ".archive",
        "x --category .isolated",
    ] {
        project.refuses(&format!("add-skill {name}"));
    }
}

#[test]
fn a_misspelled_name_gets_a_suggestion() {
    has(
        Scratch::init("").refuses("skill show codng"),
        "did you mean `coding`",
    );
}

#[test]
fn a_skill_cannot_take_the_name_of_another() {
    Scratch::init("").refuses("skill rename test coding");
}

#[test]
fn a_rename_moves_the_field_the_links_and_the_flow() {
    let project = project_with_links_to_coding();

    project.ok("skill rename coding build");

    has(
        project.read("Agent/skills/other/SKILL.md"),
        "[a](../build/SKILL.md#x) `Agent/skills/build/RefAndTool/review-list.md` coding\n",
    );
    has(project.read("Agent/skills/test/SKILL.md"), "logic=build,");
    has(
        project.read("Agent/skills/env-setup/SKILL.md"),
        "next: build\n",
    );
    project.ok("lint --strict");
}

#[test]
fn a_rename_can_be_undone() {
    let project = project_with_links_to_coding();
    let before = project.files();
    project.ok("skill rename coding build");

    project.ok("undo");

    assert_eq!(project.files(), before);
}

#[test]
fn a_removal_needs_consent() {
    Scratch::init("").refuses("skill remove test");
}

#[test]
fn a_removal_says_where_the_skill_is_still_named() {
    has(
        Scratch::init("").ok("skill remove research --yes"),
        "planning/SKILL.md",
    );
}

#[test]
fn undo_goes_back_step_by_step() {
    let project = Scratch::init("");
    let before = project.files();
    project.ok("add-skill deploy -d Ships.");
    project.ok("skill remove research --yes");

    project.ok("undo");
    project.ok("undo");

    assert_eq!(project.files(), before);
}

#[test]
fn undo_is_refused_until_a_later_edit_is_taken_back() {
    let project = Scratch::init("");
    let before = project.files();
    project.ok("add-skill deploy -d Ships.");
    project.append("Agent/skills/deploy/SKILL.md", "Mine.");

    has(project.refuses("undo"), "deploy/SKILL.md");
    project.replace("Agent/skills/deploy/SKILL.md", "Mine.", "");
    project.ok("undo");

    assert_eq!(project.files(), before);
}
