//! The one writer: it holds the lock, and a plan that it applies lands whole or not at all.

use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, bail};
use jiff::Timestamp;
use log::debug;

use super::files::{self, StepOutcome};
use super::journal::{Journal, JournalEntry};
use super::lock::Lock;
use super::plan::{self, Plan};
use super::replaced::{LateText, ReplacedFiles};
use super::result::Change;
use super::rollback;
use super::step::{Links, Step};
use crate::model::layout;
use crate::model::toml_file::NewerFormat;
use crate::project::disk::Disk;

/// For a step that failed. Windows changes nothing that another program holds.
const REMEDY: &str = if cfg!(windows) {
    "check permissions and space, close what has it open or leave that folder,"
} else {
    "check permissions and space"
};

const LONGEST_WAIT: Duration = Duration::from_secs(120);
/// A wait for the lock that is longer than this is mentioned.
const NOTICEABLE_WAIT: Duration = Duration::from_secs(2);
/// How long to go on planning again while another program keeps changing a file.
const LONGEST_CONTEST: Duration = Duration::from_secs(3);
const LEAST_ATTEMPTS: u32 = 3;
/// Time for a program that has opened a file to write to it.
const GRACE: Duration = Duration::from_millis(20);

pub(crate) struct Writer<'a> {
    disk: &'a Disk,
    journal: Journal,
    replaced: ReplacedFiles,
    now: Timestamp,
    /// Set while other programs keep getting to a file first.
    contest: Option<Contest>,
    lock: Lock,
}

struct Contest {
    began: Instant,
    attempts: u32,
}

enum WriteAttempt<T> {
    Landed(T),
    /// Someone else changed this file first. Nothing of ours is left.
    Overtaken(String),
}

impl<'a> Writer<'a> {
    /// `None` if another command is writing. For hooks, which never wait.
    pub(crate) fn try_lock(disk: &'a Disk, now: Timestamp) -> Result<Option<Self>> {
        let local = disk.local();
        let Some(lock) = Lock::try_take(&local)? else {
            return Ok(None);
        };

        Ok(Some(Self {
            disk,
            journal: Journal::new(local.clone()),
            replaced: ReplacedFiles::load(local),
            now,
            contest: None,
            lock,
        }))
    }

    /// Waits for its turn, and calls `on_wait` once if that takes noticeably long.
    pub(super) fn lock(disk: &'a Disk, now: Timestamp, on_wait: impl FnOnce()) -> Result<Self> {
        let began = Instant::now();
        let mut on_wait = Some(on_wait);

        loop {
            if let Some(writer) = Self::try_lock(disk, now)? {
                return Ok(writer);
            }

            if began.elapsed() > LONGEST_WAIT {
                bail!(
                    "{}/lock: another harness command holds it; end that one",
                    layout::LOCAL
                );
            }
            if began.elapsed() > NOTICEABLE_WAIT
                && let Some(on_wait) = on_wait.take()
            {
                on_wait();
            }
            std::thread::sleep(Duration::from_millis(4));
        }
    }

    /// Finishes what earlier commands left open. Returns what the user should hear about it.
    pub(crate) fn recover(&mut self) -> Result<Vec<String>> {
        let mut notes = self.finish_interrupted()?;
        notes.extend(self.rescue_late_text());
        Ok(notes)
    }

    /// Applies what `build` plans, and calls it again for as long as [`Self::write`] asks.
    pub(crate) fn apply<T>(
        &mut self,
        entry: &JournalEntry,
        mut build: impl FnMut(&mut Plan<'a>) -> Result<T>,
    ) -> Result<Change<T>> {
        loop {
            let mut plan = self.new_plan();
            let planned = build(&mut plan);

            if let Some(change) = self.write(entry, plan, planned)? {
                return Ok(change);
            }
        }
    }

    /// From here on the disk notes what is read, to find a file that changes between two reads.
    pub(super) fn new_plan(&self) -> Plan<'a> {
        self.disk.reads().start();
        Plan::new(self.disk)
    }

