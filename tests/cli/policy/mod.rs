//! Risk, `route`, `dispatch`, `scope`, `capture` and `handoff`.

mod capture;
mod dispatch;
mod handoff;
mod risk;
mod route;
mod scope;
mod stage_input;
mod stage_permissions;
mod stand_in;

use crate::scratch::Scratch;

pub(crate) const POLICY: &str = "Agent/policy.toml";

/// A project in which everything is committed, this policy too.
pub(crate) fn with_policy(policy: &str) -> Scratch {
    let project = Scratch::init("--track");
    project.write(POLICY, policy);
    project.commit();

    project
}
