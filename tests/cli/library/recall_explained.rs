//! `recall --explain`

use serde_json::Value;

use super::fixtures::with_art;
use crate::scratch::{column, has};

const NEAR_MISS: &str = "--explain sprites flicker whenever players maximise windows";

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

#[test]
fn the_parts_of_the_fields_add_up_to_the_score() {
    let found = with_art("").json("recall --explain draw pixel art sprites");
    let best = &found["explanation"]["matches"][0];

    let mut sum = 0.0;
    for part in best["parts"].as_array().unwrap() {
        for field in ["name", "triggers", "description", "body"] {
            sum += number(&part[field]);
        }
    }

    assert_eq!(best["name"], "pixel-art");
    assert!((sum - number(&found["matches"][0]["score"])).abs() < 0.001);
    assert!(number(&best["margin"]) > 0.0);
}

#[test]
fn a_miss_is_explained_though_nothing_is_offered() {
    let found = with_art("").json(&format!("recall {NEAR_MISS}"));
    let best = &found["explanation"]["matches"][0];

    assert_eq!(column(&found["matches"], "name"), [""; 0]);
    assert_eq!(best["name"], "pixel-art");
    assert!(number(&best["margin"]) < 0.0);
}

#[test]
fn the_text_has_the_terms_the_gap_and_the_way_forward() {
    let text = with_art("").ok(&format!("recall {NEAR_MISS}"));

    has(&text, "sprites (1), flicker (0)");
    has(&text, "short of being offered");
    has(&text, "harness skill set NAME --trigger");
}

#[test]
fn a_task_of_common_words_is_said_to_have_no_terms() {
    has(
        with_art("").ok("recall --explain do it again"),
        "Terms as typed: none",
    );
}

#[test]
fn a_chinese_task_shows_its_english_terms() {
    has(with_art("").ok("recall --explain 回滚"), "rollback (0)");
}

#[test]
fn shorthand_shows_what_it_stands_for() {
    let text = with_art("").ok("recall --explain a11y");

    has(text, "its shorthand stands for: accessibility (0)");
}

#[test]
fn a_remark_that_was_left_out_is_named() {
    let text = with_art("").ok("recall --explain 'that worked, draw a sprite'");

    has(text, "Left out, as it asks for nothing: that worked");
}
