//! Entries that share an id after a merge.

use crate::scratch::{MEM, Scratch, has, lacks};

fn entry(number: u32, content: &str, link: &str) -> String {
    format!(
        "\n### MEM-00{number}\n- **Category**: decision\n- **Trigger**: Always\n\
         - **Content**: {content}\n- **Reason**: Agreed\n- **Date**: 2030-01-01\n{link}"
    )
}

/// Two entries called MEM-001, and one that comes after them.
fn merged(second_link: &str, third: &str, third_link: &str) -> Scratch {
    let project = Scratch::init("");
    project.append(MEM, &entry(1, "Deploy on Tuesdays", ""));
    project.append(MEM, &entry(1, "Indent with tabs", second_link));
    project.append(MEM, &entry(2, third, third_link));
    project
}

#[test]
fn a_link_follows_the_renumbered_entry_that_links_back() {
    let project = merged(
        "- **Superseded by**: MEM-002\n",
        "Indent with spaces",
        "- **Supersedes**: MEM-001 (after the vote)\n",
    );

    project.ok("lint --fix --strict");

    has(
        project.read(MEM),
        "- **Supersedes**: MEM-003 (after the vote)\n",
    );
    let boot = project.ok("boot");
    has(&boot, "Deploy on Tuesdays");
    lacks(&boot, "Indent with tabs");
}

#[test]
fn a_link_that_could_mean_either_is_left_to_the_user() {
    let project = merged("", "Indent with spaces", "- **Supersedes**: MEM-001\n");
    let before = project.read(MEM);

    has(
        project.exits(1, "lint --fix --strict"),
        "MEM-002 names it and could mean either",
    );

    assert_eq!(project.read(MEM), before);
}

#[test]
fn a_link_that_could_mean_either_retires_neither() {
    let project = merged("", "Indent with spaces", "- **Supersedes**: MEM-001\n");

    let boot = project.ok("boot");

    has(&boot, "Deploy on Tuesdays");
    has(&boot, "Indent with tabs");
}

#[test]
fn a_mention_in_prose_is_left_to_the_user() {
    let project = merged("", "Makefiles are exempt from MEM-001", "");

    has(project.exits(1, "lint --fix --strict"), "could mean either");
}

#[test]
fn an_id_that_a_waiting_proposal_supersedes_is_left_to_the_user() {
    let project = Scratch::init("");
    project.append(MEM, &entry(1, "Indent with tabs", ""));
    project.ok(
        "memory propose --category decision --trigger T --content Spaces --reason R --supersedes 1",
    );
    project.append(MEM, &entry(1, "Deploy on Tuesdays", ""));

    has(
        project.exits(1, "lint --fix --strict"),
        "a waiting proposal names it",
    );
}
