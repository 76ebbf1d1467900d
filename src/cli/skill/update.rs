//! `harness skill update`

use anyhow::Result;
use serde::Serialize;

use crate::cli::context::Context;
use crate::cli::exit::Status;
use crate::cli::upgrade;
use crate::cli::vetting::{self, Outcome};
use crate::project::disk::Disk;
use crate::sources::screening::VettingReport;
use crate::sources::three_way::MergeReport;
use crate::sources::update::{self, SkillUpdates, UpdateReport};
use crate::text::{prose, visible};

const MOST_NAMED: usize = 8;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The skills to update [default: every skill that was installed with `--from`]
    names: Vec<String>,
    /// Write nothing; exit 1 if a source has changed
    #[arg(long)]
    check: bool,
}

#[derive(Serialize)]
struct OutdatedSkillsJson<'a> {
    outdated: &'a [String],
    #[serde(flatten)]
    vetting: &'a VettingReport,
}

#[derive(Serialize)]
struct UpdatedSkillsJson<'a> {
    updated: &'a [String],
    #[serde(flatten)]
    merges: &'a MergeReport,
    #[serde(flatten)]
    vetting: &'a VettingReport,
}

pub(super) fn run(context: &Context<'_>, arguments: &Arguments) -> Result<Status> {
    let disk = context.project()?;
    let snapshot = context.read(&disk)?;
    let skills = update::installed(&snapshot, &arguments.names)?;
    if arguments.names.is_empty() {
        warn_of_isolated(context, &update::isolated(&snapshot)?);
    }
    drop(snapshot);

    let progress = context.fetching("Fetching the sources");
    let updates = SkillUpdates::fetch(&skills, disk.root());
    drop(progress);

    if arguments.check {
        check(context, &disk, &updates)
    } else {
        apply(context, &disk, &updates)
    }
}

fn warn_of_isolated(context: &Context<'_>, names: &[String]) {
    if names.is_empty() {
        return;
    }

    let names = prose::short_list(names, MOST_NAMED);
    let message = format!("passed over, as isolated: {names}; name one to update it where it is");
    context.printer.warn(&visible::line(&message));
}

fn check(context: &Context<'_>, disk: &Disk, updates: &SkillUpdates<'_>) -> Result<Status> {
    let preview = context.preview(disk, &|snapshot, plan| updates.plan(snapshot, plan))?;
    let report = &preview.value;

    let fields = OutdatedSkillsJson {
        outdated: &report.changed,
        vetting: &report.vetting,
    };
    context.printer.result(&fields, || {
        headline(updates, report, "Updates are available for")
    });

    let status = Status::findings_if(!report.changed.is_empty());
    let status = vetting::print(context, &report.vetting, Outcome::Previewed, status);
    Ok(print_failures(context, report, status))
}

fn apply(context: &Context<'_>, disk: &Disk, updates: &SkillUpdates<'_>) -> Result<Status> {
    let change = context.change(disk, "skill update", |snapshot, plan| {
        updates.plan(snapshot, plan)
    })?;
    let report = &change.value;

    let fields = UpdatedSkillsJson {
        updated: &report.changed,
        merges: &report.merges,
        vetting: &report.vetting,
    };
    context.report(&change, &headline(updates, report, "Updated"), fields);
    let status = upgrade::print_merges(context, &report.merges);
    let status = vetting::print(context, &report.vetting, Outcome::of(context), status);

    Ok(print_failures(context, report, status))
}

/// `opening` comes before the names of the skills that have changed, if any have.
fn headline(updates: &SkillUpdates<'_>, report: &UpdateReport, opening: &str) -> String {
    if updates.is_empty() {
        "No readable, unisolated skill here was installed with `add-skill --from`.".to_owned()
    } else if !report.changed.is_empty() {
        format!("{opening} {}.", report.changed.join(", "))
    } else if report.failures.is_empty() {
        "Every skill is up to date.".to_owned()
    } else {
        String::new()
    }
}

/// Returns `status`, unless a skill could not be updated.
fn print_failures(context: &Context<'_>, report: &UpdateReport, status: Status) -> Status {
    for failure in &report.failures {
        context.printer.error(failure);
    }

    if report.failures.is_empty() {
        status
    } else {
        Status::REFUSED
    }
}
