//! Reading a MEM.md, adding to it, and the ids that entries get.

use super::fixtures::{add, entry, listed};
use crate::scratch::{MEM, Scratch, has};

const HAND_TYPED_ENTRIES: &str = "\nExample: <!--\n### MEM-090\n-->\n\n\
                                  **MEM-004**\n- Content: a\n\n\
                                  ### 2. MEM-005\n- Content: b\n";

/// A Chinese memory with CRLF endings, whose last entry is MEM-007.
fn hand_made() -> Scratch {
    let mut project = Scratch::copy_of("tests/fixtures/handmade-zh");
    project
        .env
        .insert("HARNESS_NOW", "2030-01-31T12:00:00Z".into());

    project.write(MEM, project.read(MEM).replace('\n', "\r\n"));
    project
}

/// Two branches have each added an entry, and the merge has stopped at the conflict.
fn in_a_merge() -> Scratch {
    let project = Scratch::init("--track");
    project.commit();

    project.sh("add() {
            harness memory add --yes --category decision --trigger $1 --content $1 --reason r
            git add -A; git commit -qm $1
            rm -r Agent/.harness/local
        }
        git checkout -qb other; add alpha
        git checkout -q main; add gamma
        git merge other || true");
    project
}

#[test]
fn the_dates_of_a_hand_made_file_are_read() {
    assert_eq!(
        listed(&hand_made(), "date"),
        ["2026-07-21", "2026-08-03", "2026-09-14"]
    );
}

#[test]
fn a_hand_made_file_is_extended_in_its_own_language_and_line_endings() {
    let project = hand_made();
    let before = project.read(MEM);

    add(&project, "a\n### MEM-9");

    let added = "\n### MEM-008\n\n\
                 - **类别**：可复用方案\n\
                 - **触发条件**：When rounding invoices\n\
                 - **内容**：\n\n  ```text\n  a\n  ### MEM-9\n  ```\n\n\
                 - **理由**：Audit\n\
                 - **时间**：2030-01-31\n";
    assert_eq!(project.read(MEM), before + &added.replace('\n', "\r\n"));
}

#[test]
fn a_chinese_question_finds_its_entry() {
    let found = hand_made().json("memory search 金额怎么存");

    assert_eq!(found["entries"][0]["id"], "MEM-001");
}

#[test]
fn hand_typed_headings_count_and_an_example_does_not() {
    let project = Scratch::init("");

    project.append(MEM, HAND_TYPED_ENTRIES);

    assert_eq!(listed(&project, "id"), ["MEM-004", "MEM-005"]);
}

#[test]
fn adding_needs_consent() {
    let project = Scratch::init("");

    let said = project.refuses(&format!("memory add {}", entry("x")));

    has(said, "--yes");
}

#[test]
fn an_entry_that_repeats_another_is_not_added() {
    let project = Scratch::init("");
    add(&project, "Round half to even");

    let repeated = entry("round half to even!");
    let said = project.exits(1, &format!("memory add --yes {repeated}"));

    has(said, "MEM-001");
}

#[test]
fn parallel_writers_get_distinct_ids() {
    let project = Scratch::init("");

    project.sh(&format!(
        "for i in $(seq 12); do harness memory add --yes --force {} & done; wait",
        entry("same")
    ));

    let expected: Vec<_> = (1..=12).map(|number| format!("MEM-{number:03}")).collect();
    assert_eq!(listed(&project, "id"), expected);
}

#[test]
fn the_id_of_a_deleted_entry_is_not_used_again() {
    let project = hand_made();
    let before = project.read(MEM);
    add(&project, "a");

    project.write(MEM, before);

    assert_eq!(add(&project, "b"), "MEM-009");
}

#[test]
fn an_id_that_was_typed_by_hand_is_not_used_again() {
    let project = Scratch::init("");
    let before = project.read(MEM);
    project.append(MEM, HAND_TYPED_ENTRIES);
    project.ok("sync");

    project.write(MEM, before);

    assert_eq!(add(&project, "c"), "MEM-006");
}

#[test]
fn the_id_of_an_undone_entry_is_not_used_again() {
    let project = Scratch::init("");
    add(&project, "c");

    project.ok("undo");

    assert_eq!(add(&project, "c"), "MEM-002");
}

#[test]
fn two_branches_that_add_entries_conflict_only_in_the_memory_itself() {
    let conflicts = in_a_merge().sh("git diff --name-only --diff-filter=U");

    assert_eq!(conflicts.trim(), MEM);
}

#[test]
fn two_branches_entries_survive_a_merge_that_keeps_both_sides() {
    let project = in_a_merge();
    project.sh(&format!(
        "sed -i.old '/^[<=>]\\{{7\\}}/d' {MEM}; rm {MEM}.old"
    ));
    has(project.ok("lint"), "MEM-001 has the fields of two entries");

    project.ok("lint --fix --strict");

    assert_eq!(listed(&project, "id"), ["MEM-001", "MEM-002"]);
    assert_eq!(listed(&project, "content"), ["gamma", "alpha"]);
    assert_eq!(project.read(MEM).matches("- **Reason**: r\n").count(), 2);
}
