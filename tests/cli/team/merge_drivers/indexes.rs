//! Indexes and pages in a merge, a rebase, a cherry-pick and a stash.

use super::*;

/// Wine's shell misreads how git for Windows quotes an apostrophe.
const ODD_FOLDER: &str = if cfg!(wine) {
    "my [new] app"
} else {
    "my [new] app's"
};

#[test]
fn neighbouring_rows_and_equal_ids_merge() {
    for language in ["en", "zh"] {
        let project = with_two_of_each(&format!("--lang {language}"));

        has(project.sh(MERGE), "that of `theirs` is now MEM-002");

        assert_eq!(entries(&project), ["MEM-001 Tabs", "MEM-002 周二发布"]);
        assert_eq!(project.sh("git status --porcelain"), "");
        assert_true_tree(&project);
    }
}

#[test]
fn a_rebase_renumbers_the_commit_that_it_moves() {
    let project = with_two_of_each("");

    project.sh("git rebase theirs");

    assert_eq!(entries(&project), ["MEM-001 周二发布", "MEM-002 Tabs"]);
    assert_true_tree(&project);
}

#[test]
fn a_cherry_pick_merges() {
    let project = with_two_of_each("");

    project.sh("git cherry-pick theirs");

    assert_eq!(entries(&project), ["MEM-001 Tabs", "MEM-002 周二发布"]);
    assert_true_tree(&project);
}

#[test]
fn a_popped_stash_keeps_the_row_of_its_untracked_skill() {
    let project = with_two_of_each("");
    start_branch(&project, "draft");
    adding("beta-draft")(&project);
    remembering("Drafted")(&project);

    project.sh("git add Agent/.harness; git stash -u; git checkout -q ours; git stash pop");

    assert_eq!(entries(&project), ["MEM-001 Tabs", "MEM-002 Drafted"]);
    assert_true_tree(&project);
}

#[test]
fn a_merge_in_a_linked_worktree_uses_the_driver() {
    let project = with_two_of_each("");

    project.sh(&format!(
        "git checkout -q main; git worktree add -q ../side ours; cd ../side; {MERGE}; harness sync --check"
    ));

    has(project.read(&format!("../side/{MEM}")), "MEM-002");
}

#[track_caller]
fn assert_generated_again_when_it_outgrows_its_budget(command: &str) {
    let project = Scratch::empty();
    project.ok(&format!("init \"{ODD_FOLDER}\" --track --connect git"));
    project.commit();
    let add = |project: &Scratch, prefix: &str| {
        for number in 0..8 {
            let folder = format!("{ODD_FOLDER}/Agent/skills/{prefix}-{number}");
            project.skill(
                &folder,
                &"Use when a long report is due. ".repeat(8),
                "Do it.\n",
            );
        }
    };
    diverge(
        &project,
        |project| add(project, "our"),
        |project| add(project, "their"),
    );
    let index = format!("{ODD_FOLDER}/{SKILLS_INDEX}");
    lacks(project.read(&index), "…");

    project.sh(command);

    has(project.read(&index), "…");
    project.ok(&format!("-C \"{ODD_FOLDER}\" sync --check"));
}

#[test]
fn an_index_that_outgrows_its_budget_is_generated_again_in_any_folder() {
    assert_generated_again_when_it_outgrows_its_budget(MERGE);
}

#[test]
#[cfg_attr(wine, ignore = "the git that we build for Wine is older than 2.44")]
fn so_it_is_in_a_rebase_and_a_cherry_pick() {
    assert_generated_again_when_it_outgrows_its_budget("git rebase theirs");
    assert_generated_again_when_it_outgrows_its_budget("git cherry-pick theirs");
}

#[test]
fn neighbouring_rows_on_a_page_merge() {
    let project = connected("");
    add_many_skills(&project, "report", 90);
    project.commit();
    diverge(&project, adding("report-10b"), adding("report-10a"));

    project.sh(MERGE);

    assert!(project.exists("Agent/skills/INDEX.d"));
    assert_true_tree(&project);
}

#[test]
fn a_merge_that_needs_new_pages_keeps_every_row_and_says_so() {
    let project = connected("");
    diverge(
        &project,
        |project| add_many_skills(project, "our", 25),
        |project| add_many_skills(project, "their", 25),
    );
    assert!(!project.exists("Agent/skills/INDEX.d"));

    has(project.sh(MERGE), "run `harness sync` afterwards");

    assert_eq!(project.read(SKILLS_INDEX).matches("[our-").count(), 25);
    assert_eq!(project.read(SKILLS_INDEX).matches("[their-").count(), 25);
}

#[test]
fn new_personas_merge() {
    let project = connected("");
    let persona = |name: &'static str| {
        move |project: &Scratch| {
            project.ok(&format!("add-persona {name} --description Works"));
        }
    };
    diverge(&project, persona("writer"), persona("tester"));

    project.sh(MERGE);

    assert_true_tree(&project);
}

#[test]
fn the_users_text_around_a_region_merges() {
    let project = with_two_of_each("");
    project.write(
        SKILLS_INDEX,
        "Above.\n\n".to_owned() + &project.read(SKILLS_INDEX),
    );
    project.commit();
    project.sh("git checkout -q theirs");
    project.append(SKILLS_INDEX, "\nBelow.\n");
    project.commit();

    project.sh(&format!("git checkout -q ours; {MERGE}"));

    let index = project.read(SKILLS_INDEX);
    assert!(
        index.starts_with("Above.\n") && index.ends_with("\nBelow.\n"),
        "{index}"
    );
    project.ok("sync --check");
}

#[test]
fn a_conflict_in_the_users_text_stays_one_in_their_style() {
    let project = connected("");
    project.sh("git config merge.conflictStyle diff3");
    project.append(SKILLS_INDEX, "\nOld.\n");
    project.commit();
    let change = |name: &'static str| {
        move |project: &Scratch| {
            adding(name)(project);
            project.replace(SKILLS_INDEX, "Old.", &format!("Try {name}."));
        }
    };
    diverge(&project, change("beta"), change("alpha"));

    assert_eq!(conflicts(&project).trim(), SKILLS_INDEX);

    let index = project.read(SKILLS_INDEX);
    has(&index, "Try beta.\n||||||| ");
    has(&index, "\nOld.\n=======\nTry alpha.\n>>>>>>> ");
    has(&index, "is due.\n- [beta]");
}

#[test]
fn a_line_that_was_typed_into_a_region_is_moved_out_with_a_word() {
    let project = Scratch::init("--track");
    project.commit();
    let typing = |project: &Scratch| {
        adding("bravo")(project);
        project.type_in_region(SKILLS_INDEX, "Ask before a deploy.");
    };
    diverge(&project, adding("beta"), typing);
    project.ok("connect git");

    has(project.sh(&format!("{MERGE} 2>&1")), "is kept outside them");

    has(project.read(SKILLS_INDEX), "Ask before a deploy.");
}