    /// Writes a plan under the heading of `entry`. Agents and editors write without our lock, and
    /// `None` means that one of them changed a file first, so the plan must be made again.
    pub(super) fn write<T>(
        &mut self,
        entry: &JournalEntry,
        plan: Plan<'_>,
        planned: Result<T>,
    ) -> Result<Option<Change<T>>> {
        let Some(outcome) = self.write_or_pause(entry, plan, planned).transpose() else {
            return Ok(None);
        };

        if self.replaced.take_busy() {
            std::thread::sleep(GRACE);
        }
        let rescue_notes = self.rescue_late_text();

        let mut change = outcome?;
        change.notes.extend(rescue_notes);
        Ok(Some(change))
    }

    /// Removes this machine's state, and the folders around it if they are empty then.
    pub(crate) fn remove_local_state(self) -> Result<()> {
        self.lock.remove_with(&self.disk.local())
    }

    fn write_or_pause<T>(
        &mut self,
        entry: &JournalEntry,
        plan: Plan<'_>,
        planned: Result<T>,
    ) -> Result<Option<Change<T>>> {
        let contest = self.contest.take();

        let path = match self.attempt(entry.clone(), plan, planned)? {
            WriteAttempt::Landed(change) => return Ok(Some(change)),
            WriteAttempt::Overtaken(path) => path,
        };
        debug!("{path}: another program changed it first, so the plan is made again");

        let mut contest = contest.unwrap_or_else(|| Contest {
            began: Instant::now(),
            attempts: 0,
        });
        contest.attempts += 1;
        if contest.attempts >= LEAST_ATTEMPTS && contest.began.elapsed() > LONGEST_CONTEST {
            bail!(
                "{path}: another program keeps changing it, so nothing was changed; \
                 run the command again when that one is done"
            );
        }

        // Of uneven length, so that we don't keep step with a program that saves on a timer.
        std::thread::sleep(Duration::from_millis((contest.attempts % 7).into()));
        self.contest = Some(contest);
        Ok(None)
    }

    fn attempt<T>(
        &mut self,
        mut entry: JournalEntry,
        plan: Plan<'_>,
        planned: Result<T>,
    ) -> Result<WriteAttempt<Change<T>>> {
        // A failure to plan may be only a result of that, so this is looked at first.
        if let Some(path) = plan.overtaken() {
            return Ok(WriteAttempt::Overtaken(path.to_owned()));
        }

        let mut change = Change::from_plan(self.disk, plan, planned?)?;
        entry.steps = std::mem::take(&mut change.steps);

        match self.perform_all(&mut entry)? {
            WriteAttempt::Landed(journal_notes) => {
                change.steps = entry.steps;
                change.notes.extend(journal_notes);
                Ok(WriteAttempt::Landed(change))
            }
            WriteAttempt::Overtaken(path) => Ok(WriteAttempt::Overtaken(path)),
        }
    }

    /// Journals the entry and performs its steps. Returns the journal's notes if they all land.
    fn perform_all(&mut self, entry: &mut JournalEntry) -> Result<WriteAttempt<Vec<String>>> {
        if entry.steps.is_empty() && entry.undoes.is_none() {
            debug!("`{}` has nothing to write", entry.label);
            return Ok(WriteAttempt::Landed(Vec::new()));
        }
        self.journal.begin(entry)?;

        for (done, step) in entry.steps.iter().enumerate() {
            #[cfg(test)]
            let outcome = tests::interfere(self.disk).and_then(|()| self.perform(step));
            #[cfg(not(test))]
            let outcome = self.perform(step);

            let cause = match &outcome {
                Ok(StepOutcome::Done) => continue,
                Ok(StepOutcome::Overtaken) => {
                    format!("{}: something else changed it just now", step.path())
                }
                Err(cause) => format!("{cause:#}"),
            };
            self.roll_back(&entry.steps[..done]).map_err(|stuck| {
                anyhow!(
                    "{cause}, and {stuck:#}; mend that, and the next command finishes the change"
                )
            })?;

            if outcome.is_err() {
                bail!("{cause}; nothing was changed, so {REMEDY} and run it again");
            }
            return Ok(WriteAttempt::Overtaken(step.path().to_owned()));
        }
        self.journal.finish(entry).map(WriteAttempt::Landed)
    }

    fn perform(&mut self, step: &Step) -> Result<StepOutcome> {
        debug!("{} {}", step.action(), step.path());
        files::perform(self.disk, step, &mut |old, bytes| {
            self.replaced.keep(old, step.path(), bytes, self.now)
        })
    }

