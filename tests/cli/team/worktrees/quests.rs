//! Each worktree has its own quest.

use super::{MODES, Worktree};
use crate::scratch::{Scratch, column, has, lacks, slashed};

fn beside_a_quest(flags: &str) -> Worktree {
    let project = Scratch::init(flags);
    project.append("Quest.md", "\n## Standing notes\n\nWe ship on Tuesdays.\n");
    let worktree = Worktree::add(project, super::BESIDE);

    worktree.ok(&format!(
        "-C {} quest new 'Main task'",
        slashed(&worktree.main)
    ));
    worktree
}

#[test]
fn a_worktree_starts_with_no_quest_but_with_the_other_sections() {
    for mode in MODES {
        let boot = beside_a_quest(mode).start("startup");

        lacks(&boot, "Main task");
        has(&boot, "We ship on Tuesdays.");
    }
}

#[test]
fn a_quest_in_a_worktree_leaves_the_main_checkouts_alone() {
    for mode in MODES {
        let mut worktree = beside_a_quest(mode);

        worktree.ok("quest new 'Side task'");

        has(worktree.start("startup"), "Side task");
        worktree.go_to_main();
        assert_eq!(worktree.json("quest")["request"], "Main task");
    }
}

#[test]
fn git_shows_nothing_of_it() {
    for mode in ["", "--stealth"] {
        let worktree = beside_a_quest(mode);

        worktree.ok("quest new 'Side task'");

        assert_eq!(worktree.sh("git status --porcelain"), "");
    }
}

#[test]
fn the_agent_may_keep_its_checklist_there() {
    lacks(beside_a_quest("").reply_to("Write", "Quest.md"), "deny");
}

#[test]
fn it_is_filed_in_the_shared_tree() {
    let mut worktree = beside_a_quest("");
    worktree.ok("quest new 'Side task'");
    worktree.ok("quest done");
    worktree.go_to_main();

    worktree.sh("git worktree remove ../side");

    assert_eq!(
        column(&worktree.json("quest list")["quests"], "summary"),
        ["Side task"]
    );
}

#[test]
fn one_that_is_typed_by_hand_outlasts_its_worktree() {
    let mut worktree = beside_a_quest("");
    worktree.write(
        "Quest.md",
        "## Request\n\nSide task\n\n## Progress\n\n- [ ] Pack\n",
    );
    worktree.start("startup");
    worktree.go_to_main();
    assert!(column(&worktree.json("quest list")["quests"], "id").is_empty());
    worktree.sh("git worktree remove ../side");

    worktree.ok("quest reopen side");

    let quest = worktree.json("quest");
    assert_eq!(quest["request"], "Side task");
    assert_eq!(column(&quest["steps"], "text"), ["Pack"]);
}
