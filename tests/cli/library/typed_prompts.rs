//! Recall on what people type: Chinese, pasted errors, and asks that lean on the conversation.

use serde_json::json;

use super::fixtures::recalled;
use crate::scratch::{Scratch, column, has, lacks};

const TERSE: &str = "open the bucket to the whole office network";

fn with_skill(name: &str, description: &str) -> Scratch {
    let project = Scratch::init("");
    project.skill(&format!("Agent/skills/{name}"), description, "");
    project
}

/// Makes the library a large one.
fn add_pottery_skills(project: &Scratch) {
    for number in 0..30 {
        project.skill(
            &format!("Agent/skills/clay-{number}"),
            "Use for pottery.",
            "",
        );
    }
}

fn with_terraform() -> Scratch {
    with_skill("terraform", "Use for Terraform: a bucket, a network.")
}

fn prompt(project: &Scratch, text: &str) -> String {
    project
        .hook("claude", "UserPromptSubmit", json!({ "prompt": text }))
        .to_string()
}

fn read_terraform_file(project: &Scratch) {
    project.write("main.tf", "");
    project.tool("Read", json!({ "file_path": project.root.join("main.tf") }));
}

#[test]
fn runners_up_count_against_a_match() {
    let project = with_skill("kiln", "Use for glazing pottery.");
    add_pottery_skills(&project);

    let found = project.json("recall --explain glazing pottery");
    let best = &found["explanation"]["matches"][0];

    assert_eq!(best["name"], "kiln");
    assert!(best["runners_up"].as_f64().unwrap() > 0.0);
}

#[test]
fn a_short_question_counts_for_less_than_a_bare_name() {
    let project = with_skill("branch", "Use when finishing work.");
    add_pottery_skills(&project);

    let brevity = |task: &str| {
        let found = project.json(&format!("recall --explain {task}"));
        found["explanation"]["matches"][0]["brevity"]
            .as_f64()
            .unwrap()
    };

    assert_eq!(brevity("branch"), 1.0);
    assert!(brevity("what branch am i on") < 0.6);
}

#[test]
fn one_trigger_word_still_calls_its_skill_in_a_large_library() {
    let project = Scratch::init("");
    add_pottery_skills(&project);

    assert_eq!(recalled(&project, "refactor the parser"), ["coding"]);
}

#[test]
fn a_long_request_counts_for_more_where_its_words_agree() {
    let project = with_skill(
        "kiln-firing",
        "Use for the glaze and the cone of a kiln firing.",
    );

    let found = project.json(
        "recall --explain our last firing cracked the glaze, and the kiln never reached its cone",
    );

    assert!(
        found["explanation"]["matches"][0]["agreement"]
            .as_f64()
            .unwrap()
            > 1.0
    );
}

#[test]
fn shorthand_finds_the_skill_that_spells_it_out() {
    let project = with_skill("slides", "Use to build a presentation.");

    for task in ["need a deck", "two DECKS please", "做个pptx"] {
        assert_eq!(recalled(&project, task), ["slides"], "{task}");
    }
}

#[test]
fn shorthand_is_no_part_of_a_longer_word() {
    let project = with_skill("slides", "Use to build a presentation.");

    assert_eq!(recalled(&project, "--all paint the decking"), [""; 0]);
}

#[test]
fn a_remark_asks_for_nothing() {
    let project = Scratch::init("");

    for remark in ["the tests passed, thanks", "测试都过了，谢啦"] {
        assert_eq!(recalled(&project, &format!("'{remark}'")), [""; 0]);
    }
}

#[test]
fn a_request_after_a_remark_counts() {
    let names = recalled(&Scratch::init(""), "'the tests passed, now refactor it'");

    assert_eq!(names, ["coding"]);
}

#[test]
fn a_question_is_no_remark() {
    assert_eq!(recalled(&Scratch::init(""), "'测试都过了吗？'"), ["test"]);
}

