//! What happens at a commit: the indexes are made true of what it will hold.

mod hidden;
mod links;
mod review;
mod stranded;

use anyhow::{Result, bail};
use log::debug;

use self::review::{Commit, Review};
use crate::change::journal::JournalEntry;
use crate::change::step::Step;
use crate::change::transaction::{Messages, Transaction};
use crate::index;
use crate::lint::Diagnostic;
use crate::model::environment::Environment;
use crate::project::disk::Disk;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CommitMode {
    Write,
    /// Writes nothing, and fails if an index is stale.
    Check,
    DryRun,
}

/// What was found at a commit, and who is to stage what it lacks.
pub(crate) struct CommitReport {
    /// The changes that make the commit's indexes true.
    pub steps: Vec<Step>,
    /// Lint errors in the files that the commit touches.
    pub errors: Vec<Diagnostic>,
    pub notes: Vec<String>,
    /// Under the pre-commit framework, staging is left to the user.
    pub leaves_staging: bool,
    pub stops_the_commit: bool,
}

impl CommitReport {
    pub(crate) fn stale_files(&self) -> Vec<&str> {
        let files = self.steps.iter().filter(|step| !step.is_folder());
        files.map(Step::path).collect()
    }
}

/// Syncs the indexes on disk and in the commit that git is about to make.
pub(crate) fn sync(
    disk: &Disk,
    environment: &Environment,
    mode: CommitMode,
    messages: &dyn Messages,
) -> Result<CommitReport> {
    let commit = Commit::new(disk, environment)?;
    // A lent tree is private, and the index that git has named is not its checkout's.
    let review = if disk.is_lent() {
        Review::default()
    } else {
        commit.review()?
    };
    let leaves_staging = commit.is_run_by_framework() && review.is_tracked;
    debug!(
        "tracked: {}; under the pre-commit framework: {}; blocking errors: {}",
        review.is_tracked,
        commit.is_run_by_framework(),
        review.errors.len()
    );

    let mut notes = review.notes.clone();
    if mode == CommitMode::Write && leaves_staging {
        mend_on_disk(disk, environment, &review, messages)?;
    } else if mode == CommitMode::Write {
        // Whatever is wrong with the files on disk is no reason to stop this commit.
        match sync_on_disk(disk, environment, messages) {
            Ok(sync_notes) => notes.extend(sync_notes),
            Err(error) => notes.push(format!("the indexes on disk are not synced: {error:#}")),
        }

        if review.errors.is_empty() && !disk.is_lent() {
            commit.stage(&review)?;
        }
    }
    notes.sort();
    notes.dedup();
    notes.extend(stranded::notes(disk, environment));

    let is_stale = review.steps.iter().any(|step| !step.is_folder());
    let stays_stale = is_stale && (mode == CommitMode::Check || leaves_staging);
    Ok(CommitReport {
        stops_the_commit: stays_stale || !review.errors.is_empty(),
        steps: review.steps,
        errors: review.errors,
        notes,
        leaves_staging,
    })
}

/// Returns the notes of the sync.
fn sync_on_disk(
    disk: &Disk,
    environment: &Environment,
    messages: &dyn Messages,
) -> Result<Vec<String>> {
    let hidden = hidden::files(disk.root())?;
    let entry = JournalEntry::automatic("sync", environment.now);

    let change =
        Transaction::begin(disk, entry, messages)?.run(environment, |snapshot, plan| {
            index::update(snapshot, plan)?;

            let steps = plan.clone().into_steps();
            if let Some(path) = steps
                .iter()
                .map(Step::path)
                .find(|path| hidden.contains(*path))
            {
                bail!(
                    "lefthook has put unstaged changes to {path} aside; \
                 run `harness sync` after the commit"
                );
            }
            Ok(())
        })?;
    Ok(change.notes)
}

/// Writes the commit's version of the indexes, which leaves out the skills that git doesn't know.
fn mend_on_disk(
    disk: &Disk,
    environment: &Environment,
    review: &Review,
    messages: &dyn Messages,
) -> Result<()> {
    let entry = JournalEntry::automatic("sync", environment.now);
    Transaction::begin(disk, entry, messages)?.run(environment, |_, plan| {
        plan.add_steps(&review.steps)?;
        links::prune(plan, &review.steps)
    })?;
    Ok(())
}
