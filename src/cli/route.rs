//! `harness route`, and the flags and the table that it shares with `dispatch` and `verify`.

use anyhow::Result;

use super::context::Context;
use super::exit::Status;
use super::printer::{self, BOLD};
use crate::policy::risk::{Assessment, RiskRequest};
use crate::policy::route::{self, ChosenSkill, Route, RouteRequest, Stage, TaskSize};
use crate::project::policy::{Policy, Risk};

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
    task: Vec<String>,
    #[command(flatten)]
    risk: RiskArguments,
    /// A skill to load whatever recall finds; repeat for more
    #[arg(long = "skill", value_name = "NAME")]
    skills: Vec<String>,
    /// Recall only skills of this profile in Agent/policy.toml
    #[arg(long)]
    profile: Option<String>,
    /// How large the task is
    #[arg(long, default_value = "normal")]
    size: TaskSize,
    /// Add a reviewer below high risk too
    #[arg(long)]
    review: bool,
    /// Add an architect
    #[arg(long)]
    architect: bool,
}

/// Lines under headings, starting with the risk and its reasons.
pub(super) struct RiskTable {
    rows: Vec<Vec<String>>,
}

pub(super) fn run(context: &Context<'_>, arguments: &Arguments) -> Result<Status> {
    let disk = context.project()?;
    let snapshot = context.read(&disk)?;
    let policy = Policy::load(&disk)?;

    let task = arguments.task();
    let route = route::plan(&snapshot, &policy, &arguments.request(&task))?;

    context.printer.result(&route, || route_text(&route));
    Ok(Status::FINE)
}

impl RiskArguments {
    pub(super) fn request<'a>(&'a self, task: &'a str) -> RiskRequest<'a> {
        RiskRequest {
            task,
            base: self.base.as_deref(),
            floor: self.risk,
            paths: &self.paths,
        }
    }
}

impl Arguments {
    /// The task may be typed as several words, without quotes.
    pub(super) fn task(&self) -> String {
        self.task.join(" ")
    }

    pub(super) fn request<'a>(&'a self, task: &'a str) -> RouteRequest<'a> {
        RouteRequest {
            risk: self.risk.request(task),
            skills: &self.skills,
            profile: self.profile.as_deref(),
            size: self.size,
            wants_review: self.review,
            wants_architect: self.architect,
        }
    }
}

impl RiskTable {
    pub(super) fn new(assessment: &Assessment) -> Self {
        let mut table = Self { rows: Vec::new() };

        table.add("Risk", [assessment.risk.name().to_owned()]);
        table.add("Because", assessment.reasons.iter().cloned());

        table
    }

    /// The heading stands beside the first line. Without lines, it is left out.
    pub(super) fn add(&mut self, heading: &str, lines: impl IntoIterator<Item = String>) {
        let mut first_cell = format!("{BOLD}{heading}{BOLD:#}");

        for line in lines {
            self.rows.push(vec![first_cell, line]);
            first_cell = String::new();
        }
    }

    pub(super) fn render(&self) -> String {
        printer::table(&self.rows)
    }
}

fn route_text(route: &Route) -> String {
    let stages: Vec<String> = route.stages.iter().map(stage_text).collect();

    let mut table = RiskTable::new(&route.assessment);
    table.add("Persona", route.persona.clone());
    table.add("Skills", route.skills.iter().map(skill_text));
    table.add("Stages", [stages.join(", ")]);

    table.render()
}

fn skill_text(skill: &ChosenSkill) -> String {
    format!("{} ({})", skill.path, skill.reason)
}

fn stage_text(stage: &Stage) -> String {
    format!("{} ({})", stage.role.name(), stage.effort.name())
}
