//! Monorepos, links to skills at a commit, and tidying a shared tree.

use crate::scratch::{Scratch, column, has, lacks};

const WEB_INDEX: &str = "services/web/Agent/skills/INDEX.md";

/// A tracked and a private harness, each with a skill that its index lacks.
fn monorepo() -> Scratch {
    let project = Scratch::empty();
    project.ok("init services/web --track");
    project.ok("init services/api");
    project.commit();
    project.skill("services/web/Agent/skills/deploy", "Use it.", "");
    project.skill("services/api/Agent/skills/migrate", "Use it.", "");
    project
}

fn with_links() -> Scratch {
    let project = Scratch::init("--track --connect git");
    project.ok("connect --link-skills");
    project.commit();
    project
}

/// With the folders, as a link is one on Windows.
fn committed_files(project: &Scratch) -> String {
    project.sh("git ls-tree -r -t --name-only HEAD")
}

#[test]
fn a_check_at_the_root_names_each_stale_harness() {
    let said = monorepo().exits(1, "sync --check");

    has(&said, "in services/api/: the indexes are stale");
    has(&said, "in services/web/: the indexes are stale");
}

#[test]
fn a_sync_at_the_root_mends_every_harness() {
    let project = monorepo();

    project.ok("sync");

    has(project.read(WEB_INDEX), "deploy/");
    has(
        project.read("services/api/Agent/skills/INDEX.md"),
        "migrate/",
    );
}

#[test]
fn one_broken_harness_does_not_stop_the_others() {
    let project = monorepo();
    project.write("services/api/Agent/harness.toml", "format = 99\n");

    has(project.exits(2, "sync"), "in services/api/: ");
    has(project.read(WEB_INDEX), "deploy/");
}

#[test]
fn a_harness_at_the_root_keeps_its_json_fields_beside_the_others() {
    let project = monorepo();
    project.ok("init .");

    let synced = project.json("sync");

    assert_eq!(synced["skills"], 5);
    assert_eq!(
        column(&synced["projects"], "project"),
        [".", "services/api", "services/web"]
    );
}

#[test]
fn here_leaves_out_the_harnesses_below() {
    let project = monorepo();
    project.ok("init .");

    project.ok("sync --check --here");
    project.ok("lint --strict --here");
}

#[test]
fn a_lint_at_the_root_gives_paths_from_the_root() {
    let project = monorepo();

    let paths = column(&project.json("lint")["diagnostics"], "path");

    assert!(paths.contains(&WEB_INDEX.to_owned()), "{paths:?}");
}

#[test]
fn a_fix_at_the_root_reaches_every_harness() {
    let project = monorepo();

    let said = project.ok("lint --fix --strict");

    has(&said, "services/api/: checked");
    has(project.read(WEB_INDEX), "deploy/");
}

#[test]
fn ignored_folders_other_repositories_and_packs_are_passed_over() {
    let project = monorepo();
    project.write(".gitignore", "node_modules/\n");
    project.ok("init node_modules/theirs");
    project.sh("git init -q vendor/clone; harness init vendor/clone");
    project.write("pack/pack.toml", "name = \"ours\"\n");
    project.write("pack/files/Agent/harness.toml", "format = 1\n");

    let covered = column(&project.json("sync")["projects"], "project");

    assert_eq!(covered, ["services/api", "services/web"]);
}

#[test]
fn the_hook_of_a_harness_at_the_root_covers_those_below() {
    let project = monorepo();
    project.ok("init . --track --connect git");

    project.commit();

    has(project.sh(&format!("git show HEAD:{WEB_INDEX}")), "deploy/");
}

#[test]
fn connecting_git_at_the_root_covers_every_harness() {
    let project = monorepo();

    has(project.ok("connect git"), "services/web");
    project.commit();

    has(project.sh(&format!("git show HEAD:{WEB_INDEX}")), "deploy/");
    has(
        project.read("services/api/Agent/skills/INDEX.md"),
        "migrate/",
    );
}

#[test]
fn disconnecting_git_at_the_root_leaves_no_hook() {
    let project = monorepo();

    project.sh("harness connect git; harness disconnect git");

    assert!(!project.exists(".git/hooks/pre-commit"));
}

#[test]
fn a_link_lands_in_the_commit_of_its_skill_and_no_sooner() {
    let project = with_links();
    project.skill("Agent/skills/deploy", "Use it.", "");
    project.skill("Agent/skills/draft", "Use it.", "");

    project.sh("git add Agent/skills/deploy; git commit -qm one");

    has(committed_files(&project), ".claude/skills/deploy\n");
    lacks(committed_files(&project), "draft");
    assert_eq!(
        project.sh("git status --porcelain .claude/skills/deploy"),
        ""
    );
}

#[test]
fn a_link_leaves_in_the_commit_of_its_skill() {
    let project = with_links();

    project.sh("git rm -rq Agent/skills/planning; git commit -qm one");

    lacks(committed_files(&project), ".claude/skills/planning");
}

#[test]
fn no_link_is_staged_in_a_folder_that_git_ignores() {
    let project = Scratch::init("--track --connect git");
    project.write(".gitignore", ".claude/\n");
    project.ok("connect --link-skills");

    project.commit();

    has(committed_files(&project), ".agents/skills/coding\n");
    lacks(committed_files(&project), ".claude/");
}

#[test]
fn tidying_a_tracked_tree_says_whose_usage_it_knows() {
    has(
        Scratch::init("--track").ok("skill tidy"),
        "only this machine's usage",
    );
    lacks(Scratch::init("").ok("skill tidy"), "this machine");
}

#[test]
fn a_harness_that_is_made_later_joins_the_commit_hook() {
    let project = monorepo();
    project.ok("connect git");

    has(project.ok("init services/mail --track"), "git is connected");
    project.skill("services/mail/Agent/skills/send", "Use it.", "");
    project.commit();

    has(
        project.sh("git show HEAD:services/mail/Agent/skills/INDEX.md"),
        "send/",
    );
}

#[test]
fn doctor_at_the_root_names_the_harnesses_to_choose_from() {
    has(monorepo().refuses("doctor"), "services/web");
}
