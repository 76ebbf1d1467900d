//! A repository that git refuses to look at, since it has another owner.

use super::COVERS_ALL;
use crate::policy::with_policy;
use crate::scratch::{Scratch, has};

fn disowned(mut project: Scratch) -> Scratch {
    project
        .env
        .insert("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1".to_owned());

    project
}

#[test]
fn a_refusal_of_git_is_not_taken_for_no_repository() {
    let project = disowned(with_policy(COVERS_ALL));

    for line in [
        "verify",
        "route task",
        "sync --staged",
        "connect git",
        "disconnect git",
    ] {
        has(project.refuses(line), "safe.directory");
    }
}

#[test]
fn status_says_that_git_refuses() {
    let said = disowned(with_policy(COVERS_ALL)).ok("status");

    has(&said, "dubious ownership");
    has(&said, "tracked by git");
}
