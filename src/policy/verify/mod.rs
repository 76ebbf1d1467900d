//! Planning and running the checks that a risk calls for.

mod built_in;
mod command;
mod gitleaks;
mod plan;
mod result;
mod versions;

use std::time::Instant;

use anyhow::{Result, bail};

pub(crate) use self::plan::PlannedCheck;
use self::result::CheckVerdict;
pub(crate) use self::result::{CheckResult, CheckStatus};
use super::risk::{self, Assessment, RiskRequest};
use crate::model::layout::POLICY;
use crate::project::disk::Disk;
use crate::project::policy::Policy;
use crate::project::snapshot::Snapshot;

/// The risk of the current change, and the checks for it.
pub(crate) struct Verification<'a> {
    snapshot: &'a Snapshot<'a>,
    pub assessment: Assessment,
    policy_checks: Vec<PlannedCheck<'a>>,
}

impl<'a> Verification<'a> {
    /// Fails if the policy leaves a category uncovered that the risk requires.
    pub(crate) fn plan(
        snapshot: &'a Snapshot<'a>,
        policy: &'a Policy,
        request: &RiskRequest<'_>,
    ) -> Result<Self> {
        if !snapshot.tree.exists(POLICY) {
            bail!("{POLICY}: there is no policy to verify by; `harness verify --init` drafts one");
        }

        let assessment = risk::assess(snapshot, policy, request)?;
        let code = Disk::loose(snapshot.work_root);
        let policy_checks = plan::policy_checks(&code, policy, assessment.risk)?;

        Ok(Self {
            snapshot,
            assessment,
            policy_checks,
        })
    }

    /// All the checks, in the order in which to [run](Self::run) them.
    pub(crate) fn checks(&self) -> Vec<PlannedCheck<'a>> {
        let mut checks = plan::built_in_checks(self.snapshot.environment, &self.assessment.changes);
        checks.extend(self.policy_checks.iter().cloned());

        checks
    }

    pub(crate) fn run(&self, planned: &PlannedCheck<'_>) -> CheckResult {
        let snapshot = self.snapshot;
        let changes = &self.assessment.changes;

        let began = Instant::now();
        let verdict = match planned {
            PlannedCheck::HarnessLint => built_in::lint_harness(snapshot),
            PlannedCheck::SecretScan => built_in::scan_for_secrets(snapshot.work_root, changes),
            PlannedCheck::Gitleaks => gitleaks::scan(snapshot.work_root, changes),
            PlannedCheck::Command(check) => command::run_check(snapshot.work_root, check),
            PlannedCheck::Skipped { id, reason } => return CheckResult::skipped(id, reason),
        };

        // A check that could not be carried out must not count as passed.
        let verdict = verdict.unwrap_or_else(|error| CheckVerdict {
            status: CheckStatus::Unavailable,
            detail: format!("{error:#}"),
        });

        CheckResult::new(planned.id(), verdict, began.elapsed())
    }

    /// The results of a dry run: each check is skipped, and says what it would do.
    pub(crate) fn preview(&self) -> Vec<CheckResult> {
        let built_in = [PlannedCheck::HarnessLint, PlannedCheck::SecretScan];

        built_in
            .iter()
            .chain(&self.policy_checks)
            .map(preview_of)
            .collect()
    }
}

fn preview_of(planned: &PlannedCheck<'_>) -> CheckResult {
    let detail = match planned {
        PlannedCheck::Skipped { reason, .. } => reason.clone(),
        PlannedCheck::Command(check) => format!("would run: {}", check.argv.join(" ")),
        PlannedCheck::HarnessLint | PlannedCheck::SecretScan | PlannedCheck::Gitleaks => {
            "would run: built in".to_owned()
        }
    };

    CheckResult::skipped(planned.id(), &detail)
}
