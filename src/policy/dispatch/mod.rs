//! Giving each stage of a task to a client, and running one.

mod attempt;
mod briefing;
mod launch;

use std::collections::BTreeSet;

use anyhow::{Result, bail};
use serde::Serialize;

pub(crate) use self::attempt::{Attempt, AttemptOutcome, Repeat, StageRun};
use self::briefing::Briefing;
pub(crate) use self::launch::Launch;
use super::risk::Assessment;
use super::route::{self, ChosenSkill, RouteRequest, Stage};
use crate::model::layout::POLICY;
use crate::project::policy::{Policy, Role};
use crate::project::snapshot::Snapshot;

const LONGEST_TASK_BYTES: usize = 16 * 1024;

/// A route whose stages have their commands.
#[derive(Serialize)]
pub(crate) struct Dispatch<'a> {
    #[serde(skip)]
    task: &'a str,
    #[serde(flatten)]
    pub assessment: Assessment,
    persona: Option<String>,
    skills: Vec<ChosenSkill>,
    pub stages: Vec<Launch>,
    changed: BTreeSet<String>,
    /// Whether every stage has a client.
    pub ready: bool,
}

/// Every role with its client and its command, in which a placeholder stands for the prompt.
pub(crate) fn all_roles(policy: &Policy) -> Result<Vec<Launch>> {
    Role::ALL
        .into_iter()
        .map(|role| Launch::new(policy, Stage::of(policy, role), "PROMPT"))
        .collect()
}

impl<'a> Dispatch<'a> {
    pub(crate) fn plan(
        snapshot: &Snapshot<'_>,
        policy: &Policy,
        request: &RouteRequest<'a>,
    ) -> Result<Self> {
        let route = route::plan(snapshot, policy, request)?;

        let task = request.task();
        if task.len() > LONGEST_TASK_BYTES {
            bail!("the task is over the limit of 16 KiB; put the detail into a file and name that");
        }

        let briefing = Briefing::new(task, &route, snapshot.language());
        let mut stages = Vec::new();
        for &stage in &route.stages {
            stages.push(Launch::new(policy, stage, &briefing.prompt(stage.role))?);
        }

        Ok(Self {
            task,
            assessment: route.assessment,
            persona: route.persona,
            skills: route.skills,
            ready: stages.iter().all(|launch| launch.argv.is_some()),
            stages,
            changed: route.changed,
        })
    }

    /// What to tell the user if the plan is not [ready](Self::ready).
    pub(crate) fn missing_clients_advice(&self) -> String {
        format!(
            "{POLICY}: no client is set for {}; add `[roles.NAME]` for each",
            Role::list(self.roles_without_client())
        )
    }

    /// Puts an attempt at one stage on record, unless something forbids running it.
    pub(crate) fn begin(
        &self,
        snapshot: &Snapshot<'_>,
        role: Role,
        repeat: Repeat,
    ) -> Result<Attempt<'_>> {
        let argv = self.command_of(role)?;

        let program = &argv[0];
        if !snapshot.environment.has_program(program) {
            bail!(
                "`{program}` is not on PATH, and no other client stands in for the {}; install it",
                role.name()
            );
        }

        Attempt::begin(snapshot, self.task, role, argv, repeat)
    }

    fn command_of(&self, role: Role) -> Result<&[String]> {
        let Some(launch) = self.stages.iter().find(|launch| launch.stage.role == role) else {
            bail!(
                "this task has no stage `{}`; its stages are {}",
                role.name(),
                Role::list(self.stages.iter().map(|launch| launch.stage.role))
            );
        };

        // A stage that writes does not start while no client could review its work.
        let lacks_reviewer = role.may_write() && self.roles_without_client().any(Role::is_reviewer);

        match &launch.argv {
            Some(argv) if !lacks_reviewer => Ok(argv),
            _ => bail!(self.missing_clients_advice()),
        }
    }

    fn roles_without_client(&self) -> impl Iterator<Item = Role> {
        self.stages
            .iter()
            .filter(|launch| launch.argv.is_none())
            .map(|launch| launch.stage.role)
    }
}
