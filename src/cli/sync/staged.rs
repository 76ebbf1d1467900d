//! `harness sync --staged`, which the pre-commit hook runs.

use anyhow::Result;
use serde::Serialize;

use crate::change::diff;
use crate::change::journal::JournalEntry;
use crate::cli::context::Context;
use crate::cli::exit::Status;
use crate::cli::printer;
use crate::commit::{Commit, Review};
use crate::index;
use crate::lint::Diagnostic;
use crate::project::disk::Disk;
use crate::text::prose;

#[derive(Serialize)]
struct Output<'a> {
    staged: Vec<&'a str>,
    /// Under the pre-commit framework, the files that are left for the user to stage.
    to_stage: Vec<&'a str>,
    diagnostics: &'a [Diagnostic],
}

pub(super) fn run(context: &Context<'_>, disk: &Disk, check: bool) -> Result<Status> {
    let commit = Commit::new(disk, &context.environment)?;
    let review = commit.review()?;
    let writes = !check && !context.dry_run;
    let leaves_staging = commit.is_run_by_framework() && review.is_tracked;

    let mut notes = review.notes.clone();
    if writes && leaves_staging {
        mend_on_disk(context, disk, &review)?;
    } else if writes {
        notes.extend(sync_disk(context, disk));
    }
    if writes && !leaves_staging && review.errors.is_empty() {
        commit.stage(&review)?;
    }

    notes.sort();
    notes.dedup();
    for note in &notes {
        context.printer.warn(note);
    }
    print(context, &review, writes, leaves_staging);

    let stays_stale = (check || leaves_staging) && !review.stale_files().is_empty();
    Ok(Status::findings_if(
        stays_stale || !review.errors.is_empty(),
    ))
}

/// Whatever is wrong with the files on disk is no reason to stop this commit.
fn sync_disk(context: &Context<'_>, disk: &Disk) -> Vec<String> {
    let entry = JournalEntry::automatic("sync", context.environment.now);
    match context.change_as(disk, &entry, index::update) {
        Ok(change) => change.notes,
        Err(error) => vec![format!("the indexes on disk are not synced: {error:#}")],
    }
}

fn mend_on_disk(context: &Context<'_>, disk: &Disk, review: &Review) -> Result<()> {
    let entry = JournalEntry::automatic("sync", context.environment.now);
    context.change_as(disk, &entry, |_, plan| plan.add_steps(&review.steps))?;
    Ok(())
}

fn print(context: &Context<'_>, review: &Review, writes: bool, leaves_staging: bool) {
    let printer = context.printer;
    let stale = review.stale_files();
    let (staged, to_stage) = if leaves_staging {
        (Vec::new(), stale.clone())
    } else {
        (stale.clone(), Vec::new())
    };
    let output = Output {
        staged,
        to_stage,
        diagnostics: &review.errors,
    };

    if !review.errors.is_empty() {
        printer.diagnostics(&review.errors);
        printer.result(&output, String::new);
        printer.warn(
            "these errors are in files that this commit touches; mend them, or use `git commit --no-verify`",
        );
    } else if stale.is_empty() {
        printer.summary(&output, || "The staged indexes need no change.".to_owned());
    } else if !writes {
        printer.result(&output, || {
            printer::coloured_diff(&diff::render(&review.steps))
        });
    } else if leaves_staging {
        printer.result(&output, || {
            format!(
                "Stale: {}.\nRun `harness sync --staged` to stage the right version, and commit again.",
                prose::short_list(&stale, 3)
            )
        });
    } else {
        printer.summary(&output, || {
            format!("Synced and staged {}.", prose::short_list(&stale, 3))
        });
    }
}
