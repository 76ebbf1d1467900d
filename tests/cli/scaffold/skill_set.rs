//! `skill set` as a command: which skills it reaches, what it says, and what it refuses.

use serde_json::json;

use crate::scratch::{SKILLS_INDEX, Scratch, has, lacks};

const DEPLOY: &str = "Agent/skills/deploy/SKILL.md";

fn project() -> Scratch {
    let project = Scratch::init("");
    project.ok("add-skill deploy --description 'Use when releasing.'");
    project
}

#[test]
fn the_index_follows_and_the_tree_stays_clean() {
    let project = project();

    let said = project.ok("skill set Deploy -d 'Use when going live.' -t 'ship it' -c ops/");

    has(said, "Changed the description, triggers and category");
    has(project.read(SKILLS_INDEX), "Use when going live.");
    has(
        project.read(DEPLOY),
        "metadata:\n  triggers: ship it\n  category: ops\n",
    );
    project.ok("sync --check");
    project.ok("lint --strict");
}

#[test]
fn recall_finds_the_skill_by_a_new_trigger() {
    let project = project();
    lacks(project.run("recall 'zebra crossing'").out, "deploy");

    project.ok("skill set deploy --trigger 'zebra crossing'");

    has(project.ok("recall 'zebra crossing'"), "deploy");
}

#[test]
fn a_dry_run_writes_nothing_and_undo_takes_the_change_back() {
    let project = project();
    let before = project.files();

    has(
        project.ok("skill set deploy -d New --dry-run"),
        "+description: New",
    );
    assert_eq!(project.files(), before);

    project.ok("skill set deploy -d New");
    project.ok("undo");
    assert_eq!(project.files(), before);
}

#[test]
fn only_the_fields_that_differ_are_reported() {
    let project = project();

    let result = project.json("skill set deploy -d 'Use when releasing.' -t ship");

    assert_eq!(result["path"], DEPLOY);
    assert_eq!(result["changed"], json!(["triggers"]));
}

#[test]
fn nothing_to_change_is_said() {
    let project = project();
    project.ok("skill set deploy -t ship");
    let before = project.files();

    let said = project.ok("skill set deploy -t SHIP --remove-trigger sail");

    has(&said, "nothing to change");
    has(&said, "\"sail\" is not among its triggers");
    assert_eq!(project.files(), before);
}

#[test]
fn missing_and_unusable_values_are_refused() {
    let project = project();

    has(project.refuses("skill set deploy"), "give --description");
    has(project.refuses("skill set deploy -d ' '"), "is empty");
    has(project.refuses("skill set deploy -t ''"), "is empty");
    has(project.refuses("skill set deploy -c ../.."), "category");
    has(project.refuses("skill set depoly -d New"), "did you mean");
}

#[test]
fn frontmatter_that_cannot_be_changed_safely_is_refused() {
    let project = project();

    for (rest, cause) in [
        ("description: Old\n", "never closed"),
        ("description: Old\nx: [a\n---\n", "can't be read"),
        ("description: &a Old\nx: *a\n---\n", "anchor"),
        ("description: Old\nmetadata: text\n---\n", "is not a map"),
        (
            "<<<<<<< a\ndescription: A\n=======\ndescription: B\n>>>>>>> b\n---\n",
            "conflict",
        ),
    ] {
        project.write(DEPLOY, format!("---\nname: deploy\n{rest}"));

        let said = project.refuses("skill set deploy -d New -t ship");

        has(&said, DEPLOY);
        has(&said, cause);
    }
}

#[test]
fn a_skill_that_is_put_away_stays_there() {
    for (verb, state) in [("archive", "archived"), ("isolate", "isolated")] {
        let project = project();
        project.ok(&format!("skill {verb} deploy"));

        has(
            project.ok("skill set deploy -d Zebra"),
            &format!("still {state}"),
        );
        lacks(project.read(SKILLS_INDEX), "Zebra");
    }
}

#[test]
fn a_skill_in_a_clients_folder_is_changed_there() {
    let project = project();
    project.skill(".claude/skills/outer", "Old", "Body");

    project.ok("skill set outer -d Zebra");

    has(project.read(".claude/skills/outer/SKILL.md"), "Zebra");
}

#[test]
fn a_skill_in_the_home_folder_is_refused() {
    let project = project();
    let folder = format!("{}/.claude/skills/mine", project.env["HOME"]);
    project.skill(&folder, "Old", "Body");

    has(
        project.refuses("skill set mine -d Zebra"),
        "outside the project",
    );
    lacks(project.read(&format!("{folder}/SKILL.md")), "Zebra");
}
