//! `harness route`, and the flags that it shares with `dispatch` and `verify`.

use std::collections::BTreeSet;

use anyhow::{Context as _, Result};
use clap::ValueEnum;
use serde::Serialize;

use super::context::Context;
use super::exit::Status;
use super::printer;
use super::printer::BOLD;
use crate::boot;
use crate::policy::changes::{self, Changes};
use crate::policy::config::{Policy, Risk};
use crate::policy::risk::{self, Assessment};
use crate::policy::route::{self, Chosen, Size, Stage};
use crate::process::git::Git;
use crate::project::snapshot::Snapshot;

#[derive(clap::Args)]
pub(super) struct RiskArguments {
    /// Count the changes since this commit too [default: VERIFY_BASE, else HEAD]
    #[arg(long, value_name = "COMMIT")]
    base: Option<String>,
    /// The least risk to assume; it can only raise it [default: VERIFY_RISK]
    #[arg(long, ignore_case = true)]
    risk: Option<Risk>,
    /// A path that the work will touch; repeat for more
    #[arg(long = "path", value_name = "PATH")]
    paths: Vec<String>,
}

#[derive(clap::Args)]
#[group(id = "routing")]
pub(super) struct Arguments {
    /// What is to be done
    pub task: Vec<String>,
    #[command(flatten)]
    reach: RiskArguments,
    /// A skill to load whatever recall finds; repeat for more
    #[arg(long = "skill", value_name = "NAME")]
    skills: Vec<String>,
    /// Recall only skills of this profile in Agent/policy.toml
    #[arg(long)]
    profile: Option<String>,
    /// How large the task is
    #[arg(long, default_value = "normal")]
    size: Size,
    /// Add a reviewer below high risk too
    #[arg(long)]
    review: bool,
    /// Add an architect
    #[arg(long)]
    architect: bool,
}

#[derive(Serialize)]
pub(super) struct Route {
    #[serde(flatten)]
    pub assessment: Assessment,
    pub persona: Option<String>,
    pub skills: Vec<Chosen>,
    pub stages: Vec<Stage>,
    pub changed: BTreeSet<String>,
}

impl RiskArguments {
    /// The risk, and the paths that it was judged from.
    pub(super) fn assess(
        &self,
        snapshot: &Snapshot<'_>,
        policy: &Policy,
        task: &str,
    ) -> Result<(Assessment, Changes)> {
        let environment = snapshot.environment;
        let parse = |text| {
            Risk::from_str(text, true).ok().with_context(|| {
                format!("VERIFY_RISK: `{text}` is no risk; use low, medium, high or critical")
            })
        };
        let floor = self
            .risk
            .max(environment.variable("VERIFY_RISK").map(parse).transpose()?);
        let mut changed = changes::since(
            &Git::at(snapshot.root),
            self.base.as_deref().or(environment.variable("VERIFY_BASE")),
        )?;
        for path in &self.paths {
            changed.add_typed(snapshot.root, path);
        }

        Ok((
            risk::assess(snapshot, policy, &changed.names(), task, floor)?,
            changed,
        ))
    }
}

pub(super) fn plan(
    snapshot: &Snapshot<'_>,
    policy: &Policy,
    arguments: &Arguments,
) -> Result<Route> {
    let task = Some(arguments.task.join(" "))
        .filter(|task| !task.trim().is_empty())
        .context("say what the task is, as in `harness route \"fix the login\"`")?;
    let (mut assessment, changed) = arguments.reach.assess(snapshot, policy, &task)?;
    assessment.needs_architect |= arguments.architect;
    Ok(Route {
        persona: boot::choose(snapshot, None, Some(&task))
            .ok()
            .map(|persona| persona.name.clone()),
        skills: route::skills(
            snapshot,
            policy,
            &task,
            &arguments.skills,
            arguments.profile.as_deref(),
            arguments.size,
        )?,
        stages: route::stages(policy, &assessment, arguments.size, arguments.review),
        assessment,
        changed: changed.names(),
    })
}

pub(super) fn run(context: &Context<'_>, arguments: &Arguments) -> Result<Status> {
    let disk = context.project()?;
    let route = plan(&context.read(&disk)?, &Policy::load(&disk)?, arguments)?;
    context.printer.result(&route, || {
        let skills = route
            .skills
            .iter()
            .map(|it| format!("{} ({})", it.path, it.reason))
            .collect();
        let stages: Vec<String> = route
            .stages
            .iter()
            .map(|it| format!("{} ({})", it.role, it.effort))
            .collect();
        facts(
            &route.assessment,
            vec![
                ("Persona", route.persona.iter().cloned().collect()),
                ("Skills", skills),
                ("Stages", vec![stages.join(", ")]),
            ],
        )
    });
    Ok(Status::FINE)
}

/// The risk with its reasons, then more headed lines.
pub(super) fn facts(assessment: &Assessment, more: Vec<(&str, Vec<String>)>) -> String {
    let all = [
        ("Risk", vec![assessment.risk.name().to_owned()]),
        ("Because", assessment.reasons.clone()),
    ]
    .into_iter()
    .chain(more);
    let rows = all.flat_map(|(name, lines)| {
        lines.into_iter().enumerate().map(move |(at, line)| {
            vec![
                if at == 0 {
                    format!("{BOLD}{name}{BOLD:#}")
                } else {
                    String::new()
                },
                line,
            ]
        })
    });
    printer::table(&rows.collect::<Vec<_>>())
}
