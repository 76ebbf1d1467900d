//! Taking changes back after other work, and what the history keeps.

use crate::scratch::{SKILLS_INDEX, Scratch, column, has, lacks};

/// The id of the newest change whose command starts like this.
fn id_of(project: &Scratch, command: &str) -> u64 {
    let history = project.json("undo --list");
    let mut changes = history["changes"].as_array().unwrap().iter();
    let change = changes.find(|change| change["command"].as_str().unwrap().starts_with(command));
    change.unwrap()["id"].as_u64().unwrap()
}

fn undo(project: &Scratch, command: &str) -> String {
    format!("undo {}", id_of(project, command))
}

/// Fills the history with copies of its newest entry.
fn repeat_newest_change(project: &Scratch, times: u64) {
    let newest = id_of(project, "");
    let entry = project.bytes(&format!("Agent/.harness/local/journal/{newest:06}"));
    for id in newest + 1..=newest + times {
        project.write(&format!("Agent/.harness/local/journal/{id:06}"), &entry);
    }
}

#[test]
fn a_removed_skill_comes_back_after_the_indexes_have_changed() {
    let project = Scratch::init("");
    project.ok("skill remove test --yes");
    project.ok("add-skill review -d Use.");
    project.append(SKILLS_INDEX, "Mine.\n");

    project.ok(&undo(&project, "skill remove"));

    for part in ["test/SKILL.md", "review/SKILL.md", "Mine."] {
        has(project.read(SKILLS_INDEX), part);
    }
    project.ok("sync --check");
}

#[test]
fn a_removed_skill_comes_back_with_its_pin_and_its_links() {
    let project = Scratch::init("");
    project
        .sh("harness connect --link-skills; harness skill pin test; harness skill remove test -y");
    project.sh("harness skill pin coding; harness add-skill review -d Use.");

    project.ok(&undo(&project, "skill remove"));

    let layers = column(&project.json("skill list")["skills"], "layer");
    assert_eq!(layers.iter().filter(|layer| *layer == "hot").count(), 2);
    assert!(project.exists(".claude/skills/test"));
    project.ok("sync --check");
}

#[test]
fn a_removed_persona_comes_back_as_the_default_after_other_work() {
    let project = Scratch::init("");
    project.sh("harness add-persona writer -d Writes.; harness persona remove coder --yes");
    project.sh("harness add-persona zed -d Edits.; harness connect --link-skills");

    project.ok(&undo(&project, "persona remove"));

    assert_eq!(project.json("persona list")["in_use"], "coder");
    project.ok("sync --check");
}

#[test]
fn undoing_a_rename_after_other_work_corrects_the_users_own_row_again() {
    let project = Scratch::init("");
    project.append(SKILLS_INDEX, "\n- [Mine](test/SKILL.md)\n");
    project.sh("harness sync; harness skill rename test check; harness add-skill review -d Use.");

    project.ok(&undo(&project, "skill rename"));

    has(project.read(SKILLS_INDEX), "[Mine](test/SKILL.md)");
    project.ok("sync --check");
}

#[test]
fn a_removal_is_not_undone_over_a_new_skill_of_that_name() {
    let project = Scratch::init("");
    project.sh("harness skill remove test --yes; harness add-skill test -d Mine.");

    has(
        project.refuses(&undo(&project, "skill remove")),
        "test/SKILL.md: it has changed since",
    );
}

#[test]
fn syncs_do_not_push_a_removal_out_of_the_history() {
    let project = Scratch::init("");
    project.ok("skill remove test --yes");
    project.sh("rm -r Agent/skills/planning; harness sync");
    repeat_newest_change(&project, 120);

    project.sh("rm -r Agent/skills/research; harness sync");

    assert_eq!(
        project.json("undo --list")["changes"]
            .as_array()
            .unwrap()
            .len(),
        102
    );
    project.ok(&undo(&project, "skill remove"));
}

#[test]
fn a_removal_that_leaves_the_history_is_named() {
    let project = Scratch::init("");
    project.sh("harness skill remove test --yes; harness add-skill a -d Use.");
    repeat_newest_change(&project, 98);

    has(
        project.ok("add-skill b -d Use."),
        "`harness skill remove test` of",
    );

    lacks(project.ok("undo --list"), "remove");
}

#[test]
fn a_plain_undo_passes_over_the_sync_of_a_commit() {
    let project = Scratch::init("--track --connect git");
    project.ok("skill remove test --yes");
    project.skill("Agent/skills/deploy", "Use it.", "");
    project.commit();

    has(project.ok("undo"), "Undid `harness skill remove test`");
}

#[test]
fn an_unfinished_change_of_a_newer_format_is_left_alone() {
    let project = Scratch::init("");
    project.write("Agent/.harness/local/journal/pending", "{\"format\":2}\n");

    has(
        project.refuses("add-skill deploy -d Use."),
        "it has format 2",
    );

    assert!(project.exists("Agent/.harness/local/journal/pending"));
}

#[test]
fn an_entry_can_be_distilled_again_once_that_is_undone() {
    let project = Scratch::init("");
    project.ok(&Scratch::remembering("Clear the cache").replace("decision", "solution"));
    project.sh("for i in 1 2 3; do harness memory search cache; done");
    let first = project.json("memory distill")["proposals"].clone();

    project.ok("undo");

    assert_eq!(first.as_array().unwrap().len(), 1);
    assert_eq!(project.json("memory distill")["proposals"], first);
}

#[test]
fn undoing_an_isolation_needs_consent() {
    let project = Scratch::init("");
    project.ok("skill isolate test --reason Unsafe");

    has(project.refuses("undo"), "let agents use that skill again");
}

#[test]
#[cfg_attr(windows, ignore = "needs symbolic links")]
fn undoing_the_isolation_of_a_linked_skill_needs_consent() {
    let project = Scratch::init("");
    project.skill("common/deploy", "Use it.", "");
    project.sh("ln -s ../../common/deploy Agent/skills/deploy");
    project.ok("skill isolate deploy --reason Unsafe");

    has(project.refuses("undo"), "let agents use that skill again");
}

#[test]
fn undoing_init_leaves_nothing() {
    let project = Scratch::init("");

    project.ok("undo");

    assert_eq!(project.sh("ls -A"), ".git\n");
}

#[test]
fn undoing_a_new_reason_for_an_isolation_needs_no_consent() {
    let project = Scratch::init("");
    project.ok("skill isolate test --reason One");
    project.ok("skill isolate test --reason Two");

    project.ok("undo");

    has(project.refuses("skill release test"), "isolated as \"One\"");
}
