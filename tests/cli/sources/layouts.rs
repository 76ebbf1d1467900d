//! The ways in which people lay out a source.

use super::{INSTALLED, SKILL, beside_source, installed_files};
use crate::scratch::{Scratch, has, lacks};

const TEXT: &str = "---\nname: review\ndescription: Reviews changes.\n---\nBe strict.\n";

/// Commits the source, and returns its URL.
fn published(project: &Scratch) -> String {
    project.sh("cd ../source; git init -q; git add -A; git commit -qm one");
    project.file_url("../source")
}

#[test]
#[cfg_attr(windows, ignore = "needs symbolic links")]
fn a_skill_file_that_is_a_link_arrives_as_a_file() {
    let project = Scratch::init("");
    project.write("../source/docs/review.md", TEXT);
    project.sh(&format!(
        "mkdir -p {SKILL}; ln -s ../../docs/review.md {SKILL}/SKILL.md"
    ));

    project.ok(&format!("add-skill review --from {}", published(&project)));

    assert_eq!(project.read(&format!("{INSTALLED}/SKILL.md")), TEXT);
    project.sh(&format!("test ! -L {INSTALLED}/SKILL.md"));
}

#[test]
#[cfg_attr(windows, ignore = "needs symbolic links")]
fn a_skill_file_that_leads_out_of_the_source_is_refused() {
    let project = Scratch::init("");
    project.write("../private.md", TEXT);
    project.sh(&format!(
        "mkdir -p {SKILL}; ln -s ../../../private.md {SKILL}/SKILL.md"
    ));

    has(
        project.refuses("add-skill --from ../source"),
        "out of the source",
    );
}

#[test]
#[cfg_attr(windows, ignore = "needs symbolic links")]
fn a_mirror_for_another_client_is_no_second_skill() {
    let project = beside_source(&["notes.md"]);
    project.sh(
        "cd ../source; mkdir -p a/review; ln -s ../../skills/review/SKILL.md a/review/SKILL.md",
    );

    lacks(project.ok("add-skill --from ../source"), "left out");

    assert_eq!(installed_files(&project), ["SKILL.md", "notes.md"]);
}

#[test]
#[cfg_attr(windows, ignore = "needs symbolic links")]
fn a_link_may_pass_through_another() {
    let project = beside_source(&[]);
    project.write("../source/common/v2/style.md", "Tabs.\n");
    project.sh(&format!(
        "ln -s v2 ../source/common/current; ln -s ../../common/current/style.md {SKILL}/style.md"
    ));

    project.ok("add-skill --from ../source");

    assert_eq!(project.read(&format!("{INSTALLED}/style.md")), "Tabs.\n");
}

#[test]
#[cfg_attr(windows, ignore = "needs symbolic links")]
fn a_plugin_offers_the_skills_that_it_links_from_a_common_stock() {
    let project = beside_source(&[]);
    project.skill("../source/skills/deploy", "Ships.", "");
    project.write("../source/plugins/code/.claude-plugin/plugin.json", "{}\n");
    project
        .sh("cd ../source/plugins/code; mkdir skills; ln -s ../../../skills/review skills/review");

    project.ok(&format!(
        "add-skill --all --from {}#:plugins/code",
        published(&project)
    ));

    assert!(project.exists(INSTALLED));
    assert!(!project.exists("Agent/skills/deploy"));
}

#[test]
fn a_name_with_its_plugins_prefix_is_found_by_its_folder() {
    let project = Scratch::init("");
    let text = TEXT.replace("name: review", "name: code:review");
    project.write("../source/plugins/code/skills/review/SKILL.md", text);

    project.ok("add-skill review --from ../source");

    assert_eq!(
        project.json("skill show code-review")["body"],
        "Be strict.\n"
    );
}

#[test]
fn a_skill_that_needs_its_plugins_files_says_so() {
    let project = Scratch::init("");
    project.skill(
        SKILL,
        "Use it.",
        "Run `${CLAUDE_PLUGIN_ROOT}/scripts/check.sh`.\n",
    );

    has(
        project.ok("add-skill --from ../source"),
        "set only inside a plugin",
    );
}

#[test]
fn one_skill_with_samples_needs_no_name() {
    let project = beside_source(&[]);
    project.skill(&format!("{SKILL}/examples/coding"), "A sample.", "");
    project.write(&format!("{SKILL}/templates/SKILL.md"), "---\n: [\n");

    lacks(project.ok("add-skill --from ../source"), "left out");

    assert_eq!(installed_files(&project).len(), 3);
}

#[test]
fn a_sample_is_offered_by_its_path_and_not_by_its_name() {
    let project = beside_source(&[]);
    project.skill(&format!("{SKILL}/examples/greet"), "A sample.", "");

    has(
        project.refuses("add-skill greet --from ../source"),
        "skills/review/examples/greet: it is a sample",
    );

    project.ok("add-skill skills/review/examples/greet --from ../source");
    assert!(project.exists("Agent/skills/greet/SKILL.md"));
}

#[test]
fn all_leaves_out_the_template_of_a_collection() {
    let project = beside_source(&[]);
    let template = TEXT.replace("name: review", "name: template-skill");
    project.write("../source/template/SKILL.md", template);

    has(
        project.ok("add-skill --all --from ../source"),
        "template: left out",
    );

    assert!(!project.exists("Agent/skills/template-skill"));
}

#[test]
fn a_skills_path_may_be_written_in_several_ways() {
    let project = beside_source(&[]);
    project.skill("../source/plugins/code/lint", "Lints.", "");
    let url = published(&project);

    for path in [
        "./plugins/code/lint/",
        "plugins/code/lint/SKILL.md",
        "code/lint",
    ] {
        let command = format!("add-skill {path} --dry-run --from {url}#:plugins");

        has(project.ok(&command), "Agent/skills/lint/SKILL.md");
    }
}

#[test]
fn a_licence_is_recorded_without_its_byte_order_mark() {
    let project = beside_source(&[]);
    project.write("../source/LICENSE", "\u{feff}MIT License\r\n");

    project.ok("add-skill --from ../source");

    has(
        project.read(super::forge::RECORD),
        "licence = \"MIT License\"",
    );
}
