//! The one writer: it holds the lock, and a plan that it applies lands whole or not at all.

use std::fs::{File, TryLockError};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail};
use jiff::Timestamp;

use super::files::{self, State};
use super::journal::{Entry, Journal};
use super::step::Step;
use crate::model::layout;
use crate::project::disk::Disk;

const LONGEST_WAIT: Duration = Duration::from_secs(120);

pub(crate) struct Writer<'a> {
    disk: &'a Disk,
    journal: Journal,
    _lock: File,
}

/// Refuses steps that would write outside the project, before anything is locked or written.
pub(crate) fn check(disk: &Disk, steps: &[Step]) -> Result<()> {
    steps.iter().try_for_each(|step| files::check(disk, step))
}

impl<'a> Writer<'a> {
    /// `None` if another command is writing. For hooks, which never wait.
    pub(crate) fn try_lock(disk: &'a Disk) -> Result<Option<Self>> {
        let local = disk.local();
        let lock = local.lock_file("lock")?;
        match lock.try_lock() {
            Ok(()) => Ok(Some(Self { disk, journal: Journal::new(local), _lock: lock })),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(error)
                .with_context(|| format!("{}: this file system can't lock files", layout::LOCAL)),
        }
    }

    /// Waits for its turn, and calls `waiting` once if that takes noticeably long.
    pub(crate) fn lock(disk: &'a Disk, waiting: impl FnOnce()) -> Result<Self> {
        let (began, mut waiting) = (Instant::now(), Some(waiting));
        loop {
            if let Some(writer) = Self::try_lock(disk)? {
                return Ok(writer);
            }
            if began.elapsed() > LONGEST_WAIT {
                bail!("{}/lock: another harness command holds it; end that one", layout::LOCAL);
            }
            if let Some(say) = waiting.take_if(|_| began.elapsed() > Duration::from_secs(2)) {
                say();
            }
            std::thread::sleep(Duration::from_millis(4));
        }
    }

    /// Finishes the plan of a killed command. Returns what the user should hear about it.
    pub(crate) fn recover(&self, now: Timestamp) -> Result<Vec<String>> {
        if !self.journal.is_pending() {
            return Ok(Vec::new());
        }
        let entry = match self.journal.pending() {
            Ok(entry) if self.journal.is_own(&entry) => entry,
            _ => {
                let kept = self.journal.set_aside(now)?;
                return Ok(vec![format!(
                    "{kept}: a damaged or foreign unfinished change, not applied"
                )]);
            }
        };
        let mut said = vec![format!("finished `harness {}`, which was interrupted", entry.label)];
        for step in &entry.steps {
            files::sweep(self.disk, step);
            let finished = match files::state(self.disk, step) {
                Ok(State::Ready) => files::perform(self.disk, step),
                Ok(State::Done) => Ok(()),
                Ok(State::Changed) | Err(_) => {
                    said.push(format!("{}: changed since then, so left as it is", step.path()));
                    Ok(())
                }
            };
            if let Err(cause) = finished {
                self.roll_back(&entry.steps)?;
                return Ok(vec![format!(
                    "rolled back `harness {}`, which was interrupted: {cause:#}",
                    entry.label
                )]);
            }
        }
        self.journal.finish(&entry)?;
        Ok(said)
    }

    pub(crate) fn apply(&self, entry: &mut Entry) -> Result<()> {
        if entry.steps.is_empty() {
            return entry.undoes.map_or(Ok(()), |_| self.journal.finish(entry));
        }
        check(self.disk, &entry.steps)?;
        self.journal.begin(entry)?;
        for (done, step) in entry.steps.iter().enumerate() {
            if let Err(cause) = self.perform(step) {
                self.roll_back(&entry.steps[..done]).map_err(|stuck| {
                    anyhow!("{cause:#}, and {stuck:#}; mend that, and the next command finishes the change")
                })?;
                bail!(
                    "{cause:#}; nothing was changed, so check permissions and space and run it again"
                );
            }
        }
        self.journal.finish(entry)
    }

    /// Removes this machine's state, and the folders around it if they are empty then.
    pub(crate) fn leave(self) -> Result<()> {
        self.disk.local().remove()
    }

    fn perform(&self, step: &Step) -> Result<()> {
        #[cfg(test)]
        tests::interfere()?;
        match files::state(self.disk, step)? {
            State::Ready => files::perform(self.disk, step),
            State::Done => Ok(()),
            State::Changed => bail!("{}: something else changed it just now", step.path()),
        }
    }

    fn roll_back(&self, steps: &[Step]) -> Result<()> {
        for step in steps.iter().rev().map(Step::reversed) {
            if files::state(self.disk, &step).is_ok_and(|state| state == State::Ready) {
                files::perform(self.disk, &step)?;
            }
        }
        self.journal.abandon();
        Ok(())
    }
}

#[cfg(test)]
mod tests;
