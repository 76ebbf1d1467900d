//! This repository's own harness, and its examples.

use crate::scratch::{Scratch, repository};

#[test]
fn our_own_harness_is_clean() {
    let project = Scratch::empty();
    let files = ["Agent", "Quest.md", "docs", "CONTRIBUTING.md"].map(repository);
    fs_extra::copy_items(&files, &project.root, &Default::default()).unwrap();

    project.ok("sync --check");
    project.ok("lint --strict");
}

#[test]
fn the_example_project_is_clean() {
    let project = Scratch::copy_of("examples/word-count");

    project.ok("sync --check");
    project.ok("lint --strict");
    project.ok("verify --dry-run --risk medium");
}

#[test]
fn the_example_pack_is_clean() {
    Scratch::copy_of("examples/team-pack").ok("template check --strict");
}
