//! Recording how a use of a skill went.

use anyhow::Result;

use crate::project::snapshot::Snapshot;
use crate::project::usage;

/// How a use of a skill went.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum UseOutcome {
    Success,
    Failure,
}

/// One use of a skill that has ended.
pub(crate) struct FinishedUse<'a> {
    /// The skill's own name, however it was typed.
    pub skill: String,
    pub outcome: UseOutcome,
    /// `None` stands for the prompt that the skill was loaded for.
    task: Option<&'a str>,
}

impl UseOutcome {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Success => "success",
            Self::Failure => "failure",
        }
    }
}

impl<'a> FinishedUse<'a> {
    /// The skill may be in any namespace, as those that recall offers are.
    pub(crate) fn new(
        snapshot: &Snapshot<'_>,
        typed_name: &str,
        outcome: UseOutcome,
        task: Option<&'a str>,
    ) -> Result<Self> {
        let catalog = snapshot.namespaces()?.catalog;

        Ok(Self {
            skill: catalog.find(typed_name)?.name.clone(),
            outcome,
            task,
        })
    }

    /// Adds it to this machine's usage.
    pub(crate) fn record(&self, snapshot: &Snapshot<'_>) -> Result<()> {
        let succeeded = self.outcome == UseOutcome::Success;
        let now = snapshot.environment.now;

        usage::update(snapshot.root, |usage| {
            usage.skill(&self.skill).finished(succeeded, self.task, now);
        })
    }
}
