//! This repository's own harness, its examples, and the transcripts in its READMEs.

use std::fs;
use std::path::PathBuf;

use crate::scratch::{BINARY, Scratch, has, repository};

/// Runs the console blocks of a Markdown page, and compares what they print.
fn replay(page: &str) {
    let project = Scratch::empty();
    let name = page.rsplit('/').next().unwrap();
    let case = project.root.with_file_name(name);
    fs::copy(repository(page), &case).unwrap();

    // Trycmd runs a page in a copy of the folder beside it, if there is also an `.out` folder.
    fs::create_dir(case.with_extension("in")).unwrap();
    fs::create_dir(case.with_extension("out")).unwrap();

    let cases = trycmd::TestCases::new();
    for (key, value) in &project.env {
        cases.env(*key, value);
    }
    cases
        .register_bin("harness", PathBuf::from(BINARY))
        .case(&case)
        .run();

    if std::env::var("TRYCMD").is_ok_and(|mode| mode == "overwrite") {
        fs::copy(&case, repository(page)).unwrap();
    }
}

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

#[test]
fn the_picture_in_the_readme_is_the_default_trees() {
    let readme = fs::read_to_string(repository("README.md")).unwrap();

    has(readme, &Scratch::init("").ok("graph"));
}

#[test]
fn the_transcript_in_the_readme_is_real() {
    replay("README.md");
}

#[test]
fn the_transcript_in_the_chinese_readme_is_real() {
    replay("README.zh.md");
}

#[test]
fn the_usage_transcript_is_real() {
    replay("tests/cmd/usage.md");
}
