//! Skills and packs in submodules.

use super::forge::{self, REPOSITORY, REVIEW};
use crate::scratch::{Scratch, has, lacks, slashed};

const LIBRARY: &str = "../forge/github.com/acme/library";
const AUDIT: &str = "Agent/skills/audit/SKILL.md";

/// Commits the skill `audit` to `acme/library`, and returns the commit.
fn publish_audit(project: &Scratch, body: &str) -> String {
    project.skill(&format!("{LIBRARY}/audit"), "Audits.", &format!("{body}\n"));
    forge::commit(project, LIBRARY)
}

/// Commits a submodule to `repository`, without checking it out.
fn pin(project: &Scratch, repository: &str, path: &str, url: &str, commit: &str) {
    project.sh(&format!(
        "mkdir -p {repository}/{path}; cd {repository}; [ -e .git ] || git init -qb main
         git config -f .gitmodules submodule.{path}.path {path}
         git config -f .gitmodules submodule.{path}.url '{url}'
         git update-index --add --cacheinfo 160000,{commit},{path}"
    ));
    forge::commit(project, repository);
}

/// `acme/skills` has `acme/library` at `vendor/library`, which has moved on since.
fn with_library() -> Scratch {
    let project = forge::project();
    let commit = publish_audit(&project, "Pinned.");
    pin(
        &project,
        REPOSITORY,
        "vendor/library",
        "../library",
        &commit,
    );
    publish_audit(&project, "Later.");
    project
}

fn pin_dead(project: &Scratch, path: &str) {
    pin(project, REPOSITORY, path, "../gone", &"1".repeat(40));
}

#[test]
fn a_skill_in_a_submodule_comes_at_the_pinned_commit() {
    let project = with_library();

    for arguments in [
        "audit --from acme/skills",
        "--from acme/skills/vendor/library/audit",
        "--all --from acme/skills",
    ] {
        project.ok(&format!("add-skill {arguments}"));

        has(project.read(AUDIT), "Pinned.");
        project.ok("undo");
    }
}

#[test]
fn an_update_follows_the_pin() {
    let project = with_library();
    project.ok("add-skill audit --from acme/skills");
    project.ok("skill update --check");
    let commit = publish_audit(&project, "Newest.");
    pin(
        &project,
        REPOSITORY,
        "vendor/library",
        "../library",
        &commit,
    );

    project.ok("skill update");

    has(project.read(AUDIT), "Newest.");
}

#[test]
fn an_update_follows_a_skill_into_a_submodule() {
    let project = forge::project();
    project.ok("add-skill review --from acme/skills");
    let commit = forge::publish(&project, LIBRARY, "Moved.");
    project.sh(&format!("cd {REPOSITORY}; git rm -rq skills/review"));
    pin(&project, REPOSITORY, "vendor", "../library", &commit);

    project.ok("skill update");

    has(project.read(REVIEW), "Moved.");
}

#[test]
fn a_nested_submodule_is_taken_from_its_own_parent() {
    let project = forge::project();
    let middle = "../forge/git.test/team/middle";
    let commit = forge::publish(&project, "../forge/git.test/team/inner", "Deep.");
    pin(&project, middle, "inner", "../inner", &commit);
    let commit = project.sh(&format!("git -C {middle} rev-parse HEAD"));
    pin(
        &project,
        REPOSITORY,
        "middle",
        "https://git.test/team/middle",
        commit.trim(),
    );

    project.ok("add-skill middle/inner/skills/review --from acme/skills");

    has(project.read(REVIEW), "Deep.");
}

#[test]
#[cfg_attr(windows, ignore = "needs symbolic links")]
fn a_skill_brings_the_submodule_that_it_links_to() {
    let project = with_library();
    project.sh(&format!(
        "ln -s ../../vendor/library/audit/SKILL.md {REPOSITORY}/skills/review/audit.md"
    ));
    forge::commit(&project, REPOSITORY);

    project.ok("add-skill review --from acme/skills");

    has(project.read("Agent/skills/review/audit.md"), "Pinned.");
}

#[test]
fn a_submodule_that_is_not_needed_is_not_fetched() {
    let mut project = with_library();
    project.env.insert("HARNESS_LOG", "debug".into());

    lacks(
        project.ok("add-skill review --from acme/skills"),
        "acme/library",
    );
    lacks(project.ok("skill update"), "acme/library");
}

