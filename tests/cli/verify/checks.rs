//! Running the policy's own checks.

use super::{COVERS_ALL, result_of};
use crate::policy::with_policy;
use crate::scratch::{Scratch, column, has};

/// Its child outlives the timeout unless the whole group is ended.
const SLOW: &str = r#"
argv = ["sh", "-c", "sleep 60 & echo $! > ../pid; wait"]
timeout = 1
"#;

/// A project whose last check has the id `tried`, and these settings.
fn with_check(settings: &str) -> Scratch {
    with_policy(&format!(
        "{COVERS_ALL}\n[[checks]]\nid = 'tried'\ncovers = []\n{settings}\n"
    ))
}

#[test]
fn the_built_in_checks_come_first() {
    let project = with_policy(COVERS_ALL);

    let mut checks = project.json("verify")["checks"].take();

    // It is listed only where it is installed.
    let list = checks.as_array_mut().unwrap();
    list.retain(|check| check["id"] != "gitleaks");
    assert_eq!(
        column(&checks, "id"),
        ["harness-lint", "secret-scan", "all"]
    );
    assert_eq!(column(&checks, "status"), ["passed", "passed", "passed"]);
}

#[test]
fn a_dry_run_names_the_commands_and_runs_none() {
    let project = with_check(SLOW);

    let said = project.ok("verify --dry-run");

    has(said, "would run: sh -c");
    assert!(!project.exists("../pid"));
}

#[test]
fn a_failure_tells_where_its_whole_output_is() {
    let project = with_check("argv = ['sh', '-c', 'seq 9000; exit 3']");

    let result = result_of(&project, "tried");

    has(&result, "failed: ");
    has(&result, "harness capture --show");
}

#[test]
fn a_missing_program_is_no_pass() {
    let project = with_check("argv = ['no-such-tool']");

    has(result_of(&project, "tried"), "unavailable: ");
    project.exits(1, "verify");
}

#[test]
fn a_dry_run_does_not_look_for_the_program() {
    let project = with_check("argv = ['no-such-tool']");

    has(project.ok("verify --dry-run"), "would run: no-such-tool");
}

#[test]
#[cfg_attr(wine, ignore = "Wine can't end what the host's shell started")]
fn a_timeout_ends_the_whole_process_group() {
    let project = with_check(SLOW);

    let result = result_of(&project, "tried");

    has(result, "timed_out: ");
    project.sh("! grep -qs '^State:.*[RS] (' /proc/$(cat ../pid)/status");
}

#[test]
fn the_checks_after_a_failure_still_run() {
    let failing = "[[checks]]\nid = 'first'\nargv = ['sh', '-c', 'false']\ncovers = []\n";
    let project = with_policy(&format!("{failing}{COVERS_ALL}"));

    assert_eq!(result_of(&project, "all"), "passed: ");
}

#[test]
fn a_check_for_another_stack_is_skipped() {
    let project = with_check("argv = ['false']\nstacks = ['go']");

    has(result_of(&project, "tried"), "skipped: ");
}

#[test]
fn a_category_that_the_risk_requires_must_be_covered() {
    let project = with_policy(&COVERS_ALL.replace(r#""integration", "security", "#, ""));

    let said = project.refuses("verify --risk high");

    has(said, "integration, security");
}
