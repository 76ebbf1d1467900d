//! Random commands, mixed with lines typed anywhere: every line stays on disk or behind `undo`.

use std::collections::BTreeSet;
use std::fs;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};

use crate::scratch::Scratch;

const MARK: &str = "typed-line-";
const NAMES: [&str; 4] = ["coding", "test", "deploy", "coder"];

/// `A` and `B` stand for two of [`NAMES`]. Some are mostly refused, which is part of the test.
const COMMANDS: [&str; 27] = [
    "sync",
    "sync --staged",
    "lint --fix",
    "init",
    "init --track",
    "upgrade",
    "undo",
    "add-skill A -d Use.",
    "add-skill A --from ../source",
    "add-persona A -d Writes.",
    "skill rename A B",
    "skill remove A",
    "skill archive A",
    "skill restore A",
    "skill isolate A --reason R",
    "skill release A",
    "skill pin A",
    "skill update",
    "persona rename A B",
    "persona remove A",
    "memory add --category decision --trigger T --content A --reason R --force",
    "memory supersede 1",
    "connect git",
    "connect claude --link-skills",
    "connect gemini",
    "disconnect git",
    "disconnect claude gemini",
];

#[derive(Clone, Debug)]
enum Action {
    Run(String),
    /// In a file with a region of ours or in any, at a line of it.
    Type {
        has_region: bool,
        file: Index,
        line: Index,
    },
}

fn action() -> impl Strategy<Value = Action> {
    let command = (
        select(&COMMANDS[..]),
        select(&NAMES[..]),
        select(&NAMES[..]),
    );
    let edit = any::<(bool, Index, Index)>();

    prop_oneof![
        command.prop_map(|(line, a, b)| Action::Run(line.replace('A', a).replace('B', b))),
        edit.prop_map(|(has_region, file, line)| Action::Type {
            has_region,
            file,
            line
        }),
    ]
}

/// The files that a person might edit: not our records, and no JSON, which has no comments.
fn editable(project: &Scratch) -> Vec<(String, String)> {
    let mut files = project.files();
    let hook = ".git/hooks/pre-commit";
    if project.exists(hook) {
        files.insert(hook.to_owned(), project.read(hook));
    }

    files.retain(|path, _| !path.starts_with("Agent/.harness/") && !path.ends_with(".json"));
    files.into_iter().collect()
}

fn marks_on_disk(project: &Scratch) -> BTreeSet<String> {
    let files = editable(project);
    let words = files.iter().flat_map(|(_, text)| text.split_whitespace());
    words
        .filter(|word| word.starts_with(MARK))
        .map(str::to_owned)
        .collect()
}

fn type_line(project: &Scratch, number: usize, has_region: bool, file: Index, line: Index) {
    let mut files = editable(project);
    files.retain(|(_, text)| !has_region || text.contains("harness:begin"));
    if files.is_empty() {
        return;
    }

    let (path, text) = file.get(&files);
    let comment = if path.ends_with(".md") { "" } else { "# " };
    let typed = format!("{comment}{MARK}{number}\n");

    let mut lines: Vec<&str> = text.split_inclusive('\n').collect();
    lines.insert(line.index(lines.len() + 1), &typed);
    fs::write(project.root.join(path), lines.concat()).unwrap();
}

/// Only a removal may take a line away, and `undo` must bring it back.
fn run_and_check(project: &Scratch, command: &str) {
    let before = marks_on_disk(project);
    let diff = project.run(&format!("{command} --dry-run")).said;
    project.run(&format!("{command} --yes"));
    if marks_on_disk(project).is_superset(&before) {
        return;
    }
    assert!(
        command.contains("remove"),
        "`{command}` lost a line:\n{diff}"
    );

    project.ok("undo --yes");
    assert_eq!(marks_on_disk(project), before, "`undo` of `{command}`");
    project.ok(&format!("{command} --yes"));
}

proptest! {
    #![proptest_config(Config {
        cases: std::env::var("PROPTEST_CASES").map_or(16, |cases| cases.parse().unwrap()),
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..Config::default()
    })]

    #[test]
    fn no_typed_line_is_ever_lost(actions in prop::collection::vec(action(), 30)) {
        let project = Scratch::init("--connect git");

        for (number, action) in actions.into_iter().enumerate() {
            project.skill("../source/deploy", "Use it.", &format!("Version {number}.\n"));
            match action {
                Action::Run(command) => run_and_check(&project, &command),
                Action::Type { has_region, file, line } => {
                    type_line(&project, number, has_region, file, line);
                }
            }
        }

        run_and_check(&project, "uninstall");
    }
}
