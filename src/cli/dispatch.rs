//! `harness dispatch`

use anyhow::Result;
use serde::Serialize;

use super::context::Context;
use super::exit::Status;
use super::route::{self, RiskTable};
use super::{printer, prompt};
use crate::policy::dispatch::{self, AttemptOutcome, Dispatch, Launch, Repeat, StageRun};
use crate::project::policy::{Policy, Role};

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    route: route::Arguments,
    /// List the roles with their clients and models
    #[arg(long, conflicts_with = "execute")]
    models: bool,
    /// Run one stage, once. Without this, it is only a plan
    #[arg(long, requires = "stage")]
    execute: bool,
    /// The stage to run
    #[arg(long, requires = "execute")]
    stage: Option<Role>,
    /// Run it although this task and stage were attempted at this commit
    #[arg(long, requires = "execute")]
    again: bool,
}

#[derive(Serialize)]
struct RolesJson<'a> {
    roles: &'a [Launch],
}

pub(super) fn run(context: &Context<'_>, arguments: &Arguments) -> Result<Status> {
    let disk = context.project()?;
    let snapshot = context.read(&disk)?;
    let policy = Policy::load(&disk)?;

    if arguments.models {
        return Ok(print_roles(context, &dispatch::all_roles(&policy)?));
    }

    let task = arguments.route.task();
    let dispatch = Dispatch::plan(&snapshot, &policy, &arguments.route.request(&task))?;

    let role = match arguments.stage {
        Some(role) if !context.dry_run => role,
        _ => return Ok(print_plan(context, &dispatch)),
    };
    let attempt = dispatch.begin(&snapshot, role, arguments.repeat())?;

    prompt::catch_interrupt();
    let progress = context
        .printer
        .progress(&format!("Running the {}", role.name()));
    let stage_run = attempt.run(snapshot.work_root)?;
    drop(progress);

    Ok(print_run(context, role, &stage_run))
}

impl Arguments {
    fn repeat(&self) -> Repeat {
        if self.again {
            Repeat::Allowed
        } else {
            Repeat::Refused
        }
    }
}

fn print_roles(context: &Context<'_>, roles: &[Launch]) -> Status {
    context.printer.result(&RolesJson { roles }, || {
        let rows: Vec<Vec<String>> = roles.iter().map(launch_row).collect();
        printer::table(&rows)
    });

    Status::FINE
}

fn print_plan(context: &Context<'_>, dispatch: &Dispatch<'_>) -> Status {
    context.printer.result(dispatch, || plan_text(dispatch));

    if !dispatch.ready {
        context.printer.warn(&dispatch.missing_clients_advice());
    }

    Status::FINE
}

fn print_run(context: &Context<'_>, role: Role, stage_run: &StageRun<'_>) -> Status {
    let outcome = stage_run.record.outcome;
    let ending = match outcome {
        AttemptOutcome::Started => "started",
        AttemptOutcome::Completed => "completed",
        AttemptOutcome::Failed => "failed",
        AttemptOutcome::TimedOut => "timed out",
    };

    let printer = context.printer;
    printer.result(stage_run, || stage_run.output.clone());
    printer.note(&format!("the stage `{}` {ending}", role.name()));

    Status::findings_if(outcome != AttemptOutcome::Completed)
}

fn plan_text(dispatch: &Dispatch<'_>) -> String {
    let mut text = RiskTable::new(&dispatch.assessment).render();

    for launch in &dispatch.stages {
        let heading = printer::table(&[launch_row(launch)]);
        let command = shell_command(launch).unwrap_or_default();
        text += &format!("\n{heading}{command}\n");
    }

    text
}

/// The stage's command, quoted so that it can be pasted into a shell.
fn shell_command(launch: &Launch) -> Option<String> {
    let argv = launch.argv.as_ref()?;

    shlex::try_join(argv.iter().map(String::as_str)).ok()
}

fn launch_row(launch: &Launch) -> Vec<String> {
    let stage = launch.stage;
    let client = launch.client.as_deref().unwrap_or("(no client)");
    let model = launch.model.as_deref().unwrap_or_default();
    let access = if stage.writes {
        "may write"
    } else {
        "read-only"
    };

    let cells = [
        stage.role.name(),
        client,
        model,
        stage.effort.name(),
        access,
    ];
    cells.map(str::to_owned).into()
}
