//! Team policy: risk, checks, roles and scopes. All optional; no hook runs any of its commands.

pub(crate) mod capture;
pub(crate) mod changes;
pub(crate) mod config;
pub(crate) mod dispatch;
pub(crate) mod draft;
mod gitleaks;
pub(crate) mod handoff;
mod instructions;
pub(crate) mod risk;
pub(crate) mod route;
pub(crate) mod scope;
pub(crate) mod secrets;
pub(crate) mod verify;
