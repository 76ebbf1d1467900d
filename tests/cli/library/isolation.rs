//! Skills that agents must not find or read.

use super::fixtures::{ART, with_art};
use crate::scratch::{SKILLS_INDEX, Scratch, has, lacks};

fn isolated() -> Scratch {
    let project = with_art("--track");
    project.ok("skill isolate pixel-art --reason unsafe");
    project.commit();
    project
}

/// The isolated skill was copied to a client's folder, and moved back to its old place by hand.
fn moved_back_by_hand() -> Scratch {
    let project = isolated();
    project.sh("mkdir -p Agent/skills/creative .claude/skills
        cp -r Agent/skills/.isolated/* .claude/skills
        mv Agent/skills/.isolated/* Agent/skills/creative
        harness sync");
    project
}

#[test]
fn isolation_holds_in_a_clone() {
    let project = isolated();

    project.sh("git clone -q . ../clone");

    project.exits(
        1,
        "-C ../clone guard -- 'cat Agent/skills/.isolated/pixel-art/SKILL.md'",
    );
}

#[test]
fn the_guard_keeps_agents_from_a_skill_that_was_moved_back() {
    moved_back_by_hand().exits(1, &format!("guard -- 'head {ART}'"));
}

#[test]
fn a_moved_or_copied_skill_is_neither_indexed_nor_recalled() {
    let project = moved_back_by_hand();

    let recalled = project.run("recall --all --revive pixel art").out;

    lacks(recalled, "pixel-art");
    lacks(project.read(SKILLS_INDEX), "pixel-art");
}

#[test]
fn other_commands_refuse_an_isolated_skill_and_point_to_release() {
    let project = moved_back_by_hand();

    for verb in ["restore", "pin", "show"] {
        let said = project.refuses(&format!("skill {verb} pixel-art"));
        has(said, "release");
    }
}

#[test]
fn a_release_shows_the_reason_and_needs_consent() {
    let said = moved_back_by_hand().refuses("skill release pixel-art");

    has(said, "unsafe");
}

#[test]
fn a_released_skill_is_indexed_again() {
    let project = moved_back_by_hand();

    project.ok("skill release pixel-art --yes");

    has(project.read(SKILLS_INDEX), "pixel-art");
}
