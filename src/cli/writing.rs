//! How a command writes: load the project, plan, add the indexes, write.

use anyhow::Result;

use super::context::Context;
use crate::change::journal::JournalEntry;
use crate::change::plan::Plan;
use crate::change::result::Change;
use crate::change::step::Step;
use crate::change::transaction::{self, Transaction};
use crate::change::writer::Writer;
use crate::index::{self, SyncReport};
use crate::memory;
use crate::model::layout;
use crate::model::usage::Usage;
use crate::project::disk::Disk;
use crate::project::snapshot::Snapshot;
use crate::project::usage;
use crate::text::{paths, prose};

impl Context<'_> {
    /// Applies what `build` plans, together with the index updates that it calls for.
    ///
    /// `build` runs again if another program changes a file first, so it must not ask or print.
    pub(super) fn change<T>(
        &self,
        disk: &Disk,
        label: &str,
        build: impl Fn(&Snapshot<'_>, &mut Plan<'_>) -> Result<T>,
    ) -> Result<Change<T>> {
        let mut transaction = self.begin(disk, label)?;

        // This is `Transaction::run` spelt out, since the indexes lie on a floor above it.
        let change = loop {
            let mut plan = transaction.new_plan();
            let snapshot = Snapshot::load(disk, &self.environment)?;

            let planned = build(&snapshot, &mut plan)
                .and_then(|value| Ok((value, add_indexes(&snapshot, &mut plan)?)));

            if let Some(change) = transaction.write(plan, planned)? {
                break change;
            }
        };
        drop(transaction);

        let (_, report) = &change.value;
        self.record_first_seen(disk, &change.steps, report);
        Ok(change.map(|(value, _)| value))
    }

    /// Applies only what `build` plans.
    pub(super) fn change_without_sync<T>(
        &self,
        disk: &Disk,
        label: &str,
        build: impl Fn(&Snapshot<'_>, &mut Plan<'_>) -> Result<T>,
    ) -> Result<Change<T>> {
        self.begin(disk, label)?.run(&self.environment, build)
    }

    /// Like [`Self::change_without_sync`], but this machine's state goes too, journal and all.
    pub(super) fn change_without_undo<T>(
        &self,
        disk: &Disk,
        label: &str,
        build: impl Fn(&Snapshot<'_>, &mut Plan<'_>) -> Result<T>,
    ) -> Result<Change<T>> {
        self.begin(disk, label)?
            .run_and_forget(&self.environment, build)
    }

    /// Plans without writing.
    pub(super) fn preview<T>(
        &self,
        disk: &Disk,
        build: &impl Fn(&Snapshot<'_>, &mut Plan<'_>) -> Result<T>,
    ) -> Result<Change<T>> {
        Transaction::preview(disk, self.printer).run(&self.environment, build)
    }

    /// Takes the lock, and finishes whatever a killed command left.
    pub(super) fn lock<'d>(&self, disk: &'d Disk) -> Result<Writer<'d>> {
        transaction::lock(disk, self.environment.now, self.printer)
    }

    /// Records what is new on this machine: memory ids, and skills, whose idle time starts now.
    pub(super) fn record_first_seen(&self, disk: &Disk, steps: &[Step], report: &SyncReport) {
        if self.dry_run {
            return;
        }

        if let Ok(snapshot) = Snapshot::load(disk, &self.environment) {
            memory::record_highest_ids(&snapshot);
        }

        if steps
            .iter()
            .any(|step| paths::is_within(step.path(), layout::SKILLS))
        {
            let names = report.names.iter().map(String::as_str);
            usage::first_seen(disk.root(), names, self.environment.now, true);
        }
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

    fn begin<'t>(&'t self, disk: &'t Disk, label: &str) -> Result<Transaction<'t>> {
        if self.dry_run {
            self.mention_pending(disk);
            return Ok(Transaction::preview(disk, self.printer));
        }

        let entry = JournalEntry::new(label, self.environment.now);
        Transaction::begin(disk, entry, self.printer)
    }
}

/// Plans the indexes, with a short form of the warnings that `sync` gives in full.
fn add_indexes(snapshot: &Snapshot<'_>, plan: &mut Plan<'_>) -> Result<SyncReport> {
    let report = index::update(snapshot, plan)?;

    for row in &report.dead_rows {
        plan.note(format!("{}:{}: {}", row.path, row.line, row.message()));
    }

    let unreadable = report.skipped.iter().map(|skipped| &skipped.path);
    let namesakes = report.conflicts.iter().flat_map(|conflict| &conflict.paths);
    let left_out: Vec<&String> = unreadable.chain(namesakes).collect();
    if !left_out.is_empty() {
        let listed = prose::short_list(&left_out, 2);
        plan.note(format!("not indexed: {listed}; `harness sync` says why"));
    }

    Ok(report)
}
