//! Syncing at commit time.

use crate::scratch::{SKILLS_INDEX, Scratch, has, lacks};

const HOOK: &str = ".git/hooks/pre-commit";
const SHELL_HOOK: &str = "#!/bin/sh\necho ran >> ../log\nexit 0\n";
const AWK_HOOK: &str = "#!/usr/bin/awk -f\nBEGIN { print \"ran\" >> \"../log\" }\n";
const BROKEN_SKILL: &str = "---\nname: bad\n";

fn connected() -> Scratch {
    let project = Scratch::init("--track --connect git");
    project.commit();
    project
}

fn committed_index(project: &Scratch) -> String {
    project.sh("git show HEAD:Agent/skills/INDEX.md")
}

/// `deploy` is staged and then edited, and `draft` is untracked.
fn half_staged() -> Scratch {
    let project = connected();
    project.skill("Agent/skills/deploy", "Staged words.", "");
    project.sh("git add Agent/skills/deploy");
    project.skill("Agent/skills/deploy", "Unstaged words.", "");
    project.skill("Agent/skills/draft", "Use it.", "");
    project
}

fn monorepo() -> Scratch {
    let project = Scratch::empty();
    project.ok("init 'apps/a b' --track");
    project.ok("init c --track --connect git");
    project.ok("-C 'apps/a b' connect git");
    project.commit();
    project
}

fn connected_over(own_hook: &str) -> Scratch {
    let project = Scratch::init("--track");
    project.script(HOOK, own_hook);
    project.ok("connect git");
    project.ok("connect git");
    project
}

#[track_caller]
fn assert_runs_once_beside_ours(own_hook: &str) {
    let project = connected_over(own_hook);
    project.skill("Agent/skills/deploy", "Use it.", "");

    project.commit();

    has(committed_index(&project), "deploy/");
    assert_eq!(project.read("../log"), "ran\n");
}

#[track_caller]
fn assert_nothing_is_stale(project: &Scratch) {
    assert_eq!(project.sh("git status --porcelain"), "");
    project.sh("git clone -q . ../clone; harness -C ../clone sync --check");
}

#[test]
fn a_commit_holds_the_index_of_what_is_staged_and_no_more() {
    let project = half_staged();

    project.sh("git commit -qm one");

    has(committed_index(&project), "Staged words.");
    lacks(committed_index(&project), "draft");
}

#[test]
fn a_commit_also_syncs_the_index_on_disk() {
    let project = half_staged();

    project.sh("git commit -qm one");

    has(project.read(SKILLS_INDEX), "Unstaged words.");
}

#[test]
fn committing_all_leaves_nothing_stale() {
    let project = connected();

    project.sh("rm -r Agent/skills/planning; git commit -qam one");

    assert_nothing_is_stale(&project);
}

#[test]
fn committing_one_path_leaves_nothing_stale() {
    let project = connected();
    project.replace("Agent/skills/test/SKILL.md", "Use to test", "Run to test");

    project.sh("git commit -qm one Agent/skills/test/SKILL.md");

    assert_nothing_is_stale(&project);
}

#[test]
fn two_projects_of_a_monorepo_share_the_hook_in_a_linked_worktree() {
    let project = monorepo();
    project.sh("git worktree add -q ../side");
    project.skill("../side/apps/a b/Agent/skills/deploy", "Use it.", "");

    project.sh("cd ../side/c; git add -A ..; git commit -qm two");

    let index = project.sh("git -C ../side show 'HEAD:apps/a b/Agent/skills/INDEX.md'");
    has(index, "deploy/");
}

#[test]
fn disconnecting_one_project_of_a_monorepo_keeps_the_other() {
    let project = monorepo();

    project.ok("-C c disconnect git");

    has(project.read(HOOK), "in 'apps/a b'; do");
}

#[test]
fn an_error_in_a_touched_file_blocks_the_commit() {
    let project = connected();
    project.write("Agent/skills/bad/SKILL.md", BROKEN_SKILL);

    let run = project.call("sh", &["-c", "git add -A; git commit -qm one"], "");

    assert_ne!(run.status, 0);
    has(run.said, "skill-unterminated-frontmatter");
}

#[test]
fn an_error_in_another_file_blocks_nothing() {
    let project = connected();
    project.write("Agent/skills/bad/SKILL.md", BROKEN_SKILL);
    project.sh("git add -A; git commit -qm one --no-verify");
    project.append("Agent/RULES.md", "More.\n");

    project.commit();

    has(project.sh("git show HEAD:Agent/RULES.md"), "More.");
}

#[test]
fn an_existing_hook_runs_once_beside_ours() {
    assert_runs_once_beside_ours(SHELL_HOOK);
}

#[test]
#[cfg_attr(wine, ignore = "Wine's shell runs no script that we wrote")]
fn so_does_a_hook_in_another_language() {
    assert_runs_once_beside_ours(AWK_HOOK);
}

#[test]
fn an_existing_hook_comes_back_on_disconnecting() {
    for own_hook in [SHELL_HOOK, AWK_HOOK] {
        let project = connected_over(own_hook);

        project.ok("disconnect git");

        assert_eq!(project.read(HOOK), own_hook);
        assert!(!project.exists(".git/hooks/pre-commit.kept"));
    }
}

#[test]
fn a_missing_binary_blocks_nothing() {
    let mut project = connected();
    project.take_harness_off_the_path();

    let said = project.sh("git commit -qm 1 --allow-empty");

    has(said, "harness");
}

#[test]
fn hooks_that_other_repositories_share_are_left_alone() {
    let project = connected();
    project.sh("git config core.hooksPath \"$HOME/hooks\"");

    has(project.refuses("connect git"), "share");
}

#[test]
fn sync_settles_a_conflict_inside_its_region() {
    let project = connected();
    for name in ["x", "y"] {
        project.sh(&format!("git checkout -qb {name} main"));
        project.ok(&format!("add-skill {name} -d Use."));
        project.commit();
    }

    project.sh("git merge x || harness sync");

    has(
        project.read(SKILLS_INDEX),
        "- [x](x/SKILL.md): Use.\n- [y](y/SKILL.md): Use.\n\n<!--",
    );
    project.ok("lint --strict");
}

#[test]
#[cfg_attr(windows, ignore = "needs symbolic links")]
fn a_linked_skills_folder_stays_a_link_in_git() {
    let project = connected();
    project.sh("mv Agent/skills skills; ln -s ../skills Agent/skills");
    project.skill("skills/deploy", "Use it.", "");

    project.sh("git add -A; harness sync --staged");

    has(project.sh("git ls-files --stage Agent/skills"), "120000");
}
