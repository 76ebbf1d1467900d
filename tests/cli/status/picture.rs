//! What a person sees.

use std::fs;

use super::{prose, repository_with};
use crate::scratch::{Scratch, has, lacks, repository};

fn with_many_rules() -> Scratch {
    let project = Scratch::empty();
    for number in 1..=40 {
        let path = format!(".claude/rules/rule-{number}.md");
        project.write(&path, prose(&format!("topic{number}"), number));
    }
    project
}

#[test]
fn many_files_fit_one_screen() {
    let shown = with_many_rules().ok("status");

    assert!(shown.lines().count() < 24, "{shown}");
    has(&shown, "rule-40.md");
    has(&shown, "in 34 more (`--all`)");
}

#[test]
fn all_shows_every_file() {
    has(with_many_rules().ok("status --all"), "rule-1.md");
}

#[test]
#[cfg_attr(windows, ignore = "no name there holds a control character")]
fn a_name_cannot_drive_the_terminal() {
    let project = repository_with(&[(".claude/rules/a\x1b[2Jb.md", "Use tabs.\n")]);

    lacks(project.ok("--color always status"), "\x1b[2J");
}

#[test]
fn both_readmes_open_with_a_real_picture() {
    let shared = prose("service", 110);
    let project = repository_with(&[
        (
            "AGENTS.md",
            &format!("{shared}- Queries live in `src/db.ts`.\n"),
        ),
        (
            "CLAUDE.md",
            &format!("{shared}- Use yarn.\n- Follow @docs/style.md\n"),
        ),
        ("docs/style.md", &prose("style", 190)),
        (
            ".cursor/rules/ui.mdc",
            &format!("---\nglobs: **/*\n---\n{}", prose("view", 50)),
        ),
        ("src/db.ts", "export const connect = () => 1;\n"),
    ]);
    project.commit();
    project.sh("git mv src/db.ts src/store.ts");
    project.commit();

    let shown = project.ok("status");

    for page in ["README.md", "README.zh.md"] {
        let text = fs::read_to_string(repository(page)).unwrap();
        assert!(text.contains(&shown), "{page} should have:\n{shown}");
    }
}
