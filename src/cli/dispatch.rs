//! `harness dispatch`

use std::path::PathBuf;

use anyhow::{Result, ensure};
use serde::Serialize;

use super::context::Context;
use super::exit::Status;
use super::route::{self, RiskTable};
use super::{printer, prompt};
use crate::clients::Invocation;
use crate::policy::dispatch::{self, AttemptOutcome, Dispatch, Launch, Repeat, StageRun};
use crate::project::policy::{Policy, Role};

const MOST_FILE_BYTES_SHOWN: usize = 1024;

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    route: route::Arguments,
    /// Read the task from this file, of up to 512 KiB; `-` reads standard input
    #[arg(long, value_name = "FILE", conflicts_with_all = ["task", "models"])]
    task_file: Option<PathBuf>,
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
        return Ok(print_roles(
            context,
            &dispatch::all_roles(&snapshot, &policy)?,
        ));
    }

    let task = arguments.task(context)?;
    let request = arguments.route.request(&task);
    let dispatch = Dispatch::plan(&snapshot, &policy, &request, arguments.stage)?;

    let role = match arguments.stage {
        Some(role) if !context.dry_run => role,
        _ => return Ok(print_plan(context, &dispatch)),
    };
    let attempt = dispatch.begin(&snapshot, role, arguments.repeat())?;

    for caveat in dispatch.launch_of(role)?.caveats() {
        context.printer.warn(&caveat);
    }

    prompt::catch_interrupt();
    let progress = context
        .printer
        .progress(&format!("Running the {}", role.name()));
    let stage_run = attempt.run(snapshot.work_root)?;
    drop(progress);

    Ok(print_run(context, role, &stage_run))
}

impl Arguments {
    fn task(&self, context: &Context<'_>) -> Result<String> {
        let Some(file) = &self.task_file else {
            return Ok(self.route.task());
        };

        // Trimmed, it is the same task as when it is typed.
        let task = context.read_text(file)?.trim().to_owned();
        ensure!(
            !task.is_empty(),
            "{}: it is empty; write the task into it",
            file.display()
        );
        Ok(task)
    }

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
        text += &format!("\n{heading}");

        for caveat in launch.caveats() {
            text += &format!("# {caveat}\n");
        }
        if let Some(invocation) = &launch.invocation {
            text += &invocation_text(invocation);
        }
        text.push('\n');
    }

    text
}

/// The files that are written for a stage, and then its command as a shell would take it.
fn invocation_text(invocation: &Invocation) -> String {
    let mut text = String::new();
    for (path, content) in &invocation.files {
        if content.len() > MOST_FILE_BYTES_SHOWN {
            text += &format!(
                "# {path} will hold {} bytes; `--json` shows them\n",
                content.len()
            );
        } else {
            text += &format!("# {path} will hold:\n");
            text.extend(content.lines().map(|line| format!("#   {line}\n")));
        }
    }

    let mut words = Vec::new();
    for (name, value) in &invocation.env {
        words.push(format!("{name}={}", quoted(value)));
    }
    words.extend(invocation.argv.iter().map(|word| quoted(word)));
    if let Some(path) = &invocation.stdin {
        words.push(format!("< {}", quoted(path)));
    }

    text + &words.join(" ")
}

fn quoted(word: &str) -> String {
    let quoter = shlex::Quoter::new().allow_nul(true);

    quoter.quote(word).unwrap_or_default().into_owned()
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
        &format!("({})", launch.permissions.summary()),
    ];
    cells.map(str::to_owned).into()
}