#[test]
fn a_pasted_error_brings_the_built_in_skill_that_debugs() {
    let names = recalled(&Scratch::init(""), "'Segmentation fault (core dumped)'");

    assert!(names.contains(&"test".to_owned()), "{names:?}");
}

#[test]
fn a_chinese_task_finds_an_english_skill() {
    let project = with_skill("canary", "Use for a canary release and its rollback.");

    assert_eq!(recalled(&project, "灰度发布出问题就回滚")[0], "canary");
}

#[test]
fn traditional_characters_find_the_same() {
    let project = with_skill("canary", "Use for a canary release and its rollback.");

    assert_eq!(recalled(&project, "灰度發佈出問題就回滾")[0], "canary");
}

#[test]
fn a_project_adds_terms_however_the_file_is_saved() {
    let project = with_skill("pottery", "Use for glazing pottery.");
    assert_eq!(recalled(&project, "给陶器上釉"), [""; 0]);

    project.write(
        "Agent/terms.txt",
        "\u{feff}# Ours\r\n陶器、陶瓷＝pottery\r\n上釉 = glazing",
    );

    assert_eq!(recalled(&project, "给陶器上釉"), ["pottery"]);
}

#[test]
fn a_bad_line_of_terms_is_named_and_the_others_still_count() {
    let project = with_skill("pottery", "Use for glazing pottery.");
    project.write("Agent/terms.txt", "陶器 = glazing pottery\n上釉 glazing\n");

    let run = project.run("recall 陶器");

    has(&run.said, "Agent/terms.txt:2: write terms");
    has(&run.out, "pottery");
}

#[test]
fn a_project_adds_shorthand() {
    let project = with_skill("pottery", "Use for glazing pottery.");
    project.write("Agent/terms.txt", "shiny coat, dip = glazing pottery\n");

    assert_eq!(recalled(&project, "give it a Shiny Coat"), ["pottery"]);
}

#[test]
fn a_pasted_error_brings_the_skill_for_debugging() {
    let project = with_skill("debugging", "Use when debugging a bug.");

    for error in [
        "Segmentation fault (core dumped)",
        "thread main panicked at src/cart.rs:4:9",
        "boom\n    at total (cart.js:14:22)",
    ] {
        let names = recalled(&project, &format!("'{error}'"));
        assert!(names.contains(&"debugging".to_owned()), "{error}");
    }
}

#[test]
fn naming_a_place_in_a_file_is_no_error() {
    let project = with_skill("debugging", "Use when debugging a bug.");

    assert_eq!(recalled(&project, "'look at cart.js:14'"), [""; 0]);
}

#[test]
fn an_error_that_a_skill_is_about_brings_that_skill() {
    let project = with_skill(
        "state-lock",
        "Use when acquiring the Terraform state lock fails.",
    );

    let found = project.json("recall --explain 'Error: acquiring the state lock'");

    assert_eq!(found["matches"][0]["name"], "state-lock");
    assert_eq!(
        column(&found["explanation"]["readings"], "reading"),
        ["typed"]
    );
}

#[test]
fn a_touched_file_settles_a_terse_prompt() {
    let project = with_terraform();
    lacks(prompt(&project, TERSE), "terraform/SKILL.md");

    read_terraform_file(&project);

    has(prompt(&project, TERSE), "terraform/SKILL.md");
}

#[test]
fn a_touched_file_alone_brings_no_skill() {
    let project = with_terraform();
    read_terraform_file(&project);

    lacks(
        prompt(&project, "what time is it in Tokyo"),
        "terraform/SKILL.md",
    );
}

#[test]
fn the_quest_settles_a_terse_prompt_only_while_it_is_worked_on() {
    let project = with_terraform();
    project.ok("quest new 'Move our hosting to Terraform'");

    prompt(&project, "go on with the quest");
    has(prompt(&project, TERSE), "terraform/SKILL.md");

    prompt(&project, "forget the quest");
    lacks(prompt(&project, TERSE), "terraform/SKILL.md");
}
