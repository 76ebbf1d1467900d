//! `harness guard`

use std::path::PathBuf;

use anyhow::Result;
use serde::Serialize;

use super::context::Context;
use super::exit::Status;
use crate::guard::{self, ProjectView, Verdict, refusal};
use crate::model::event::{Call, Tool};
use crate::text::paths;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The folder that the command would run in [default: here]
    #[arg(long, value_name = "DIR")]
    cwd: Option<PathBuf>,
    /// A shell command. It is judged, never run
    #[arg(required = true, trailing_var_arg = true)]
    command: Vec<String>,
}

/// What `--json` prints.
#[derive(Serialize)]
struct GuardAnswer {
    verdict: Verdict,
    reason: String,
    /// Whether the hook would refuse the command, in the project's mode.
    blocked: bool,
}

pub(super) fn run(context: &Context<'_>, arguments: &Arguments) -> Result<Status> {
    let disk = context.project()?;
    let snapshot = context.read(&disk)?;
    let cwd = context.absolute(&arguments.cwd.clone().unwrap_or_default());
    let call = Call {
        tool: Tool::Shell(arguments.command.join(" ")),
        cwd: paths::from_native(&cwd),
    };

    let judgement = guard::judge(&ProjectView::of(&snapshot), &call);
    let answer = GuardAnswer {
        verdict: judgement.verdict,
        reason: refusal::reason(&snapshot, &judgement),
        blocked: judgement.blocks(snapshot.config.guard.mode),
    };

    let printer = &context.printer;
    printer.result(&answer, || format!("{}: {}", answer.verdict, answer.reason));
    if answer.verdict == Verdict::Deny && !answer.blocked {
        printer.note("the guard's mode in Agent/harness.toml lets it pass");
    }
    Ok(Status::findings_if(answer.blocked))
}
