//! Branches that are merged with no driver or hook of ours, as on a forge.

mod conflicts;
mod forge;
mod layout;
mod leftovers;

use crate::scratch::{SKILLS_INDEX, Scratch, has, lacks};

const OVERVIEW: &str = "Agent/INDEX.md";
const DESCRIPTION: &str =
    "Use when the nightly export of this service fails, or its report is late.";

fn tracked(flags: &str) -> Scratch {
    let project = Scratch::init(&format!("--track {flags}"));
    project.commit();
    project
}

/// The five skills of a new tree, and `count` more that are named `job-000` and so on.
fn library(count: usize, category: fn(usize) -> String) -> Scratch {
    let project = Scratch::init("--track");
    for number in 0..count {
        let folder = format!("Agent/skills/{}job-{number:03}", category(number));
        project.skill(&folder, DESCRIPTION, "");
    }

    project.ok("sync");
    project.commit();
    project
}

fn flat_library(count: usize) -> Scratch {
    library(count, |_| String::new())
}

fn adding(name: &str) -> String {
    format!("harness add-skill {name} -d '{DESCRIPTION}'")
}

fn removing(name: &str) -> String {
    format!("harness skill remove {name} --yes")
}

/// Runs each script on a branch of its own, and merges the two. True if git had no conflict.
fn merge(project: &Scratch, one: &str, other: &str) -> bool {
    for (branch, script) in [("one", one), ("other", other)] {
        project.sh(&format!(
            "git checkout -qB {branch} main; git clean -fdq; {script}"
        ));
        project.commit();
    }
    project
        .call("git", &["merge", "--no-edit", "one"], "")
        .status
        == 0
}

#[track_caller]
fn assert_merges_in_sync(project: &Scratch, one: &str, other: &str) {
    assert!(merge(project, one, other), "{}", project.sh("git diff"));
    project.ok("sync --check");
}

fn released() -> Scratch {
    Scratch::copy_of("tests/fixtures/format-1")
}
