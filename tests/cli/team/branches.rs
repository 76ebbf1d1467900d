//! Branches that are merged with no driver or hook of ours, as on a forge.

use crate::scratch::{SKILLS_INDEX, Scratch, has, lacks};

const OVERVIEW: &str = "Agent/INDEX.md";
const DESCRIPTION: &str =
    "Use when the nightly export of this service fails, or its report is late.";

fn tracked(flags: &str) -> Scratch {
    let project = Scratch::init(&format!("--track {flags}"));
    project.commit();
    project
}

/// The five skills of a new tree, and `count` more that are named `job-000` and so on.
fn library(count: usize, category: fn(usize) -> String) -> Scratch {
    let project = Scratch::init("--track");
    for number in 0..count {
        let folder = format!("Agent/skills/{}job-{number:03}", category(number));
        project.skill(&folder, DESCRIPTION, "");
    }

    project.ok("sync");
    project.commit();
    project
}

fn flat_library(count: usize) -> Scratch {
    library(count, |_| String::new())
}

fn adding(name: &str) -> String {
    format!("harness add-skill {name} -d '{DESCRIPTION}'")
}

fn removing(name: &str) -> String {
    format!("harness skill remove {name} --yes")
}

/// Runs each script on a branch of its own, and merges the two. True if git had no conflict.
fn merge(project: &Scratch, one: &str, other: &str) -> bool {
    for (branch, script) in [("one", one), ("other", other)] {
        project.sh(&format!(
            "git checkout -qB {branch} main; git clean -fdq; {script}"
        ));
        project.commit();
    }
    project
        .call("git", &["merge", "--no-edit", "one"], "")
        .status
        == 0
}

