//! The index of many personas.

use crate::scratch::{Scratch, has, lacks};

const INDEX: &str = "Agent/memory/INDEX.md";
const PAGE: &str = "Agent/memory/INDEX.d/p-0.md";

fn with_teams(count: usize, flags: &str) -> Scratch {
    let project = Scratch::init(flags);
    for number in 0..count {
        let folder = format!("Agent/memory/team-{number}");
        project.write(
            &format!("{folder}/MEM.md"),
            format!("Works on service {number} and its alerts.\n"),
        );
        project.write(&format!("{folder}/EVO.md"), "# When to remember\n");
    }
    project.ok("sync");
    project
}

#[test]
fn the_boot_stays_within_its_budget() {
    for language in ["en", "zh"] {
        let project = with_teams(300, &format!("--lang {language}"));

        project.ok("lint --strict");
        has(project.read(INDEX), "(coder/MEM.md)");
    }
}

#[test]
fn every_persona_is_on_a_page_with_its_description() {
    let project = with_teams(100, "");

    let pages = project.sh("cat Agent/memory/INDEX.d/*");

    for number in 0..100 {
        has(
            &pages,
            &format!("(../team-{number}/MEM.md): Works on service {number} "),
        );
    }
}

#[test]
fn the_pages_go_once_the_personas_fit_again() {
    let project = with_teams(40, "");
    project.sh("rm -r Agent/memory/team-??");

    lacks(project.ok("sync"), "your own text");

    assert!(!project.exists("Agent/memory/INDEX.d"));
    has(project.read(INDEX), "(team-7/MEM.md)");
}

#[test]
fn a_line_typed_on_a_page_is_kept() {
    let project = with_teams(40, "");
    project.type_in_region(PAGE, "Ask team 7 first.");

    project.ok("persona remove team-1 --yes");

    has(project.read(PAGE), "Ask team 7 first.");
    project.ok("sync --check");
}

#[test]
fn uninstall_takes_the_pages_along() {
    let project = with_teams(40, "");

    project.ok("uninstall --yes");

    assert!(!project.exists("Agent/memory/INDEX.d"));
}
