//! Memories, and the records that travel with a tree.

use super::*;

#[test]
fn links_follow_a_renumbered_entry() {
    let project = connected("");
    diverge(&project, remembering("Tabs"), |project| {
        remembering("Mondays")(project);
        supersede(project, 1, "Not as MEM-001 says; give SHMEM-1 mem 1 GB");
    });

    project.sh(MERGE);

    assert_eq!(
        entries(&project),
        [
            "MEM-001 Tabs",
            "MEM-003 Mondays",
            "MEM-002 Not as MEM-003 says; give SHMEM-1 mem 1 GB"
        ]
    );
    has(project.read(MEM), "**Supersedes**: MEM-003");
    assert_true_tree(&project);
}

#[test]
fn a_later_commit_of_a_rebase_finds_its_renumbered_entry() {
    let project = with_two_of_each("");
    supersede(&project, 1, "Spaces");
    project.commit();

    project.sh("rm -r Agent/.harness/local; git rebase theirs");

    assert_eq!(
        entries(&project),
        ["MEM-001 周二发布", "MEM-002 Tabs", "MEM-003 Spaces"]
    );
    has(project.read(MEM), "**Supersedes**: MEM-002");
    assert_true_tree(&project);
}

#[test]
fn a_branch_that_goes_on_after_it_was_merged_merges_again() {
    let project = with_two_of_each("");
    project.sh(&format!(
        "{MERGE}; git checkout -q theirs; rm -r Agent/.harness/local"
    ));
    supersede(&project, 1, "Fridays");
    project.commit();

    project.sh("git merge --no-edit ours");

    assert_eq!(
        entries(&project),
        ["MEM-001 Tabs", "MEM-002 周二发布", "MEM-003 Fridays"]
    );
    has(project.read(MEM), "**Supersedes**: MEM-002");
    assert_true_tree(&project);
}

#[test]
fn an_entry_that_was_cherry_picked_is_not_doubled() {
    let project = with_two_of_each("");

    project.sh(&format!("git cherry-pick theirs; {MERGE}"));

    assert_eq!(entries(&project), ["MEM-001 Tabs", "MEM-002 周二发布"]);
}

#[test]
fn the_next_id_follows_the_merged_ones() {
    let project = connected("");
    diverge(&project, remembering("Tabs"), |project| {
        remembering("Mondays")(project);
        remembering("Cents")(project);
    });

    project.sh(MERGE);

    assert_eq!(project.json(&Scratch::remembering("Next"))["id"], "MEM-004");
}

#[test]
fn an_entry_edited_on_both_sides_is_a_conflict_beside_the_new_ones() {
    let project = connected("");
    remembering("Old")(&project);
    project.commit();
    let change = |name: &'static str| {
        move |project: &Scratch| {
            project.replace(MEM, ": Old", &format!(": Edited by {name}"));
            remembering(name)(project);
        }
    };
    diverge(&project, change("us"), change("them"));

    assert_eq!(conflicts(&project).trim(), MEM);

    let memory = project.read(MEM);
    has(
        &memory,
        "by us\n=======\n- **Content**: Edited by them\n>>>>>>> ",
    );
    assert_eq!(memory.matches("<<<<<<<").count(), 1);
    has(memory.split_once("MEM-003").unwrap().1, ": them\n");
}

#[test]
fn an_entry_that_one_side_removed_and_the_other_edited_is_a_conflict() {
    let project = connected("");
    let empty = project.read(MEM);
    remembering("Old")(&project);
    project.commit();
    diverge(
        &project,
        |project| project.write(MEM, &empty),
        |project| project.replace(MEM, ": Old", ": Edited"),
    );

    assert_eq!(conflicts(&project).trim(), MEM);

    has(project.read(MEM), ": Edited");
}

#[test]
fn rules_and_remarks_beside_new_entries_survive() {
    let project = connected("");
    diverge(
        &project,
        |project| {
            project.append(MEM, "Our rule.\n");
            remembering("Tabs")(project);
        },
        |project| {
            remembering("Mondays")(project);
            project.replace(MEM, "## Entries", "Never break MEM-001.\n\n## Entries");
        },
    );

    project.sh(MERGE);

    has(project.read(MEM), "Never break MEM-002.");
    has(project.read(MEM), "Our rule.");
    assert_eq!(entries(&project), ["MEM-001 Tabs", "MEM-002 Mondays"]);
}

#[test]
fn crlf_and_a_byte_order_mark_outlast_a_merge() {
    let project = connected("");
    for path in [MEM, SKILLS_INDEX] {
        project.write(
            path,
            format!("\u{feff}{}", project.read(path).replace('\n', "\r\n")),
        );
    }
    project.commit();
    let change = |name: &'static str| {
        move |project: &Scratch| {
            adding(name)(project);
            remembering(name)(project);
        }
    };
    diverge(&project, change("beta"), change("alpha"));

    project.sh(MERGE);

    for text in [MEM, SKILLS_INDEX].map(|path| project.read(path)) {
        assert!(text.starts_with('\u{feff}') && text.contains("alpha"));
        lacks(text.replace("\r\n", ""), "\n");
    }
    assert_true_tree(&project);
}

#[test]
fn an_example_in_evo_keeps_its_id_while_entries_there_merge() {
    let path = "Agent/memory/coder/EVO.md";
    let project = connected("");
    let before = project.read(path);
    diverge(
        &project,
        |project| project.append(path, "\n### MEM-001\n- Content: Ours\n"),
        |project| project.append(path, "\n### MEM-001\n- Content: Theirs\n"),
    );

    project.sh(MERGE);

    let added = "\n### MEM-001\n- Content: Ours\n\n### MEM-002\n- Content: Theirs\n";
    assert_eq!(project.read(path), before + added);
}

#[test]
fn the_layers_of_different_skills_merge() {
    let project = connected("");
    adding("alpha")(&project);
    adding("beta")(&project);
    project.commit();
    diverge(
        &project,
        |project| drop(project.ok("skill pin beta")),
        |project| drop(project.ok("skill shelve alpha")),
    );

    project.sh(MERGE);

    assert_eq!(
        column(&project.json("skill list")["skills"], "layer")[..2],
        ["dormant", "hot"]
    );
    assert_true_tree(&project);
}

#[test]
fn one_proposal_made_on_both_sides_waits_once() {
    let project = connected("");
    let propose = |project: &Scratch| {
        project.ok("memory propose --category decision --trigger T --content Tabs --reason R");
    };
    diverge(&project, propose, propose);

    project.sh(MERGE);

    project.ok("memory review --accept all");
    assert_eq!(entries(&project), ["MEM-001 Tabs"]);
}
