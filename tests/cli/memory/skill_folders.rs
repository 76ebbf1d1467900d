//! A skill that is proposed as a folder.

use serde_json::json;

use super::fixtures::entry;
use crate::scratch::{Scratch, column, has, lacks};

const PROPOSE: &str = "memory propose --skill deploy --file ../deploy";
const ACCEPT: &str = "memory review --accept all";
const LOGO: &[u8] = b"\x89PNG\r\n\x1a\n\0\xff";
const SCRIPT: &str = "#!/bin/sh\ngit push\n";
const DRAFTED_STEPS: &str = "../deploy/RefAndTool/steps.md";
const STEPS: &str = "Agent/skills/deploy/RefAndTool/steps.md";

fn with_a_draft() -> Scratch {
    let project = Scratch::init("--track");

    project.skill("../deploy", "Use when releasing.", "Follow the steps.\n");
    project.write(DRAFTED_STEPS, "Tag.\nb\nc\nd\ne\nf\nPush.\n");
    project.script("../deploy/run.sh", SCRIPT);
    project.write("../deploy/logo.png", LOGO);
    project
}

fn with_a_proposal() -> Scratch {
    let project = with_a_draft();
    project.ok(PROPOSE);
    project
}

/// The skill exists, and a change to its last step is waiting.
fn with_a_proposed_change() -> Scratch {
    let project = with_a_proposal();
    project.ok(ACCEPT);

    project.replace(DRAFTED_STEPS, "Push.", "Push the tag.");
    project.ok(PROPOSE);
    project
}

#[test]
fn the_review_shows_every_file() {
    let shown = with_a_proposal().ok("memory review");

    has(&shown, "logo.png (new, 10 bytes, binary)");
    has(&shown, "run.sh (new, 19 bytes");
    assert_eq!(shown.contains("19 bytes, executable)"), cfg!(unix));
    for line in ["+Follow the steps.", "+Tag.", "+Push.", "+git push"] {
        has(&shown, line);
    }
    lacks(&shown, "PNG");
}

#[test]
fn so_does_its_json() {
    let listed = with_a_proposal().json("memory review");

    let files = &listed["proposals"][0]["files"];
    let paths = ["SKILL.md", "RefAndTool/steps.md", "logo.png", "run.sh"];
    assert_eq!(column(files, "path"), paths);
    assert_eq!(
        files[2],
        json!({ "path": "logo.png", "size": 10, "executable": false, "status": "new", "text": null })
    );
    assert_eq!(files[3]["text"], SCRIPT);
    assert_eq!(files[3]["executable"], cfg!(unix));
}

#[test]
#[cfg_attr(windows, ignore = "no name there holds a control character")]
fn names_and_contents_stay_text_in_the_review() {
    let project = with_a_draft();
    project.write("../deploy/a\nb.txt", "rm -r src\x1b[2K\rls\x1b[8m\n");
    project.ok(PROPOSE);

    let shown = project.ok("memory review");

    has(&shown, r"a\nb.txt");
    has(&shown, r"rm -r src\u{1b}[2K\rls\u{1b}[8m");
}

#[test]
#[cfg_attr(windows, ignore = "Windows has no executable bit")]
fn accepting_brings_all_files_with_their_modes_though_the_draft_is_gone() {
    let project = with_a_proposal();
    project.sh("rm -r ../deploy");

    project.ok(ACCEPT);

    assert_eq!(project.bytes("Agent/skills/deploy/logo.png"), LOGO);
    project.sh("cd Agent/skills/deploy; test -x run.sh; test ! -x RefAndTool/steps.md");
    assert!(!project.exists("Agent/.harness/proposals"));
}

#[test]
fn undo_puts_the_whole_proposal_back() {
    let project = with_a_proposal();
    let before = project.files();
    project.ok(ACCEPT);

    project.ok("undo --yes");

    assert_eq!(project.files(), before);
}

#[test]
fn it_counts_once_and_no_scan_finds_a_skill_in_it() {
    let project = with_a_draft();
    project.skill("../deploy/rollback", "Use when it broke.", "Revert.\n");

    project.ok(PROPOSE);

    has(project.ok("status"), "1 waiting");
    assert_eq!(project.sh("find Agent/.harness -iname SKILL.md"), "");
}

#[test]
fn it_survives_a_clone_that_converts_line_endings() {
    let project = with_a_proposal();
    project.commit();
    project.sh("git clone -q -c core.autocrlf=true . ../clone");

    project.ok(&format!("-C ../clone {ACCEPT}"));

    assert_eq!(project.read("../clone/Agent/skills/deploy/run.sh"), SCRIPT);
}

