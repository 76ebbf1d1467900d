//! What came of a check.

use std::time::Duration;

use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum CheckStatus {
    Passed,
    Failed,
    /// It could not be carried out, as when its program is missing.
    Unavailable,
    TimedOut,
    Skipped,
}

/// What is reported of one check.
#[derive(Debug, Serialize)]
pub(crate) struct CheckResult {
    pub id: String,
    pub status: CheckStatus,
    pub seconds: f64,
    /// Why it did not pass.
    pub detail: String,
}

/// What a check found, before it is given its id and its time.
pub(super) struct CheckVerdict {
    pub status: CheckStatus,
    pub detail: String,
}

impl CheckResult {
    /// Whether it makes the verification fail.
    pub(crate) fn is_failure(&self) -> bool {
        !matches!(self.status, CheckStatus::Passed | CheckStatus::Skipped)
    }

    pub(super) fn new(id: &str, verdict: CheckVerdict, duration: Duration) -> Self {
        Self {
            id: id.to_owned(),
            status: verdict.status,
            seconds: duration.as_millis() as f64 / 1000.0,
            detail: verdict.detail,
        }
    }

    pub(super) fn skipped(id: &str, reason: &str) -> Self {
        Self {
            id: id.to_owned(),
            status: CheckStatus::Skipped,
            seconds: 0.0,
            detail: reason.to_owned(),
        }
    }
}

impl CheckVerdict {
    /// It is a pass if there are no findings.
    pub(super) fn of_findings(findings: &[String]) -> Self {
        let status = if findings.is_empty() {
            CheckStatus::Passed
        } else {
            CheckStatus::Failed
        };

        Self {
            status,
            detail: findings.join("\n"),
        }
    }
}
