//! This repository's own harness, its examples, and the transcripts in its READMEs.

use crate::scratch::{Scratch, has, repository};

#[test]
fn our_own_harness_and_the_examples_are_clean() {
    let own = Scratch::empty();
    fs_extra::copy_items(
        &["Agent", "Quest.md", "docs", "CONTRIBUTING.md"].map(repository),
        &own.root,
        &Default::default(),
    )
    .unwrap();
    own.sh("harness sync --check; harness lint --strict");
    Scratch::copy_of("examples/word-count")
        .sh("harness sync --check; harness lint --strict; harness verify --dry-run --risk medium");
    Scratch::copy_of("examples/team-pack").ok("template check --strict");
}

#[test]
fn the_picture_in_the_readme_is_the_default_trees() {
    has(
        std::fs::read_to_string(repository("README.md")).unwrap(),
        &Scratch::init("").ok("graph"),
    );
}

#[test]
fn transcripts_are_real() {
    for page in ["README.md", "README.zh.md", "tests/cmd/usage.md"] {
        let (project, name) = (Scratch::empty(), page.rsplit('/').next().unwrap());
        let case = project.root.with_file_name(name);
        std::fs::copy(repository(page), &case).unwrap();
        // Trycmd runs a page in a copy of the folder beside it, if there is also an `.out` folder.
        ["in", "out"]
            .iter()
            .for_each(|suffix| std::fs::create_dir(case.with_extension(suffix)).unwrap());
        let cases = trycmd::TestCases::new();
        for (key, value) in &project.env {
            cases.env(*key, value);
        }
        cases
            .register_bin("harness", std::path::PathBuf::from(crate::scratch::BINARY))
            .case(&case)
            .run();
    }
}
