//! Merges in a repository where `connect git` ran.

use std::path::Path;

use crate::scratch::{BINARY, MEM, SKILLS_INDEX, Scratch, column, has, lacks};

const CONFIG: &str = ".git/config";
const ATTRIBUTES: &str = ".git/info/attributes";
const MERGE: &str = "git merge --no-edit theirs";

fn connected(flags: &str) -> Scratch {
    let project = Scratch::init(&format!("--track --connect git {flags}"));
    project.commit();
    project
}

/// Commits each change on a branch from `main`, and ends on `ours`.
fn diverge(project: &Scratch, ours: impl Fn(&Scratch), theirs: impl Fn(&Scratch)) {
    start_branch(project, "theirs");
    theirs(project);
    project.commit();

    start_branch(project, "ours");
    ours(project);
    project.commit();
}

/// As on another machine, which doesn't know the ids that this one gave out.
fn start_branch(project: &Scratch, name: &str) {
    project.sh(&format!(
        "git checkout -qb {name} main; rm -rf Agent/.harness/local"
    ));
}

fn adding(name: &str) -> impl Fn(&Scratch) {
    move |project| {
        project.ok(&format!(
            "add-skill {name} --description 'Use when {name} is due.'"
        ));
    }
}

fn remembering(content: &str) -> impl Fn(&Scratch) {
    move |project| {
        project.ok(&Scratch::remembering(content));
    }
}

fn supersede(project: &Scratch, old: u32, content: &str) {
    let line = Scratch::remembering(content);
    project.ok(&line.replacen("add", &format!("supersede {old}"), 1));
}

/// Each side adds a skill, in neighbouring rows, and a MEM-001.
fn with_two_of_each(flags: &str) -> Scratch {
    let project = connected(flags);
    let ours = |project: &Scratch| {
        adding("beta")(project);
        remembering("Tabs")(project);
    };
    let theirs = |project: &Scratch| {
        adding("alpha")(project);
        remembering("周二发布")(project);
    };

    diverge(&project, ours, theirs);
    project
}

/// Each entry as `ID CONTENT`.
fn entries(project: &Scratch) -> Vec<String> {
    let list = &project.json("memory list")["entries"];
    let pairs = std::iter::zip(column(list, "id"), column(list, "content"));
    pairs
        .map(|(id, content)| format!("{id} {content}"))
        .collect()
}

#[track_caller]
fn assert_true_tree(project: &Scratch) {
    project.ok("sync --check");
    project.ok("lint");
    lacks(project.ok("lint"), "duplicate");
}

/// Runs a merge that must stop, and returns the files with conflicts.
#[track_caller]
fn conflicts(project: &Scratch) -> String {
    project.sh(&format!(
        "if {MERGE} >/dev/null 2>&1; then exit 1; fi; git diff --name-only --diff-filter=U"
    ))
}

fn hide_the_binary(project: &mut Scratch) {
    let path = std::env::split_paths(&project.env["PATH"])
        .filter(|folder| !folder.join("harness").exists());
    let path = std::env::join_paths(path).unwrap();
    project.env.insert("PATH", path.into_string().unwrap());
}

fn add_many_skills(project: &Scratch, prefix: &str, count: usize) {
    for number in 0..count {
        let description = format!(
            "Use when the report number {number} has to be written, checked twice and sent to all who asked for it."
        );
        project.skill(
            &format!("Agent/skills/{prefix}-{number:02}"),
            &description,
            "Do it.\n",
        );
    }
    project.ok("sync");
}

#[test]
fn connecting_changes_no_tracked_file() {
    let project = Scratch::init("--track");
    project.commit();

    project.ok("connect git");

    assert_eq!(project.sh("git status --porcelain"), "");
    has(
        project.sh(&format!("git check-attr merge {MEM}")),
        "merge: harness",
    );
}

#[test]
fn a_dry_run_shows_the_driver_and_registers_nothing() {
    let project = Scratch::init("--track");

    let said = project.ok("connect git --dry-run");

    has(&said, "harness merge-file");
    has(&said, "MEM.md merge=harness");
    lacks(project.read(CONFIG), "harness");
    assert!(!project.exists(ATTRIBUTES));
}

