//! Merges with no driver or hook of ours.

use super::*;

#[test]
fn two_new_skills_merge() {
    for language in ["en", "zh"] {
        let project = tracked(&format!("--lang {language}"));

        assert_merges_in_sync(&project, &adding("audit"), &adding("deploy"));

        has(project.read(OVERVIEW), "`audit`");
        has(project.read(OVERVIEW), "`deploy`");
    }
}

#[test]
fn two_removals_merge() {
    assert_merges_in_sync(&tracked(""), &removing("coding"), &removing("planning"));
}

#[test]
fn two_new_personas_merge() {
    assert_merges_in_sync(
        &tracked(""),
        "harness add-persona analyst -d Counts",
        "harness add-persona writer -d Writes",
    );
}

#[test]
fn a_new_last_persona_merges_with_a_new_first_skill() {
    assert_merges_in_sync(
        &tracked(""),
        "harness add-persona writer -d Writes",
        &adding("audit"),
    );
}

#[test]
fn skills_in_new_categories_merge() {
    assert_merges_in_sync(
        &tracked(""),
        &adding("zip --category build"),
        &adding("audit --category web"),
    );
}

#[test]
fn new_skills_merge_around_the_most_names_that_the_overview_gives() {
    for count in 5..=8 {
        assert_merges_in_sync(&flat_library(count), &adding("audit"), &adding("zip"));
    }
}

#[test]
fn removals_merge_around_the_most_names_that_the_overview_gives() {
    for count in 7..=9 {
        assert_merges_in_sync(&flat_library(count), &removing("coding"), &removing("test"));
    }
}

/// A change that takes the list to its next form rewrites every row, so it may conflict.
#[test]
fn a_clean_merge_is_in_sync_at_any_size() {
    let project = flat_library(10);
    let mut conflicts = 0;

    for number in 10..50 {
        if merge(&project, &adding("audit"), &adding("zip")) {
            project.ok("sync --check");
        } else {
            conflicts += 1;
        }

        project.sh("git reset -q --hard; git checkout -q main");
        project.sh(&adding(&format!("job-{number:03}")));
        project.commit();
    }

    has(project.read(SKILLS_INDEX), "INDEX.d/");
    assert!(conflicts <= 3, "{conflicts} of 40 merges had a conflict");
}

#[test]
fn new_skills_on_one_page_merge() {
    let project = flat_library(300);

    assert_merges_in_sync(&project, &adding("job-121-a"), &adding("job-125-a"));

    has(project.read(SKILLS_INDEX), "INDEX.d/");
}

#[test]
fn a_new_first_and_a_new_last_skill_merge_in_a_paged_library() {
    assert_merges_in_sync(&flat_library(300), &adding("audit"), &adding("zip"));
}

#[test]
fn new_skills_merge_whether_all_some_or_none_are_named() {
    for count in [100, 400, 900] {
        let project = library(count, |number| format!("team-{}/", number % 9));

        assert_merges_in_sync(
            &project,
            &adding("job-010-a --category team-1"),
            &adding("job-055-a --category team-1"),
        );
    }
}

#[test]
fn changes_merge_in_a_paged_library_with_categories() {
    let project = library(300, |number| format!("team-{}/", number % 7));

    assert_merges_in_sync(
        &project,
        &adding("audit --category team-3"),
        &removing("job-150"),
    );
}

#[test]
fn a_page_that_two_branches_fill_past_its_limit_is_in_sync() {
    let project = flat_library(60);
    let pages = || project.sh("ls Agent/skills/INDEX.d");
    let at_first = pages();

    // The page is one row short of full once the two last rows are taken back.
    let mut added = Vec::new();
    while pages() == at_first {
        added.push(format!("job-{:03}", 60 + added.len()));
        project.sh(&adding(added.last().unwrap()));
    }
    for name in added.iter().rev().take(2) {
        project.sh(&removing(name));
    }
    project.commit();

    assert_merges_in_sync(&project, &adding("job-00a"), &adding("job-03a"));

    project.sh("rm -r Agent/skills/INDEX.d; harness sync");
    assert_ne!(pages(), at_first);
}

#[test]
fn new_personas_merge_in_a_paged_index() {
    let project = Scratch::init("--track");
    for number in 0..40 {
        project.sh(&format!(
            "cp -r Agent/memory/coder Agent/memory/role-{number:02}"
        ));
    }
    project.ok("sync");
    project.commit();

    assert_merges_in_sync(
        &project,
        "harness add-persona analyst -d Counts",
        "harness add-persona writer -d Writes",
    );

    has(project.read("Agent/memory/INDEX.md"), "INDEX.d/");
}
