//! `harness sync`

mod staged;

use anyhow::Result;
use serde::Serialize;

use super::context::Context;
use super::exit::Status;
use super::report::ChangeJson;
use super::{monorepo, printer, report};
use crate::change::diff;
use crate::index::{self, SyncReport};
use crate::project::disk::Disk;
use crate::project::worktree;
use crate::text::prose::{counted, short_list};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Write nothing; print the diff and exit 1 if an index is stale
    #[arg(long)]
    check: bool,
    /// For a pre-commit hook: also build the indexes from what is staged, and stage them
    #[arg(long)]
    staged: bool,
    /// At the top of a repository, leave out the harnesses below
    #[arg(long)]
    here: bool,
}

#[derive(Serialize)]
struct CheckJson<'a> {
    #[serde(flatten)]
    change: ChangeJson<'a, &'a SyncReport>,
    in_sync: bool,
}

pub(super) fn run(context: &Context<'_>, arguments: &Arguments) -> Result<Status> {
    let members = if arguments.here {
        Vec::new()
    } else {
        monorepo::members(context)
    };
    if members.is_empty() {
        return run_in_one(context, arguments);
    }

    monorepo::run_in_each(context, members, |member| run_in_one(member, arguments))
}

fn run_in_one(context: &Context<'_>, arguments: &Arguments) -> Result<Status> {
    let disk = match context.project() {
        // All worktrees share the pre-commit hook, also those on a branch without the harness.
        Err(_) if arguments.staged && worktree::is_linked(&context.environment.cwd) => {
            return Ok(staged::skip(context));
        }
        found => found?,
    };

    if arguments.staged {
        staged::run(context, &disk, arguments.check)
    } else if arguments.check {
        check(context, &disk)
    } else {
        sync(context, &disk)
    }
}

fn sync(context: &Context<'_>, disk: &Disk) -> Result<Status> {
    let change = context.change_without_sync(disk, "sync", index::update)?;
    let report = &change.value;
    context.record_first_seen(disk, &change.steps, report);

    warn_about(context, report);
    Ok(context.report(&change, &headline(report), report))
}

fn check(context: &Context<'_>, disk: &Disk) -> Result<Status> {
    context.mention_pending(disk);
    let change = context.preview(disk, &index::update)?;
    warn_about(context, &change.value);

    let json = CheckJson {
        change: report::as_json(&change, &change.value, true),
        in_sync: change.steps.is_empty() && change.value.dead_rows.is_empty(),
    };
    if json.in_sync {
        context.printer.summary(&json, || headline(&change.value));
    } else {
        context.printer.result(&json, || {
            printer::coloured_diff(&diff::render(&change.steps))
        });
    }

    if !change.steps.is_empty() {
        context
            .printer
            .warn("the indexes are stale; run `harness sync`");
    }
    Ok(Status::findings_if(!json.in_sync))
}

fn warn_about(context: &Context<'_>, report: &SyncReport) {
    let printer = context.printer;

    for skipped in &report.skipped {
        printer.warn(&format!(
            "{}: not indexed: {}",
            skipped.path, skipped.message
        ));
    }

    for conflict in &report.conflicts {
        printer.warn(&format!(
            "{}: not indexed: they share the name `{}`; rename all but one",
            conflict.paths.join(", "),
            conflict.name
        ));
    }

    for path in &report.unfilled {
        printer.warn(&format!(
            "{path}: the template's `{{{{ … }}}}` is not indexed; \
             fill in the name and the description"
        ));
    }

    if !report.manual.is_empty() {
        printer.note(&format!(
            "not offered to agents, because of `disable-model-invocation`: {}",
            short_list(&report.manual, 5)
        ));
    }

    if !report.not_checked_out.is_empty() {
        printer.note(&format!(
            "not checked out, so read from git: {}",
            short_list(&report.not_checked_out, 2)
        ));
    }

    for row in &report.dead_rows {
        printer.warn(&format!("{}:{}: {}", row.path, row.line, row.message()));
    }
}

fn headline(report: &SyncReport) -> String {
    let explanation = report.shape.explanation();
    let shape = explanation.map_or_else(String::new, |words| format!(" {words}"));

    format!(
        "In sync: {} and {}.{shape}",
        counted(report.skills, "skill"),
        counted(report.personas, "persona")
    )
}