#[test]
fn disconnecting_and_uninstalling_restore_gits_files_exactly() {
    for command in ["disconnect git", "uninstall --yes"] {
        let project = Scratch::init("--track");
        project.write(ATTRIBUTES, "# mine\r\n*.png binary");
        project.append(CONFIG, "# my note\n");
        let before = [CONFIG, ATTRIBUTES].map(|path| project.read(path));
        project.ok("connect git");
        project.ok("connect git");

        project.ok(command);

        assert_eq!([CONFIG, ATTRIBUTES].map(|path| project.read(path)), before);
    }
}

#[test]
fn the_driver_stays_until_the_last_harness_disconnects() {
    let project = Scratch::empty();
    project.ok("init api --track --connect git");
    project.ok("init web --track --connect git");

    project.ok("-C api disconnect git");
    lacks(project.read(ATTRIBUTES), "/api/");
    has(project.read(CONFIG), "harness merge-file");

    project.ok("-C web disconnect git");
    lacks(project.read(CONFIG), "harness");
    assert!(!project.exists(ATTRIBUTES));
}

#[test]
fn doctor_mentions_a_connection_without_the_driver_and_passes() {
    let project = connected("");
    has(project.ok("doctor"), "the merge driver settles");

    project.sh("git config --remove-section merge.harness; rm .git/info/attributes");

    has(project.ok("doctor"), "the merge driver is missing");
}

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

#[test]
fn an_index_that_outgrows_its_budget_is_generated_again_in_any_folder() {
    for command in [MERGE, "git rebase theirs", "git cherry-pick theirs"] {
        let project = Scratch::empty();
        project.ok("init \"my [new] app's\" --track --connect git");
        project.commit();
        let add = |project: &Scratch, prefix: &str| {
            for number in 0..8 {
                let folder = format!("my [new] app's/Agent/skills/{prefix}-{number}");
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
        let index = format!("my [new] app's/{SKILLS_INDEX}");
        lacks(project.read(&index), "…");

        project.sh(command);

        has(project.read(&index), "…");
        project.ok("-C \"my [new] app's\" sync --check");
    }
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

#[test]
fn another_driver_runs_only_once() {
    let project = connected("");
    project.write(".gitattributes", "deps.lock merge=deps\n");
    project.sh("git config merge.deps.driver 'echo ran >> ../runs'");
    project.commit();
    let change = |name: &'static str| {
        move |project: &Scratch| {
            adding(name)(project);
            project.write("deps.lock", name);
        }
    };
    diverge(&project, change("beta"), change("alpha"));

    project.sh(MERGE);

    assert_eq!(project.read("../runs"), "ran\n");
}

#[test]
fn a_git_that_passes_no_labels_is_served_too() {
    let project = with_two_of_each("");
    project.replace(CONFIG, "%S %X %Y", "%%S %%X %%Y");

    project.sh("git rebase theirs");

    assert_eq!(entries(&project).len(), 2);
    assert_true_tree(&project);
}

#[test]
fn without_the_binary_gits_own_merge_marks_both_sides() {
    let mut project = with_two_of_each("");
    hide_the_binary(&mut project);

    has(conflicts(&project), MEM);

    has(
        project.read(MEM),
        "Tabs\n=======\n- **Content**: 周二发布\n>>>>>>> theirs",
    );
}

#[test]
fn with_an_older_release_gits_own_merge_applies_quietly() {
    let mut project = connected("");
    diverge(&project, remembering("Tabs"), |project| {
        project.replace(MEM, "# Memory of", "# Notes of");
    });
    project.script(
        "../old/harness",
        "#!/bin/sh\necho 'unrecognized subcommand' >&2\nexit 2\n",
    );
    let new_folder = Path::new(BINARY).parent().unwrap().to_str().unwrap();
    let old_folder = project.root.join("../old");
    let path = project.env["PATH"].replace(new_folder, old_folder.to_str().unwrap());
    project.env.insert("PATH", path);

    lacks(project.sh(MERGE), "unrecognized");

    has(project.read(MEM), "# Notes of");
    has(project.read(MEM), "Tabs");
}

#[test]
fn a_memory_whose_ids_are_doubled_already_is_left_to_git() {
    let project = connected("");
    project.append(
        MEM,
        "\n### MEM-001\n- Content: One\n\n### MEM-001\n- Content: Two\n",
    );
    project.commit();
    diverge(&project, remembering("Tabs"), |project| {
        project.replace(MEM, "# Memory of", "# Notes of");
    });

    has(project.sh(MERGE), "is left to git's own merge");

    has(project.read(MEM), "# Notes of");
    has(project.read(MEM), "Tabs");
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
