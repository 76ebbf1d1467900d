//! Scope claims across worktrees.

use super::*;
use crate::scratch::slashed;

#[test]
fn a_claim_in_the_main_checkout_holds_in_a_worktree() {
    for mode in MODES {
        let side = Worktree::new(mode);
        side.ok(&format!("-C ../project {CLAIM_ONE}"));

        has(
            side.exits(1, CLAIM_TWO),
            &format!("in {}.", slashed(&side.main)),
        );
    }
}

#[test]
fn a_claim_in_a_worktree_holds_in_another_and_shows_in_no_status() {
    for mode in MODES {
        let side = Worktree::new(mode);
        side.sh("git worktree add -q ../third");
        side.ok(CLAIM_ONE);

        side.exits(1, &format!("-C ../third {CLAIM_TWO}"));
        assert_eq!(side.sh("git status --porcelain"), "");
    }
}

#[test]
fn a_claim_that_the_release_stored_holds_in_a_worktree() {
    let side = Worktree::add(Scratch::copy_of("tests/fixtures/format-1"), BESIDE);

    has(side.exits(1, CLAIM_TWO), "`one` holds src/**");
}

#[test]
fn a_claim_can_be_closed_from_another_worktree() {
    for mode in MODES {
        let mut side = Worktree::new(mode);
        side.ok(CLAIM_ONE);
        side.go_to_main();

        side.ok("scope close --owner one");

        side.ok(CLAIM_TWO);
    }
}

#[test]
fn a_claim_goes_with_its_worktree() {
    for mode in MODES {
        for removal in ["git worktree remove ../side", "rm -r ../side"] {
            let mut side = Worktree::new(mode);
            side.ok(CLAIM_ONE);
            side.go_to_main();

            side.sh(removal);

            side.ok(CLAIM_TWO);
        }
    }
}

#[test]
fn a_claim_is_checked_against_its_worktrees_files() {
    for mode in MODES {
        let mut side = Worktree::new(mode);
        side.ok(CLAIM_ONE);
        side.write("side_only.rs", "");
        side.go_to_main();
        side.write("main_only.rs", "");

        let said = side.exits(1, "scope check --owner one");

        has(&said, "side_only.rs");
        lacks(&said, "main_only.rs");
    }
}

#[test]
fn of_two_claims_at_once_only_one_is_granted() {
    let side = Worktree::new("--track");

    side.sh(&format!(
        "harness {CLAIM_ONE} & harness -C ../project {CLAIM_TWO} & wait"
    ));

    assert_eq!(column(&side.json("scope list")["claims"], "owner").len(), 1);
}
