//! The checks that a project's own files show it to have.

use anyhow::Result;

use super::check::{self, DraftCheck, LINT, LINT_AND_TYPES, TESTS, TESTS_AND_TYPES};
use super::{python, scripts};
use crate::policy::stack::Stack;
use crate::project::tree::Tree;

/// The checks of each stack, then the Makefile's targets for what those leave uncovered.
pub(super) fn propose(tree: &dyn Tree, stacks: &[Stack]) -> Result<Vec<DraftCheck>> {
    let mut checks = Vec::new();

    for &stack in stacks {
        for mut check in checks_of(tree, stack)? {
            check.stack = Some(stack);
            checks.push(check);
        }
    }

    for target in scripts::make_checks(tree)? {
        if !check::any_covers(&checks, target.covers[0]) {
            checks.push(target);
        }
    }

    Ok(checks)
}

fn checks_of(tree: &dyn Tree, stack: Stack) -> Result<Vec<DraftCheck>> {
    match stack {
        Stack::Rust => Ok(rust_checks()),
        Stack::Node => scripts::node_checks(tree),
        Stack::Python => python::checks(tree),
        Stack::Go => Ok(go_checks()),
        Stack::Java => java_checks(tree),
    }
}

fn rust_checks() -> Vec<DraftCheck> {
    let clippy = ["cargo", "clippy", "--all-targets", "--", "-D", "warnings"];

    vec![
        DraftCheck::new("cargo-test", &["cargo", "test"], TESTS),
        DraftCheck::new("cargo-clippy", &clippy, LINT_AND_TYPES),
    ]
}

fn go_checks() -> Vec<DraftCheck> {
    vec![
        DraftCheck::new("go-test", &["go", "test", "./..."], TESTS),
        DraftCheck::new("go-vet", &["go", "vet", "./..."], LINT_AND_TYPES),
    ]
}

fn java_checks(tree: &dyn Tree) -> Result<Vec<DraftCheck>> {
    let maven = if tree.is_file("mvnw") {
        "./mvnw"
    } else {
        "mvn"
    };

    let verify = [maven, "--batch-mode", "verify"];
    let mut checks = vec![DraftCheck::new("maven-verify", &verify, TESTS_AND_TYPES)];

    let pom = tree.text("pom.xml")?.unwrap_or_default();
    if pom.contains("checkstyle") {
        let checkstyle = [maven, "--batch-mode", "checkstyle:check"];
        checks.push(DraftCheck::new("checkstyle", &checkstyle, LINT));
    }

    Ok(checks)
}