    fn roll_back(&mut self, steps: &[Step]) -> Result<()> {
        debug!("rolling back {} steps", steps.len());
        for step in steps.iter().rev() {
            self.take_back(step)?;
        }
        self.journal.abandon();
        Ok(())
    }

    /// Reverses a step, and keeps what someone else has written to its file since.
    fn take_back(&mut self, step: &Step) -> Result<()> {
        let mut reversal = step.reversed();
        let began = Instant::now();

        while self.perform(&reversal)? == StepOutcome::Overtaken {
            let present = plan::content(self.disk, step.path(), Links::Follow)?;
            match rollback::without_step(step, present) {
                Some(rebased) if began.elapsed() < LONGEST_CONTEST => reversal = rebased,
                _ => bail!(
                    "{} has been edited since our part of the change",
                    step.path()
                ),
            }
        }
        Ok(())
    }

    fn finish_interrupted(&mut self) -> Result<Vec<String>> {
        if !self.journal.is_pending() {
            return Ok(Vec::new());
        }

        let entry = match self.journal.pending() {
            Ok(entry) if self.journal.is_own(&entry) => entry,
            Err(error) if error.is::<NewerFormat>() => return Err(error),
            _ => {
                let kept = self.journal.set_aside(self.now)?;
                return Ok(vec![format!(
                    "{kept}: a damaged or foreign unfinished change, not applied"
                )]);
            }
        };

        self.clear_drafts(&entry.steps);

        let mut notes = vec![format!(
            "finished `harness {}`, which was interrupted",
            entry.label
        )];
        for (done, step) in entry.steps.iter().enumerate() {
            let outcome = match files::state(self.disk, step) {
                Ok(_) => self.perform(step),
                Err(_) => Ok(StepOutcome::Overtaken),
            };
            match outcome {
                Ok(StepOutcome::Done) => {}
                Ok(StepOutcome::Overtaken) => notes.push(format!(
                    "{}: changed since then, so left as it is",
                    step.path()
                )),
                Err(cause) => {
                    self.give_up(&entry.steps[..done])?;
                    return Ok(vec![format!(
                        "rolled back `harness {}`, which was interrupted: {cause:#}",
                        entry.label
                    )]);
                }
            }
        }

        notes.extend(self.journal.finish(&entry)?);
        Ok(notes)
    }

    /// Steps in one folder share a draft's name, so each gets to claim it before any is removed.
    fn clear_drafts(&mut self, steps: &[Step]) {
        for step in steps {
            files::keep_old_draft(self.disk, step, &mut |old, bytes| {
                self.replaced.keep(old, step.path(), bytes, self.now)
            });
        }

        for step in steps {
            files::remove_draft(self.disk, step);
        }
    }

    /// Rolls back those steps of an interrupted change that nobody has touched since.
    fn give_up(&mut self, steps: &[Step]) -> Result<()> {
        for step in steps.iter().rev().map(Step::reversed) {
            if files::state(self.disk, &step).is_ok() {
                self.perform(&step)?;
            }
        }
        self.journal.abandon();
        Ok(())
    }

    /// Brings back what was written to files after we replaced them. Returns what to say about it.
    /// A failure here is no failure of the command: the text stays kept for the next one.
    fn rescue_late_text(&mut self) -> Vec<String> {
        let mut notes = Vec::new();
        let mut is_all_back = true;

        for late in self.replaced.late_texts() {
            match self.rescue(&late) {
                Ok(change) => {
                    self.replaced.account_for(&late, self.now);
                    notes.extend(change.notes);
                }
                Err(cause) => {
                    is_all_back = false;
                    notes.push(format!(
                        "{}: text that another program wrote to it is not back yet: {cause:#}",
                        late.path()
                    ));
                }
            }
        }

        if is_all_back {
            self.replaced.drop_old(self.now);
        }
        if let Err(cause) = self.replaced.save() {
            notes.push(format!("{cause:#}"));
        }
        notes
    }

    fn rescue(&mut self, late: &LateText) -> Result<Change<()>> {
        let entry = JournalEntry::automatic("rescue", self.now);

        loop {
            let mut plan = self.new_plan();
            let planned = late.restore(&mut plan);

            if let Some(change) = self.write_or_pause(&entry, plan, planned)? {
                return Ok(change);
            }
        }
    }
}

#[cfg(test)]
mod tests;
