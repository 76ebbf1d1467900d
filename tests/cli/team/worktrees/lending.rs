//! What an agent in a worktree is given.

use super::*;
use crate::scratch::slashed;

#[test]
fn the_boot_names_only_files_that_the_agent_can_open() {
    let side = Worktree::new("");

    let paths = column(&side.json("boot")["files"], "path");

    assert_eq!(paths.len(), 7);
    for path in paths {
        assert!(side.exists(&path), "{path}");
        has(side.start("startup"), &format!("boot file: {path}"));
    }
}

#[test]
fn the_boot_keeps_the_work_in_the_worktree() {
    let side = Worktree::new("");

    let expected = format!("You work in the git worktree {}:", slashed(&side.root));
    has(side.start("startup"), &expected);
}

#[test]
fn a_subfolder_is_served() {
    let mut side = Worktree::new("");
    side.enter("src/api");

    side.is_served();
}

#[test]
fn a_worktree_inside_the_main_checkout_is_served() {
    Worktree::add(Scratch::init(""), NESTED).is_served();
}

#[test]
fn a_stealth_tree_is_lent_and_shows_in_neither_status() {
    let side = Worktree::new("--stealth --connect claude,git");

    side.is_served();
    side.ok("init");
    side.ok(&Scratch::remembering("Indent with tabs"));

    has(side.read(&side.in_main(MEM)), "Indent with tabs");
    assert_eq!(side.sh("git status -s; git -C ../project status -s"), "");
}

#[test]
fn personas_are_listed_by_paths_that_open() {
    let side = Worktree::new("");

    let personas = &side.json("persona list")["personas"];

    assert_eq!(column(personas, "path"), [side.in_main(MEM)]);
}

#[test]
fn relative_links_to_gits_folder_are_followed() {
    let mut side = Worktree::new("");
    side.write(".git", "gitdir: ../project/.git/worktrees/side\n");
    side.write(
        &side.in_main(".git/worktrees/side/gitdir"),
        "../../../../side/.git\n",
    );

    side.is_served();
    side.ok(CLAIM_ONE);
    side.go_to_main();
    side.exits(1, CLAIM_TWO);
}

#[test]
fn a_harness_in_a_subfolder_serves_only_that_folder() {
    let mut side = Worktree::new("services/api");
    has(side.exits(2, "boot"), "no harness here");

    side.enter("services/api");

    has(
        side.start("startup"),
        &side.in_main("services/api/Quest.md"),
    );
}

#[test]
fn a_sync_at_the_top_covers_the_private_harnesses_below() {
    let side = Worktree::new("services/api");
    side.skill(
        &side.in_main("services/api/Agent/skills/deploy"),
        "Use it.",
        "",
    );

    has(
        side.exits(1, "sync --check"),
        "in services/api/: the indexes are stale",
    );
}

#[test]
fn the_tree_is_lent_while_the_main_checkout_is_on_a_branch_that_does_not_ignore_it() {
    let side = Worktree::new("");
    side.write(&side.in_main(".gitignore"), "");

    side.is_served();
}

#[test]
fn a_memory_outlasts_the_worktree_and_never_shows_in_it() {
    let mut side = Worktree::new("");

    side.ok(&Scratch::remembering("Indent with tabs"));

    assert_eq!(side.sh("git status --porcelain --ignored"), "");
    side.go_to_main();
    side.sh("git worktree remove ../side");
    has(side.read(MEM), "Indent with tabs");
}

#[test]
fn recall_gives_a_path_that_opens() {
    let side = Worktree::with_skill();

    let matches = &side.json("recall 'deploy to staging'")["matches"];

    assert_eq!(column(matches, "path"), [side.in_main(SKILL)]);
}

#[test]
fn the_prompt_hook_gives_a_path_that_opens() {
    let side = Worktree::with_skill();

    let context = side.context("UserPromptSubmit", json!({ "prompt": "deploy to staging" }));

    has(context, &side.in_main(SKILL));
}

#[test]
fn a_new_skill_is_named_by_a_path_that_opens() {
    let side = Worktree::new("");

    let added = side.json("add-skill deploy --description 'Use it to deploy'");

    assert_eq!(added["path"], side.in_main(SKILL));
}

#[test]
fn a_skill_is_shown_by_its_path_in_the_tree() {
    let side = Worktree::with_skill();

    let shown = side.json(&format!("skill show {SKILL}"));

    assert_eq!(shown["path"], side.in_main(SKILL));
}

#[test]
fn an_isolated_skill_is_not_shown_by_its_path() {
    let side = Worktree::with_skill();
    side.ok("skill isolate deploy");

    let said = side.exits(2, "skill show Agent/skills/.isolated/deploy/SKILL.md");

    has(said, "is isolated");
}

#[test]
fn a_denied_listing_names_an_index_that_opens() {
    let side = Worktree::new("");

    for folder in ["Agent/skills".to_owned(), side.in_main("Agent/skills")] {
        let reply = side.tool("Bash", json!({ "command": format!("ls {folder}") }));

        assert_eq!(reply["hookSpecificOutput"]["permissionDecision"], "deny");
        has(reply.to_string(), &side.in_main(SKILLS_INDEX));
    }
}

#[test]
fn a_search_of_the_worktree_passes_through_no_harness() {
    let side = Worktree::add(Scratch::init(""), NESTED);

    assert_eq!(side.json("guard -- 'grep -r word .'")["verdict"], "allow");
}

#[test]
fn a_read_in_the_wrong_place_is_told_the_right_one() {
    let side = Worktree::new("");

    let reply = side.reply_to("Read", "Agent/RULES.md");

    has(&reply, &side.in_main("Agent/RULES.md"));
    lacks(&reply, "deny");
}

#[test]
fn a_memory_written_into_the_worktree_is_denied() {
    let side = Worktree::new("");

    let reply = side.reply_to("Write", MEM);

    has(&reply, "deny");
    has(&reply, &side.in_main(MEM));
}

#[test]
fn the_tool_hook_starts_no_git() {
    let mut side = Worktree::new("");
    side.ok(CLAIM_ONE);
    side.put_on_path(
        "git",
        &format!("#!/bin/sh\ntouch {}\n", side.in_main("ran")),
    );
    side.project.env.insert("HARNESS_OWNER", "two".into());

    has(side.reply_to("Write", "src/api/one.rs"), "deny");

    assert!(!side.exists(&side.in_main("ran")));
}

#[test]
fn a_saved_brief_is_for_its_own_worktree() {
    let mut side = Worktree::new("");
    side.sh("echo 'Goal: paint the shed' | harness handoff save -");

    has(side.start("compact"), "paint the shed");
    side.go_to_main();
    lacks(side.start("compact"), "paint the shed");
}

#[test]
fn the_audit_knows_the_boot_of_a_worktree() {
    let side = Worktree::new("");
    let call = json!({
        "type": "tool_use", "id": "1", "name": "Bash", "input": { "command": "harness boot" },
    });
    let result = json!({ "type": "tool_result", "tool_use_id": "1", "content": side.ok("boot") });

    let lines = [("assistant", call), ("user", result)].map(|(role, block)| {
        let message = json!({ "role": role, "content": [block] });
        json!({ "type": role, "sessionId": "s", "cwd": side.root, "message": message }).to_string()
    });
    side.write("../transcript.jsonl", lines.join("\n") + "\n");

    let audit = side.json("audit ../transcript.jsonl");
    assert_eq!(audit["sessions"][0]["compliant"], true, "{audit}");
}
