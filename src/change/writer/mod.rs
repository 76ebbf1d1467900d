//! The one writer: it holds the lock, and a plan that it applies lands whole or not at all.

use std::fs::{File, TryLockError};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail};
use jiff::Timestamp;

use super::files::{self, Outcome};
use super::journal::{Journal, JournalEntry};
use super::plan::{self, Plan};
use super::replaced::ReplacedFiles;
use super::step::{Content, Step};
use crate::model::layout;
use crate::model::toml_file::NewerFormat;
use crate::project::disk::Disk;

const LONGEST_WAIT: Duration = Duration::from_secs(120);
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
    _lock: File,
}

/// A plan that has landed.
pub(crate) struct Applied<T> {
    pub value: T,
    pub steps: Vec<Step>,
    pub notes: Vec<String>,
}

enum Attempt<T> {
    Landed(T),
    /// Someone else changed this file first. Nothing of ours is left.
    Overtaken(String),
}

/// Refuses steps that would write outside the project, before anything is locked or written.
pub(crate) fn check(disk: &Disk, steps: &[Step]) -> Result<()> {
    steps.iter().try_for_each(|step| files::check(disk, step))
}

impl<'a> Writer<'a> {
    /// `None` if another command is writing. For hooks, which never wait.
    pub(crate) fn try_lock(disk: &'a Disk, now: Timestamp) -> Result<Option<Self>> {
        let local = disk.local();
        let lock = local.lock_file("lock")?;
        match lock.try_lock() {
            Ok(()) => {
                let replaced = ReplacedFiles::load(local.clone());
                Ok(Some(Self {
                    disk,
                    journal: Journal::new(local),
                    replaced,
                    now,
                    _lock: lock,
                }))
            }
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(error)
                .with_context(|| format!("{}: this file system can't lock files", layout::LOCAL)),
        }
    }

