//! One command's turn at writing: whether it takes the lock, and when it must plan again.

use std::any::Any;

use anyhow::Result;
use jiff::Timestamp;
use log::debug;

use super::journal::{Journal, JournalEntry};
use super::plan::Plan;
use super::replaced::ReplacedFiles;
use super::result::Change;
use super::writer::Writer;
use crate::model::environment::Environment;
use crate::project::disk::Disk;
use crate::project::snapshot::Snapshot;

/// Where a transaction says what can't wait for its result.
pub(crate) trait Messages {
    fn note(&self, message: &str);
    fn warn(&self, message: &str);
    /// Shows that work is going on, until the returned value is dropped.
    fn progress(&self, doing: &str) -> Box<dyn Any>;
}

/// Call [`Self::new_plan`], fill the plan and [`Self::write`] it, until that gives a change.
pub(crate) struct Transaction<'a> {
    disk: &'a Disk,
    messages: &'a dyn Messages,
    access: Access<'a>,
    progress: Option<Box<dyn Any>>,
}

enum Access<'a> {
    Preview,
    /// Locking makes a folder, which neither a refusal nor a run with nothing to do should. So
    /// where there is none yet, the first plan is made without the lock.
    NotYetLocked(JournalEntry),
    Locked(JournalEntry, Box<Writer<'a>>),
    /// Why the lock can't be taken. That is no failure as long as there is nothing to write.
    ReadOnly(anyhow::Error),
}

impl<'a> Transaction<'a> {
    /// One that plans, and writes nothing.
    pub(crate) fn preview(disk: &'a Disk, messages: &'a dyn Messages) -> Self {
        Self {
            disk,
            messages,
            access: Access::Preview,
            progress: None,
        }
    }

    /// One that writes, and is journalled under the heading of `entry`.
    pub(crate) fn begin(
        disk: &'a Disk,
        entry: JournalEntry,
        messages: &'a dyn Messages,
    ) -> Result<Self> {
        let mut transaction = Self::preview(disk, messages);

        if disk.local().exists() {
            transaction.take_lock(entry)?;
        } else {
            transaction.access = Access::NotYetLocked(entry);
        }
        Ok(transaction)
    }

    /// Loads the project, plans with `build`, and writes. `build` may be called several times.
    pub(crate) fn run<T>(
        mut self,
        environment: &Environment,
        build: impl Fn(&Snapshot<'_>, &mut Plan<'_>) -> Result<T>,
    ) -> Result<Change<T>> {
        self.plan_and_write(environment, build)
    }

    /// Like [`Self::run`], but this machine's state goes too. The lock is held until then, or the
    /// journal could lose another writer's entry, with the files that it removed.
    pub(crate) fn run_and_forget<T>(
        mut self,
        environment: &Environment,
        build: impl Fn(&Snapshot<'_>, &mut Plan<'_>) -> Result<T>,
    ) -> Result<Change<T>> {
        let change = self.plan_and_write(environment, build)?;

        match self.access {
            Access::Locked(_, writer) => writer.remove_local_state()?,
            Access::ReadOnly(cause) => return Err(cause),
            Access::Preview | Access::NotYetLocked(_) => {}
        }
        Ok(change)
    }

    fn plan_and_write<T>(
        &mut self,
        environment: &Environment,
        build: impl Fn(&Snapshot<'_>, &mut Plan<'_>) -> Result<T>,
    ) -> Result<Change<T>> {
        loop {
            let mut plan = self.new_plan();
            let snapshot = Snapshot::load(self.disk, environment)?;
            let planned = build(&snapshot, &mut plan);

            if let Some(change) = self.write(plan, planned)? {
                return Ok(change);
            }
        }
    }

    /// Call it before reading anything, so that the writer knows what the plan is based on.
    pub(crate) fn new_plan(&mut self) -> Plan<'a> {
        self.progress = Some(self.messages.progress("Reading the project"));

        match &self.access {
            Access::Locked(_, writer) => writer.new_plan(),
            _ => Plan::new(self.disk),
        }
    }

    /// `planned` is the outcome of filling the plan. `None` means that it must be made again.
    pub(crate) fn write<T>(
        &mut self,
        plan: Plan<'_>,
        planned: Result<T>,
    ) -> Result<Option<Change<T>>> {
        self.progress = None;

        if let Access::Locked(entry, writer) = &mut self.access {
            return writer.write(entry, plan, planned);
        }

        let change = Change::from_plan(self.disk, plan, planned?)?;
        if change.steps.is_empty() {
            return Ok(Some(change));
        }

        match std::mem::replace(&mut self.access, Access::Preview) {
            Access::NotYetLocked(entry) => {
                debug!("there is something to write, so the plan is made again under the lock");
                self.take_lock(entry)?;
                Ok(None)
            }
            Access::ReadOnly(cause) => Err(cause),
            Access::Preview | Access::Locked(..) => Ok(Some(change)),
        }
    }

    fn take_lock(&mut self, entry: JournalEntry) -> Result<()> {
        self.access = match lock(self.disk, entry.time, self.messages) {
            Ok(writer) => Access::Locked(entry, Box::new(writer)),
            Err(cause) if Journal::new(self.disk.local()).is_pending() => return Err(cause),
            Err(cause) => Access::ReadOnly(cause),
        };
        Ok(())
    }
}

/// Takes the lock, and finishes whatever a killed command left.
pub(crate) fn lock<'d>(
    disk: &'d Disk,
    now: Timestamp,
    messages: &dyn Messages,
) -> Result<Writer<'d>> {
    let mut writer = Writer::lock(disk, now, || {
        messages.note("waiting for another harness command");
    })?;

    for message in writer.recover()? {
        messages.warn(&message);
    }
    Ok(writer)
}

/// For a command that only reads: warns of what the next one that writes will finish.
pub(crate) fn mention_unfinished(disk: &Disk, now: Timestamp, messages: &dyn Messages) {
    if was_interrupted(disk, now) {
        messages.warn("a change was interrupted; `harness sync` finishes it");
    }

    for late in ReplacedFiles::load(disk.local()).late_texts() {
        messages.warn(&format!(
            "{}: another program wrote to it after we replaced it; \
             `harness sync` brings that text back",
            late.path()
        ));
    }
}

fn was_interrupted(disk: &Disk, now: Timestamp) -> bool {
    let journal = Journal::new(disk.local());
    if !journal.is_pending() {
        return false;
    }

    match Writer::try_lock(disk, now) {
        // It may have been finished before we got the lock.
        Ok(Some(_lock)) => journal.is_pending(),
        // While its writer holds the lock, a pending change is merely under way.
        Ok(None) => false,
        Err(_) => true,
    }
}
