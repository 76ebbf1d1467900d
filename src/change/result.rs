//! What became of a plan.

use anyhow::Result;

use super::plan::Plan;
use super::step::Step;
use super::{files, stealth};
use crate::project::disk::Disk;

/// A plan that was applied, or in a preview would be.
pub(crate) struct Change<T> {
    /// What the function that filled the plan returned.
    pub value: T,
    pub steps: Vec<Step>,
    pub notes: Vec<String>,
    /// For showing the few paths that are absolute.
    pub disk: Disk,
}

impl<T> Change<T> {
    /// Refuses a plan that would write outside the project, before anything is locked or written.
    pub(crate) fn from_plan(disk: &Disk, mut plan: Plan<'_>, value: T) -> Result<Self> {
        stealth::keep_unseen(disk, &mut plan)?;

        let notes = plan.take_notes();
        let steps = plan.into_steps();

        for step in &steps {
            files::check(disk, step)?;
        }

        Ok(Self {
            value,
            steps,
            notes,
            disk: disk.clone(),
        })
    }

    pub(crate) fn map<U>(self, convert: impl FnOnce(T) -> U) -> Change<U> {
        Change {
            value: convert(self.value),
            steps: self.steps,
            notes: self.notes,
            disk: self.disk,
        }
    }
}
