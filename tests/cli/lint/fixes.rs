//! `lint --fix` on more than one fault at a time.

use serde_json::json;

use super::{assert_reports, rules};
use crate::scratch::{Scratch, has};

#[test]
fn a_hand_made_tree_is_fixed_whole() {
    let project = Scratch::copy_of("tests/fixtures/handmade-zh");
    project.ok("init");
    assert_reports(&project, &["skill-no-frontmatter"]);

    project.ok("lint --fix --strict");

    has(
        project.read("Agent/skills/INDEX.md"),
        "[SKILL.md](env-setup/SKILL.md)",
    );
    assert_eq!(project.json("lint --fix")["fixed"], 0);
}

#[test]
fn a_skill_outside_a_project_is_checked() {
    let folder = with_faulty_standalone_skill();

    assert_eq!(rules(&folder, "lint lib").len(), 3);
}

#[test]
fn a_skill_outside_a_project_is_fixed_and_followed_to_its_new_folder() {
    let folder = with_faulty_standalone_skill();

    folder.ok("lint lib/CodeReviewer --fix --strict");

    let skill = folder.json("skill show lib/code-reviewer");
    assert_eq!(skill["allowed_tools"], json!(["Bash(a, b)", "Read"]));
}

#[test]
fn a_fix_outside_a_project_can_be_undone() {
    let folder = with_faulty_standalone_skill();
    let before = folder.files();
    folder.ok("lint lib/CodeReviewer --fix --strict");

    folder.ok("undo");

    assert_eq!(folder.files(), before);
}

#[test]
fn skills_that_are_renamed_together_still_lead_to_each_other() {
    let project = with_three_misnamed_skills();

    project.ok("lint --fix");

    has(
        project.read("Agent/skills/a-a/SKILL.md"),
        "{next: a-a}\n---\n[b](../b-b/SKILL.md)",
    );
    has(
        project.read("Agent/skills/b-b/SKILL.md"),
        "[a](../a-a/SKILL.md)",
    );
}

#[test]
fn a_rename_that_cannot_be_made_is_named_and_holds_no_other_back() {
    let project = with_three_misnamed_skills();

    let said = project.ok("lint --fix");

    has(said, "not fixed: Agent/skills/taken");
    assert_reports(&project, &["skill-name-mismatch"]);
}

/// The skill has a leading blank line, a name in the wrong style and an unquoted value.
fn with_faulty_standalone_skill() -> Scratch {
    let folder = Scratch::empty();
    folder.write(
        "lib/CodeReviewer/SKILL.md",
        "\n---\nname: CodeReviewer\ndescription: @me\nallowed-tools: Bash(a, b) Read\n---\nBody",
    );
    folder
}

/// Two of the skills link to each other. The folder that the third would move to is in use.
fn with_three_misnamed_skills() -> Scratch {
    let project = Scratch::init("");

    for (folder, name, body) in [
        ("A_a", "A_a", "[b](../B_b/SKILL.md)"),
        ("B_b", "B_b", "[a](../A_a/SKILL.md)"),
        ("c", "taken", ""),
    ] {
        let fields = format!("name: {name}\ndescription: Use it.\nmetadata: {{next: A_a}}");
        project.write(
            &format!("Agent/skills/{folder}/skill.md"),
            format!("---\n{fields}\n---\n{body}"),
        );
    }
    project.write("Agent/skills/taken/script.sh", "");

    // There the files are moved to their names, and one change can't move their folders too.
    if project.ignores_case() {
        has(project.ok("lint --fix"), "`harness lint --fix` again");
    }

    project
}
