//! Our records: those of a later release, damaged ones, and those that namesakes share.

use crate::scratch::{Scratch, has};

const USAGE: &str = "Agent/.harness/local/usage.json";
const NEWER: &str = r#"{"format": 99, "later": "kept"}"#;

#[test]
fn a_usage_record_that_is_newer_or_damaged_is_not_overwritten() {
    for (record, cause) in [
        (NEWER, "it has format 99"),
        (r#"{"skills": {"#, "it is damaged"),
    ] {
        let project = Scratch::init("");
        project.write(USAGE, record);

        has(project.exits(2, "skill outcome coding ok"), cause);

        assert_eq!(project.read(USAGE), record);
    }
}

#[test]
fn a_newer_usage_record_stops_no_change_to_the_tree() {
    let project = Scratch::init("");
    project.write(USAGE, NEWER);

    has(project.ok("skill pin coding"), "not counted as use");

    assert_eq!(project.read(USAGE), NEWER);
}

#[test]
fn skills_are_not_called_idle_while_their_usage_cannot_be_read() {
    let project = Scratch::init("");
    project.write(USAGE, NEWER);

    has(project.refuses("skill tidy --yes"), "it has format 99");
}

#[test]
fn no_other_state_of_a_newer_format_is_overwritten() {
    let project = Scratch::init("");
    let states = ["seen.json", "hooks/claude.json", "replaced.json"]
        .map(|name| format!("Agent/.harness/local/{name}"));
    for path in &states {
        project.write(path, NEWER);
    }

    project.ok("add-skill deploy -d Use.");
    project.context("SessionStart", serde_json::json!({ "source": "startup" }));

    for path in &states {
        assert_eq!(project.read(path), NEWER, "{path}");
    }
}

#[test]
fn a_newer_record_of_wiring_is_not_overwritten() {
    let project = Scratch::init("");
    project.write("Agent/.harness/local/wiring.toml", "format = 99\n");

    has(
        project.refuses("connect claude"),
        "wiring.toml: it has format 99",
    );
}

/// `deploy` is installed and pinned; `ops/deploy` is the user's own.
fn project_with_namesakes() -> Scratch {
    let project = Scratch::init("");
    project.skill("../source/deploy", "Theirs.", "Their steps.\n");
    project.sh("harness add-skill --from ../source; harness skill pin deploy");
    project.skill("Agent/skills/ops/deploy", "Mine.", "My steps.\n");
    project.skill("../source/deploy", "Theirs.", "Their newer steps.\n");
    project
}

fn layer_of(project: &Scratch, path: &str) -> String {
    let listed = project.json("skill list --all");
    let skill = listed["skills"]
        .as_array()
        .unwrap()
        .iter()
        .find(|skill| skill["path"] == path);
    skill.unwrap()["layer"].as_str().unwrap().to_owned()
}

#[test]
fn a_skill_keeps_its_pin_and_origin_when_its_namesake_leaves() {
    for leaving in [
        "remove ops/deploy --yes",
        "rename ops/deploy ship",
        "archive ops/deploy",
    ] {
        let project = project_with_namesakes();

        project.ok(&format!("skill {leaving}"));

        assert_eq!(
            layer_of(&project, "Agent/skills/deploy/SKILL.md"),
            "hot",
            "{leaving}"
        );
        has(
            project.exits(1, "skill update --check"),
            "available for deploy",
        );
    }
}

#[test]
fn a_namesake_does_not_inherit_the_origin_of_a_removed_skill() {
    let project = project_with_namesakes();

    project.ok("skill remove Agent/skills/deploy --yes");

    has(
        project.refuses("skill update deploy"),
        "was not installed with `--from`",
    );
}

#[test]
fn a_namesake_that_was_archived_without_a_record_returns_to_its_category() {
    let project = project_with_namesakes();
    project.sh("harness skill archive ops/deploy; harness skill rename deploy theirs");

    project.ok("skill restore deploy");

    assert!(project.exists("Agent/skills/ops/deploy/SKILL.md"));
}

fn project_from_a_team_pack() -> Scratch {
    let project = Scratch::empty();
    project.write(
        "../pack/pack.toml",
        "name = 'team'\nversion = '1'\nextends = 'default'\n",
    );
    for path in ["RULES.md", "skills/INDEX.md", "templates/skill_template.md"] {
        project.write(&format!("../pack/files/Agent/{path}"), "# The team's\n");
    }
    project.ok("init --template ../pack");
    project
}

#[test]
fn a_second_init_restores_the_packs_file_without_the_pack() {
    let project = project_from_a_team_pack();
    project.sh("rm -r ../pack Agent/RULES.md");

    project.ok("init");

    assert_eq!(project.read("Agent/RULES.md"), "# The team's\n");
}

#[test]
fn a_second_init_renders_the_pack_for_a_file_that_has_no_base() {
    let project = project_from_a_team_pack();
    project.sh("rm Agent/RULES.md Agent/.harness/base/Agent/RULES.md.base");

    project.ok("init");

    assert_eq!(project.read("Agent/RULES.md"), "# The team's\n");
}

#[test]
fn a_second_init_takes_nothing_from_another_pack() {
    let project = project_from_a_team_pack();
    project.sh("rm -r ../pack Agent/RULES.md Agent/.harness/base");

    has(
        project.refuses("init"),
        "RULES.md: it is missing, and the pack `team` can't be loaded",
    );
}

#[test]
fn a_missing_index_or_template_is_the_packs_own() {
    let project = project_from_a_team_pack();
    project.sh("rm Agent/skills/INDEX.md Agent/templates/skill_template.md");

    project.ok("add-skill deploy -d Use.");

    has(project.read("Agent/skills/INDEX.md"), "# The team's");
    has(project.read("Agent/skills/deploy/SKILL.md"), "# The team's");
}
