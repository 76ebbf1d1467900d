//! Putting skills away, and bringing them back.

use super::fixtures::{ART, prompt_for_art, set_day, with_art};
use crate::scratch::{SKILLS_INDEX, Scratch, column, has};

/// The skills that `tidy` would put away.
fn suggested(project: &Scratch) -> Vec<String> {
    column(&project.json("skill tidy --dry-run")["moves"], "name")
}

/// `pixel-art` is the only skill, and was never used.
fn idle_for(days: i64) -> Scratch {
    let mut project = with_art("--template minimal");
    set_day(&mut project, days);
    project
}

/// Whether `tidy` sends a skill back that was revived on day 0 and had these outcomes.
fn goes_back(outcomes: &[&str], day: i64) -> bool {
    let mut project = with_art("");
    project.ok("skill archive pixel-art");
    has(prompt_for_art(&project), "brought back from archive");

    for outcome in outcomes {
        project.ok(&format!("skill outcome pixel-art {outcome}"));
    }
    set_day(&mut project, day);

    let names = suggested(&project);
    assert!(names.iter().all(|name| name == "pixel-art"), "{names:?}");
    !names.is_empty()
}

fn shelved_and_committed() -> Scratch {
    let project = with_art("--track");
    project.ok("skill shelve pixel-art");
    project.commit();
    project
}

#[test]
fn a_skill_is_suggested_after_90_idle_days() {
    assert_eq!(suggested(&idle_for(89)), [""; 0]);
    assert_eq!(suggested(&idle_for(90)), ["pixel-art"]);
}

#[test]
fn pinned_used_and_new_skills_are_not_suggested() {
    let mut project = idle_for(0);
    for name in ["pinned", "used", "pinned-in-hermes"] {
        project.ok(&format!("add-skill {name} -d Use."));
    }
    project.ok("skill pin pinned");
    project.write(
        "Agent/skills/.usage.json",
        r#"{"pinned-in-hermes": {"use_count": 3, "pinned": true}}"#,
    );

    set_day(&mut project, 89);
    project.ok("skill outcome used ok");
    set_day(&mut project, 90);
    project.skill("Agent/skills/new", "Use it.", "");

    assert_eq!(suggested(&project), ["pixel-art"]);
}

#[test]
fn tidying_needs_consent() {
    has(idle_for(90).refuses("skill tidy"), "--yes");
}

#[test]
fn tidying_moves_an_idle_skill_to_the_archive() {
    let project = idle_for(90);

    project.ok("skill tidy --yes");

    assert!(project.exists("Agent/skills/.archive/pixel-art/SKILL.md"));
}

#[test]
fn a_restored_skill_is_back_in_its_place_and_no_longer_idle() {
    let project = idle_for(90);
    project.ok("skill tidy --yes");

    project.ok("skill restore pixel-art");

    assert!(project.exists(ART));
    assert_eq!(suggested(&project), [""; 0]);
}

#[test]
fn a_pinned_skill_cannot_be_archived() {
    let project = with_art("");

    project.ok("skill pin pixel-art");

    has(project.refuses("skill archive pixel-art"), "unpin");
}

#[test]
fn the_index_gives_only_the_name_of_a_shelved_skill() {
    let index = shelved_and_committed().read(SKILLS_INDEX);

    has(index, "- [pixel-art](creative/pixel-art/SKILL.md)\n");
}

#[test]
fn a_prompt_revives_an_archived_skill_that_fits() {
    let project = with_art("");
    project.ok("skill archive pixel-art");

    has(prompt_for_art(&project), "brought back from archive");

    has(project.read(SKILLS_INDEX), "creative/pixel-art/");
}

#[test]
fn a_revived_skill_stays_after_a_success() {
    assert!(!goes_back(&["ok", "failed", "failed"], 7));
}

#[test]
fn a_revived_skill_stays_after_one_failure_and_six_days() {
    assert!(!goes_back(&["failed"], 6));
}

#[test]
fn a_revived_skill_goes_back_after_two_failures() {
    assert!(goes_back(&["failed", "failed"], 0));
}

#[test]
fn a_revived_skill_goes_back_after_an_idle_week() {
    assert!(goes_back(&[], 7));
}

#[test]
fn a_prompt_never_dirties_git() {
    let project = shelved_and_committed();

    has(prompt_for_art(&project), "harness skill restore pixel-art");

    assert_eq!(project.sh("git status --porcelain"), "");
}

#[test]
fn undo_skips_a_revival_that_a_hook_made() {
    let project = shelved_and_committed();
    project.append("Agent/harness.toml", "[recall]\nrevive = \"always\"\n");
    project.ok("add-skill later -d Use.");
    has(prompt_for_art(&project), "brought back from dormant");

    project.ok("undo");

    assert!(!project.exists("Agent/skills/later"));
    has(project.read(SKILLS_INDEX), "pixel art sprites");
    project.ok("sync --check");
}
