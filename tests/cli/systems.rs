//! What Windows does in its own way. Each test holds on every system.

use std::fs::{self, File};
use std::thread;
use std::time::Duration;

use crate::scratch::{SKILLS_INDEX, Scratch, has};

const LINKED: &str = ".claude/skills/coding/SKILL.md";

fn with_linked_skills() -> Scratch {
    let project = Scratch::init("");
    project.ok("connect --link-skills");
    project
}

#[test]
fn an_edit_that_keeps_the_size_and_the_time_is_seen() {
    let project = Scratch::init("");
    let path = project.root.join("Agent/skills/deploy/SKILL.md");
    project.skill("Agent/skills/deploy", "Ships on Monday.", "");
    // No cache trusts a file that has only just changed.
    thread::sleep(Duration::from_millis(200));
    project.ok("sync");
    let time = fs::metadata(&path).unwrap().modified().unwrap();

    project.skill("Agent/skills/deploy", "Ships on Friday.", "");
    let file = File::options().write(true).open(&path).unwrap();
    file.set_modified(time).unwrap();
    drop(file);
    project.ok("sync");

    has(project.read(SKILLS_INDEX), "Friday");
}

#[test]
fn a_program_behind_a_shim_is_found() {
    let mut project = Scratch::init("");
    project.program("npm", "#!/bin/sh\necho ran $1\n");

    has(project.ok("capture -- npm test"), "ran test");
}

#[test]
fn the_path_is_read_as_the_system_spells_it() {
    let mut project = Scratch::init("");
    project.ok("connect claude");
    let path = project.env.remove("PATH").unwrap();
    project
        .env
        .insert(if cfg!(windows) { "Path" } else { "PATH" }, path);

    has(project.ok("doctor"), "`harness` is on PATH");
}

#[test]
#[cfg_attr(wine, ignore = "Wine 8 can't resolve a long path")]
fn a_skill_at_a_very_long_path_is_written() {
    let project = Scratch::init("");
    let folder = format!("Agent/skills/{0}/{0}/{0}/deploy", "deep".repeat(22));
    project.skill(&folder, "Ships.", "");

    project.ok("skill set deploy --description Sails.");

    has(project.read(&format!("{folder}/SKILL.md")), "Sails.");
}

#[test]
fn a_folder_in_use_is_moved_or_the_cause_is_named() {
    let project = Scratch::init("");

    let run = project.call(
        "sh",
        &["-c", "cd Agent/skills/coding; harness skill archive coding"],
        "",
    );

    assert_eq!(project.exists("Agent/skills/coding"), cfg!(windows));
    assert_eq!(run.said.contains("leave that folder"), cfg!(windows));
}

#[test]
fn a_linked_skill_follows_its_description() {
    let project = with_linked_skills();

    project.ok("skill set coding --description 'Use for Fortran.'");

    has(project.read(LINKED), "Use for Fortran.");
}

#[test]
fn text_typed_into_a_linked_skill_outlasts_unlinking() {
    let project = with_linked_skills();
    project.append(LINKED, "\nMy own step.\n");

    project.ok("disconnect --link-skills");

    let mut texts = project.files().into_values();
    assert!(texts.any(|text| text.contains("My own step.")));
}

#[test]
fn hermes_has_its_usual_folder() {
    let mut project = Scratch::init("");
    project.env.remove("HERMES_HOME");

    project.ok("connect hermes --global --yes");

    let folder = if cfg!(windows) {
        "AppData/Local/hermes"
    } else {
        ".hermes"
    };
    assert!(project.exists(&format!("../home/{folder}/config.yaml")));
}
