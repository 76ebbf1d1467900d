//! `harness skill report`

use serde_json::{Value, json};

use super::fixtures::{ART, prompt_for_art, with_art};
use crate::scratch::{Scratch, has};

/// `sprites` is nearly `pixel-art`, and needs a program that is not installed.
fn with_sprites() -> Scratch {
    let project = with_art("");
    project.write(
        "Agent/skills/sprites/SKILL.md",
        "---\nname: sprites\ndescription: Draw pixel art sprites.\n\
         allowed-tools: Bash(no-such-tool:*)\n---\n",
    );
    project
}

fn report_on(project: &Scratch, name: &str) -> Value {
    let report = project.json("skill report");
    let skills = report["skills"].as_array().unwrap();

    let found = skills.iter().find(|skill| skill["name"] == name);
    found.unwrap().clone()
}

#[test]
fn reading_a_skill_counts_as_a_use_but_not_as_an_outcome() {
    let project = with_art("");
    prompt_for_art(&project);

    project.tool("Bash", json!({ "command": format!("sed -n 1,99p {ART}") }));

    let art = report_on(&project, "pixel-art");
    assert_eq!(art["uses"], 1);
    has(art["tags"].to_string(), "untried");
}

#[test]
fn near_duplicates_are_paired_once() {
    let report = with_sprites().json("skill report");

    assert_eq!(report["near_duplicates"], json!([["pixel-art", "sprites"]]));
}

#[test]
fn a_missing_program_halves_adaptability() {
    let sprites = report_on(&with_sprites(), "sprites");

    assert_eq!(sprites["dimensions"]["adaptability"], 50);
}

#[test]
fn the_skill_with_the_lowest_score_comes_last() {
    let report = with_sprites().json("skill report");

    assert_eq!(report["skills"][6]["name"], "sprites");
}
