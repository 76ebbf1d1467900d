//! `harness skill outcome`

use anyhow::Result;
use serde::Serialize;

use crate::cli::context::Context;
use crate::cli::exit::Status;
use crate::library::outcome::{FinishedUse, UseOutcome};

/// A [`UseOutcome`] as it is typed.
#[derive(Clone, Copy, clap::ValueEnum)]
pub(crate) enum OutcomeArgument {
    Ok,
    Failed,
}

#[derive(Serialize)]
struct OutcomeJson<'a> {
    name: &'a str,
    outcome: &'static str,
}

pub(super) fn run(
    context: &Context<'_>,
    name: &str,
    outcome: OutcomeArgument,
    task: Option<&str>,
) -> Result<Status> {
    let disk = context.project()?;
    let snapshot = context.read(&disk)?;
    let finished = FinishedUse::new(&snapshot, name, outcome.into(), task)?;

    let verb = if context.dry_run {
        "Would record"
    } else {
        finished.record(&snapshot)?;
        "Recorded"
    };

    let json = OutcomeJson {
        name: &finished.skill,
        outcome: finished.outcome.name(),
    };
    context.printer.summary(&json, || {
        format!("{verb} a {} for `{}`.", json.outcome, json.name)
    });
    Ok(Status::FINE)
}

impl From<OutcomeArgument> for UseOutcome {
    fn from(typed: OutcomeArgument) -> Self {
        match typed {
            OutcomeArgument::Ok => Self::Success,
            OutcomeArgument::Failed => Self::Failure,
        }
    }
}
