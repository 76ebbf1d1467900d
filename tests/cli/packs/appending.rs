//! `FILE.append`

use super::write_pack;
use crate::scratch::{Scratch, has, lacks};

const RULES: &str = "Agent/RULES.md";
const INIT: &str = "init --template ../pack";

fn set(project: &Scratch, file: &str, text: &str) {
    project.write(&format!("../pack/files/{file}.append"), text);
}

fn beside_pack(file: &str, text: &str) -> Scratch {
    let project = Scratch::empty();
    write_pack(&project, "pack", "extends = 'default'");
    set(&project, file, text);
    project
}

fn project_with_rule(text: &str) -> Scratch {
    let project = beside_pack(RULES, text);
    project.ok(INIT);
    project
}

#[test]
fn the_parents_update_arrives_with_the_packs() {
    let project = beside_pack(RULES, "- Old.\n");
    write_pack(&project, "base", "extends = 'default'");
    write_pack(&project, "pack", "extends = '../base'");
    project.write("../base/files/Agent/RULES.md", "# Rules\n");
    project.ok(INIT);
    project.write("../base/files/Agent/RULES.md", "# Rules\n\nMore.\n");
    set(&project, RULES, "- New.");

    project.ok("upgrade");

    assert_eq!(
        project.read(RULES),
        "# Rules\n\nMore.\n\n<!-- harness:begin pack -->\n\n- New.\n\n<!-- harness:end pack -->\n"
    );
}

#[test]
fn a_dropped_appendix_leaves_no_trace() {
    let project = project_with_rule("- Old.\n");
    project.sh("rm ../pack/files/Agent/RULES.md.append");

    project.ok("upgrade");

    assert_eq!(project.read(RULES), Scratch::init("").read(RULES));
    assert!(!project.exists("Agent/.harness/appended"));
}

#[test]
fn a_line_typed_in_the_region_moves_below_it() {
    let project = project_with_rule("Run:\n\n```sh\nold\n```\n");
    project.replace(RULES, "Run:\n", "Run:\nMine.\n");
    project.ok("upgrade --check");
    set(&project, RULES, "Call:\n\n```sh\nnew\n```\n");

    project.ok("upgrade");

    let end = "new\n```\n\n<!-- harness:end pack -->\n\nMine.\n";
    assert!(
        project.read(RULES).ends_with(end),
        "{}",
        project.read(RULES)
    );
}

#[test]
fn a_line_typed_in_the_region_outlasts_an_uninstall() {
    let project = beside_pack(".gitignore", "dist/\n");
    project.write(".gitignore", "target/\n");
    project.ok(INIT);
    project.replace(".gitignore", "dist/\n", "dist/\nmine/\n");

    project.ok("uninstall --yes");

    assert_eq!(project.read(".gitignore"), "target/\n\nmine/\n");
}

#[test]
fn a_reflowed_region_is_neither_rewritten_nor_taken_for_the_users() {
    let project = project_with_rule("- Ask *twice* before\n  you deploy.\n");
    project.replace(
        RULES,
        "- Ask *twice* before\n  you",
        "* Ask _twice_\n  before you",
    );

    project.ok("upgrade --check");
    set(&project, RULES, "- New.\n");
    project.ok("upgrade");

    lacks(project.read(RULES), "twice");
}

#[test]
fn uninstall_gives_back_each_file_as_it_was_saved() {
    let utf16 = b"\xff\xfeO\0k\0\r\0\n\0".as_slice();
    let saved = [
        b"Ours.".as_slice(),
        b"\xef\xbb\xbfOurs.\r\n",
        utf16,
        b"",
        b"\n",
    ];

    for bytes in saved {
        let project = beside_pack("AGENTS.md", "\u{feff}Old.\r\n");
        set(&project, "NOTES.md", "Old.\n");
        project.write("AGENTS.md", bytes);
        project.write("NOTES.md", bytes);
        project.ok(INIT);
        assert_ne!(project.bytes("NOTES.md"), bytes);
        set(&project, "AGENTS.md", "New.\n");
        set(&project, "NOTES.md", "New.\n");
        project.ok("upgrade");
        project.ok("upgrade --check");

        project.ok("uninstall --yes");

        assert_eq!(project.bytes("AGENTS.md"), bytes);
        assert_eq!(project.bytes("NOTES.md"), bytes);
        assert!(!project.exists("Agent"));
    }
}

#[test]
fn a_missing_file_is_made_with_its_own_comments_and_goes_again() {
    let project = beside_pack("web/site.css", "a {}\n");

    project.ok(INIT);
    assert_eq!(
        project.read("web/site.css"),
        "/* harness:begin pack */\na {}\n/* harness:end pack */\n"
    );

    project.ok("uninstall --yes");
    assert!(!project.exists("web"));
}

#[test]
fn a_deleted_file_or_skill_stays_deleted() {
    let project = beside_pack("NOTES.md", "Old.\n");
    project.ok(INIT);
    project.sh("rm -r NOTES.md Agent/skills/research");
    set(&project, "NOTES.md", "New.\n");
    set(&project, "Agent/skills/research/SKILL.md", "New.\n");

    project.ok("upgrade");

    assert!(!project.exists("NOTES.md"));
    assert!(!project.exists("Agent/skills/research"));
}

#[test]
fn a_core_file_that_init_puts_back_has_its_region() {
    let project = project_with_rule("- Ours.\n");
    let before = project.read(RULES);
    project.sh("rm Agent/RULES.md");

    project.ok("init");

    assert_eq!(project.read(RULES), before);
}

