//! `harness capture`

use crate::scratch::{Scratch, has};

const LONG_FAILURE: &str =
    r#"capture -- sh -c "seq 4000; echo 'error: it broke' >&2; seq 4000; exit 7""#;

#[test]
fn a_long_output_is_shortened_to_what_matters() {
    let project = Scratch::init("");

    let run = project.run(&format!("--json {LONG_FAILURE}"));

    assert!(run.out.len() < 1000);
    has(&run.out, "4001: error: it broke");
}

#[test]
fn the_commands_exit_status_becomes_ours() {
    let project = Scratch::init("");

    project.exits(7, LONG_FAILURE);
}

#[test]
fn any_lines_can_be_shown_afterwards() {
    let project = Scratch::init("");
    let run = project.run(&format!("--json {LONG_FAILURE}"));
    let json: serde_json::Value = serde_json::from_str(&run.out).unwrap();

    let lines = project.ok(&format!("capture --show {} --lines 4001:4002", json["id"]));

    assert_eq!(lines, "error: it broke\n1\n");
}

#[test]
fn an_id_cannot_name_a_file_outside_the_captures() {
    let project = Scratch::init("");
    project.ok("capture -- git --version");

    project.refuses("capture --show ../lock");
}
