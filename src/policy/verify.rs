//! Planning and running the checks that a risk calls for.

use std::collections::BTreeSet;
use std::io::ErrorKind;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use serde::Serialize;

use super::capture::Capture;
use super::config::{Check, Policy, Risk};
use super::{draft, secrets};
use crate::lint::{self, Request};
use crate::model::config::Level;
use crate::model::layout::POLICY;
use crate::process::git::Git;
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
pub(crate) enum State {
    Passed,
    Failed,
    Unavailable,
    TimedOut,
    Skipped,
}

#[derive(Debug, Serialize)]
pub(crate) struct Outcome {
    pub id: String,
    pub status: State,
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
    let planned: Vec<_> = policy.checks.iter().map(|check| (check, skipped(check))).collect();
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

impl Outcome {
    pub(crate) fn skipped(id: &str, why: &str) -> Self {
        Self { id: id.to_owned(), status: State::Skipped, seconds: 0.0, detail: why.to_owned() }
    }

    /// Whatever goes wrong on the way is no pass.
    fn timed(id: &str, run: impl FnOnce() -> Result<(State, String)>) -> Self {
        let began = Instant::now();
        let (status, detail) =
            run().unwrap_or_else(|error| (State::Unavailable, format!("{error:#}")));
        Self {
            id: id.to_owned(),
            status,
            seconds: began.elapsed().as_millis() as f64 / 1000.0,
            detail,
        }
    }
}

pub(crate) fn run(snapshot: &Snapshot<'_>, check: &Check) -> Outcome {
    Outcome::timed(&check.id, || {
        execute(snapshot, &check.argv, check.timeout.unwrap_or(USUAL_TIMEOUT))
    })
}

pub(crate) fn lint_harness(snapshot: &Snapshot<'_>) -> Outcome {
    Outcome::timed("harness-lint", || {
        let found =
            lint::run(snapshot, &Request { in_project: true, ..Request::default() })?.diagnostics;
        let errors = found.iter().filter(|it| it.severity == Level::Error);
        Ok(verdict(
            errors
                .map(|it| format!("{}:{}: {}: {}", it.path, it.line, it.rule, it.message))
                .collect(),
        ))
    })
}

/// Our own rules, then gitleaks if it is installed.
pub(crate) fn scan_for_secrets(
    snapshot: &Snapshot<'_>,
    changed: &BTreeSet<String>,
) -> Vec<Outcome> {
    let copies =
        snapshot.environment.has_program("gitleaks").then(|| tempfile::tempdir().ok()).flatten();
    let own = Outcome::timed("secret-scan", || {
        let mut found = Vec::new();
        secrets::each_version(snapshot.tree, &Git::at(snapshot.root), changed, |version| {
            let (path, side) = (&version.path, if version.staged { "staged" } else { "on disk" });
            let Some(text) = &version.text else {
                found.push(format!(
                    "{path} ({side}): not scanned, as it is unreadable or over 32 MiB"
                ));
                return Ok(());
            };
            found.extend(
                secrets::find(path, text)
                    .iter()
                    .map(|(line, kind)| format!("{path}:{line} ({side}): {kind}, redacted")),
            );
            let Some(copy) = copies.as_ref().map(|folder| folder.path().join(side).join(path))
            else {
                return Ok(());
            };
            copy.parent()
                .map_or(Ok(()), std::fs::create_dir_all)
                .and_then(|()| std::fs::write(copy, text))
                .context("cannot write a temporary file")
        })?;
        Ok(verdict(found))
    });
    let theirs = copies.map(|folder| {
        let argv = [
            "gitleaks",
            "detect",
            "--no-git",
            "--redact",
            "--no-banner",
            "--verbose",
            "--source",
            &paths::from_native(folder.path()),
        ];
        Outcome::timed("gitleaks", || execute(snapshot, &argv.map(str::to_owned), USUAL_TIMEOUT))
    });
    [own].into_iter().chain(theirs).collect()
}

fn verdict(faults: Vec<String>) -> (State, String) {
    (if faults.is_empty() { State::Passed } else { State::Failed }, faults.join("\n"))
}

fn execute(snapshot: &Snapshot<'_>, argv: &[String], seconds: u64) -> Result<(State, String)> {
    let capture = Capture::begin(&Local::of(snapshot.root))?;
    let program =
        if argv[0].contains('/') { snapshot.root.join(&argv[0]) } else { argv[0].clone().into() };
    let mut command = Command::new(program);
    capture.attach(command.args(&argv[1..]).current_dir(snapshot.root).stdin(Stdio::null()))?;
    let (state, said) = match limited::run(&mut command, Duration::from_secs(seconds)) {
        Ok(Some(status)) if status.success() => (State::Passed, String::new()),
        Ok(Some(status)) => (State::Failed, status.to_string()),
        Ok(None) => (State::TimedOut, format!("ended after {seconds} s")),
        Err(error) if error.kind() == ErrorKind::NotFound => {
            (State::Unavailable, format!("`{}` is not installed", argv[0]))
        }
        Err(error) => (State::Unavailable, format!("`{}` can't be run: {error}", argv[0])),
    };
    if matches!(state, State::Passed | State::Unavailable) {
        capture.discard();
        return Ok((state, said));
    }
    Ok((state, format!("{said}\n{}", secrets::redact(&capture.shortened()?)).trim_end().to_owned()))
}
