//! What stays behind when a skill or a pack comes from a folder.

use crate::scratch::{Scratch, has, lacks};

const SKILL: &str = "../source/skills/review";
const INSTALLED: &str = "Agent/skills/review";

/// A project beside a source whose one skill has these files.
fn beside_source(files: &[&str]) -> Scratch {
    let project = Scratch::init("--track");
    project.skill(SKILL, "Use it.", "");
    for file in files {
        project.write(&format!("{SKILL}/{file}"), "text\n");
    }
    project
}

fn installed_files(project: &Scratch) -> Vec<String> {
    let paths = project.files().into_keys();
    paths
        .filter_map(|path| Some(path.strip_prefix(INSTALLED)?[1..].to_owned()))
        .collect()
}

#[test]
fn what_any_gitignore_names_is_left_out_and_said() {
    let project = beside_source(&[
        "keys.json",
        "out/a/b.txt",
        "tools/run.log",
        "tools/keep.log",
    ]);
    project.write("../source/.gitignore", "keys.json\r\n*.log\r\nout/\r\n");
    project.write(&format!("{SKILL}/tools/.gitignore"), "!keep.log\n");

    let said = project.ok("add-skill --from ../source");

    has(
        said,
        "named by the source's .gitignore: keys.json, out, tools/run.log",
    );
    assert_eq!(
        installed_files(&project),
        ["SKILL.md", "tools/.gitignore", "tools/keep.log"]
    );
}

#[test]
fn a_gitignore_above_the_named_folder_counts() {
    let project = beside_source(&["keys.json"]);
    project.write("../source/.gitignore", "keys.json\n");

    project.ok(&format!("add-skill --from {SKILL}"));

    assert_eq!(installed_files(&project), ["SKILL.md"]);
}

#[test]
fn a_skill_that_is_ignored_as_a_whole_comes_whole() {
    let project = beside_source(&["notes.md", "keys.json"]);
    project.write("../source/.gitignore", "keys.json\n/skills/\n*\n");

    project.ok("add-skill --from ../source");

    assert_eq!(installed_files(&project), ["SKILL.md", "notes.md"]);
}

#[test]
fn litter_is_left_out_with_no_gitignore() {
    let litter = [
        ".DS_Store",
        ".env",
        "py/pyvenv.cfg",
        "node_modules/a/b.js",
        "__pycache__/a.pyc",
    ];
    let project = beside_source(&[&litter[..], &[".env.example"]].concat());
    project.sh(&format!("ln -s /usr/bin/python3 {SKILL}/py/python"));

    let said = project.ok("add-skill --from ../source");

    has(
        said,
        "caches: .DS_Store, .env, __pycache__, node_modules, py",
    );
    assert_eq!(installed_files(&project), [".env.example", "SKILL.md"]);
}

#[test]
fn a_link_does_not_bring_an_ignored_file_in() {
    let project = beside_source(&[]);
    project.write("../source/.gitignore", "/private/\n");
    project.write("../source/private/keys.json", "canary\n");
    project.sh(&format!(
        "ln -s ../../private/keys.json {SKILL}/settings.json"
    ));

    has(project.ok("add-skill --from ../source"), "settings.json");

    assert_eq!(installed_files(&project), ["SKILL.md"]);
}

#[test]
fn an_update_leaves_out_the_same() {
    let project = beside_source(&[]);
    project.ok("add-skill --from ../source");
    project.skill(SKILL, "Use it more.", "");
    project.write(&format!("{SKILL}/.env"), "KEY=1\n");

    has(project.ok("skill update"), ".env");

    assert_eq!(installed_files(&project), ["SKILL.md"]);
}

#[test]
fn a_pack_leaves_out_litter_and_what_its_own_gitignore_names() {
    let project = Scratch::empty();
    project.write(
        "../pack/pack.toml",
        "name = 'team'\nversion = '1.0.0'\nextends = 'default'\n",
    );
    project.write("../pack/.gitignore", "*.log\n");
    project.write("../pack/files/Agent/.DS_Store", "");
    project.write("../pack/files/build.log", "");

    let said = project.ok("init --template ../pack");

    has(&said, "files/build.log");
    has(&said, "files/Agent/.DS_Store");
    let written = project.files().into_keys().collect::<String>();
    lacks(&written, "DS_Store");
    lacks(&written, "build.log");
}
