//! From the first release's layout to one that merges and suits formatters.

use super::*;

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
    const PAGE: &str = "Agent/skills/INDEX.d/p-other.md";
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
