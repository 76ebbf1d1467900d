//! A forge of our own: git reaches a folder beside the project in place of any https or ssh address.

use crate::scratch::{Scratch, slashed};

pub(super) const REPOSITORY: &str = "../forge/github.com/acme/skills";
pub(super) const REVIEW: &str = "Agent/skills/review/SKILL.md";
pub(super) const RECORD: &str = "Agent/.harness/sources/review/source.toml";

/// A project, and `acme/skills` with the skills `review` and `deploy`.
pub(super) fn project() -> Scratch {
    let mut project = Scratch::init("--track");
    // Whatever is not redirected goes nowhere.
    project.env.insert("GIT_ALLOW_PROTOCOL", "file".into());
    redirect(&project, "--global", "https://", "");
    redirect(&project, "--global", "git@github.com:", "github.com/");

    project.skill(&format!("{REPOSITORY}/skills/deploy"), "Deploys.", "");
    publish(&project, REPOSITORY, "First.");
    project
}

/// Makes addresses that begin with `start` lead to `folder` of the forge.
pub(super) fn redirect(project: &Scratch, scope: &str, start: &str, folder: &str) {
    let forge = project.root.with_file_name("forge");

    project.sh(&format!(
        "git config {scope} --add 'url.file://{}/{folder}.insteadOf' '{start}'",
        slashed(&forge)
    ));
}

/// Commits the skill `review` with this body, and returns the commit.
pub(super) fn publish(project: &Scratch, repository: &str, body: &str) -> String {
    project.skill(
        &format!("{repository}/skills/review"),
        "Reviews.",
        &format!("{body}\n"),
    );
    commit(project, repository)
}

pub(super) fn commit(project: &Scratch, repository: &str) -> String {
    let said = project.sh(&format!(
        "cd {repository}; [ -e .git ] || git init -qb main
         git add --ignore-removal .; git commit -qm step; git rev-parse HEAD"
    ));
    said.trim().to_owned()
}

/// Writes the pack `../pack`, which borrows `review` from this address.
pub(super) fn borrow_review(project: &Scratch, from: &str) {
    let manifest = format!(
        "name = 'team'\nversion = '1.0.0'\nextends = 'default'\n\
         [[skills]]\nfrom = '{from}'\nnames = ['review']\n"
    );
    project.write("../pack/pack.toml", manifest);
}

/// Publishes a pack with one file of its own, named after the pack.
pub(super) fn publish_pack(project: &Scratch, repository: &str, name: &str, extends: &str) {
    let manifest = format!("name = '{name}'\nversion = '1.0.0'\nextends = '{extends}'\n");
    project.write(&format!("{repository}/{name}/pack.toml"), manifest);
    project.write(&format!("{repository}/{name}/files/{name}.txt"), name);
    commit(project, repository);
}
