//! How risky a change is, and why. Only whole words and whole path segments count.

mod instructions;
mod path;
mod reasons;
mod task;

use std::collections::BTreeSet;

use anyhow::{Context, Result, bail};
use clap::ValueEnum;
use serde::Serialize;

use self::reasons::Reasons;
use super::changes::Changes;
use crate::clients;
use crate::model::environment::Environment;
use crate::model::layout;
use crate::process::git::Git;
use crate::project::policy::{Policy, Risk, RiskRule};
use crate::project::snapshot::Snapshot;
use crate::text::globs::Globs;
use crate::text::terms;

/// What the user has said about the work.
#[derive(Clone, Copy)]
pub(crate) struct RiskRequest<'a> {
    pub task: &'a str,
    /// The commit since which changes count. By default `VERIFY_BASE`, else HEAD.
    pub base: Option<&'a str>,
    /// The least risk to assume. The higher of this and `VERIFY_RISK` holds.
    pub floor: Option<Risk>,
    /// Paths that the work will touch.
    pub paths: &'a [String],
}

/// The risk of a change, with its reasons.
#[derive(Debug, Serialize)]
pub(crate) struct Assessment {
    pub risk: Risk,
    /// The gravest first.
    pub reasons: Vec<String>,
    /// The change is about the architecture, or the rules that agents work under.
    #[serde(skip)]
    pub(super) needs_architect: bool,
    /// The paths that it was judged from.
    #[serde(skip)]
    pub(super) changes: Changes,
}

impl<'a> RiskRequest<'a> {
    /// The base that the user asked for, by flag or by variable.
    pub(super) fn chosen_base(&self, environment: &'a Environment) -> Option<&'a str> {
        self.base.or(environment.variable("VERIFY_BASE"))
    }
}

/// The highest level wins, so nothing can lower the risk.
pub(super) fn assess(
    snapshot: &Snapshot<'_>,
    policy: &Policy,
    request: &RiskRequest<'_>,
) -> Result<Assessment> {
    let floor = request.floor.max(floor_variable(snapshot.environment)?);
    let changes = find_changes(snapshot, request)?;
    let changed = changes.names();
    let task = request.task.to_lowercase();

    let mut reasons = Reasons::default();
    path::add_reasons(&mut reasons, snapshot, &changed);
    task::add_reasons(&mut reasons, &task);
    for rule in &policy.risk {
        add_rule_reasons(&mut reasons, rule, &changed, &task)?;
    }
    if changed.is_empty() {
        let why = "nothing has changed yet, so the reach is unknown";
        reasons.add(Risk::Medium, why, "");
    }
    if let Some(floor) = floor {
        reasons.add(floor, "asked for with", "--risk");
    }

    let risk = reasons.highest_risk();
    log::debug!("the risk is {} (paths: {})", risk.name(), changed.len());

    Ok(Assessment {
        risk,
        reasons: reasons.lines(),
        needs_architect: task::is_about_architecture(&task) || changes_instructions(&changed),
        changes,
    })
}

fn floor_variable(environment: &Environment) -> Result<Option<Risk>> {
    let Some(text) = environment.variable("VERIFY_RISK") else {
        return Ok(None);
    };

    let ignore_case = true;
    match Risk::from_str(text, ignore_case) {
        Ok(risk) => Ok(Some(risk)),
        Err(_) => bail!("VERIFY_RISK: `{text}` is no risk; use low, medium, high or critical"),
    }
}

fn find_changes(snapshot: &Snapshot<'_>, request: &RiskRequest<'_>) -> Result<Changes> {
    let base = request.chosen_base(snapshot.environment);

    let mut changes = Changes::since(&Git::at(snapshot.work_root), base)?;
    for path in request.paths {
        changes.add_typed(snapshot.work_root, path);
    }

    Ok(changes)
}

/// Adds the paths and the words that one of the team's own rules matches.
fn add_rule_reasons<'a>(
    reasons: &mut Reasons<'a>,
    rule: &'a RiskRule,
    changed: &'a BTreeSet<String>,
    task: &str,
) -> Result<()> {
    let globs = Globs::new(&rule.paths).context(layout::POLICY)?;
    let why = rule.reason.as_deref().unwrap_or("the policy names");

    for path in changed {
        if globs.matches(path) {
            reasons.add(rule.level, why, path);
        }
    }

    for word in &rule.words {
        if terms::has_phrase(task, &word.to_lowercase()) {
            reasons.add(rule.level, why, word);
        }
    }

    Ok(())
}

fn changes_instructions(changed: &BTreeSet<String>) -> bool {
    clients::instruction_files().any(|file| changed.contains(file))
}
