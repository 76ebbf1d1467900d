//! Sparse checkouts: what git tracks keeps its row, though it is not on the disk.

use crate::scratch::{SKILLS_INDEX, Scratch, column, has, lacks};

const CONE: &str = "--cone Agent/skills/coding Agent/skills/deploy Agent/memory/coder";
const SPARSE_INDEX: &str =
    "--cone --sparse-index Agent/skills/coding Agent/skills/deploy Agent/memory/coder";
const NO_CONE: &str = "--no-cone '/*' '!/Agent/skills/planning/' '!/Agent/memory/writer/'";
const KINDS: [&str; 3] = [CONE, SPARSE_INDEX, NO_CONE];

fn full(flags: &str) -> Scratch {
    let project = Scratch::init(&format!("--track {flags}"));
    project.ok("add-persona writer -d Writes");
    project
}

fn narrowed(project: Scratch, patterns: &str) -> Scratch {
    project.commit();
    project.sh(&format!("git sparse-checkout set {patterns}"));

    assert!(!project.exists("Agent/skills/planning/SKILL.md"));
    project
}

fn sparse(patterns: &str) -> Scratch {
    narrowed(full(""), patterns)
}

fn paged(flags: &str) -> Scratch {
    let project = full(flags);
    for number in 0..200 {
        project.skill(
            &format!("Agent/skills/job-{number}"),
            "Use when the nightly export fails.",
            "Go.\n",
        );
    }

    project.ok("sync");
    narrowed(project, CONE)
}

#[track_caller]
fn assert_head_is_in_sync(project: &Scratch) {
    project.sh("git clone -q . ../whole; harness -C ../whole sync --check");
}

#[test]
fn the_indexes_are_in_sync() {
    for patterns in KINDS {
        let project = sparse(patterns);

        has(project.ok("sync --check"), "not checked out");
        project.ok("sync");

        assert_eq!(project.sh("git status --porcelain 2>/dev/null"), "");
    }
}

#[test]
fn lint_finds_nothing() {
    for patterns in KINDS {
        sparse(patterns).ok("lint --strict");
    }
}

#[test]
fn a_new_skill_joins_those_that_are_left_out() {
    for patterns in KINDS {
        let project = sparse(patterns);

        lacks(project.ok("add-skill deploy -d Ships."), "dropped");

        has(project.read(SKILLS_INDEX), "(deploy/SKILL.md)");
        has(project.read(SKILLS_INDEX), "(planning/SKILL.md): Use when");
        has(
            project.read("Agent/memory/INDEX.md"),
            "(writer/MEM.md): Writes",
        );
    }
}

#[test]
fn the_commit_hook_keeps_the_rows() {
    for patterns in KINDS {
        let project = narrowed(full("--connect git"), patterns);
        project.skill("Agent/skills/deploy", "Use it.", "Go.\n");

        project.commit();

        assert_eq!(project.sh("git status --porcelain 2>/dev/null"), "");
        assert_head_is_in_sync(&project);
    }
}

#[test]
fn the_hook_under_a_framework_keeps_the_rows() {
    sparse(CONE).sh("PRE_COMMIT=1 harness sync --staged");
}

#[test]
fn a_skill_that_was_deleted_loses_its_row() {
    let project = sparse(NO_CONE);

    project.sh("rm -r Agent/skills/coding; harness sync");

    lacks(project.read(SKILLS_INDEX), "coding");
}

#[test]
fn a_file_that_is_left_out_is_not_written_over() {
    let said = sparse(CONE).refuses("add-skill planning -d Mine.");

    has(said, "git sparse-checkout add Agent/skills/planning");
}

#[test]
fn a_layer_holds_though_its_record_is_left_out() {
    let project = full("");
    project.ok("skill shelve research");

    narrowed(project, CONE).ok("sync --check");
}

#[test]
fn links_that_are_left_out_are_not_made_again() {
    let project = full("");
    project.ok("connect --link-skills");

    narrowed(project, CONE).ok("sync --check");
}

#[test]
fn pages_that_are_left_out_stay_out() {
    let project = paged("");

    project.ok("sync");
    project.ok("lint --strict");

    assert!(!project.exists("Agent/skills/INDEX.d"));
}

#[test]
fn lint_sees_that_a_page_that_is_left_out_is_stale() {
    let project = paged("");
    project.skill("Agent/skills/deploy", "Use it.", "Go.\n");

    let rules = column(&project.json("lint")["diagnostics"], "rule");

    assert!(rules.contains(&"index-stale".to_owned()), "{rules:?}");
}

#[test]
fn a_page_that_must_change_is_checked_out_and_committed() {
    let project = paged("--connect git");

    // By its name, it joins the page of the others.
    has(project.ok("add-skill job-7a -d Ships."), "git add --sparse");
    project.sh("git add --sparse Agent/skills/job-7a; git commit -qm one");

    assert_head_is_in_sync(&project);
}

#[test]
fn a_page_for_a_new_topic_is_committed() {
    let project = paged("--connect git");

    project.ok("add-skill deploy -d Ships.");
    project.sh("git add Agent/skills/deploy; git commit -qm one");

    assert_head_is_in_sync(&project);
}

#[test]
fn the_boot_lists_what_is_left_out() {
    has(sparse(CONE).ok("boot"), "planning/SKILL.md");
}

#[test]
fn a_partial_clone_without_its_remote_is_refused() {
    let project = full("");
    project.commit();
    project.sh(&format!(
        "git config uploadpack.allowFilter true
         git clone -q --filter=blob:none --sparse file://$PWD ../thin
         cd ../thin; git sparse-checkout set {CONE}; git remote set-url origin ../gone"
    ));

    has(
        project.exits(2, "-C ../thin sync"),
        "git sparse-checkout add Agent",
    );
}

#[test]
fn an_ordinary_checkout_does_not_ask_git() {
    let mut project = sparse(CONE);
    project.env.insert("HARNESS_LOG", "debug".into());
    has(project.ok("sync --here"), "ls-files --stage -t");

    project.sh("git sparse-checkout disable");

    lacks(project.ok("sync --here"), "ls-files --stage -t");
}

#[test]
fn the_name_of_a_skill_that_is_left_out_is_taken_in_every_category() {
    let project = sparse(NO_CONE);

    let said = project.refuses("add-skill planning --category ops -d Plans");

    has(said, "the skill `planning` exists");
}
