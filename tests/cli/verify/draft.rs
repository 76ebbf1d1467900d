//! `harness verify --init` proposes only what exists.

use crate::policy::POLICY;
use crate::scratch::{Scratch, has, lacks};

/// What `verify --init` prints in a project with these files, and then the policy that it wrote.
fn drafted(files: &[(&str, &str)]) -> String {
    let project = Scratch::init("--track");
    for (path, content) in files {
        project.write(path, content);
    }

    project.ok("verify --init") + &project.read(POLICY)
}

#[test]
fn without_a_policy_verify_points_to_init() {
    let project = Scratch::init("--track");

    has(project.refuses("verify"), "--init");
}

#[test]
fn a_drafted_policy_can_be_planned_at_once() {
    let project = Scratch::init("--track");
    project.sh("touch Cargo.toml package.json");

    project.ok("verify --init");

    has(project.ok("verify --dry-run"), "cargo test");
}

#[test]
fn a_draft_never_replaces_a_policy() {
    let project = Scratch::init("--track");
    project.ok("verify --init");

    project.refuses("verify --init");
}

#[test]
fn a_draft_has_only_the_scripts_that_exist_under_the_projects_manager() {
    let package = r#"{"scripts": {"test": "vitest", "type-check": "tsc"}}"#;

    let draft = drafted(&[("package.json", package), ("pnpm-lock.yaml", "")]);

    has(&draft, r#"["pnpm", "run", "test"]"#);
    has(&draft, r#"["pnpm", "run", "type-check"]"#);
    lacks(&draft, r#""run", "lint""#);
    has(&draft, "no linter was found");
}

#[test]
fn a_draft_has_only_the_python_tools_that_the_project_names() {
    let draft = drafted(&[
        ("pyproject.toml", "[tool.ruff]\n"),
        ("Makefile", "test: build\n\ttox\n"),
    ]);

    has(&draft, r#"["ruff", "check", "."]"#);
    has(&draft, r#"["make", "test"]"#);
    lacks(&draft, "mypy");
}

#[test]
fn a_draft_never_waives_the_tests() {
    let project = Scratch::init("--track");

    has(project.ok("verify --init"), "no tests were found");

    has(project.refuses("verify"), "no check covers focused, unit");
}
