//! The addresses that people paste.

use super::forge::{self, RECORD, REPOSITORY, REVIEW};
use crate::scratch::{Scratch, has, lacks, slashed};

/// Installs `review` as the only skill at this address, and returns the recorded source.
#[track_caller]
fn install(project: &Scratch, address: &str) -> String {
    project.ok(&format!("add-skill --from '{address}'"));

    let record: toml::Table = project.read(RECORD).parse().unwrap();
    record["source"].as_str().unwrap().to_owned()
}

#[test]
fn each_spelling_of_a_folder_installs_its_skill() {
    let project = forge::project();

    for (address, reference) in [
        ("acme/skills/skills/review/", ""),
        ("acme/skills/skills/review#readme", ""),
        ("acme/skills/skills/review@main", "main"),
        ("acme/skills@main/skills/review", "main"),
        ("github.com/acme/skills#main:skills/review", "main"),
        (
            "https://github.com/acme/skills/tree/HEAD/skills/%72eview?tab=readme",
            "",
        ),
        (
            "https://github.com/acme/skills/blob/main/skills/review/SKILL.md#L3",
            "main",
        ),
        (
            "https://raw.githubusercontent.com/acme/skills/main/skills/review/SKILL.md",
            "main",
        ),
    ] {
        let recorded = install(&project, address);

        assert_eq!(
            recorded,
            format!("https://github.com/acme/skills#{reference}:skills/review")
        );
        project.ok("undo");
    }
}

#[test]
fn a_branch_with_a_slash_is_told_from_the_folder_and_followed() {
    let project = forge::project();
    project.sh(&format!(
        "cd {REPOSITORY}; git tag fix; git checkout -qb fix/skills"
    ));
    forge::publish(&project, REPOSITORY, "Second.");
    install(
        &project,
        "https://github.com/acme/skills/tree/fix/skills/skills/review",
    );
    forge::publish(&project, REPOSITORY, "Third.");
    project.sh(&format!("cd {REPOSITORY}; git checkout -q main"));

    project.ok("skill update");

    has(project.read(REVIEW), "Third.");
}

#[test]
fn a_page_may_show_a_tag_or_a_commit() {
    let project = forge::project();
    let commit = forge::publish(&project, REPOSITORY, "Second.");
    project.sh(&format!("cd {REPOSITORY}; git tag -am one release/1"));
    forge::publish(&project, REPOSITORY, "Third.");

    for reference in ["release/1", &commit, &commit[..7]] {
        install(
            &project,
            &format!("github.com/acme/skills/tree/{reference}/skills/review"),
        );

        has(project.read(REVIEW), "Second.");
        project.ok("undo");
    }
}

#[test]
fn a_page_of_ones_own_gitlab_may_lie_in_subgroups() {
    let project = forge::project();
    forge::publish(&project, "../forge/git.test/a/b/kit", "Ours.");

    let recorded = install(
        &project,
        "https://git.test/a/b/kit/-/blob/main/skills/review/SKILL.md?ref_type=heads",
    );

    assert_eq!(recorded, "https://git.test/a/b/kit#main:skills/review");
}

#[test]
fn a_branch_called_readme_is_no_anchor() {
    let project = forge::project();
    project.sh(&format!("cd {REPOSITORY}; git branch readme"));

    has(
        install(&project, "acme/skills/skills/review#readme"),
        "#readme:",
    );
}

#[test]
fn a_ref_that_is_not_there_is_named() {
    let project = forge::project();

    has(
        project.refuses("add-skill review --from acme/skills@v9"),
        "no branch, tag or commit `v9`",
    );
    has(
        project.refuses("add-skill --from github.com/acme/skills/tree/v9/skills"),
        "none of its branches",
    );
}

#[test]
fn a_local_folder_of_that_name_wins() {
    let project = forge::project();
    project.skill("acme/skills/review", "Local.", "");

    assert_eq!(install(&project, "acme/skills"), "./acme/skills");
}

#[test]
fn a_local_skill_file_stands_for_its_folder() {
    let project = forge::project();
    project.skill("../mine/review", "Local.", "");

    assert_eq!(
        install(&project, "../mine/review/SKILL.md"),
        "../mine/review"
    );
}

#[test]
fn a_folder_called_as_the_owner_is_not_in_the_way() {
    let project = forge::project();
    project.write("acme/config.toml", "");

    project.ok("add-skill review --from acme/skills");

    has(project.read(REVIEW), "First.");
}

#[test]
fn a_slip_in_a_folders_name_fetches_nothing() {
    let project = forge::project();
    project.skill("acme/skill/review", "Local.", "");

    has(
        project.refuses("add-skill review --from acme/skills"),
        "did you mean `acme/skill`?",
    );
}

#[test]
fn what_is_neither_folder_nor_repository_is_said_to_be_neither() {
    let project = forge::project();

    has(
        project.refuses("add-skill --from vendor/kit"),
        "there is no such folder, so it was taken for https://github.com/vendor/kit",
    );
    lacks(project.refuses("add-skill --from ./vendor/kit"), "github");
}

#[test]
fn a_folder_that_is_gone_is_not_looked_for_on_github() {
    let project = forge::project();
    project.skill("acme/skills/review", "Local.", "");
    install(&project, "acme/skills");
    project.sh("rm -r acme");

    has(project.run("skill update").said, "no such folder");
    has(project.read(REVIEW), "Local.");
}

#[test]
fn a_pack_and_its_parents_take_the_same_addresses() {
    let project = forge::project();
    forge::publish_pack(
        &project,
        "../forge/github.com/acme/common",
        "base",
        "default",
    );
    forge::publish_pack(&project, REPOSITORY, "middle", "acme/common/base");
    forge::publish_pack(&project, REPOSITORY, "top", "../middle");

    project.ok("init new --template github.com/acme/skills/blob/main/top/pack.toml");

    assert_eq!(project.read("new/base.txt"), "base");
    has(
        project.read("new/Agent/.harness/template.toml"),
        "https://github.com/acme/skills#main:top",
    );
    project.ok("-C new upgrade --check");
}

#[test]
fn a_pack_from_a_server_extends_nothing_on_this_machine() {
    let project = forge::project();
    forge::publish_pack(&project, "../private", "base", "default");
    let private = project.root.with_file_name("private");

    for extends in ["file://PATH#:base", "PATH#:base", "PATH/base"] {
        let extends = extends.replace("PATH", &slashed(&private));
        forge::publish_pack(&project, REPOSITORY, "top", &extends);

        has(
            project.refuses("init new --template acme/skills/top"),
            &extends,
        );
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs symbolic links")]
fn many_links_are_read_by_few_processes() {
    let mut project = forge::project();
    project.sh(&format!(
        "cd {REPOSITORY}; for n in $(seq 100); do ln -s skills/$n link$n; done"
    ));
    forge::commit(&project, REPOSITORY);
    project.env.insert("HARNESS_LOG", "debug".into());

    let said = project.ok("add-skill review --from acme/skills");

    assert!(
        (1..20).contains(&said.matches("git cat-file").count()),
        "{said}"
    );
}