#[test]
fn a_dead_submodule_costs_only_itself() {
    let project = with_library();
    pin_dead(&project, "dead");
    pin_dead(&project, "skills/review/tools");

    let said = project.ok("add-skill --all --from acme/skills");

    has(&said, "dead: left out: this submodule is missing");
    has(&said, "skills/review/tools: this submodule is missing");
    assert!(project.exists(AUDIT) && project.exists(REVIEW));
}

#[test]
fn a_missing_skill_is_told_with_the_submodule_that_may_hold_it() {
    let project = forge::project();
    pin_dead(&project, "dead");

    has(
        project.refuses("add-skill audit --from acme/skills"),
        "dead: this submodule is missing",
    );
}

#[test]
fn an_update_removes_nothing_when_a_submodule_is_out_of_reach() {
    let project = forge::project();
    let commit = publish_audit(&project, "Pinned.");
    pin(
        &project,
        REPOSITORY,
        "skills/review/tools",
        "../library",
        &commit,
    );
    project.ok("add-skill review --from acme/skills");
    project.sh(&format!("rm -rf {LIBRARY}"));

    has(
        project.run("skill update").said,
        "this submodule is missing",
    );

    has(
        project.read("Agent/skills/review/tools/audit/SKILL.md"),
        "Pinned.",
    );
}

#[test]
fn a_source_on_a_server_reaches_no_local_files_and_runs_nothing() {
    let mut project = forge::project();
    project.env.insert("GIT_ALLOW_PROTOCOL", "file:ext".into());
    let commit = publish_audit(&project, "Private.");
    let library = project.root.join(LIBRARY).canonicalize().unwrap();
    let library = slashed(&library);

    for url in [
        &library,
        &format!("file://{library}"),
        "../../../github.com/acme/library",
        "ext::touch ran",
    ] {
        pin(&project, REPOSITORY, "vendor", url, &commit);

        has(
            project.refuses("add-skill audit --from acme/skills"),
            "vendor: this submodule is missing",
        );
    }
}

#[test]
fn a_submodule_must_be_allowed_too() {
    let project = with_library();
    project.write("Agent/policy.toml", "allowed_sources = ['acme/skills']\n");

    has(
        project.ok("add-skill --all --from acme/skills"),
        "`allowed_sources`",
    );

    assert!(project.exists(REVIEW) && !project.exists(AUDIT));
}

#[test]
#[cfg_attr(wine, ignore = "the git that we build for Wine has no `submodule`")]
fn a_local_clone_gives_its_submodules_whether_checked_out_or_not() {
    let project = with_library();
    project.sh("git clone -q https://github.com/acme/skills ../bare");
    project.sh("git clone -q --recurse-submodules https://github.com/acme/skills ../full");

    for folder in [
        "../bare",
        "../bare/vendor",
        "../bare/vendor/library",
        "../full",
    ] {
        lacks(
            project.ok(&format!("add-skill audit --from {folder}")),
            ".git",
        );

        has(project.read(AUDIT), "Pinned.");
        project.ok("undo");
    }
}

#[test]
fn a_pack_may_keep_files_in_a_submodule() {
    let project = forge::project();
    let commit = publish_audit(&project, "Pinned.");
    forge::publish_pack(&project, REPOSITORY, "team", "default");
    pin(
        &project,
        REPOSITORY,
        "team/files/Agent/skills/shared",
        "../library",
        &commit,
    );
    pin_dead(&project, "team/tests");

    project.ok("init new --template acme/skills/team");

    has(
        project.read("new/Agent/skills/shared/audit/SKILL.md"),
        "Pinned.",
    );
}

#[test]
fn a_pack_borrows_no_skill_by_half() {
    let project = forge::project();
    pin_dead(&project, "skills/review/tools");
    forge::borrow_review(&project, "acme/skills");

    has(
        project.refuses("init new --template ../pack"),
        "this submodule is missing",
    );
}

#[test]
fn a_skill_that_is_gone_is_told_with_the_submodule_that_may_hold_it() {
    let project = forge::project();
    project.ok("add-skill review --from acme/skills");
    project.sh(&format!("cd {REPOSITORY}; git rm -qr skills/review"));
    pin_dead(&project, "vendor/gone");

    has(project.exits(2, "skill update"), "may be in vendor/gone");
}
