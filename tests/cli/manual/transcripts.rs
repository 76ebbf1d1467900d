//! What the manual shows is what the program does.

use serde_json::json;

use super::replay::replay;
use super::{pages_in, read};
use crate::scratch::{Scratch, has, lacks};

/// What a tutorial says of the agent's side of the day.
struct Day {
    page: &'static str,
    go: &'static str,
    remember: &'static str,
    memory: &'static str,
    open_step: &'static str,
}

fn check_the_day(day: &Day) {
    let project = replay(day.page);
    let prompt = |text: &str| project.context("UserPromptSubmit", json!({ "prompt": text }));
    let start = |source: &str| project.context("SessionStart", json!({ "source": source }));

    lacks(start("startup"), day.open_step);
    project.ok("quest reopen 2026");

    has(start("startup"), day.memory);
    has(prompt(day.go), "skills/coding/SKILL.md");
    has(start("compact"), &format!("\n- {}\n", day.open_step));
    has(prompt(day.remember), "harness memory propose");
}

#[test]
fn the_working_day_is_real() {
    check_the_day(&Day {
        page: "docs/tutorial.md",
        go: "go",
        remember: "remember that we lock an account after five failures",
        memory: "Use pnpm",
        open_step: "Limit failed attempts",
    });
}

#[test]
fn the_chinese_working_day_is_real() {
    check_the_day(&Day {
        page: "docs/tutorial.zh.md",
        go: "开始",
        remember: "记住，连续失败五次就锁定账号",
        memory: "用 pnpm",
        open_step: "限制失败次数",
    });
}

#[test]
fn both_readmes_are_real() {
    replay("README.md");
    replay("README.zh.md");
}

#[test]
fn every_guide_is_real() {
    for page in pages_in("docs/guides") {
        has(read(&page), "```console");
        replay(&page);
    }
}

#[test]
fn the_transcripts_in_the_reference_are_real() {
    for page in pages_in("docs/reference") {
        replay(&page);
    }
}

#[test]
fn the_usage_transcript_is_real() {
    replay("tests/cmd/usage.md");
}

#[test]
fn the_chart_in_the_tutorial_is_the_default_trees() {
    has(read("docs/tutorial.md"), &Scratch::init("").ok("graph"));
}
