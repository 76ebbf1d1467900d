//! Giving each stage of a task to a client, and running one.

mod attempt;
mod briefing;
mod excerpt;
mod launch;
mod results;
mod store;

use std::collections::BTreeSet;

use anyhow::{Result, bail};
use serde::Serialize;

pub(crate) use self::attempt::{Attempt, Repeat, StageRun};
use self::briefing::{Briefing, Diff};
pub(crate) use self::launch::Launch;
pub(crate) use self::store::AttemptOutcome;
use self::store::StageStore;
use super::changes;
use super::risk::Assessment;
use super::route::{self, ChosenSkill, RouteRequest, Stage};
use crate::clients::Invocation;
use crate::model::layout::POLICY;
use crate::process::git::Git;
use crate::project::policy::{Policy, Role};
use crate::project::snapshot::Snapshot;

/// With the rest of the prompt, it stays within what every client accepts.
const LONGEST_TASK_KIB: usize = 512;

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
pub(crate) fn all_roles(snapshot: &Snapshot<'_>, policy: &Policy) -> Result<Vec<Launch>> {
    Role::ALL
        .into_iter()
        .map(|role| {
            let store = StageStore::of(snapshot, "", role);
            Launch::new(snapshot, policy, Stage::of(policy, role), &store, "PROMPT")
        })
        .collect()
}

/// The commit at which the work on a task began, if there has been a commit since.
fn start_of_work(
    snapshot: &Snapshot<'_>,
    task: &str,
    head: Option<&str>,
) -> Result<Option<String>> {
    let git = Git::at(snapshot.work_root);

    for role in [Role::Lead, Role::Worker] {
        let last_run = StageStore::of(snapshot, task, role).last_run()?;
        let commit = last_run.and_then(|run| changes::resolve(&git, &run.commit?));
        if commit.is_some() && commit.as_deref() != head {
            return Ok(commit);
        }
    }

    Ok(None)
}

impl<'a> Dispatch<'a> {
    /// `chosen` is the stage that is to run, if one is.
    pub(crate) fn plan(
        snapshot: &Snapshot<'_>,
        policy: &Policy,
        request: &RouteRequest<'a>,
        chosen: Option<Role>,
    ) -> Result<Self> {
        let task = request.task();
        if task.len() > LONGEST_TASK_KIB * 1024 {
            bail!(
                "the task is over the limit of {LONGEST_TASK_KIB} KiB; \
                 put the detail into a file of the project, and name that in the task"
            );
        }

        let git = Git::at(snapshot.work_root);
        let head = changes::resolve(&git, "HEAD");

        // Work that has been committed is still to be reviewed.
        let work_start = start_of_work(snapshot, task, head.as_deref())?;
        let mut request = *request;
        if chosen.is_none_or(Role::is_reviewer) {
            let chosen_base = request.risk.chosen_base(snapshot.environment);
            request.risk.base = chosen_base.or(work_start.as_deref());
        }

        let route = route::plan(snapshot, policy, &request)?;
        let briefing = Briefing::new(task, &route, snapshot.language());

        let mut stages = Vec::new();
        for &stage in &route.stages {
            let role = stage.role;
            let store = StageStore::of(snapshot, task, role);
            let earlier = results::before(snapshot, task, role, &route.stages, head.as_deref())?;

            let patch = if role.is_reviewer() {
                route.assessment.changes.patch(&git)?
            } else {
                String::new()
            };
            let file = launch::can_open_files(policy, role).then(|| store.path_of("changes.diff"));
            let diff = (!patch.is_empty()).then(|| Diff::new(&patch, file));

            let prompt = briefing.prompt(role, &earlier, diff.as_ref());
            let mut launch = Launch::new(snapshot, policy, stage, &store, &prompt)?;
            launch.earlier = earlier;
            launch.diff_shortened = matches!(diff, Some(Diff::Shortened(_)));
            if let Some(Diff::InFile { path, text }) = diff
                && let Some(invocation) = &mut launch.invocation
            {
                invocation.files.insert(path, text.to_owned());
            }
            stages.push(launch);
        }

        Ok(Self {
            task,
            assessment: route.assessment,
            persona: route.persona,
            skills: route.skills,
            ready: stages.iter().all(|launch| launch.invocation.is_some()),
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
        let launch = self.launch_of(role)?;
        let invocation = self.invocation_of(launch)?;

        let program = &invocation.argv[0];
        if !snapshot.environment.has_program(program) {
            bail!(
                "`{program}` is not on PATH, and no other client stands in for the {}; install it",
                role.name()
            );
        }

        Attempt::begin(snapshot, self.task, launch, invocation, repeat)
    }

    pub(crate) fn launch_of(&self, role: Role) -> Result<&Launch> {
        let Some(launch) = self.stages.iter().find(|launch| launch.stage.role == role) else {
            bail!(
                "this task has no stage `{}`; its stages are {}",
                role.name(),
                Role::list(self.stages.iter().map(|launch| launch.stage.role))
            );
        };

        Ok(launch)
    }

    fn invocation_of<'l>(&self, launch: &'l Launch) -> Result<&'l Invocation> {
        // A stage that writes does not start while no client could review its work.
        let lacks_reviewer =
            launch.stage.writes && self.roles_without_client().any(Role::is_reviewer);

        match &launch.invocation {
            Some(invocation) if !lacks_reviewer => Ok(invocation),
            _ => bail!(self.missing_clients_advice()),
        }
    }

    fn roles_without_client(&self) -> impl Iterator<Item = Role> {
        self.stages
            .iter()
            .filter(|launch| launch.invocation.is_none())
            .map(|launch| launch.stage.role)
    }
}
