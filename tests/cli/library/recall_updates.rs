//! After any change, the recall index that is updated in part answers as a new one does.

use std::fs;
use std::thread::sleep;
use std::time::Duration;

use serde_json::Value;

use crate::scratch::{Scratch, has, lacks};

const CACHE: &str = "Agent/.harness/local/cache";
const SEARCH: &str = "recall --all --limit 200 'tune slow queries, bake bread and prune roses'";
const TOPICS: [&str; 4] = ["Tune queries", "Bake bread", "Prune roses", "Slow cooking"];
const FIRST: &str = "Agent/skills/topic-0/SKILL.md";

/// Forty skills with many equal scores, all in the cache.
fn indexed_library() -> Scratch {
    let project = Scratch::init("--track");
    for number in 0..40 {
        write_topic(&project, number, "# Steps\n\nGo slow.\n");
    }
    project.ok("sync");

    // A cache distrusts what was written a moment ago.
    sleep(Duration::from_millis(100));
    project.json(SEARCH);
    project
}

fn write_topic(project: &Scratch, number: usize, body: &str) {
    let folder = format!("Agent/skills/topic-{number}");
    project.skill(&folder, TOPICS[number % TOPICS.len()], body);
}

fn logged_search(project: &Scratch) -> String {
    project.sh(&format!("HARNESS_LOG=debug harness {SEARCH}"))
}

/// The answer without any cache. The cache is left as it was.
fn rebuilt_answer(project: &Scratch) -> Value {
    project.sh(&format!("mv {CACHE} ../kept"));
    let answer = project.json(SEARCH);
    project.sh(&format!("rm -r {CACHE}; mv ../kept {CACHE}"));
    answer
}

/// Returns the log of the search that made the update.
#[track_caller]
fn assert_updates_in_part(project: &Scratch) -> String {
    let log = logged_search(project);

    lacks(&log, "building the recall index");
    assert_eq!(project.json(SEARCH), rebuilt_answer(project));
    log
}

#[test]
fn only_the_edited_skill_is_analysed() {
    let project = indexed_library();

    project.replace(FIRST, "Tune queries", "Bake rye bread");

    has(assert_updates_in_part(&project), "is missing 1 of");
}

#[test]
fn new_triggers_count() {
    let project = indexed_library();

    project.replace(
        FIRST,
        "description:",
        "triggers: [prune roses]\ndescription:",
    );

    assert_updates_in_part(&project);
}

#[test]
fn an_edit_that_keeps_the_size_and_the_time_counts() {
    let project = indexed_library();

    project.sh(&format!("cp -p {FIRST} ../before"));
    project.replace(FIRST, "Tune queries", "Bake a bread");
    project.sh(&format!("touch -r ../before {FIRST}"));

    has(assert_updates_in_part(&project), "is missing 1 of");
}

#[test]
fn skills_may_come_go_and_move() {
    let project = indexed_library();
    project.skill("../spare", "Bake bread", "");

    for change in [
        "mv ../spare Agent/skills/topic-1/spare",
        "rm -r Agent/skills/topic-2",
        "mkdir Agent/skills/food; mv Agent/skills/topic-5 Agent/skills/food",
        "harness skill rename topic-3 a-first",
        "harness skill archive topic-6",
        "harness skill isolate topic-7 --reason doubtful",
        "harness skill restore topic-6",
        "mkdir -p .claude/skills; mv Agent/skills/topic-8 .claude/skills",
    ] {
        project.sh(change);

        assert_updates_in_part(&project);
    }
}

#[test]
fn edits_that_pile_up_are_merged_into_the_main_index() {
    let project = indexed_library();

    let mut logs = String::new();
    for number in 0..20 {
        write_topic(&project, number, "Roses need bread.\n");
        let log = logged_search(&project);

        has(&log, "is missing 1 of");
        logs += &log;
    }

    assert_eq!(logs.matches("merging 17 changed skills").count(), 1);
    assert_updates_in_part(&project);
}

#[test]
fn a_switch_of_branches_and_back_counts() {
    let project = indexed_library();
    project.commit();
    project.sh("git switch -qc other");
    for number in 15..45 {
        write_topic(&project, number, "Roses need bread.\n");
    }
    project.commit();

    for branch in ["other", "main", "other"] {
        project.sh(&format!("git switch -q {branch}"));

        assert_updates_in_part(&project);
    }
}

#[test]
fn a_cache_file_that_is_cut_short_changes_no_answer() {
    let project = indexed_library();

    for (name, tenths) in [
        ("recall", 1),
        ("recall", 9),
        ("recall-recent", 1),
        ("recall-recent", 9),
    ] {
        project.append(FIRST, "Bread.\n");
        project.json(SEARCH);

        let path = format!("{CACHE}/{name}");
        let bytes = project.bytes(&path);
        project.write(&path, &bytes[..bytes.len() * tenths / 10]);
        assert_eq!(project.json(SEARCH), rebuilt_answer(&project));

        project.append(FIRST, "Roses.\n");
        assert_eq!(project.json(SEARCH), rebuilt_answer(&project));
    }
}

#[test]
fn recent_changes_to_another_main_index_are_not_used() {
    let project = indexed_library();
    let first_main = project.bytes(&format!("{CACHE}/recall"));
    project.sh(&format!("rm -r Agent/skills/topic-1 {CACHE}/recall"));
    project.json(SEARCH);
    project.append(FIRST, "Bread.\n");
    project.json(SEARCH);

    // As a slow command would, which started before all this.
    project.write(&format!("{CACHE}/recall"), first_main);

    assert_updates_in_part(&project);
}

#[test]
fn searches_at_the_same_time_all_answer_rightly() {
    let project = indexed_library();
    project.append(FIRST, "Bread.\n");

    let answers = std::thread::scope(|scope| {
        let searches = [(); 4].map(|()| scope.spawn(|| project.json(SEARCH)));
        searches.map(|search| search.join().unwrap())
    });

    assert_eq!(answers.to_vec(), vec![rebuilt_answer(&project); 4]);
}

#[test]
fn an_update_that_cannot_be_stored_still_counts() {
    let project = indexed_library();
    fs::create_dir(project.root.join(CACHE).join("recall-recent")).unwrap();

    project.append(FIRST, "Bread.\n");

    has(
        assert_updates_in_part(&project),
        "recall-recent: not stored",
    );
}
