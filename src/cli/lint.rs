//! `harness lint`

use std::path::PathBuf;

use anyhow::Result;
use serde::Serialize;

use super::context::Context;
use super::exit::Status;
use super::printer;
use super::report::{self, ChangeJson};
use crate::change::diff;
use crate::change::result::Change;
use crate::lint::fixer::{self, PlannedFixes};
use crate::lint::formats::{self, SarifLog};
use crate::lint::{self, Diagnostic, LintReport, LintRequest};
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
    format: LintFormat,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum LintFormat {
    Text,
    Json,
    Sarif,
    Github,
}

#[derive(Serialize)]
struct LintJson<'a> {
    diagnostics: &'a [Diagnostic],
    files: usize,
    /// Only with `--fix`.
    #[serde(flatten)]
    fixes: Option<ChangeJson<'a, FixedJson>>,
}

#[derive(Serialize)]
struct FixedJson {
    fixed: usize,
}

pub(super) fn run(context: &Context<'_>, arguments: &Arguments) -> Result<Status> {
    let disk = if arguments.paths.is_empty() {
        context.project()?
    } else {
        context.project_or_here()
    };
    let format = if context.printer.json {
        LintFormat::Json
    } else {
        arguments.format
    };
    let mut request = arguments.request(context, &disk);

    let mut fixes = None;
    if arguments.fix {
        let change = context.change_without_sync(&disk, "lint --fix", |snapshot, plan| {
            fixer::plan(snapshot, plan, &request)
        })?;
        print_fixes(context, &change, format);

        if was_written(context, &change) {
            request = change.value.request_after.clone();
        }
        fixes = Some(change);
    }

    context.mention_pending(&disk);
    let snapshot = Snapshot::load_leniently(&disk, &context.environment)?;
    let report = lint::run(&snapshot, &request)?;

    print_report(context, &disk, &report, fixes.as_ref(), format);
    let status = Status::findings_if(report.fails(arguments.strict));

    // Freeing thousands of findings takes a while, and the user need not wait for it.
    rayon::spawn(|| drop(report));
    Ok(status)
}

impl Arguments {
    fn request(&self, context: &Context<'_>, disk: &Disk) -> LintRequest {
        let paths = self.paths.iter().map(|path| context.in_project(disk, path));

        LintRequest {
            paths: paths.collect(),
            spec: self.spec,
            in_project: disk.is_project(),
        }
    }
}

fn was_written(context: &Context<'_>, change: &Change<PlannedFixes>) -> bool {
    !context.dry_run && !change.steps.is_empty()
}

fn print_fixes(context: &Context<'_>, change: &Change<PlannedFixes>, format: LintFormat) {
    for note in &change.notes {
        context.printer.warn(note);
    }

    if was_written(context, change) {
        let faults = prose::counted(change.value.count, "fault");
        let note = format!("fixed {faults}; `harness undo` takes that back");
        context.printer.note(&note);
    } else if context.dry_run && format == LintFormat::Text {
        let diff = diff::render(&change.steps);
        context.printer.styled(&printer::coloured_diff(&diff));
    }
}

fn print_report(
    context: &Context<'_>,
    disk: &Disk,
    report: &LintReport,
    fixes: Option<&Change<PlannedFixes>>,
    format: LintFormat,
) {
    let printer = context.printer;
    let diagnostics = &report.diagnostics;

    match format {
        LintFormat::Text => {
            printer.diagnostics(diagnostics);
            printer.summary(&(), || formats::summary(report));
        }
        LintFormat::Json => printer.object(&LintJson {
            diagnostics,
            files: report.files,
            fixes: fixes.map(|change| {
                let fixed = change.value.count;
                report::as_json(change, FixedJson { fixed }, context.dry_run)
            }),
        }),
        LintFormat::Sarif => printer.object(&SarifLog::new(diagnostics, &repository_prefix(disk))),
        LintFormat::Github => {
            printer.raw(formats::annotations(diagnostics, &repository_prefix(disk)).as_bytes());
        }
    }
}

/// Code hosts want paths from the top of the repository, which may lie above the project.
fn repository_prefix(disk: &Disk) -> String {
    Git::at(disk.root()).prefix()
}
