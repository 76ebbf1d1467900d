//! Whether a commit would run us.

use anyhow::Result;

use super::place::Place;
use super::record::HookRecord;
use super::script;
use super::survey::Survey;
use crate::clients::shared::diagnosis::{Diagnosis, Health};
use crate::model::layout;
use crate::project::tree::Tree;

const CONNECT: &str = "run `harness connect git`";

/// `None` if the project was never connected. `target` is where `connect git` would put it now.
pub(super) fn diagnose(
    tree: &dyn Tree,
    survey: &Survey<'_>,
    project: &str,
    target: Option<&Place>,
) -> Result<Option<Diagnosis>> {
    let record = HookRecord::load(tree, survey.repository)?;
    let has_top_harness = tree.is_file(&survey.repository.path(layout::CONFIG));

    let mut findings = Vec::new();
    for place in survey.places(&record, project) {
        // The sync of a harness at the top covers those below it.
        if place.serves(tree, project)? || (has_top_harness && place.serves(tree, ".")?) {
            findings.push(judge(tree, survey, &place, target)?);
        }
    }

    // One that runs is enough.
    let best = findings
        .into_iter()
        .min_by_key(|finding| match finding.health {
            Health::Fine => 0,
            Health::Caution => 1,
            Health::Broken => 2,
        });

    Ok(best.or_else(|| {
        let files = Vec::from_iter(record.projects.get(project)?.iter().map(String::as_str));
        Some(Diagnosis::broken(
            format!("our pre-commit hook is gone from {}", files.join(" and ")),
            format!("{CONNECT}, or `harness disconnect git` if you meant that"),
        ))
    }))
}

/// For a file that holds the project.
fn judge(
    tree: &dyn Tree,
    survey: &Survey<'_>,
    place: &Place,
    target: Option<&Place>,
) -> Result<Diagnosis> {
    let repository = survey.repository;
    let file = repository.seen_from_top(place.path());
    let manager = survey.manager.as_ref();

    if let Some(manager) = manager.filter(|manager| manager.places().any(|own| own == place)) {
        let tool = manager.tool.name();
        return Ok(match manager.missing_step(tree, repository)? {
            None => Diagnosis::fine(format!("{tool} syncs the indexes at a commit, by {file}")),
            Some(command) => Diagnosis::broken(
                format!("git does not run {tool}, so our hook in {file} never runs"),
                format!("run `{command}`"),
            ),
        });
    }

    let is_reached =
        place.path() == repository.hook() || survey.legacy_hook().as_ref() == Some(place);
    if !is_reached {
        let hooks = repository.seen_from_top(&repository.hooks);
        return Ok(Diagnosis::broken(
            format!("our hook is in {file}, which the hooks in {hooks} do not run"),
            CONNECT,
        ));
    }

    if !script::is_executable(tree, place.path()) {
        return Ok(Diagnosis::broken(
            "the pre-commit hook is not executable",
            CONNECT,
        ));
    }

    Ok(match manager {
        Some(manager) if target.is_some_and(|target| target != place) => Diagnosis::caution(
            format!(
                "our hook is in {file}, where installing {} may erase it",
                manager.tool.name()
            ),
            CONNECT,
        ),
        _ => Diagnosis::fine("the pre-commit hook syncs the indexes"),
    })
}
