//! The way of every command that writes: lock, recover, plan, apply.

use anyhow::Result;

use super::context::Context;
use crate::change::journal::{Journal, JournalEntry};
use crate::change::plan::Plan;
use crate::change::step::Step;
use crate::change::writer::{self, Applied, Writer};
use crate::index::{self, SyncReport};
use crate::memory;
use crate::model::layout;
use crate::model::usage::Usage;
use crate::project::disk::Disk;
use crate::project::snapshot::Snapshot;
use crate::project::usage;
use crate::text::{paths, prose};

/// A plan that was applied, or under `--dry-run` would be.
pub(super) struct Change<T> {
    pub value: T,
    pub steps: Vec<Step>,
    pub notes: Vec<String>,
    /// For showing the few paths that are absolute.
    pub root: Disk,
}

impl<T> Change<T> {
    /// Plans without writing.
    pub(super) fn planned(
        disk: &Disk,
        build: impl FnOnce(&mut Plan<'_>) -> Result<T>,
    ) -> Result<Self> {
        let mut plan = Plan::new(disk);
        let value = build(&mut plan)?;
        let notes = plan.take_notes();
        let steps = plan.into_steps();

        writer::check(disk, &steps)?;
        Ok(Self {
            value,
            steps,
            notes,
            root: disk.clone(),
        })
    }

    pub(super) fn applied(
        disk: &Disk,
        Applied {
            value,
            steps,
            notes,
        }: Applied<T>,
    ) -> Self {
        Self {
            value,
            steps,
            notes,
            root: disk.clone(),
        }
    }
}

impl Context<'_> {
    /// Applies what `build` plans, together with the index updates that it calls for.
    pub(super) fn change<T>(
        &self,
        disk: &Disk,
        label: &str,
        build: impl Fn(&Snapshot<'_>, &mut Plan<'_>) -> Result<T>,
    ) -> Result<Change<T>> {
        let change = self.change_without_sync(disk, label, |snapshot, plan| {
            let value = build(snapshot, plan)?;
            let report = index::update(snapshot, plan)?;
            plan.notes.extend(brief(&report));
            Ok((value, report))
        })?;
        self.notice(disk, &change.steps, &change.value.1);
        let Change {
            value: (value, _),
            steps,
            notes,
            root,
        } = change;
        Ok(Change {
            value,
            steps,
            notes,
            root,
        })
    }

    /// Notes what is new on this machine: memory ids, and skills, whose idle clock starts.
    pub(super) fn notice(&self, disk: &Disk, steps: &[Step], report: &SyncReport) {
        if self.dry_run {
            return;
        }
        Snapshot::load(disk, &self.environment)
            .iter()
            .for_each(memory::notice_ids);
        if steps
            .iter()
            .any(|step| paths::is_within(step.path(), layout::SKILLS))
        {
            let names = report.names.iter().map(String::as_str);
            usage::first_seen(disk.root(), names, self.environment.now, true);
        }
    }

    /// Applies only what `build` plans. It may be called several times, so it must not ask or print.
    pub(super) fn change_without_sync<T>(
        &self,
        disk: &Disk,
        label: &str,
        build: impl Fn(&Snapshot<'_>, &mut Plan<'_>) -> Result<T>,
    ) -> Result<Change<T>> {
        self.change_as(disk, &JournalEntry::new(label, self.environment.now), build)
    }

    /// Like `change_exactly`, with the journal's heading given whole.
    pub(super) fn change_as<T>(
        &self,
        disk: &Disk,
        entry: &JournalEntry,
        build: impl Fn(&Snapshot<'_>, &mut Plan<'_>) -> Result<T>,
    ) -> Result<Change<T>> {
        if self.dry_run {
            self.mention_pending(disk);
            return self.preview(disk, &build);
        }
        let local = disk.local();
        // Locking makes a folder, which neither a refusal nor a run with nothing to do should.
        if !local.exists() {
            let change = self.preview(disk, &build)?;
            if change.steps.is_empty() {
                return Ok(change);
            }
        }
        let mut writer = match self.lock(disk) {
            Ok(writer) => writer,
            // A read-only tree is fine as long as there is nothing to write.
            Err(error) if Journal::new(local).is_pending() => return Err(error),
            Err(error) => {
                return Some(self.preview(disk, &build)?)
                    .filter(|it| it.steps.is_empty())
                    .ok_or(error);
            }
        };
        let applied = writer.apply(entry, |plan| self.plan_with(disk, plan, &build))?;
        Ok(Change::applied(disk, applied))
    }

    /// Like `change_exactly`, but this machine's state goes too, so there is no undo.
    pub(super) fn change_without_undo<T>(
        &self,
        disk: &Disk,
        label: &str,
        build: impl Fn(&Snapshot<'_>, &mut Plan<'_>) -> Result<T>,
    ) -> Result<Change<T>> {
        let change = self.change_without_sync(disk, label, build)?;
        if !self.dry_run && disk.local().exists() {
            self.lock(disk)?.remove_local_state()?;
        }
        Ok(change)
    }

    /// Plans without writing.
    pub(super) fn preview<T>(
        &self,
        disk: &Disk,
        build: &impl Fn(&Snapshot<'_>, &mut Plan<'_>) -> Result<T>,
    ) -> Result<Change<T>> {
        Change::planned(disk, |plan| self.plan_with(disk, plan, build))
    }

    fn plan_with<T>(
        &self,
        disk: &Disk,
        plan: &mut Plan<'_>,
        build: &impl Fn(&Snapshot<'_>, &mut Plan<'_>) -> Result<T>,
    ) -> Result<T> {
        let _progress = self.printer.progress("Reading the project");
        build(&Snapshot::load(disk, &self.environment)?, plan)
    }

    /// Counts something beside a change that has landed, so a failure is only a warning.
    pub(super) fn note_usage(&self, disk: &Disk, change: impl FnOnce(&mut Usage)) {
        if !self.dry_run
            && let Err(error) = usage::update(disk.root(), change)
        {
            self.printer
                .warn(&format!("this is not counted as use: {error:#}"));
        }
    }

    /// Takes the lock, and finishes whatever a killed command left.
    pub(super) fn lock<'d>(&self, disk: &'d Disk) -> Result<Writer<'d>> {
        let waiting = || self.printer.note("waiting for another harness command");
        let mut writer = Writer::lock(disk, self.environment.now, waiting)?;
        for message in writer.recover()? {
            self.printer.warn(&message);
        }
        Ok(writer)
    }
}

/// What a command other than `sync` says about the indexes.
fn brief(report: &SyncReport) -> Vec<String> {
    let rows = report
        .dead_rows
        .iter()
        .map(|row| format!("{}:{}: {}", row.path, row.line, row.message()));
    let twins = report.conflicts.iter().flat_map(|conflict| &conflict.paths);
    let left_out: Vec<&String> = report
        .skipped
        .iter()
        .map(|skipped| &skipped.path)
        .chain(twins)
        .collect();
    let rest = (!left_out.is_empty()).then(|| {
        format!(
            "not indexed: {}; `harness sync` says why",
            prose::short_list(&left_out, 2)
        )
    });
    rows.chain(rest).collect()
}
