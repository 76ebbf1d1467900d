//! Merges in a repository where `connect git` ran.

mod fallbacks;
mod indexes;
mod memories;
mod registering;

use std::path::Path;

use crate::scratch::{BINARY, MEM, SKILLS_INDEX, Scratch, column, has, lacks};

const CONFIG: &str = ".git/config";
const ATTRIBUTES: &str = ".git/info/attributes";
const MERGE: &str = "git merge --no-edit theirs";

fn connected(flags: &str) -> Scratch {
    let project = Scratch::init(&format!("--track --connect git {flags}"));
    project.commit();
    project
}

/// Commits each change on a branch from `main`, and ends on `ours`.
fn diverge(project: &Scratch, ours: impl Fn(&Scratch), theirs: impl Fn(&Scratch)) {
    start_branch(project, "theirs");
    theirs(project);
    project.commit();

    start_branch(project, "ours");
    ours(project);
    project.commit();
}

/// As on another machine, which doesn't know the ids that this one gave out.
fn start_branch(project: &Scratch, name: &str) {
    project.sh(&format!(
        "git checkout -qb {name} main; rm -rf Agent/.harness/local"
    ));
}

fn adding(name: &str) -> impl Fn(&Scratch) {
    move |project| {
        project.ok(&format!(
            "add-skill {name} --description 'Use when {name} is due.'"
        ));
    }
}

fn remembering(content: &str) -> impl Fn(&Scratch) {
    move |project| {
        project.ok(&Scratch::remembering(content));
    }
}

fn supersede(project: &Scratch, old: u32, content: &str) {
    let line = Scratch::remembering(content);
    project.ok(&line.replacen("add", &format!("supersede {old}"), 1));
}

/// Each side adds a skill, in neighbouring rows, and a MEM-001.
fn with_two_of_each(flags: &str) -> Scratch {
    let project = connected(flags);
    let ours = |project: &Scratch| {
        adding("beta")(project);
        remembering("Tabs")(project);
    };
    let theirs = |project: &Scratch| {
        adding("alpha")(project);
        remembering("周二发布")(project);
    };

    diverge(&project, ours, theirs);
    project
}

/// Each entry as `ID CONTENT`.
fn entries(project: &Scratch) -> Vec<String> {
    let list = &project.json("memory list")["entries"];
    let pairs = std::iter::zip(column(list, "id"), column(list, "content"));
    pairs
        .map(|(id, content)| format!("{id} {content}"))
        .collect()
}

#[track_caller]
fn assert_true_tree(project: &Scratch) {
    project.ok("sync --check");
    project.ok("lint");
    lacks(project.ok("lint"), "duplicate");
}

/// Runs a merge that must stop, and returns the files with conflicts.
#[track_caller]
fn conflicts(project: &Scratch) -> String {
    project.sh(&format!(
        "if {MERGE} >/dev/null 2>&1; then exit 1; fi; git diff --name-only --diff-filter=U"
    ))
}

fn hide_the_binary(project: &mut Scratch) {
    let path = std::env::split_paths(&project.env["PATH"])
        .filter(|folder| !folder.join("harness").exists());
    let path = std::env::join_paths(path).unwrap();
    project.env.insert("PATH", path.into_string().unwrap());
}

fn add_many_skills(project: &Scratch, prefix: &str, count: usize) {
    for number in 0..count {
        let description = format!(
            "Use when the report number {number} has to be written, checked twice and sent to all who asked for it."
        );
        project.skill(
            &format!("Agent/skills/{prefix}-{number:02}"),
            &description,
            "Do it.\n",
        );
    }
    project.ok("sync");
}
