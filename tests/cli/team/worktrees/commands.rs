//! Commands that are run in a worktree.

use super::*;
use crate::scratch::slashed;

#[test]
fn status_says_where_the_tree_is() {
    let side = Worktree::new("");

    assert_eq!(side.json("status")["served_by"], slashed(&side.main));
}

#[test]
fn doctor_sees_hooks_that_the_worktree_lacks() {
    let side = Worktree::new("--connect claude,git");
    side.ok("connect cursor");

    let said = side.ok("doctor");

    has(&said, "this worktree's .cursor/hooks.json lacks our hooks");
    lacks(&said, "this worktree's .claude");
}

#[test]
fn a_commit_syncs_the_lent_tree_and_holds_none_of_it() {
    let side = Worktree::new("--connect git");
    side.skill(&side.in_main("Agent/skills/deploy"), "Use it.", "");
    side.write("src/new.rs", "");

    side.commit();

    has(side.read(&side.in_main(SKILLS_INDEX)), "deploy/");
    assert_eq!(side.sh("git show --name-only --format="), "src/new.rs\n");
}

#[test]
fn a_commit_on_a_branch_without_the_harness_goes_through() {
    let side = on_a_branch_without_harness(BESIDE);
    side.write("src/new.rs", "");

    assert_eq!(side.commit(), "");
}

#[test]
fn init_makes_no_second_tree() {
    let side = Worktree::new("");

    for line in ["init", "init .", "-C src init"] {
        has(side.ok(line), "uses the main checkout's");
        assert!(!side.exists("Agent"), "{line}");
    }
}

#[test]
fn init_brings_back_the_tree_that_the_main_checkout_lost() {
    let side = Worktree::new("");
    side.ok(&Scratch::remembering("Indent with tabs"));
    side.sh("git -C ../project clean -xfdq");

    side.ok("init");

    has(side.read(&side.in_main(MEM)), "Indent with tabs");
    assert!(!side.exists("Agent"));
}

#[test]
fn the_lent_tree_is_not_made_tracked_from_a_worktree() {
    has(Worktree::new("").refuses("init --track"), "in that folder");
}

#[test]
fn a_private_tree_made_in_a_worktree_is_said_to_go_with_it() {
    let side = Worktree::add(Scratch::empty(), BESIDE);

    for line in ["init", "status", "doctor"] {
        has(side.ok(line), "`git worktree remove` deletes it");
    }
}

#[test]
fn uninstall_says_that_it_removes_the_tree_of_every_worktree() {
    let side = Worktree::new("");

    has(side.exits(2, "uninstall"), "which serves every worktree");

    side.ok("uninstall --yes");
    assert!(!side.exists(&side.in_main("Agent/BOOT.md")));
}

#[test]
fn uninstall_ends_the_claims_of_worktrees() {
    let mut side = Worktree::new("");
    side.ok(CLAIM_ONE);
    side.go_to_main();

    side.ok("uninstall --yes");

    assert_eq!(side.sh("find .git/worktrees -path '*harness*'"), "");
}

#[test]
fn a_tracked_tree_is_the_worktrees_own() {
    let side = Worktree::add(Scratch::init("--track"), NESTED);

    side.ok(&Scratch::remembering("Indent with tabs"));

    has(side.read(MEM), "Indent with tabs");
    lacks(side.read(&side.in_main(MEM)), "Indent with tabs");
}

#[test]
fn a_tracked_tree_is_not_lent() {
    for folder in [BESIDE, NESTED] {
        has(
            on_a_branch_without_harness(folder).exits(2, "boot"),
            "no harness here",
        );
    }
}

#[test]
fn the_risk_is_that_of_the_worktrees_changes() {
    let side = Worktree::new("");
    side.write(&side.in_main("src/auth/main_only.rs"), "");
    side.write("migrations/side_only.sql", "");

    let reasons = side.json("route Tidy")["reasons"].to_string();

    has(&reasons, "side_only.sql");
    lacks(&reasons, "main_only.rs");
}

#[test]
fn checks_run_in_the_worktree() {
    let side = Worktree::new("");
    let policy = "[[checks]]\nid = 'all'\nargv = ['sh', '-c', 'touch checked']\ncovers = ['focused', 'lint', 'types', 'unit']\n";
    side.write(&side.in_main("Agent/policy.toml"), policy);
    side.write("src/api/one.rs", "changed");

    let said = side.run("verify").said;

    assert!(side.exists("checked"), "{said}");
}

#[test]
fn a_stage_runs_in_the_worktree() {
    let mut side = Worktree::new("");
    side.write(
        &side.in_main("Agent/policy.toml"),
        "[roles.scout]\nclient = 'codex'\n",
    );
    side.put_on_path("codex", "#!/bin/sh\ntouch scouted\n");

    side.ok("dispatch Task --risk high --execute --stage scout");

    assert!(side.exists("scouted"));
}
