//! `harness dispatch`

use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context as _, Result, bail};
use serde::Serialize;
use serde_json::json;

use super::context::Context;
use super::exit::Status;
use super::route::{self};
use super::{printer, prompt};
use crate::clients::{self, Headless};
use crate::model::layout::POLICY;
use crate::policy::config::{Policy, ROLES};
use crate::policy::dispatch::{Attempt, Briefing};
use crate::policy::route::{self as stages, Stage};
use crate::process::limited;
use crate::project::snapshot::Snapshot;

const LONGEST_RUN: Duration = Duration::from_secs(900);
const LONGEST_TASK: usize = 16 * 1024;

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
    #[arg(long, requires = "execute", value_parser = ROLES)]
    stage: Option<String>,
    /// Run it although this task and stage were attempted at this commit
    #[arg(long, requires = "execute")]
    again: bool,
}

/// Without an `argv`, the policy gives this role to nobody. No other role stands in for it.
#[derive(Serialize)]
struct Launch {
    #[serde(flatten)]
    stage: Stage,
    client: Option<String>,
    model: Option<String>,
    argv: Option<Vec<String>>,
}

pub(super) fn run(context: &Context<'_>, arguments: &Arguments) -> Result<Status> {
    let disk = context.project()?;
    let (snapshot, policy) = (context.read(&disk)?, Policy::load(&disk)?);
    if arguments.models {
        let roles: Vec<Launch> = ROLES
            .iter()
            .map(|role| launch(&policy, stages::stage(&policy, role), "PROMPT"))
            .collect::<Result<_>>()?;
        context.printer.result(&json!({ "roles": roles }), || {
            printer::table(&roles.iter().map(cells).collect::<Vec<_>>())
        });
        return Ok(Status::FINE);
    }
    let (route, task) = (
        route::plan(&snapshot, &policy, &arguments.route)?,
        arguments.route.task.join(" "),
    );
    if task.len() > LONGEST_TASK {
        bail!("the task is over the limit of 16 KiB; put the detail into a file and name that");
    }
    let briefing = Briefing {
        task: &task,
        risk: route.assessment.risk,
        skills: &route.skills,
        changed: &route.changed,
    };
    let planned = route.stages.iter().map(|stage| {
        launch(
            &policy,
            stage.clone(),
            &briefing.prompt(stage, snapshot.language()),
        )
    });
    let launches: Vec<Launch> = planned.collect::<Result<_>>()?;
    let unassigned: Vec<&str> = launches
        .iter()
        .filter(|it| it.argv.is_none())
        .map(|it| it.stage.role)
        .collect();
    let advice = format!(
        "{POLICY}: no client is set for {}; add `[roles.NAME]` for each",
        unassigned.join(", ")
    );
    if let Some(role) = arguments.stage.as_deref().filter(|_| !context.dry_run) {
        let roles: Vec<&str> = launches.iter().map(|it| it.stage.role).collect();
        let launch = launches.iter().find(|it| it.stage.role == role);
        let launch = launch.with_context(|| {
            format!(
                "this task has no stage `{role}`; its stages are {}",
                roles.join(", ")
            )
        })?;
        // Work that its required reviewer could never see is not begun.
        let lacks_reviewer =
            launch.stage.writes && unassigned.iter().any(|role| role.ends_with("reviewer"));
        let argv = launch
            .argv
            .as_ref()
            .filter(|_| !lacks_reviewer)
            .context(advice)?;
        return execute(context, &snapshot, &task, role, argv, arguments.again);
    }
    let mut object = json!(route);
    (object["stages"], object["ready"]) = (json!(launches), unassigned.is_empty().into());
    context.printer.result(&object, || {
        let command = |it: &Launch| {
            it.argv
                .as_ref()
                .and_then(|argv| shlex::try_join(argv.iter().map(String::as_str)).ok())
        };
        let describe = |it: &Launch| {
            format!(
                "\n{}{}\n",
                printer::table(&[cells(it)]),
                command(it).unwrap_or_default()
            )
        };
        route::facts(&route.assessment, Vec::new())
            + &launches.iter().map(describe).collect::<String>()
    });
    if !unassigned.is_empty() {
        context.printer.warn(&advice);
    }
    Ok(Status::FINE)
}

fn launch(policy: &Policy, stage: Stage, prompt: &str) -> Result<Launch> {
    let Some(role) = policy.roles.get(stage.role) else {
        return Ok(Launch {
            stage,
            client: None,
            model: None,
            argv: None,
        });
    };
    let headless = clients::find(&role.client).and_then(|client| client.headless);
    let headless = headless.with_context(|| {
        format!(
            "{POLICY}: `{}` can't run a stage; use claude, codex, gemini or opencode",
            role.client
        )
    })?;
    let argv = headless(&Headless {
        prompt,
        model: role.model.as_deref(),
        effort: &stage.effort,
        writes: stage.writes,
    });
    Ok(Launch {
        stage,
        client: Some(role.client.clone()),
        model: role.model.clone(),
        argv: Some(argv),
    })
}

fn cells(it: &Launch) -> Vec<String> {
    let access = if it.stage.writes {
        "may write"
    } else {
        "read-only"
    };
    let (client, model) = (
        it.client.as_deref().unwrap_or("(no client)"),
        it.model.as_deref().unwrap_or_default(),
    );
    [it.stage.role, client, model, &it.stage.effort, access]
        .map(str::to_owned)
        .into()
}

fn execute(
    context: &Context<'_>,
    snapshot: &Snapshot<'_>,
    task: &str,
    role: &str,
    argv: &[String],
    again: bool,
) -> Result<Status> {
    if !context.environment.has_program(&argv[0]) {
        bail!(
            "`{}` is not on PATH, and no other client stands in for the {role}; install it",
            argv[0]
        );
    }
    let (mut attempt, capture) = Attempt::begin(snapshot, task, role, argv, again)?;
    prompt::catch_interrupt();
    let (mut command, progress) = (
        Command::new(&argv[0]),
        context.printer.progress(&format!("Running the {role}")),
    );
    capture.attach(
        command
            .args(&argv[1..])
            .current_dir(snapshot.root)
            .stdin(Stdio::null()),
    )?;
    let status = limited::run(&mut command, LONGEST_RUN)
        .with_context(|| format!("`{}` can't be run", argv[0]))?;
    drop(progress);
    let outcome = status.map_or("timed_out", |status| {
        if status.success() {
            "completed"
        } else {
            "failed"
        }
    });
    attempt.record(outcome)?;
    let (mut object, output) = (json!(attempt), capture.shortened()?);
    object["output"] = output.as_str().into();
    context.printer.result(&object, || output);
    context
        .printer
        .note(&format!("the stage `{role}` {}", outcome.replace('_', " ")));
    Ok(Status::findings_if(outcome != "completed"))
}