    /// Waits for its turn, and calls `waiting` once if that takes noticeably long.
    pub(crate) fn lock(disk: &'a Disk, now: Timestamp, waiting: impl FnOnce()) -> Result<Self> {
        let (began, mut waiting) = (Instant::now(), Some(waiting));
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
            if let Some(say) = waiting.take_if(|_| began.elapsed() > Duration::from_secs(2)) {
                say();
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

    /// Applies what `build` plans, under the heading of `entry`. Agents and editors write
    /// without our lock, so `build` runs again whenever one of them changes a file first.
    pub(crate) fn apply<T>(
        &mut self,
        entry: &JournalEntry,
        build: impl FnMut(&mut Plan<'a>) -> Result<T>,
    ) -> Result<Applied<T>> {
        let applied = self.apply_until_landed(entry, build);

        if self.replaced.take_busy() {
            std::thread::sleep(GRACE);
        }
        let rescued = self.rescue_late_text();
        applied.map(|applied| Applied {
            notes: [applied.notes, rescued].concat(),
            ..applied
        })
    }

    /// Removes this machine's state, and the folders around it if they are empty then.
    pub(crate) fn remove_local_state(self) -> Result<()> {
        self.disk.local().remove()
    }

    fn apply_until_landed<T>(
        &mut self,
        entry: &JournalEntry,
        mut build: impl FnMut(&mut Plan<'a>) -> Result<T>,
    ) -> Result<Applied<T>> {
        let began = Instant::now();
        let mut attempts = 0;
        loop {
            let contested = match self.attempt(entry.clone(), &mut build)? {
                Attempt::Landed(applied) => return Ok(applied),
                Attempt::Overtaken(path) => path,
            };

            attempts += 1;
            if attempts >= LEAST_ATTEMPTS && began.elapsed() > LONGEST_CONTEST {
                bail!(
                    "{contested}: another program keeps changing it, so nothing was changed; \
run the command again when that one is done"
                );
            }
            // Of uneven length, so that we don't keep step with a program that saves on a timer.
            std::thread::sleep(Duration::from_millis((attempts % 7).into()));
        }
    }

    fn attempt<T>(
        &mut self,
        mut entry: JournalEntry,
        build: &mut impl FnMut(&mut Plan<'a>) -> Result<T>,
    ) -> Result<Attempt<Applied<T>>> {
        self.disk.reads().start();
        let mut plan = Plan::new(self.disk);
        let built = build(&mut plan);
        if let Some(path) = plan.overtaken() {
            return Ok(Attempt::Overtaken(path.to_owned()));
        }

        let value = built?;
        let notes = plan.take_notes();
        entry.steps = plan.into_steps();

        Ok(match self.write(&mut entry)? {
            Attempt::Landed(more) => Attempt::Landed(Applied {
                value,
                steps: entry.steps,
                notes: [notes, more].concat(),
            }),
            Attempt::Overtaken(path) => Attempt::Overtaken(path),
        })
    }

    /// Journals the entry and performs its steps. What lands is the journal's notes.
    fn write(&mut self, entry: &mut JournalEntry) -> Result<Attempt<Vec<String>>> {
        if entry.steps.is_empty() && entry.undoes.is_none() {
            return Ok(Attempt::Landed(Vec::new()));
        }
        check(self.disk, &entry.steps)?;
        self.journal.begin(entry)?;

        for (done, step) in entry.steps.iter().enumerate() {
            #[cfg(test)]
            let outcome = tests::interfere(self.disk).and_then(|()| self.perform(step));
            #[cfg(not(test))]
            let outcome = self.perform(step);

            let cause = match &outcome {
                Ok(Outcome::Done) => continue,
                Ok(Outcome::Overtaken) => {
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
                bail!(
                    "{cause}; nothing was changed, so check permissions and space and run it again"
                );
            }
            return Ok(Attempt::Overtaken(step.path().to_owned()));
        }
        self.journal.finish(entry).map(Attempt::Landed)
    }

    fn perform(&mut self, step: &Step) -> Result<Outcome> {
        files::perform(self.disk, step, &mut |old, bytes| {
            self.replaced.keep(old, step.path(), bytes, self.now)
        })
    }

    fn roll_back(&mut self, steps: &[Step]) -> Result<()> {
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

        while self.perform(&reversal)? == Outcome::Overtaken {
            let present = plan::content(self.disk, step.path(), true)?;
            match without_step(step, present) {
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

        for step in &entry.steps {
            files::sweep(self.disk, step, &mut |old, bytes| {
                self.replaced.keep(old, step.path(), bytes, self.now)
            });
        }
        entry
            .steps
            .iter()
            .for_each(|step| files::remove_draft(self.disk, step));

        let mut notes = vec![format!(
            "finished `harness {}`, which was interrupted",
            entry.label
        )];
        for (done, step) in entry.steps.iter().enumerate() {
            let outcome = match files::state(self.disk, step) {
                Ok(_) => self.perform(step),
                Err(_) => Ok(Outcome::Overtaken),
            };
            match outcome {
                Ok(Outcome::Done) => {}
                Ok(Outcome::Overtaken) => notes.push(format!(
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
            let entry = JournalEntry::automatic("rescue", self.now);
            match self.apply_until_landed(&entry, |plan| late.restore(plan)) {
                Ok(applied) => {
                    self.replaced.account_for(&late, self.now);
                    notes.extend(applied.notes);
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
        notes.extend(self.replaced.save().err().map(|cause| format!("{cause:#}")));
        notes
    }
}

/// The step from `present` to the same without what `step` changed, if the two edits are apart.
fn without_step(step: &Step, present: Content) -> Option<Step> {
    let (
        Step::Put {
            path,
            before,
            after,
        },
        Content::File { bytes, mode },
    ) = (step, &present)
    else {
        return None;
    };
    let (before, after) = (before.bytes()?, after.bytes()?);

    let rest = match bytes.strip_prefix(after) {
        Some(appended) => [before, appended].concat(),
        None => diffy::merge_bytes(after, bytes, before).ok()?,
    };
    let after = Content::File {
        bytes: rest,
        mode: *mode,
    };
    Some(Step::Put {
        path: path.clone(),
        before: present,
        after,
    })
}

#[cfg(test)]
mod tests;
