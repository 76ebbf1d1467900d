//! `harness handoff`

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::context::Context;
use super::exit::Status;
use crate::policy::handoff::{self, HandoffCheck, HandoffKind, Requirements};

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Hold a brief or a final report to its required parts and a token budget
    Check {
        /// Markdown or JSON; `-` reads standard input
        #[arg(default_value = "-")]
        file: PathBuf,
        /// What the file is [default: told from its parts]
        #[arg(long)]
        kind: Option<HandoffKind>,
        /// In tokens [default: 1000 for a brief, 400 for a report]
        #[arg(long)]
        budget: Option<usize>,
        /// A report on a trivial task: eight lines, and no next step needed
        #[arg(long)]
        trivial: bool,
    },
    /// Store a brief, which the start hook delivers again after compaction
    Save {
        /// Markdown or JSON; `-` reads standard input
        #[arg(default_value = "-")]
        file: PathBuf,
    },
    /// Drop the stored brief
    Clear,
}

pub(super) fn run(context: &Context<'_>, command: &Command) -> Result<Status> {
    match command {
        Command::Check {
            file,
            kind,
            budget,
            trivial,
        } => {
            let requirements = Requirements {
                kind: *kind,
                budget: *budget,
                trivial: *trivial,
            };

            let check = handoff::check(&context.read_text(file)?, &requirements);
            Ok(print_check(context, &check))
        }
        Command::Save { file } => save(context, file),
        Command::Clear => clear(context),
    }
}

fn save(context: &Context<'_>, file: &Path) -> Result<Status> {
    let disk = context.project()?;
    let text = context.read_text(file)?;

    let check = handoff::check_before_saving(&text);
    if !check.faults.is_empty() {
        return Ok(print_check(context, &check));
    }

    let change = context.change_without_sync(&disk, "handoff save", |snapshot, plan| {
        plan.write(&snapshot.own_file(handoff::SAVED_BRIEF), text.as_str())
    })?;

    if !handoff::is_complete_brief(&text) {
        let note = "the brief lacks some parts; `harness handoff check --kind brief` names them";
        context.printer.note(note);
    }

    let headline = "Saved. It is delivered after each compaction until `harness handoff clear`.";
    Ok(context.report(&change, headline, ()))
}

fn clear(context: &Context<'_>) -> Result<Status> {
    let disk = context.project()?;

    let change = context.change_without_sync(&disk, "handoff clear", |snapshot, plan| {
        plan.remove(&snapshot.own_file(handoff::SAVED_BRIEF))
    })?;

    Ok(context.report(&change, "No brief is stored now.", ()))
}

fn print_check(context: &Context<'_>, check: &HandoffCheck) -> Status {
    context.printer.result(check, || check_text(check));

    Status::findings_if(!check.faults.is_empty())
}

fn check_text(check: &HandoffCheck) -> String {
    if check.faults.is_empty() {
        return format!("It has every part, in about {} tokens.", check.tokens);
    }

    let lines: Vec<String> = check.faults.iter().map(ToString::to_string).collect();
    lines.join("\n")
}
