//! Registering the driver, and taking it out.

use super::*;

#[test]
fn connecting_changes_no_tracked_file() {
    let project = Scratch::init("--track");
    project.commit();

    project.ok("connect git");

    assert_eq!(project.sh("git status --porcelain"), "");
    has(
        project.sh(&format!("git check-attr merge {MEM}")),
        "merge: harness",
    );
}

#[test]
fn a_dry_run_shows_the_driver_and_registers_nothing() {
    let project = Scratch::init("--track");

    let said = project.ok("connect git --dry-run");

    has(&said, "harness merge-file");
    has(&said, "MEM.md merge=harness");
    lacks(project.read(CONFIG), "harness");
    assert!(!project.exists(ATTRIBUTES));
}

#[test]
fn disconnecting_and_uninstalling_restore_gits_files_exactly() {
    for command in ["disconnect git", "uninstall --yes"] {
        let project = Scratch::init("--track");
        project.write(ATTRIBUTES, "# mine\r\n*.png binary");
        project.append(CONFIG, "# my note\n");
        let before = [CONFIG, ATTRIBUTES].map(|path| project.read(path));
        project.ok("connect git");
        project.ok("connect git");

        project.ok(command);

        assert_eq!([CONFIG, ATTRIBUTES].map(|path| project.read(path)), before);
    }
}

#[test]
fn the_driver_stays_until_the_last_harness_disconnects() {
    let project = Scratch::empty();
    project.ok("init api --track --connect git");
    project.ok("init web --track --connect git");

    project.ok("-C api disconnect git");
    lacks(project.read(ATTRIBUTES), "/api/");
    has(project.read(CONFIG), "harness merge-file");

    project.ok("-C web disconnect git");
    lacks(project.read(CONFIG), "harness");
    assert!(!project.exists(ATTRIBUTES));
}

#[test]
fn doctor_mentions_a_connection_without_the_driver_and_passes() {
    let project = connected("");
    has(project.ok("doctor"), "the merge driver settles");

    project.sh("git config --remove-section merge.harness; rm .git/info/attributes");

    has(project.ok("doctor"), "the merge driver is missing");
}
