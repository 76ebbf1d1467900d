//! Syncing at commit time.

use crate::scratch::{SKILLS_INDEX, Scratch, has, lacks};

fn connected() -> Scratch {
    let project = Scratch::init("--track --connect git");
    project.commit();
    project
}

#[test]
fn a_commit_holds_the_index_of_what_is_staged_and_no_more() {
    let project = connected();
    project.skill("Agent/skills/deploy", "Staged words.", "");
    project.sh("git add Agent/skills/deploy");
    project.skill("Agent/skills/deploy", "Unstaged words.", "");
    project.skill("Agent/skills/draft", "Use it.", "");
    project.sh("git commit -qm one");
    let committed = project.sh("git show HEAD:Agent/skills/INDEX.md");
    has(&committed, "Staged words.");
    lacks(&committed, "draft");
    has(project.read(SKILLS_INDEX), "Unstaged words.");
}

#[test]
fn commit_all_and_commit_path_leave_nothing_stale() {
    let project = connected();
    project.sh("rm -r Agent/skills/planning; git commit -qam one");
    project.replace("Agent/skills/test/SKILL.md", "Use after", "Run after");
    project.sh("git commit -qm two Agent/skills/test/SKILL.md");
    assert_eq!(project.sh("git status --porcelain"), "");
    project.sh("git clone -q . ../clone; harness -C ../clone sync --check");
}

#[test]
fn two_projects_of_a_monorepo_share_the_hook_in_a_linked_worktree() {
    let project = Scratch::empty();
    project.ok("init 'apps/a b' --track");
    project.ok("init c --track --connect git");
    project.sh("harness -C 'apps/a b' connect git; git add -A; git commit -qm one; git worktree add -q ../side");
    project.skill("../side/apps/a b/Agent/skills/deploy", "Use it.", "");
    has(project.sh("cd ../side/c; git add -A ..; git commit -qm two; git show 'HEAD:apps/a b/Agent/skills/INDEX.md'"), "deploy/");
    project.ok("-C c disconnect git");
    has(project.read(".git/hooks/pre-commit"), "in 'apps/a b'; do");
}

#[test]
fn only_errors_in_touched_files_block() {
    let project = connected();
    project.write("Agent/skills/bad/SKILL.md", "---\nname: bad\n");
    let blocked = project.call("sh", &["-c", "git add -A; git commit -qm one"], "");
    assert_ne!(blocked.status, 0);
    has(blocked.said, "skill-unterminated-frontmatter");
    project.sh("git commit -qm one --no-verify");
    project.append("Agent/RULES.md", "More.\n");
    project.commit();
}

#[test]
fn any_existing_hook_is_chained_and_comes_back() {
    for own in [
        "#!/bin/sh\necho ran >> ../log\nexit 0\n",
        "#!/usr/bin/awk -f\nBEGIN { print \"ran\" >> \"../log\" }\n",
    ] {
        let project = Scratch::init("--track");
        project.script(".git/hooks/pre-commit", own);
        project.sh("harness connect git; harness connect git");
        project.skill("Agent/skills/deploy", "Use it.", "");
        project.commit();
        has(project.sh("git show HEAD:Agent/skills/INDEX.md"), "deploy/");
        project.ok("disconnect git");
        assert_eq!(
            (
                project.read("../log"),
                project.read(".git/hooks/pre-commit")
            ),
            ("ran\n".into(), own.into())
        );
        assert!(!project.exists(".git/hooks/pre-commit.kept"));
    }
}

#[test]
fn shared_hooks_are_left_alone_and_a_missing_binary_blocks_nothing() {
    let project = connected();
    has(
        project.sh("PATH=${PATH#*:}; command -v harness || git commit -qm one --allow-empty"),
        "harness",
    );
    project.sh("git config core.hooksPath \"$HOME/hooks\"");
    has(project.refuses("connect git"), "share");
}

#[test]
fn sync_settles_a_conflict_inside_its_region() {
    let project = connected();
    project.sh("for b in x y; do git checkout -qb $b main; harness add-skill $b -d Use.; git add -A; git commit -qm $b; done; git merge x || harness sync");
    has(
        project.read(SKILLS_INDEX),
        "- [x](x/SKILL.md): Use.\n- [y](y/SKILL.md): Use.\n<!--",
    );
    project.ok("lint --strict");
}

#[test]
fn a_linked_skills_folder_stays_a_link_in_git() {
    let project = connected();
    project.sh("mv Agent/skills skills; ln -s ../skills Agent/skills");
    project.skill("skills/deploy", "Use it.", "");
    project.sh("git add -A; harness sync --staged");
    has(project.sh("git ls-files --stage Agent/skills"), "120000");
}
