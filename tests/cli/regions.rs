//! Lines that people type between our markers.

use crate::scratch::{SKILLS_INDEX, Scratch, has, lacks};

const LINE: &str = "Ask before deploying on a Friday.";
const MOVED: &str = "your own text stood between our markers";
const PLANNED_ROW: &str = "- [deploy](deploy/SKILL.md): still to write";
const HOOK: &str = ".git/hooks/pre-commit";

#[track_caller]
fn assert_outside_regions(project: &Scratch, path: &str, line: &str) {
    let text = project.read(path);
    has(text.rsplit("harness:end").next().unwrap(), line);
    assert_eq!(text.matches(line).count(), 1, "{text}");
}

#[test]
fn sync_moves_a_line_out_of_each_index_and_says_so() {
    for index in ["Agent/INDEX.md", "Agent/memory/INDEX.md", SKILLS_INDEX] {
        let project = Scratch::init("");
        project.type_in_region(index, LINE);

        has(project.ok("sync"), &format!("{index}: {MOVED}"));

        assert_outside_regions(&project, index, LINE);
        project.ok("sync --check");
    }
}

#[test]
fn a_moved_line_that_links_a_skill_becomes_its_row() {
    let project = Scratch::init("");
    project.type_in_region(SKILLS_INDEX, "Start with [the tests](test/SKILL.md).");

    project.ok("sync");

    assert_eq!(
        project.read(SKILLS_INDEX).matches("test/SKILL.md").count(),
        1
    );
    project.ok("sync --check");
}

#[test]
fn the_boot_delivers_a_line_that_is_not_moved_yet() {
    let project = Scratch::init("");
    project.type_in_region(SKILLS_INDEX, LINE);

    has(project.ok("boot"), LINE);
}

#[test]
fn a_line_in_a_page_outlasts_the_page() {
    let project = Scratch::init("");
    for number in 0..200 {
        project.skill(
            &format!("Agent/skills/many/s{number}"),
            "Use when it is needed.",
            "",
        );
    }
    project.ok("sync");
    project.type_in_region("Agent/skills/INDEX.d/p-many.md", LINE);
    project.sh("rm -r Agent/skills/many");

    has(project.ok("sync"), MOVED);

    assert_eq!(
        project.read("Agent/skills/INDEX.d/p-many.md"),
        format!("{LINE}\n")
    );
}

#[test]
fn rows_of_skills_that_are_gone_are_not_taken_for_the_users() {
    for language in ["en", "zh"] {
        let project = Scratch::init(&format!("--lang {language}"));
        project.ok("add-persona writer -d Writes.");
        project.ok("connect --link-skills");

        let said =
            project.sh("rm -r Agent/skills/test Agent/memory/writer Agent/templates; harness sync");

        lacks(said, MOVED);
    }
}

#[test]
fn an_upgrade_keeps_a_line_in_an_index_that_it_merges() {
    let project = Scratch::init("");
    project.type_in_region(SKILLS_INDEX, LINE);

    has(project.ok("upgrade --lang zh"), MOVED);

    assert_outside_regions(&project, SKILLS_INDEX, LINE);
}

#[test]
fn uninstall_keeps_the_lines_of_every_region() {
    let project = Scratch::init("--connect claude,gemini");
    project.ok("connect --link-skills");
    let files = [
        "AGENTS.md",
        ".gitignore",
        ".geminiignore",
        "GEMINI.md",
        "CLAUDE.local.md",
        ".claude/skills/.gitignore",
        "Agent/INDEX.md",
        SKILLS_INDEX,
    ];
    for path in files {
        project.type_in_region(path, "/mine");
    }

    let said = project.ok("uninstall --yes");

    for path in files {
        has(project.read(path), "/mine\n");
        has(&said, &format!("{path}: {MOVED}"));
    }
}

#[test]
fn words_added_to_our_entry_line_are_kept() {
    let project = Scratch::init("");
    project.replace(
        "AGENTS.md",
        "`Agent/INDEX.md`.",
        "`Agent/INDEX.md`. Ask first.",
    );

    project.ok("uninstall --yes");

    has(project.read("AGENTS.md"), "Ask first.");
}

#[test]
fn a_line_in_a_global_pointer_outlasts_disconnect() {
    let project = Scratch::init("");
    project.ok("connect claude --global --yes");
    project.type_in_region("../home/.claude/CLAUDE.md", LINE);

    has(project.ok("disconnect claude --global --yes"), MOVED);

    has(project.read("../home/.claude/CLAUDE.md"), LINE);
}

#[test]
fn a_command_in_our_block_of_the_git_hook_moves_out_and_still_runs() {
    for command in ["connect git", "disconnect git"] {
        let project = Scratch::init("--track --connect git");
        project.type_in_region(HOOK, "echo ran > ../log");

        has(project.ok(command), MOVED);

        assert_outside_regions(&project, HOOK, "echo ran");
        project.commit();
        assert_eq!(project.read("../log"), "ran\n");
    }
}

#[test]
fn a_condition_woven_into_our_block_is_left_to_the_user() {
    let project = Scratch::init("--track --connect git");
    project.replace(
        HOOK,
        "for harness_project",
        "if [ -z \"$CI\" ]; then\nfor harness_project",
    );
    project.type_in_region(HOOK, "fi");
    let before = project.read(HOOK);

    has(project.refuses("disconnect git"), "move your lines below");

    assert_eq!(project.read(HOOK), before);
}

#[test]
fn the_commit_hook_says_that_it_moved_a_line() {
    let project = Scratch::init("--track --connect git");
    project.type_in_region(SKILLS_INDEX, LINE);

    has(project.commit(), MOVED);

    has(project.sh("git show HEAD:Agent/skills/INDEX.md"), LINE);
}

#[test]
fn a_row_that_leads_to_no_skill_is_quoted_when_it_is_dropped() {
    let project = Scratch::init("");
    project.type_in_region(SKILLS_INDEX, PLANNED_ROW);

    has(project.ok("sync"), PLANNED_ROW);
}

#[test]
fn a_row_that_leads_to_no_skill_outlasts_uninstall() {
    let project = Scratch::init("");
    project.type_in_region(SKILLS_INDEX, PLANNED_ROW);

    project.ok("uninstall --yes");

    has(project.read(SKILLS_INDEX), PLANNED_ROW);
}

#[test]
fn a_second_line_under_one_of_our_labels_is_quoted_when_it_is_dropped() {
    let project = Scratch::init("");
    project.type_in_region("Agent/INDEX.md", "- Skills: 部署前先问负责人");

    has(project.ok("sync"), "`- Skills: 部署前先问负责人`");
}

#[test]
fn words_added_to_a_generated_row_are_quoted_when_they_are_dropped() {
    let project = Scratch::init("");
    project.ok("add-skill deploy -d Ships.");
    project.replace(SKILLS_INDEX, "Ships.", "Ships. Weekdays only");

    has(project.ok("sync"), "Ships. Weekdays only`");
}

#[test]
fn a_row_that_a_command_takes_out_is_not_quoted() {
    let project = Scratch::init("");

    for command in [
        "skill shelve test",
        "skill archive coding",
        "skill remove research --yes",
        "undo",
    ] {
        lacks(project.ok(command), "dropped as stale");
    }
}
