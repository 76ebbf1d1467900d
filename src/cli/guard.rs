//! `harness guard`

use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;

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

pub(super) fn run(context: &Context<'_>, arguments: &Arguments) -> Result<Status> {
    let disk = context.project()?;
    let snapshot = context.read(&disk)?;
    let cwd = paths::from_native(&context.absolute(&arguments.cwd.clone().unwrap_or_default()));
    let judgement = guard::judge(
        &ProjectView::of(&snapshot),
        &Call {
            tool: Tool::Shell(arguments.command.join(" ")),
            cwd,
        },
    );
    let (reason, blocked) = (
        refusal::reason(&snapshot, &judgement),
        judgement.blocks(snapshot.config.guard.mode),
    );
    let object = json!({ "verdict": judgement.verdict, "reason": reason, "blocked": blocked });
    context.printer.result(&object, || {
        format!(
            "{}: {reason}",
            object["verdict"].as_str().unwrap_or_default()
        )
    });
    if !blocked && judgement.verdict == Verdict::Deny {
        context
            .printer
            .note("the guard's mode in Agent/harness.toml lets it pass");
    }
    Ok(Status::findings_if(blocked))
}
