//! `HARNESS_LOG` for commands.

use crate::scratch::{Scratch, has, lacks};

fn logging(level: &str) -> Scratch {
    let mut project = Scratch::init("");
    project.env.insert("HARNESS_LOG", level.to_owned());
    project
}

#[test]
fn the_log_tells_what_was_written() {
    let said = logging("debug").ok("add-skill deploy -d Use.");

    has(said, "[change::writer] create Agent/skills/deploy/SKILL.md");
}

#[test]
fn the_log_leaves_standard_output_as_it_is() {
    let mut project = logging("debug");
    let logged = project.run("--json status");

    project.env.remove("HARNESS_LOG");

    assert_eq!(logged.out, project.ok("--json status"));
}

#[test]
fn the_log_can_be_turned_off_by_name() {
    lacks(logging("off").ok("status"), "[cli::");
}

#[test]
#[cfg_attr(windows, ignore = "no name there holds a control character")]
fn a_name_cannot_send_escapes_through_the_log() {
    let project = logging("debug");
    project.write("a\x1b[2Kb/file", "");

    let said = project.ok("-C 'a\x1b[2Kb' status");

    has(&said, "working in");
    lacks(&said, "\x1b");
}
