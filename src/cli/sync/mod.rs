//! `harness sync`

mod staged;

use anyhow::Result;
use serde_json::json;

use super::context::Context;
use super::exit::Status;
use super::{printer, report};
use crate::change::diff;
use crate::index::{self, Shape, SyncReport};
use crate::model::layout;
use crate::text::prose::{counted, short_list};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Write nothing; print the diff and exit 1 if an index is stale
    #[arg(long)]
    check: bool,
    /// For a pre-commit hook: also build the indexes from what is staged, and stage them
    #[arg(long)]
    staged: bool,
}

pub(super) fn run(context: &Context<'_>, arguments: &Arguments) -> Result<Status> {
    let disk = context.project()?;
    if arguments.staged {
        return staged::run(context, &disk, arguments.check);
    }
    if !arguments.check {
        let change = context.change_without_sync(&disk, "sync", index::update)?;
        context.notice(&disk, &change.steps, &change.value);
        warn_about(context, &change.value);
        return Ok(context.report(&change, &headline(&change.value), json!(change.value)));
    }
    context.mention_pending(&disk);
    let change = context.preview(&disk, &index::update)?;
    warn_about(context, &change.value);
    let is_true = change.steps.is_empty() && change.value.dead_rows.is_empty();
    let mut object = json!(report::as_json(&change, &change.value, true));
    object["in_sync"] = is_true.into();
    if is_true {
        context.printer.summary(&object, || headline(&change.value));
    } else {
        context.printer.result(&object, || {
            printer::coloured_diff(&diff::render(&change.steps))
        });
    }
    if !change.steps.is_empty() {
        context
            .printer
            .warn("the indexes are stale; run `harness sync`");
    }
    Ok(Status::findings_if(!is_true))
}

fn warn_about(context: &Context<'_>, report: &SyncReport) {
    for skipped in &report.skipped {
        context.printer.warn(&format!(
            "{}: not indexed: {}",
            skipped.path, skipped.message
        ));
    }
    for conflict in &report.conflicts {
        let (name, paths) = (&conflict.name, conflict.paths.join(", "));
        context.printer.warn(&format!(
            "{paths}: not indexed: they share the name `{name}`; rename all but one"
        ));
    }
    for path in &report.unfilled {
        context.printer.warn(&format!(
            "{path}: the template's `{{{{ … }}}}` is not indexed; fill in the name and the description"
        ));
    }
    if !report.manual.is_empty() {
        context.printer.note(&format!(
            "not offered to agents, because of `disable-model-invocation`: {}",
            short_list(&report.manual, 5)
        ));
    }
    for row in &report.dead_rows {
        context
            .printer
            .warn(&format!("{}:{}: {}", row.path, row.line, row.message()));
    }
}

fn headline(report: &SyncReport) -> String {
    let shape = match report.shape {
        Shape::Whole => String::new(),
        Shape::Shortened => " Descriptions are shortened to fit the boot budget.".into(),
        Shape::Paged => format!(
            " To fit the boot budget, skills are listed in {}.",
            layout::PAGES
        ),
    };
    format!(
        "In sync: {} and {}.{shape}",
        counted(report.skills, "skill"),
        counted(report.personas, "persona")
    )
}
