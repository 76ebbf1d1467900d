//! Installing, updating and comparing skills from elsewhere, and what is left out of a source.

mod access;
mod addresses;
mod again;
mod allowed;
mod forge;
mod layouts;
mod moves;
mod origins;
mod partial;
mod samples;
mod submodules;
mod vetting;

use crate::scratch::{Scratch, column, has, lacks, slashed};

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

/// A project beside a repository with two skills. The project has a `coding` of its own.
fn beside_repository() -> Scratch {
    let project = Scratch::init("");
    project.skill(
        "../source/skills/coding",
        "Theirs.",
        "One.\n\nTwo.\n\nThree.\n",
    );
    project.skill("../source/skills/other", "Other.", "");
    project.write("../source/LICENSE", "MIT License\n");
    project.sh("cd ../source; git init -q; git add -A; git commit -qm one");
    project
}

fn add_from_repository(project: &Scratch, arguments: &str) -> String {
    let root = slashed(&project.root);
    format!("add-skill {arguments} --from file://{root}/../source")
}

/// The repository's `coding` is installed, renamed to `other`, and edited.
fn project_with_edited_install() -> Scratch {
    let project = beside_repository();
    project.ok(&add_from_repository(&project, "coding --as theirs"));
    project.ok("skill rename theirs other");
    project.replace("Agent/skills/other/SKILL.md", "One.", "Mine.");
    project
}

fn commit_to_source(project: &Scratch) {
    project.sh("cd ../source; echo Four. >> skills/coding/SKILL.md; git commit -qam two");
}

#[test]
fn a_source_with_several_skills_needs_a_choice() {
    let project = beside_repository();

    has(project.refuses(&add_from_repository(&project, "")), "--all");
}

#[test]
fn a_skill_whose_name_is_taken_needs_another() {
    let project = beside_repository();

    has(
        project.refuses(&add_from_repository(&project, "coding")),
        "--to",
    );
}

#[test]
fn an_installed_skill_has_its_licence_commit_and_hash_recorded() {
    let project = beside_repository();

    project.ok(&add_from_repository(&project, "coding --as theirs"));

    let record = project.read("Agent/.harness/sources/theirs/source.toml");
    has(&record, "MIT License");
    has(&record, "commit = ");
    has(&record, "sha256:");
}

#[test]
fn a_check_fails_only_once_the_source_has_changed() {
    let project = project_with_edited_install();
    project.ok("skill update --check");

    commit_to_source(&project);

    project.exits(1, "skill update --check");
}

#[test]
fn an_update_is_merged_with_the_users_edits() {
    let project = project_with_edited_install();
    commit_to_source(&project);

    project.ok("skill update");

    assert_eq!(
        project.json("skill show other")["body"],
        "Mine.\n\nTwo.\n\nThree.\nFour.\n"
    );
}

#[test]
fn copies_in_a_clients_folder_are_compared_with_ours() {
    let project = Scratch::init("");
    project.sh("mkdir -p .claude/skills");
    project.sh("cp -r Agent/skills/test Agent/skills/planning .claude/skills");
    project.append(".claude/skills/test/SKILL.md", "x\n");
    project.skill(".claude/skills/zed", "Zed.", "");

    let report = project.json("skill copies");

    assert_eq!(
        column(&report["copies"], "status"),
        ["same", "drifted", "unknown"]
    );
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
#[cfg_attr(windows, ignore = "needs symbolic links")]
fn litter_is_left_out_with_no_gitignore() {
    let litter = [
        ".DS_Store",
        ".env",
        "py/pyvenv.cfg",
        "node_modules/a/b.js",
        "__pycache__/a.pyc",
    ];
    let project = beside_source(&[&litter[..], &[".env.example"]].concat());
    project.write("../python3", "");
    let outside = project.root.with_file_name("python3");
    project.sh(&format!("ln -s {} {SKILL}/py/python", slashed(&outside)));

    let said = project.ok("add-skill --from ../source");

    has(
        said,
        "caches: .DS_Store, .env, __pycache__, node_modules, py",
    );
    assert_eq!(installed_files(&project), [".env.example", "SKILL.md"]);
}

#[test]
#[cfg_attr(windows, ignore = "needs symbolic links")]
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
