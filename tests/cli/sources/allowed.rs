//! `allowed_sources` in the policy.

use super::forge::{self, REPOSITORY, REVIEW};
use crate::scratch::{Scratch, has, lacks};

const REFUSAL: &str = "`allowed_sources` in Agent/policy.toml allows";
const OTHER: &str = "../forge/github.com/acme-evil/skills";

fn allow(project: &Scratch, entries: &str) {
    project.write(
        "Agent/policy.toml",
        format!("allowed_sources = [{entries}]\n"),
    );
}

#[test]
fn each_form_of_an_allowed_repository_installs() {
    let project = forge::project();
    allow(&project, "'github.com/acme'");

    for address in [
        "acme/skills",
        "git@github.com:acme/skills",
        "https://github.com/acme/skills/tree/main",
    ] {
        project.ok(&format!("add-skill review --from {address}"));

        has(project.read(REVIEW), "First.");
        project.ok("undo");
    }
}

#[test]
fn another_repository_is_not_even_asked() {
    let mut project = forge::project();
    forge::publish(&project, OTHER, "Theirs.");
    allow(&project, "'github.com/acme'");
    project.env.insert("HARNESS_LOG", "debug".into());

    for address in [
        "acme-evil/skills",
        "git@github.com:acme-evil/skills",
        "github.com/acme-evil/skills/tree/main/skills",
    ] {
        let said = project.refuses(&format!("add-skill review --from {address}"));

        has(&said, REFUSAL);
        lacks(&said, "asking");
    }
}

#[test]
fn an_empty_list_allows_only_the_built_in_packs() {
    let project = forge::project();
    allow(&project, "");

    has(
        project.refuses("add-skill review --from acme/skills"),
        "allows nothing",
    );
    project.ok("upgrade");
}

#[test]
#[cfg_attr(windows, ignore = "needs symbolic links")]
fn a_folder_is_judged_by_where_it_really_is() {
    let project = forge::project();
    project.skill("../common/review", "Ours.", "");
    forge::publish(&project, "../common-not", "Theirs.");
    project.sh("ln -s ../common-not ../common/link");
    allow(&project, "'../common'");
    let through_git = project.file_url("../common/link");

    for address in [
        "../common-not",
        "../common/link",
        "../common/../common-not#main",
        &through_git,
    ] {
        has(
            project.refuses(&format!("add-skill review --from {address}")),
            REFUSAL,
        );
    }
    project.ok("-C Agent add-skill --from ../../common/review");
}

#[test]
fn a_skill_whose_source_is_no_longer_allowed_is_not_updated() {
    let project = forge::project();
    project.ok("add-skill review --from acme/skills");
    forge::publish(&project, REPOSITORY, "Second.");
    allow(&project, "'git.test'");

    has(project.run("skill update").said, REFUSAL);
    has(project.read(REVIEW), "First.");
}

#[test]
fn a_pack_and_each_of_its_parents_must_be_allowed() {
    let project = forge::project();
    forge::publish_pack(&project, OTHER, "base", "default");
    forge::publish_pack(&project, REPOSITORY, "team", "acme-evil/skills/base");
    allow(&project, "'acme'");

    project.write("new/Agent/policy.toml", project.read("Agent/policy.toml"));

    for command in ["init new", "upgrade"] {
        for pack in ["acme-evil/skills/base", "acme/skills/team"] {
            has(
                project.refuses(&format!("{command} --template {pack}")),
                REFUSAL,
            );
        }
    }
}

#[test]
fn a_borrowed_skill_must_be_allowed() {
    let project = forge::project();
    forge::borrow_review(&project, "acme/skills@main");
    allow(&project, "'../pack'");
    has(project.refuses("upgrade --template ../pack"), REFUSAL);

    allow(&project, "'../pack', 'acme'");
    project.ok("upgrade --template ../pack");

    has(project.read(REVIEW), "First.");
}

#[test]
fn a_policy_that_cannot_be_read_allows_nothing() {
    let project = forge::project();
    project.write("Agent/policy.toml", "allowed_source = ['git.test']\n");

    has(
        project.refuses("add-skill review --from acme/skills"),
        "unknown field `allowed_source`",
    );
}

#[test]
fn lint_reports_an_entry_that_could_never_match() {
    let project = Scratch::init("");

    for entry in [
        "''",
        "'acme/skills#v1'",
        "'acme/skills/sub'",
        "'git.test/a/../b'",
        "'https://canary@git.test/a'",
    ] {
        allow(&project, entry);

        let said = project.exits(1, "lint --strict");
        has(&said, "in `allowed_sources`");
        lacks(&said, "canary");
    }
}