#[test]
fn the_check_refuses_what_no_region_can_hold() {
    for (file, text, cause) in [
        ("package.json", "{}", "comments"),
        (RULES, "```\nopen\n", "fence"),
        (RULES, "<!-- harness:end pack -->\n", "marker"),
    ] {
        let project = beside_pack(file, text);

        has(project.exits(1, "template check ../pack"), cause);
        has(project.refuses(INIT), &format!("{file}.append"));
    }
}

#[test]
fn a_translation_is_appended_instead() {
    let project = beside_pack(RULES, "- English.\n");
    project.write(
        "../pack/files.zh/Agent/RULES.md.append.tera",
        "- 中文 {{ language }}\n",
    );

    project.ok("init --template ../pack --lang zh");

    has(project.read(RULES), "- 中文 zh\n");
    lacks(project.read(RULES), "English.");
}

#[test]
fn a_toml_file_is_not_broken() {
    let project = beside_pack("ruff.toml", "[lint]\n");
    project.write("ruff.toml", "[lint]\n");

    has(project.exits(0, INIT), "valid TOML");

    assert_eq!(project.read("ruff.toml"), "[lint]\n");
}

#[cfg(unix)]
#[test]
#[cfg_attr(windows, ignore = "needs symbolic links")]
fn two_names_of_one_file_share_a_region() {
    let project = beside_pack("AGENTS.md", "For all.\n");
    set(&project, "CLAUDE.md", "For Claude.\n");
    project.sh("echo Ours. > CLAUDE.md && ln -s CLAUDE.md AGENTS.md");

    project.ok(INIT);
    has(project.read("CLAUDE.md"), "For all.\n\nFor Claude.\n");
    project.ok("upgrade --check");

    project.ok("uninstall --yes");
    assert_eq!(
        project.sh("test -L AGENTS.md && cat CLAUDE.md").trim(),
        "Ours."
    );
}

#[cfg(unix)]
#[test]
#[cfg_attr(windows, ignore = "needs symbolic links")]
fn a_link_out_of_the_project_is_not_followed() {
    let project = beside_pack("NOTES.md", "More.\n");
    project.sh("echo Ours. > ../notes.md && ln -s ../notes.md NOTES.md");

    has(project.exits(0, INIT), "out of the project");

    assert_eq!(project.read("../notes.md"), "Ours.\n");
}

#[test]
fn a_stealth_harness_appends_to_no_file_of_the_projects() {
    let project = beside_pack("AGENTS.md", "More.\n");
    for file in [RULES, "DRAFT.md", "NEW.md"] {
        set(&project, file, "More.\n");
    }
    project.write("AGENTS.md", "Ours.\n");
    project.commit();
    project.write("DRAFT.md", "Mine.\n");

    project.ok("init --stealth --template ../pack");

    assert_eq!(project.sh("git status --porcelain").trim(), "?? DRAFT.md");
    has(project.read(RULES), "More.");
    project.ok("upgrade --check");
}

#[test]
fn which_names_the_layers_that_append() {
    let project = project_with_rule("- Ours.\n");

    let said = project.ok("template which Agent/RULES.md");

    has(&said, "comes from the layer `default`");
    has(&said, "is appended to by the layer `pack`");
}

#[test]
fn text_below_the_region_does_not_conflict_with_the_parents_new_last_line() {
    let project = beside_pack(RULES, "- Ours.\n");
    project.write("../pack/files/Agent/RULES.md", "# Rules\n");
    project.ok(INIT);
    project.append(RULES, "\nMine.\n");
    project.append("../pack/files/Agent/RULES.md", "\nMore.\n");

    project.ok("upgrade");

    has(project.read(RULES), "More.\n\n<!-- harness:begin pack");
    has(project.read(RULES), "harness:end pack -->\n\nMine.\n");
}

#[test]
fn a_skill_that_was_away_loses_a_dropped_region_after_its_return() {
    let skill = "Agent/skills/research/SKILL.md";
    let project = beside_pack(skill, "Old.\n");
    project.ok(INIT);
    project.sh(&format!(
        "mv Agent/skills/research .. && rm ../pack/files/{skill}.append"
    ));
    project.ok("upgrade");
    project.sh("mv ../research Agent/skills");

    project.ok("upgrade");

    lacks(project.read(skill), "harness:begin");
}

#[test]
fn a_yaml_file_is_not_broken() {
    let project = beside_pack("ci.yml", "jobs: 2\n");
    project.write("ci.yml", "jobs: 1\n");

    has(project.exits(0, INIT), "valid YAML");

    assert_eq!(project.read("ci.yml"), "jobs: 1\n");
}

#[test]
fn yaml_that_only_other_programs_read_is_appended() {
    for text in ["---\njobs: 2\n", "image: {{ .Values.image }}\n"] {
        let project = beside_pack("ci.yml", text);
        project.write("ci.yml", "jobs: 1\n");

        project.ok(INIT);

        has(project.read("ci.yml"), text);
    }
}

#[test]
fn keys_that_fall_into_the_users_table_are_noted() {
    let project = beside_pack("ruff.toml", "line-length = 100\n");
    project.write("ruff.toml", "[lint]\n");

    has(project.exits(0, INIT), "fall into the table above them");
}

#[test]
fn a_conflict_in_the_region_is_named_and_not_torn_apart() {
    let project = project_with_rule("- Ask.\n");
    let conflict = "<<<<<<< HEAD\n- Ask.\n=======\n- Tell.\n>>>>>>> other\n";
    project.replace(RULES, "- Ask.\n", conflict);
    set(&project, RULES, "- Wait.\n");

    has(project.exits(0, "upgrade"), "holds a merge conflict");

    has(project.read(RULES), conflict);
}
