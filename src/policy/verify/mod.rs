//! Planning and running the checks that a risk calls for.

use std::io::ErrorKind;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use serde::Serialize;

use super::capture::Capture;
use super::changes::Changes;
use super::config::{Check, Policy, Risk};
use super::gitleaks::Gitleaks;
use super::secrets::versions::{self, Side};
use super::{draft, secrets};
use crate::lint::{self, Request};
use crate::model::config::Level;
use crate::model::layout::POLICY;

use crate::process::limited;
use crate::project::local::Local;
use crate::project::snapshot::Snapshot;
use crate::text::paths;

const USUAL_TIMEOUT: u64 = 300;
/// Each category, and the risk from which it is required.
const CATEGORIES: [(&str, Risk); 7] = [
    ("focused", Risk::Low),
    ("lint", Risk::Medium),
    ("types", Risk::Medium),
    ("unit", Risk::Medium),
    ("integration", Risk::High),
    ("security", Risk::High),
    ("rollback", Risk::Critical),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum CheckStatus {
    Passed,
    Failed,
    Unavailable,
    TimedOut,
    Skipped,
}

#[derive(Debug, Serialize)]
pub(crate) struct CheckResult {
    pub id: String,
    pub status: CheckStatus,
    pub seconds: f64,
    /// Why it did not pass.
    pub detail: String,
}

/// Each check, with the reason if it is skipped. Fails if a required category is left uncovered.
pub(crate) fn plan<'p>(
    snapshot: &Snapshot<'_>,
    policy: &'p Policy,
    risk: Risk,
) -> Result<Vec<(&'p Check, Option<String>)>> {
    let stacks = draft::stacks(snapshot.tree);
    let skipped = |check: &Check| {
        if check.min_risk > risk {
            return Some(format!("it runs from {} risk", check.min_risk.name()));
        }
        let fits =
            check.stacks.is_empty() || check.stacks.iter().any(|it| stacks.contains(&it.as_str()));
        let advice = match check.stacks.iter().find(|it| !draft::is_stack(it)) {
            Some(unknown) => {
                format!(", and `{unknown}` is no stack that harness can detect; correct it")
            }
            None => String::new(),
        };
        (!fits).then(|| format!("this is no {} project{advice}", check.stacks.join(" or ")))
    };
    let planned: Vec<_> = policy
        .checks
        .iter()
        .map(|check| (check, skipped(check)))
        .collect();
    let is_met = |category: &str| {
        policy.not_applicable.contains_key(category)
            || planned
                .iter()
                .any(|(check, skip)| skip.is_none() && check.covers.iter().any(|it| it == category))
    };
    let uncovered: Vec<&str> = CATEGORIES
        .iter()
        .filter(|(name, from)| risk >= *from && !is_met(name))
        .map(|(name, _)| *name)
        .collect();
    if !uncovered.is_empty() {
        bail!(
            "{POLICY}: at {} risk, no check covers {}; add one, or waive the category under `[not_applicable]` with a reason",
            risk.name(),
            uncovered.join(", ")
        );
    }
    Ok(planned)
}

impl CheckResult {
    pub(crate) fn skipped(id: &str, why: &str) -> Self {
        Self {
            id: id.to_owned(),
            status: CheckStatus::Skipped,
            seconds: 0.0,
            detail: why.to_owned(),
        }
    }

    /// Whatever goes wrong on the way is no pass.
    fn timed(id: &str, run: impl FnOnce() -> Result<(CheckStatus, String)>) -> Self {
        let began = Instant::now();
        let (status, detail) =
            run().unwrap_or_else(|error| (CheckStatus::Unavailable, format!("{error:#}")));
        Self {
            id: id.to_owned(),
            status,
            seconds: began.elapsed().as_millis() as f64 / 1000.0,
            detail,
        }
    }
}

pub(crate) fn run(snapshot: &Snapshot<'_>, check: &Check) -> CheckResult {
    CheckResult::timed(&check.id, || {
        let name = &check.argv[0];
        let program = if name.contains('/') {
            snapshot.root.join(name)
        } else {
            name.into()
        };

        let mut command = Command::new(program);
        command.args(&check.argv[1..]).current_dir(snapshot.root);
        execute(
            snapshot,
            command,
            name,
            check.timeout.unwrap_or(USUAL_TIMEOUT),
        )
    })
}

