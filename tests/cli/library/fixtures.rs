//! What the tests of the library share.

use serde_json::json;

use crate::scratch::{Scratch, column};

pub(super) const ART: &str = "Agent/skills/creative/pixel-art/SKILL.md";

/// A project that got the skill `pixel-art` on day 0.
pub(super) fn with_art(init_flags: &str) -> Scratch {
    let mut project = Scratch::empty();
    set_day(&mut project, 0);

    project.ok(&format!("init {init_flags}"));
    project.ok("add-skill pixel-art -c creative -d 'Use when drawing pixel art sprites.'");
    project
}

pub(super) fn set_day(project: &mut Scratch, day: i64) {
    let time = jiff::Timestamp::from_second(1_900_000_000 + day * 86_400).unwrap();
    project.env.insert("HARNESS_NOW", time.to_string());
}

/// What the hook adds to a prompt that `pixel-art` fits.
pub(super) fn prompt_for_art(project: &Scratch) -> String {
    let prompt = json!({ "prompt": "draw pixel art sprites" });
    project.context("UserPromptSubmit", prompt)
}

/// The names that `recall` gives, in order.
pub(super) fn recalled(project: &Scratch, arguments: &str) -> Vec<String> {
    let found = project.json(&format!("recall {arguments}"));
    column(&found["matches"], "name")
}
