//! The persona, the skills and the stages that a task calls for.

mod request;
mod skills;
mod stages;

use std::collections::BTreeSet;

use anyhow::{Result, bail};
use serde::Serialize;

pub(crate) use self::request::{RouteRequest, TaskSize};
pub(crate) use self::skills::ChosenSkill;
pub(crate) use self::stages::Stage;
use super::risk::{self, Assessment};
use crate::boot;
use crate::project::policy::Policy;
use crate::project::snapshot::Snapshot;

/// How a task is to be done.
#[derive(Serialize)]
pub(crate) struct Route {
    #[serde(flatten)]
    pub assessment: Assessment,
    pub persona: Option<String>,
    pub skills: Vec<ChosenSkill>,
    pub stages: Vec<Stage>,
    pub changed: BTreeSet<String>,
}

pub(crate) fn plan(
    snapshot: &Snapshot<'_>,
    policy: &Policy,
    request: &RouteRequest<'_>,
) -> Result<Route> {
    if request.task().trim().is_empty() {
        bail!("say what the task is, as in `harness route \"fix the login\"`");
    }

    let assessment = risk::assess(snapshot, policy, &request.risk)?;
    let persona = boot::choose_persona(snapshot, None, Some(request.task())).ok();
    let skills = skills::choose(snapshot, policy, request)?;
    let stages = stages::choose(policy, &assessment, request);

    Ok(Route {
        changed: assessment.changes.names(),
        assessment,
        persona: persona.map(|persona| persona.name.clone()),
        skills,
        stages,
    })
}
