//! Checks a rule against its folder in `tests/fixtures/lint/`, whose README describes the layout.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use snapbox::Data;
use snapbox::data::DataFormat;

use super::assert_reports;
use crate::scratch::{Scratch, column, repository, slashed};

const FIXTURES: &str = "tests/fixtures/lint";
/// Keeps agents and other tools from taking a fixture's file for a real one.
const SUFFIX: &str = ".in";

const NAMED_TESTS: &str = "tests/cli/lint/each_rule.rs";
const NAMED_TESTS_HEADER: &str = "\
//! One test for each rule. Generated; renew it with `SNAPSHOTS=overwrite cargo test`.

use super::fixture::check_rule;
";
const LINK_GATE: &str = "#[cfg_attr(windows, ignore = \"needs symbolic links\")]\n";

#[test]
fn every_rule_has_a_fixture_and_every_fixture_a_rule() {
    let rules = BTreeSet::from_iter(registered_rules());
    let fixtures = fixture_names();

    let without_fixture: Vec<_> = rules.difference(&fixtures).collect();
    let without_rule: Vec<_> = fixtures.difference(&rules).collect();

    assert!(
        without_fixture.is_empty(),
        "add a folder to {FIXTURES} for {without_fixture:?}"
    );
    assert!(
        without_rule.is_empty(),
        "{FIXTURES} has {without_rule:?}, but the registry does not"
    );
}

#[test]
fn every_rule_has_a_named_test() {
    let mut source = NAMED_TESTS_HEADER.to_owned();

    for rule in registered_rules() {
        let name = rule.replace('-', "_");
        let gate = if needs_links(&rule) { LINK_GATE } else { "" };
        let test = format!("\n#[test]\n{gate}fn {name}() {{\n    check_rule(\"{rule}\");\n}}\n");

        // A new rule's test is not compiled yet. Checking it here saves a second run.
        if !include_str!("each_rule.rs").contains(&test) {
            check_rule(&rule);
        }
        source += &test;
    }

    assert_snapshot(&source, &repository(NAMED_TESTS));
}

fn needs_links(rule: &str) -> bool {
    let setup = repository(FIXTURES).join(rule).join("setup.sh");

    fs::read_to_string(setup).is_ok_and(|script| script.contains("ln -s"))
}

/// Asserts that `rule` alone reports its fixture, in the words of the snapshot. If it offers a fix,
/// that must match its snapshot too, leave nothing to report, and be undone exactly.
pub(super) fn check_rule(rule: &str) {
    let fixture = repository(FIXTURES).join(rule);
    assert!(fixture.is_dir(), "{} is missing", fixture.display());
    let project = project_with(&fixture);

    assert_reports(&project, &[rule]);
    let output = project.run("lint --quiet").out;
    assert_snapshot(
        &format!("{}\n", output.trim_end()),
        &fixture.join("output.txt"),
    );

    let fix_snapshot = fixture.join("fix.diff");
    if project.json("lint")["diagnostics"][0]["fixable"] == true {
        check_fix(&project, &fix_snapshot);
    } else {
        assert!(!fix_snapshot.exists(), "{rule} no longer offers its fix");
    }
}

fn check_fix(project: &Scratch, snapshot: &Path) {
    let before = project.files();

    let preview = project.json("lint --fix --dry-run");
    let diff = preview["diff"].as_str().unwrap();
    // There a file gets its capitals by a rename, which the snapshot has as a copy.
    let is_respelled = project.ignores_case() && diff.contains("/skill.md\nrename to");
    if !is_respelled {
        assert_snapshot(diff, snapshot);
    }

    project.ok("lint --fix --strict");
    assert_reports(project, &[]);

    project.ok("undo");
    assert_eq!(project.files(), before);
}

fn project_with(fixture: &Path) -> Scratch {
    let project = Scratch::init("");

    let tree = fixture.join("tree");
    for file in files_below(&tree) {
        let path = &slashed(file.strip_prefix(&tree).unwrap());
        let path = path.strip_suffix(SUFFIX).unwrap_or(path);
        project.write(path, fs::read(&file).unwrap());
    }

    // Some faults make a sync fail, so its status is not checked.
    project.run("sync");

    let setup = fixture.join("setup.sh");
    if setup.exists() {
        project.sh(&fs::read_to_string(setup).unwrap());
    }

    project
}

/// A folder that does not exist has none.
fn files_below(folder: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();

    for entry in fs::read_dir(folder).into_iter().flatten() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            files.extend(files_below(&path));
        } else {
            files.push(path);
        }
    }

    files
}

fn registered_rules() -> Vec<String> {
    column(&Scratch::empty().json("explain")["rules"], "id")
}

fn fixture_names() -> BTreeSet<String> {
    fs::read_dir(repository(FIXTURES))
        .unwrap()
        .map(Result::unwrap)
        .filter(|entry| entry.path().is_dir())
        .map(|entry| entry.file_name().into_string().unwrap())
        .collect()
}

#[track_caller]
fn assert_snapshot(actual: &str, snapshot: &Path) {
    let expected = Data::read_from(snapshot, Some(DataFormat::Text)).raw();

    snapbox::assert_data_eq!(actual, expected);
}
