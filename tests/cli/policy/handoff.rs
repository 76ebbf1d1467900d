//! `harness handoff`

use crate::scratch::{BINARY, Run, Scratch, has};

const REPORT: &str = "\
Done: the filter
Checks: cargo test
Git: Commit: yes, Push: no
Next:
- review
";

fn check(text: &str) -> Run {
    Scratch::empty().call(BINARY, &["handoff", "check"], text)
}

#[test]
fn a_report_with_every_part_passes() {
    assert_eq!(check(REPORT).status, 0);
}

#[test]
fn a_report_may_be_one_line() {
    let report = "Done: x. Checks: ok. Git: Commit: yes Push: no. Next: none";

    assert_eq!(check(report).status, 0);
}

#[test]
fn a_report_must_say_whether_it_pushed() {
    let report = REPORT.replace(", Push: no", "");

    has(check(&report).out, "Push:");
}

#[test]
fn a_vague_answer_about_git_is_a_fault() {
    let report = REPORT.replace("yes", "maybe");

    has(check(&report).out, "each yes, no or not performed");
}

#[test]
fn a_long_report_is_over_the_budget() {
    let report = format!("{REPORT}{}", "- more words\n".repeat(200));

    has(check(&report).out, "over the budget");
}

#[test]
fn broken_json_is_named_as_such() {
    has(check(r#"{"goal":"#).out, "not valid JSON");
}

#[test]
fn a_brief_in_json_is_held_to_its_parts() {
    let brief = r#"{"goal": "x", "scope": []}"#;

    has(check(brief).out, "`unknowns` is missing");
}
