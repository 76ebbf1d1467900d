//! What `skill list` says of an installed skill.

use serde_json::{Value, json};

use super::{INSTALLED, add_from_repository, beside_repository, beside_source};
use crate::scratch::{Scratch, has};

fn origin(project: &Scratch, name: &str) -> Value {
    let list = project.json("skill list --all");
    let mut skills = list["skills"].as_array().unwrap().iter();

    skills.find(|skill| skill["name"] == name).unwrap()["origin"].clone()
}

fn is_edited_after(script: &str) -> bool {
    let project = beside_source(&["notes.md"]);
    project.ok("add-skill --from ../source");

    project.sh(&format!("cd {INSTALLED}; {script}"));

    origin(&project, "review")["edited"].as_bool().unwrap()
}

#[test]
fn a_skill_from_git_has_its_source_and_commit() {
    let project = beside_repository();
    project.ok(&add_from_repository(&project, "coding --to theirs"));
    let commit = project.sh("git -C ../source rev-parse HEAD");

    assert_eq!(origin(&project, "theirs")["commit"], commit.trim());
    assert_eq!(origin(&project, "theirs")["edited"], false);
    has(
        project.ok("skill list"),
        &format!("source at {}\n", &commit[..7]),
    );
}

#[test]
fn a_skill_from_a_folder_has_no_commit() {
    let project = beside_source(&[]);
    project.ok("add-skill --from ../source");

    let expected = json!({ "source": "../source", "commit": null, "edited": false });
    assert_eq!(origin(&project, "review"), expected);
}

#[test]
fn a_skill_of_our_own_has_no_origin() {
    assert_eq!(origin(&Scratch::init(""), "coding"), Value::Null);
}

#[test]
fn changing_adding_and_removing_a_file_are_edits() {
    for script in [
        "echo Mine. >> notes.md",
        "echo Mine. > more.md",
        "rm notes.md",
    ] {
        assert!(is_edited_after(script), "{script}");
    }
}

#[test]
fn line_endings_litter_and_archiving_are_no_edits() {
    let scripts = [
        r#"awk '{ printf "%s\r\n", $0 }' SKILL.md > crlf; mv crlf SKILL.md"#,
        "touch .DS_Store",
        "cd ../../..; harness skill archive review",
    ];

    for script in scripts {
        assert!(!is_edited_after(script), "{script}");
    }
}

#[test]
fn a_broken_record_does_not_stop_the_list() {
    let project = beside_source(&[]);
    project.ok("add-skill --from ../source");
    project.write(
        "Agent/.harness/sources/review/source.toml",
        "<<<<<<< HEAD\n",
    );

    has(project.ok("skill list"), "no origin is shown");
}
