//! The policy's checks, and the categories that they cover.

use anyhow::{Result, ensure};
use schemars::JsonSchema;
use serde::Deserialize;

use super::level::Risk;

pub(crate) const DEFAULT_TIMEOUT_SECONDS: u64 = 300;
const LONGEST_TIMEOUT_SECONDS: u64 = 3600;

/// A command that `harness verify` runs.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Check {
    pub id: String,
    /// The program and its arguments. No shell is involved.
    pub argv: Vec<String>,
    /// Of focused, lint, types, unit, integration, security and rollback.
    covers: Vec<String>,
    /// It is skipped below this risk.
    #[serde(default)]
    pub min_risk: Risk,
    /// Seconds, from 1 to 3600. By default 300.
    timeout: Option<u64>,
    /// It is skipped unless the project has one of these: rust, node, python, go, java.
    #[serde(default)]
    pub stacks: Vec<String>,
}

/// A kind of checking that some level of risk requires. A policy may name others, to no effect.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CheckCategory {
    Focused,
    Lint,
    Types,
    Unit,
    Integration,
    Security,
    Rollback,
}

impl Check {
    pub(crate) fn covers(&self, category: CheckCategory) -> bool {
        self.covers.iter().any(|name| name == category.name())
    }

    pub(crate) fn timeout_seconds(&self) -> u64 {
        self.timeout.unwrap_or(DEFAULT_TIMEOUT_SECONDS)
    }

    /// `earlier` are the checks above it in the file.
    pub(super) fn validate(&self, earlier: &[Self]) -> Result<()> {
        let id = &self.id;

        let is_taken = earlier.iter().any(|other| other.id == *id);
        ensure!(
            !is_taken && !id.trim().is_empty(),
            "the check id `{id}` is blank or taken; choose another"
        );
        ensure!(
            self.argv.first().is_some_and(|program| !program.is_empty()),
            "the check `{id}` has no program; fill in `argv`"
        );
        ensure!(
            (1..=LONGEST_TIMEOUT_SECONDS).contains(&self.timeout_seconds()),
            "the timeout of `{id}` is out of range; give 1 to {LONGEST_TIMEOUT_SECONDS} seconds"
        );

        Ok(())
    }
}

impl CheckCategory {
    pub(crate) const ALL: [Self; 7] = [
        Self::Focused,
        Self::Lint,
        Self::Types,
        Self::Unit,
        Self::Integration,
        Self::Security,
        Self::Rollback,
    ];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Focused => "focused",
            Self::Lint => "lint",
            Self::Types => "types",
            Self::Unit => "unit",
            Self::Integration => "integration",
            Self::Security => "security",
            Self::Rollback => "rollback",
        }
    }

    /// The lowest risk at which it must be covered or waived.
    pub(crate) fn required_from(self) -> Risk {
        match self {
            Self::Focused => Risk::Low,
            Self::Lint | Self::Types | Self::Unit => Risk::Medium,
            Self::Integration | Self::Security => Risk::High,
            Self::Rollback => Risk::Critical,
        }
    }
}