#[track_caller]
fn assert_merges_in_sync(project: &Scratch, one: &str, other: &str) {
    assert!(merge(project, one, other), "{}", project.sh("git diff"));
    project.ok("sync --check");
}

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
fn changes_merge_in_a_paged_library_with_categories() {
    let project = library(300, |number| format!("team-{}/", number % 7));

    assert_merges_in_sync(
        &project,
        &adding("audit --category team-3"),
        &removing("job-010"),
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

const STYLES: [&str; 3] = ["merge", "diff3", "zdiff3"];

fn with_conflict_style(project: Scratch, style: &str) -> Scratch {
    project.sh(&format!("git config merge.conflictStyle {style}"));
    project
}

#[track_caller]
fn assert_sync_repairs(project: &Scratch) {
    project.exits(1, "sync --check");

    lacks(project.ok("sync"), "Agent/INDEX.md:");

    project.ok("lint --strict");
    for text in project.files().values() {
        for marker in ["<<<<<<<", "|||||||", "=======", ">>>>>>>"] {
            lacks(text, marker);
        }
    }
}

#[test]
fn sync_repairs_neighbouring_rows_in_each_style() {
    for style in STYLES {
        let project = with_conflict_style(tracked(""), style);
        assert!(!merge(&project, &adding("deploy-a"), &adding("deploy-b")));

        assert_sync_repairs(&project);

        has(project.read(SKILLS_INDEX), "(deploy-a/SKILL.md)");
        has(project.read(SKILLS_INDEX), "(deploy-b/SKILL.md)");
    }
}

#[test]
fn sync_repairs_longer_markers() {
    let project = tracked("");
    project.write(".git/info/attributes", "*.md conflict-marker-size=12\n");
    assert!(!merge(&project, &adding("deploy-a"), &adding("deploy-b")));

    assert_sync_repairs(&project);
}

#[test]
fn sync_repairs_a_conflict_that_is_half_settled() {
    let project = tracked("");
    assert!(!merge(&project, &adding("deploy-a"), &adding("deploy-b")));
    project.replace(SKILLS_INDEX, "<<<<<<< HEAD\n", "");

    assert_sync_repairs(&project);
}

#[test]
fn sync_repairs_pages_that_both_branches_added() {
    let importing = |name: &str| {
        format!(
            "for n in $(seq 70); do mkdir Agent/skills/{name}-$n; \
             printf -- '---\\nname: {name}-%s\\ndescription: {DESCRIPTION}\\n---\\nGo.\\n' $n \
             > Agent/skills/{name}-$n/SKILL.md; done; harness sync"
        )
    };

    for style in STYLES {
        let project = with_conflict_style(tracked(""), style);
        assert!(!merge(&project, &importing("api"), &importing("job")));

        assert_sync_repairs(&project);
    }
}

#[test]
fn sync_repairs_two_first_changes_to_a_released_tree() {
    for style in STYLES {
        let project = with_conflict_style(released(), style);
        project.sh("git add -Af; git rm -rq --cached Agent/.harness/local; git commit -qm old");
        assert!(!merge(&project, &adding("audit"), &adding("zip")));

        lacks(project.ok("sync"), "INDEX.md:");

        lacks(project.read(OVERVIEW), "- Skills:");
        lacks(project.read(OVERVIEW), "=======");
    }
}

#[test]
fn a_conflict_across_the_edge_keeps_the_users_lines_and_is_named() {
    let with_note = |name: &str| format!("{}; echo Ask {name}. >> {SKILLS_INDEX}", adding(name));

    for style in STYLES {
        let project = with_conflict_style(tracked(""), style);
        assert!(!merge(&project, &with_note("yak"), &with_note("zip")));

        has(
            project.ok("sync"),
            "this merge conflict is in your own text",
        );

        let index = project.read(SKILLS_INDEX);
        let (region, below) = index.split_once("<!-- harness:end skills -->\n").unwrap();
        lacks(region, "=======");
        has(region, "(yak/SKILL.md)");
        has(below, "<<<<<<< HEAD\nAsk zip.\n");
        has(below, "=======\nAsk yak.\n>>>>>>> one\n");
    }
}

#[test]
fn a_conflict_with_our_marker_on_one_side_is_refused_by_its_line() {
    let project = tracked("");
    let end = "<!-- harness:end skills -->\n";
    project.replace(
        SKILLS_INDEX,
        end,
        &format!("<<<<<<< HEAD\n{end}=======\nMine\n>>>>>>> one\n"),
    );

    has(
        project.refuses("sync"),
        "the sides of this merge conflict differ",
    );
    has(project.exits(1, "lint"), "index-damaged");
}

fn released() -> Scratch {
    Scratch::copy_of("tests/fixtures/format-1")
}

#[test]
fn a_released_tree_is_in_sync_as_it_is() {
    let project = released();
    let before = project.files();

    project.ok("sync --check");
    project.ok("sync");

    assert_eq!(project.files(), before);
}

#[test]
fn a_released_tree_takes_the_new_lines_at_its_next_change() {
    let project = released();

    let said = project.ok("add-skill audit -d Audits.");

    lacks(said, "moved");
    lacks(project.read(OVERVIEW), "- Skills:");
    has(project.read(OVERVIEW), "- Skill `deploy`\n");
}

#[test]
fn all_the_indexes_of_a_released_tree_are_laid_out_at_its_next_change() {
    let project = released();

    project.ok("add-skill audit -d Audits.");

    has(
        project.read("Agent/memory/INDEX.md"),
        "\n\n<!-- harness:end",
    );
}

#[test]
fn an_upgrade_lays_out_a_page_that_says_the_same() {
    const PAGE: &str = "Agent/skills/INDEX.d/p-0.md";
    let project = flat_library(60);
    let laid_out = project.read(PAGE);
    project.replace(PAGE, "-->\n\n", "-->\n");
    project.ok("sync --check");

    project.ok("upgrade");

    assert_eq!(project.read(PAGE), laid_out);
}

#[test]
#[ignore = "needs prettier and markdownlint"]
fn awkward_headings_and_addresses_pass_the_formatters_checks() {
    for language in ["en", "zh"] {
        let project = Scratch::init(&format!("--track --lang {language}"));
        for number in 0..120 {
            let category = ["c#", "etc."][number % 2];
            let description = "See www.example.org, or https://例子.example/路径。";
            project.skill(
                &format!("Agent/skills/{category}/job-{number}"),
                description,
                "",
            );
        }

        project.ok("sync");

        has(project.sh("cat Agent/skills/INDEX.d/*"), "c\\#\n");
        project.sh("prettier --check Agent/skills/INDEX.md Agent/skills/INDEX.d");
        project.sh("markdownlint --disable MD013 -- Agent/skills/INDEX.md Agent/skills/INDEX.d");
    }
}

#[test]
fn a_released_tree_takes_the_new_lines_at_an_upgrade() {
    let project = released();

    project.ok("upgrade");

    lacks(project.read(OVERVIEW), "- Skills:");
    project.ok("sync --check");
}

/// Makes a commit on a side branch with `command`, and comes back.
fn on_a_side_branch(project: &Scratch, command: &str) {
    project.sh(&format!("git checkout -qb side; {command}"));
    project.commit();
    project.sh("git checkout -q -");
}

#[test]
fn the_empty_folders_of_another_branchs_skill_do_not_take_its_name() {
    let project = tracked("");
    on_a_side_branch(&project, "harness add-skill deploy -d Deploys");
    assert!(project.exists("Agent/skills/deploy/RefAndTool"));

    project.ok("add-skill deploy -d Ships");

    has(project.read(SKILLS_INDEX), "Ships");
}

#[test]
fn an_empty_folder_does_not_take_a_personas_name() {
    let project = tracked("");
    project.sh("mkdir -p Agent/memory/writer/notes");

    project.ok("add-persona writer -d Writes");

    has(project.read("Agent/memory/INDEX.md"), "Writes");
}

#[test]
fn a_branch_from_before_the_harness_has_none() {
    let project = Scratch::empty();
    project.write("README.md", "# Ours\n");
    project.commit();
    on_a_side_branch(&project, "harness init --track; harness add-skill deploy");
    assert!(project.exists("Agent/.harness/local"));

    has(project.refuses("sync"), "no harness here");

    project.sh("git checkout -q side; harness sync --check");
}
