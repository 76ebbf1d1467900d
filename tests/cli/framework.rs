//! `harness-sync` under the real pre-commit framework, which must be on PATH.

use std::fs;

use crate::scratch::{Run, SKILLS_INDEX, Scratch, has, lacks, repository};

/// A project whose commits run the hook as this repository ships it.
fn under_framework(flags: &str) -> Scratch {
    let project = Scratch::init(flags);
    let shipped = fs::read(repository(".pre-commit-hooks.yaml")).unwrap();
    project.write("../hooks/.pre-commit-hooks.yaml", shipped);
    let revision = project
        .sh("cd ../hooks; git init -q -b main; git add -A; git commit -qm one; git rev-parse HEAD");

    let hook = "{id: harness-sync, language: system}";
    let config = format!(
        "repos: [{{repo: ../hooks, rev: '{}', hooks: [{hook}]}}]\n",
        revision.trim()
    );
    project.write(".pre-commit-config.yaml", config);
    project.write("app.txt", "one\n");
    project.commit();
    project.sh("pre-commit install");
    project
}

fn attempt(project: &Scratch, script: &str) -> Run {
    project.call("sh", &["-c", script], "")
}

/// One new skill is staged. Another is not, nor is the index that lists both, nor an edit.
fn half_staged() -> Scratch {
    let project = under_framework("--track");
    project.ok("add-skill deploy -d Use.");
    project.ok("add-skill draft -d Use.");
    project.append("app.txt", "an hour of work\n");
    project.sh("git add Agent/skills/deploy");
    project
}

#[test]
#[ignore = "needs pre-commit"]
fn unstaged_work_outlasts_a_failed_commit() {
    let project = half_staged();

    assert_eq!(attempt(&project, "git commit -qm two").status, 1);

    has(project.read("app.txt"), "an hour of work");
    has(project.read(SKILLS_INDEX), "draft");
    lacks(project.sh("git diff --cached --name-only"), "INDEX.md");
}

#[test]
#[ignore = "needs pre-commit"]
fn the_way_forward_commits_the_index_of_what_is_staged() {
    let project = half_staged();
    has(
        attempt(&project, "git commit -qm two").said,
        "Run `harness sync --staged`",
    );

    project.sh("harness sync --staged; git commit -qm two");

    let committed = project.sh("git show HEAD:Agent/skills/INDEX.md");
    has(&committed, "deploy");
    lacks(&committed, "draft");
}

#[test]
#[ignore = "needs pre-commit"]
fn a_run_over_all_files_fails_on_a_stale_index_and_mends_it() {
    let project = under_framework("--track");
    project.skill("Agent/skills/deploy", "Use it.", "");
    project.sh("git add -A; git commit -qm two --no-verify");

    assert_eq!(attempt(&project, "pre-commit run --all-files").status, 1);

    has(project.read(SKILLS_INDEX), "deploy");
    project.sh("pre-commit run --all-files");
}

#[test]
#[ignore = "needs pre-commit"]
fn a_private_tree_is_synced_without_stopping_the_commit() {
    let project = under_framework("");
    project.skill("Agent/skills/deploy", "Use it.", "");

    project.sh("git commit -qm two --allow-empty");

    has(project.read(SKILLS_INDEX), "deploy");
}
