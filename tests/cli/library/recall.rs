//! Finding skills for a task.

use std::fs;

use serde_json::json;

use super::fixtures::{ART, prompt_for_art, recalled, with_art};
use crate::scratch::{Scratch, has};

const LABELLED_SET: &str = r#"{"query": "画像素图", "relevant": ["pixel-art"]}
{"query": "hello", "relevant": []}
"#;

/// Both skills mention popups and kerning, but only `two` is about them.
fn with_two_page_skills() -> Scratch {
    let project = Scratch::init("");
    project.skill(
        "Agent/skills/one",
        "Use for pages. For popups, see two.",
        "Mind the kerning here.",
    );
    project.skill(
        "Agent/skills/two",
        "Use for popups.",
        "Mind the rest.\n\n## Kerning\n",
    );
    project
}

/// Flips one byte of each cache file, this many tenths of the way in.
fn damage_caches(project: &Scratch, tenths: usize) {
    for file in fs::read_dir(project.root.join("Agent/.harness/local/cache")).unwrap() {
        let path = file.unwrap().path();
        let mut bytes = fs::read(&path).unwrap();

        let at = bytes.len() * tenths / 10;
        bytes[at] ^= 0xFF;
        fs::write(path, bytes).unwrap();
    }
}

fn is_reminded_of_art(project: &Scratch) -> bool {
    let reply = project.tool("Bash", json!({ "command": "make" }));
    reply.to_string().contains(ART)
}

#[test]
fn the_built_in_skills_are_found_in_three_languages() {
    for language in ["en", "zh"] {
        let project = Scratch::init(&format!("--lang {language}"));

        for (task, skill) in [
            ("install the dependencies", "env-setup"),
            ("帮我重构这段代码", "coding"),
            ("тесты падают", "test"),
            ("составь план", "planning"),
        ] {
            let names = recalled(&project, &format!("'{task}'"));
            assert_eq!(names.first().map(String::as_str), Some(skill), "{task}");
        }
    }
}

#[test]
fn small_talk_and_the_start_of_a_word_find_nothing() {
    for language in ["en", "zh"] {
        let project = Scratch::init(&format!("--lang {language}"));
        project.skill("Agent/skills/airtable", "Use for Airtable bases.", "");

        for arguments in [
            "--all ai",
            "'thanks, that is all for today'",
            "你好",
            "'спасибо, пока'",
            "'what is the capital of France?'",
        ] {
            assert_eq!(recalled(&project, arguments), [""; 0], "{arguments}");
        }
    }
}

#[test]
fn a_short_chinese_task_finds_its_skill() {
    let project = with_two_page_skills();
    project.skill("Agent/skills/refund", "处理用户退款申请时使用", "");

    assert_eq!(recalled(&project, "给这个用户退款"), ["refund"]);
}

#[test]
fn a_skill_is_not_found_by_what_it_refers_to_another() {
    assert_eq!(recalled(&with_two_page_skills(), "--all popups"), ["two"]);
}

#[test]
fn a_heading_counts_more_than_the_text_under_it() {
    let names = recalled(&with_two_page_skills(), "--all kerning");

    assert_eq!(names, ["two", "one"]);
}

#[test]
fn the_index_notices_a_change_that_keeps_the_files_size() {
    let project = Scratch::init("");

    for word in ["apples", "grapes"] {
        project.skill("Agent/skills/fruit", "Use it.", word);
        assert_eq!(recalled(&project, &format!("--all {word}")), ["fruit"]);
    }
}

#[test]
fn the_index_heals_wherever_it_is_damaged() {
    let project = Scratch::init("");
    let expected = project.json("recall --all write tests");

    for tenths in 0..10 {
        damage_caches(&project, tenths);
        assert_eq!(project.json("recall --all write tests"), expected);
    }
}

#[test]
fn a_success_teaches_recall_the_users_words() {
    let project = with_art("");
    project.write("set.jsonl", LABELLED_SET);
    assert_eq!(project.json("recall --eval set.jsonl")["hit1"], 0.0);

    project.ok("skill outcome pixel-art ok --task 画像素图");

    let evaluation = project.json("recall --eval set.jsonl");
    assert_eq!(evaluation["kept"], 100.0);
    assert_eq!(evaluation["quiet"], 100.0);
}

#[test]
fn learning_and_evaluating_change_no_file_of_the_project() {
    let project = with_art("");
    project.write("set.jsonl", LABELLED_SET);
    let before = project.files();

    project.ok("skill outcome pixel-art ok --task 画像素图");
    project.ok("recall --eval set.jsonl");

    assert_eq!(project.files(), before);
}

#[test]
fn a_prompt_names_the_skill_that_fits_and_the_words_that_matched() {
    let added = prompt_for_art(&with_art(""));

    let line = format!("- pixel-art (matches: pixel, art, draw, sprites): {ART}");
    has(added, &line);
}

#[test]
fn the_agent_is_reminded_of_an_unread_skill_twice_at_most() {
    let project = with_art("");
    prompt_for_art(&project);

    let reminded: Vec<bool> = (0..3).map(|_| is_reminded_of_art(&project)).collect();

    assert_eq!(reminded, [true, true, false]);
}
