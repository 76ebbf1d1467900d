//! Skills that are drafted from entries.

use super::fixtures::add;
use crate::scratch::{Scratch, has};

/// Recalls the entry once more, and returns how many skills are drafted after that.
fn recall_and_distill(project: &Scratch) -> usize {
    project.ok("memory search invoices");

    let distilled = project.json("memory distill");
    distilled["proposals"].as_array().unwrap().len()
}

#[test]
fn an_entry_is_distilled_once_at_its_third_recall() {
    let project = Scratch::init("");
    add(&project, "Half to even");

    let drafted: Vec<usize> = (0..4).map(|_| recall_and_distill(&project)).collect();

    assert_eq!(drafted, [0, 0, 1, 0]);
}

#[test]
fn a_distilled_skill_is_named_for_the_trigger_and_passes_the_lints() {
    let project = Scratch::init("");
    add(&project, "Half to even");
    for _ in 0..3 {
        recall_and_distill(&project);
    }

    project.ok("memory review --accept all");

    let skill = project.ok("skill show rounding-invoices");
    has(skill, "1. Half to even");
    project.ok("lint --strict");
}