#[test]
fn what_an_installation_leaves_out_is_left_out() {
    let project = with_a_draft();
    project.write("../deploy/.gitignore", "*.log\n");
    let unwanted = [".env", ".git/config", "node_modules/a.js", "run.log"];
    for path in unwanted {
        project.write(&format!("../deploy/{path}"), "private\n");
    }

    has(project.ok(PROPOSE), ".env");

    lacks(project.ok("memory review"), "private");
}

#[test]
#[cfg_attr(windows, ignore = "needs symbolic links")]
fn a_link_within_the_folder_becomes_a_file() {
    let project = with_a_draft();
    project.sh("ln -s run.sh ../deploy/go.sh");

    project.ok(PROPOSE);
    project.ok(ACCEPT);

    project.sh("cd Agent/skills/deploy; test ! -L go.sh; cmp go.sh run.sh");
}

#[test]
#[cfg_attr(windows, ignore = "needs symbolic links")]
fn a_link_out_of_the_folder_is_refused() {
    let project = with_a_draft();
    project.sh("ln -s ../project/Quest.md ../deploy/quest.md");

    has(project.refuses(PROPOSE), "quest.md: this symbolic link");
}

#[test]
fn a_folder_over_the_limit_is_refused() {
    let project = with_a_draft();
    let bulk = std::fs::File::create(project.root.join("../deploy/bulk.bin")).unwrap();
    bulk.set_len(65 << 20).unwrap();

    has(project.refuses(PROPOSE), "64 MiB");
}

#[test]
fn a_secret_is_refused_and_not_repeated() {
    let project = with_a_draft();
    let token = format!("ghp_{}", "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0iL3oR6");
    project.append("../deploy/run.sh", &format!("login {token}\n"));

    let said = project.refuses(PROPOSE);

    has(&said, "run.sh: line 3");
    lacks(&said, &token);
}

#[test]
fn a_folder_without_a_skill_file_is_refused() {
    let project = with_a_draft();
    project.sh("rm ../deploy/SKILL.md");

    has(project.refuses(PROPOSE), "../deploy: it holds no SKILL.md");
}

#[test]
fn a_folder_that_changes_nothing_is_refused() {
    let project = with_a_proposal();
    project.ok(ACCEPT);

    has(project.refuses(PROPOSE), "the same as the skill");
}

#[test]
fn a_changed_file_is_shown_whole_with_its_change_marked() {
    let shown = with_a_proposed_change().ok("memory review");

    has(&shown, "\n Tag.\n");
    has(&shown, "\n-Push.\n+Push the tag.\n");
    has(&shown, "run.sh (unchanged");
    has(&shown, "\n git push\n");
}

#[test]
fn an_accepted_change_keeps_what_the_user_did_meanwhile() {
    let project = with_a_proposed_change();
    project.replace(STEPS, "Tag.", "Sign and tag.");
    project.sh("cd Agent/skills/deploy; rm logo.png; echo mine > notes.txt");

    project.ok(ACCEPT);

    has(project.read(STEPS), "Sign and tag.");
    has(project.read(STEPS), "Push the tag.");
    assert!(project.exists("Agent/skills/deploy/notes.txt"));
    assert!(!project.exists("Agent/skills/deploy/logo.png"));
}

#[test]
fn a_change_that_collides_keeps_waiting() {
    let project = with_a_proposed_change();
    project.replace(STEPS, "Push.", "Never push.");
    let before = project.files();

    has(project.exits(1, ACCEPT), "steps.md: it has changed");

    assert_eq!(project.files(), before);
}

#[test]
fn a_proposal_with_a_damaged_file_can_only_be_rejected() {
    let project = with_a_proposal();
    project.sh("for file in Agent/.harness/proposals/*/*; do echo more >> $file; done");

    has(
        project.ok("memory review"),
        "has changed since it was proposed",
    );
    project.exits(1, ACCEPT);
    project.ok("memory review --reject all");

    assert!(!project.exists("Agent/skills/deploy"));
    assert!(!project.exists("Agent/.harness/proposals"));
}

#[test]
fn a_stored_path_cannot_leave_the_skill() {
    let project = with_a_draft();
    let id = project.json(PROPOSE)["id"].as_str().unwrap().to_owned();
    let record = format!("Agent/.harness/proposals/{id}.toml");
    project.replace(&record, "run.sh", "../../../run.sh");

    has(project.exits(1, ACCEPT), "no place for a file");

    assert!(!project.exists("run.sh"));
}

#[test]
fn a_file_without_a_skill_is_refused() {
    let project = with_a_draft();

    for rest in [entry("Use tabs"), "'Use tabs'".to_owned(), String::new()] {
        let line = format!("memory propose --file ../deploy/SKILL.md {rest}");

        has(project.refuses(&line), "--skill");
    }
}
