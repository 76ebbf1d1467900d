//! `harness lint`

use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;

use super::context::Context;
use super::exit::Status;
use super::report;
use crate::change::diff;
use crate::change::plan::Plan;
use crate::lint::{self, LintReport, Request, fix, formats};
use crate::model::config::Level;
use crate::process::git::Git;
use crate::project::disk::Disk;
use crate::project::snapshot::Snapshot;
use crate::text::prose;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Skills or folders of skills, in a project or not [default: the whole project]
    paths: Vec<PathBuf>,
    /// Apply the safe fixes; `undo` takes them back
    #[arg(long)]
    fix: bool,
    /// Exit 1 on warnings too
    #[arg(long)]
    strict: bool,
    /// Also apply the strict rules of the Agent Skills spec
    #[arg(long)]
    spec: bool,
    /// How to print the findings
    #[arg(long, default_value = "text")]
    format: Format,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    Sarif,
    Github,
}

#[derive(serde::Serialize)]
struct Object<'a> {
    diagnostics: &'a [lint::Diagnostic],
    files: usize,
    #[serde(flatten)]
    fixing: serde_json::Value,
}

pub(super) fn run(context: &Context<'_>, arguments: &Arguments) -> Result<Status> {
    let disk = if arguments.paths.is_empty() {
        context.project()?
    } else {
        context.project_or_here()
    };
    let paths = arguments
        .paths
        .iter()
        .map(|path| context.in_project(&disk, path))
        .collect();
    let mut request = Request {
        paths,
        spec: arguments.spec,
        in_project: disk.is_project(),
    };
    let format = if context.printer.json {
        Format::Json
    } else {
        arguments.format
    };
    let mut fixing = json!({});
    if arguments.fix {
        let build =
            |snapshot: &Snapshot<'_>, plan: &mut Plan<'_>| fix::plan(snapshot, plan, &request);
        let change = context.change_without_sync(&disk, "lint --fix", build)?;
        change
            .notes
            .iter()
            .for_each(|note| context.printer.warn(note));
        fixing = json!(report::as_json(
            &change,
            json!({ "fixed": change.value.0 }),
            context.dry_run
        ));
        if format == Format::Text && context.dry_run {
            context
                .printer
                .styled(&super::printer::coloured_diff(&diff::render(&change.steps)));
        } else if !change.steps.is_empty() && !context.dry_run {
            context.printer.note(&format!(
                "fixed {}; `harness undo` takes that back",
                prose::counted(change.value.0, "fault")
            ));
            request = change.value.1;
        }
    }
    context.mention_pending(&disk);
    let outcome = lint::run(
        &Snapshot::load_leniently(&disk, &context.environment)?,
        &request,
    )?;
    print(context, &disk, &outcome, format, fixing);
    let warnings = if arguments.strict {
        outcome.count(Level::Warning)
    } else {
        0
    };
    let status = Status::findings_if(outcome.count(Level::Error) + warnings > 0);
    // Freeing thousands of findings takes a while, and the user need not wait for it.
    rayon::spawn(|| drop(outcome));
    Ok(status)
}

fn print(
    context: &Context<'_>,
    disk: &Disk,
    outcome: &LintReport,
    format: Format,
    fixing: serde_json::Value,
) {
    let (printer, diagnostics) = (context.printer, &outcome.diagnostics);
    // Code hosts want paths from the top of the repository.
    let prefix = || Git::at(disk.root()).prefix();
    match format {
        Format::Json => printer.object(&Object {
            diagnostics,
            files: outcome.files,
            fixing,
        }),
        Format::Sarif => printer.object(&formats::sarif(diagnostics, &prefix())),
        Format::Github => {
            let prefix = prefix();
            printer.raw(
                diagnostics
                    .iter()
                    .map(|it| formats::github(it, &prefix))
                    .collect::<String>()
                    .as_bytes(),
            );
        }
        Format::Text => {
            printer.diagnostics(diagnostics);
            printer.summary(&(), || formats::summary(outcome));
        }
    }
}
