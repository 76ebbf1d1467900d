//! Choosing the stages of a task.

use serde::Serialize;

use super::request::{RouteRequest, TaskSize};
use crate::policy::risk::Assessment;
use crate::project::policy::{Effort, Policy, Risk, Role, RoleSettings};

/// One role's turn at a task.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Stage {
    pub role: Role,
    pub effort: Effort,
    pub writes: bool,
}

impl Stage {
    pub(crate) fn of(policy: &Policy, role: Role) -> Self {
        let set_effort = policy.settings_of(role).and_then(RoleSettings::effort);

        Self {
            role,
            effort: set_effort.unwrap_or(role.default_effort()),
            writes: policy.access_of(role).can_write(),
        }
    }
}

/// The stages in order: scouting, design, the work itself, and its review.
pub(super) fn choose(
    policy: &Policy,
    assessment: &Assessment,
    request: &RouteRequest<'_>,
) -> Vec<Stage> {
    let risk = assessment.risk;
    let mut roles = Vec::new();

    if risk >= Risk::High || (risk == Risk::Medium && request.size == TaskSize::Complex) {
        roles.push(Role::Scout);
    }

    if assessment.needs_architect || request.wants_architect {
        roles.push(Role::Architect);
    }

    match risk {
        Risk::Critical => roles.extend([Role::Lead, Role::CriticalReviewer]),
        Risk::High => roles.extend([Role::Lead, Role::HighReviewer]),
        _ if request.wants_review => roles.extend([Role::Worker, Role::MediumReviewer]),
        _ => roles.push(Role::Worker),
    }

    roles
        .into_iter()
        .map(|role| Stage::of(policy, role))
        .collect()
}
