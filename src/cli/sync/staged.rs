//! `harness sync --staged`, which the pre-commit hook runs.

use anyhow::Result;
use serde::Serialize;

use crate::change::diff;
use crate::cli::context::Context;
use crate::cli::exit::Status;
use crate::cli::printer::{self, Printer};
use crate::commit::{self, CommitMode, CommitReport};
use crate::lint::Diagnostic;
use crate::project::checkout::Checkout;
use crate::project::disk::Disk;
use crate::text::{paths, prose};

#[derive(Default, Serialize)]
struct StagedJson<'a> {
    staged: &'a [&'a str],
    /// Under the pre-commit framework, the files that are left for the user to stage.
    to_stage: &'a [&'a str],
    diagnostics: &'a [Diagnostic],
}

pub(super) fn run(context: &Context<'_>, disk: &Disk, check: bool) -> Result<Status> {
    let mode = if check {
        CommitMode::Check
    } else if context.dry_run {
        CommitMode::DryRun
    } else {
        CommitMode::Write
    };

    let report = commit::sync(disk, &context.environment, mode, context.printer)?;

    print(context.printer, &report, mode);
    if report.stops_the_commit {
        name_nested_project(context.printer, disk);
    }
    Ok(Status::findings_if(report.stops_the_commit))
}

pub(super) fn skip(context: &Context<'_>) -> Status {
    context.printer.summary(&StagedJson::default(), || {
        "This worktree has no harness, so there is nothing to sync.".to_owned()
    });
    Status::FINE
}

/// The paths that we print start at the project, but git runs its hook at the repository's top.
fn name_nested_project(printer: &Printer, disk: &Disk) {
    let Some(checkout) = Checkout::find(disk.root()) else {
        return;
    };

    if let Ok(folder) = disk.root().strip_prefix(&checkout.top)
        && checkout.top != disk.root()
    {
        printer.warn(&format!(
            "these paths start at {}/",
            paths::from_native(folder)
        ));
    }
}

fn print(printer: &Printer, report: &CommitReport, mode: CommitMode) {
    for note in &report.notes {
        printer.warn(note);
    }

    let stale = report.stale_files();
    let listed = prose::short_list(&stale, 3);
    let json = StagedJson {
        staged: if report.leaves_staging { &[] } else { &stale },
        to_stage: if report.leaves_staging { &stale } else { &[] },
        diagnostics: &report.errors,
    };

    if !report.errors.is_empty() {
        printer.diagnostics(&report.errors);
        printer.result(&json, String::new);
        printer.warn(
            "these errors are in files that this commit touches; \
             mend them, or use `git commit --no-verify`",
        );
    } else if stale.is_empty() {
        printer.summary(&json, || "The staged indexes need no change.".to_owned());
    } else if mode != CommitMode::Write {
        printer.result(&json, || {
            printer::coloured_diff(&diff::render(&report.steps))
        });
    } else if report.leaves_staging {
        let advice = "Run `harness sync --staged` to stage the right version, and commit again.";
        printer.result(&json, || format!("Stale: {listed}.\n{advice}"));
    } else {
        printer.summary(&json, || format!("Synced and staged {listed}."));
    }
}