pub(crate) fn lint_harness(snapshot: &Snapshot<'_>) -> CheckResult {
    CheckResult::timed("harness-lint", || {
        let found = lint::run(
            snapshot,
            &Request {
                in_project: true,
                ..Request::default()
            },
        )?
        .diagnostics;
        let errors = found.iter().filter(|it| it.severity == Level::Error);
        Ok(verdict(
            errors
                .map(|it| format!("{}:{}: {}: {}", it.path, it.line, it.rule, it.message))
                .collect(),
        ))
    })
}

/// Our own rules, then gitleaks if it is installed.
pub(crate) fn scan_for_secrets(snapshot: &Snapshot<'_>, changes: &Changes) -> Vec<CheckResult> {
    if !changes.in_repository && changes.files.is_empty() {
        let why = "outside git, nothing tells which files changed; name them with `--path`";
        return vec![CheckResult::skipped("secret-scan", why)];
    }

    let mut outcomes = vec![CheckResult::timed("secret-scan", || {
        own_scan(snapshot, changes)
    })];
    if snapshot.environment.has_program("gitleaks") {
        outcomes.push(CheckResult::timed("gitleaks", || {
            gitleaks_scan(snapshot, changes)
        }));
    }
    outcomes
}

fn own_scan(snapshot: &Snapshot<'_>, changes: &Changes) -> Result<(CheckStatus, String)> {
    let mut faults = Vec::new();

    versions::each(snapshot.root, changes, |version| {
        let path = paths::from_native(&version.path);
        let side = version.side.name();
        let Some(text) = &version.text else {
            faults.push(format!(
                "{path} ({side}): not scanned, as it is unreadable or over 32 MiB"
            ));
            return Ok(());
        };

        for secrets::SecretLine { number: line, kind } in secrets::find(&path, text) {
            faults.push(format!("{path}:{line} ({side}): {kind}, redacted"));
        }
        Ok(())
    })?;

    Ok(verdict(faults))
}

fn gitleaks_scan(snapshot: &Snapshot<'_>, changes: &Changes) -> Result<(CheckStatus, String)> {
    let gitleaks = Gitleaks::new(snapshot)?;
    versions::each(snapshot.root, changes, |version| gitleaks.add(&version))?;

    let mut faults = Vec::new();
    for side in Side::BOTH {
        let Some(command) = gitleaks.command(side)? else {
            continue;
        };
        let (state, said) = execute(snapshot, command, "gitleaks", USUAL_TIMEOUT)?;

        // It exits 1 both for leaks and for its own errors, so the report tells them apart.
        let findings = gitleaks.findings(side);
        if state != CheckStatus::Passed && findings.is_empty() {
            return Ok((state, said));
        }
        faults.extend(findings);
    }

    Ok(verdict(faults))
}

fn verdict(faults: Vec<String>) -> (CheckStatus, String) {
    (
        if faults.is_empty() {
            CheckStatus::Passed
        } else {
            CheckStatus::Failed
        },
        faults.join("\n"),
    )
}

fn execute(
    snapshot: &Snapshot<'_>,
    mut command: Command,
    name: &str,
    seconds: u64,
) -> Result<(CheckStatus, String)> {
    let capture = Capture::begin(&Local::of(snapshot.root))?;
    capture.attach(command.stdin(Stdio::null()))?;

    let (state, said) = match limited::run(&mut command, Duration::from_secs(seconds)) {
        Ok(Some(status)) if status.success() => (CheckStatus::Passed, String::new()),
        Ok(Some(status)) => (CheckStatus::Failed, status.to_string()),
        Ok(None) => (CheckStatus::TimedOut, format!("ended after {seconds} s")),
        Err(error) if error.kind() == ErrorKind::NotFound => (
            CheckStatus::Unavailable,
            format!("`{name}` is not installed"),
        ),
        Err(error) => (
            CheckStatus::Unavailable,
            format!("`{name}` can't be run: {error}"),
        ),
    };
    if matches!(state, CheckStatus::Passed | CheckStatus::Unavailable) {
        capture.discard();
        return Ok((state, said));
    }
    Ok((
        state,
        format!("{said}\n{}", secrets::redact(&capture.shortened()?))
            .trim_end()
            .to_owned(),
    ))
}
