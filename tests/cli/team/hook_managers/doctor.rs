//! What `doctor` says of the commit hook.

use super::*;

#[test]
fn doctor_sees_an_erased_hook_until_it_is_disconnected() {
    let project = Scratch::init("--track --connect git");
    project.sh("rm .git/hooks/pre-commit");

    has(project.exits(1, "doctor"), "connect git");

    project.ok("disconnect git");
    project.ok("doctor");
}

#[test]
fn doctor_sees_a_removed_entry() {
    for (path, text, _) in MANAGERS {
        let project = configured(path, text);
        project.ok("connect git");
        project.write(path, text);

        let said = project.exits(1, "doctor");

        has(
            said,
            &format!("gone from {path}; run `harness connect git`"),
        );
    }
}

#[test]
fn doctor_sees_a_hooks_path_that_changed_and_connect_follows_it() {
    let project = Scratch::init("--track --connect git");
    project.sh("git config core.hooksPath .githooks");

    has(project.exits(1, "doctor"), "connect git");

    project.ok("connect git");
    project.ok("doctor");
    assert!(!project.exists(HOOK));
}

#[test]
fn disconnecting_reaches_a_hooks_folder_that_git_has_left() {
    let project = Scratch::init("--track");
    project.sh("git config core.hooksPath .githooks; harness connect git");
    project.sh("git config --unset core.hooksPath");

    project.ok("disconnect git");

    assert!(!project.exists(".githooks"));
}

#[test]
fn doctor_names_the_install_command_in_a_fresh_clone() {
    for (path, text, command) in [
        (HUSKY, HUSKY_SCRIPT, "`npx husky`"),
        (LEFTHOOK, COMMANDS, "`lefthook install`"),
        (PRE_COMMIT, REPOS, "`pre-commit install`"),
        ("prek.toml", "", "`prek install`"),
    ] {
        let project = connected(path, text, "true");
        project.sh("git clone -q . ../clone");

        has(project.exits(1, "-C ../clone doctor"), command);
    }
}

#[test]
fn doctor_knows_that_the_hook_of_the_top_harness_covers_one_below() {
    let project = Scratch::init("--track --connect git");
    project.ok("init api --track");

    has(project.ok("-C api doctor"), "syncs the indexes");
}

#[test]
#[ignore = "needs lefthook"]
fn doctor_sees_that_lefthook_has_put_our_hook_aside() {
    let project = Scratch::init("--track --connect git");
    project.write(LEFTHOOK, COMMANDS);
    project.sh("lefthook install");

    has(project.exits(1, "doctor"), "connect git");

    project.ok("connect git");
    project.ok("doctor");
    assert!(!project.exists(".git/hooks/pre-commit.old"));
}
