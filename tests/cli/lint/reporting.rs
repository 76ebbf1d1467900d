//! What a lint covers, how it prints a fault, and how it exits.

use super::assert_reports;
use crate::scratch::{Scratch, has, lacks};

#[test]
fn text_gives_the_column_in_characters() {
    let project = with_broken_link();

    has(project.ok("lint"), "--> Agent/skills/s/SKILL.md:5:4");
}

#[test]
fn a_github_annotation_gives_the_place() {
    let project = with_broken_link();

    has(
        project.ok("lint --format github"),
        "::warning file=Agent/skills/s/SKILL.md,line=5,col=4,title=link-broken::",
    );
}

#[test]
fn sarif_gives_the_place() {
    let project = with_broken_link();

    has(
        project.ok("lint --format sarif"),
        r#""region":{"startLine":5,"startColumn":4}"#,
    );
}

#[test]
fn a_warning_fails_a_strict_lint() {
    let project = with_broken_link();

    project.exits(1, "lint --strict --format github");
}

#[test]
fn the_settings_can_make_a_warning_an_error() {
    let project = with_broken_link();

    project.append("Agent/harness.toml", "[lint]\nlink-broken = \"error\"\n");

    project.exits(1, "lint");
}

#[test]
fn a_path_leaves_out_the_faults_elsewhere() {
    let project = with_broken_link();

    lacks(project.ok("lint Agent/skills/test"), "gone.md");
}

#[test]
fn a_folder_without_skills_is_refused() {
    let folder = Scratch::empty();
    folder.write("none/notes.txt", "");

    has(folder.refuses("lint none"), "nothing to check");
}

#[test]
fn a_conflict_in_frontmatter_is_one_fault_and_hides_no_skill() {
    let project = Scratch::init("");
    let conflict =
        "<<<<<<< yours\ndescription: Mine.\n=======\ndescription: Theirs.\n>>>>>>> update";
    project.write(
        "Agent/skills/1.10/SKILL.md",
        format!("---\nname: 1.10\n{conflict}\n---\n"),
    );

    project.ok("sync");

    has(
        project.read("Agent/skills/INDEX.md"),
        "[1.10](1.10/SKILL.md): Mine.",
    );
    assert_reports(&project, &["merge-conflict", "skill-name-style"]);
}

#[test]
fn a_boot_file_in_the_wrong_case_is_named_in_a_hand_made_tree() {
    let project = Scratch::copy_of("tests/fixtures/handmade-zh");
    project.sh("mv Agent/BOOT.md Agent/boot.md");

    has(project.exits(1, "lint"), "rename Agent/boot.md");
}

/// The link is on line 5, after three characters that take seven bytes.
fn with_broken_link() -> Scratch {
    let project = Scratch::init("");
    project.skill("Agent/skills/s", "Use it.", "中文 [x](gone.md)\n");
    project.ok("sync");
    project
}
