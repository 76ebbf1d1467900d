//! `harness skill outcome`

use anyhow::Result;
use serde_json::json;

use crate::cli::context::Context;
use crate::cli::exit::Status;
use crate::project::usage;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(in crate::cli) enum Outcome {
    Ok,
    Failed,
}

pub(super) fn run(
    context: &Context<'_>,
    name: &str,
    outcome: Outcome,
    task: Option<&str>,
) -> Result<Status> {
    let disk = context.project()?;
    let name = context
        .read(&disk)?
        .namespaces()?
        .catalog
        .find(name)?
        .name
        .clone();
    if !context.dry_run {
        usage::update(disk.root(), |usage| {
            usage
                .skill(&name)
                .finished(outcome == Outcome::Ok, task, context.environment.now)
        })?;
    }
    let what = if outcome == Outcome::Ok {
        "success"
    } else {
        "failure"
    };
    let verb = if context.dry_run {
        "Would record"
    } else {
        "Recorded"
    };
    context
        .printer
        .summary(&json!({ "name": name, "outcome": what }), || {
            format!("{verb} a {what} for `{name}`.")
        });
    Ok(Status::FINE)
}
