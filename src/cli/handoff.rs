//! `harness handoff`

use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;

use super::context::Context;
use super::exit::Status;
use crate::policy::handoff::{self, Kind, SAVED};
use crate::text::tokens;

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Hold a brief or a final report to its required parts and a token budget
    Check {
        /// Markdown or JSON; `-` reads standard input
        #[arg(default_value = "-")]
        file: PathBuf,
        /// [default: told from its parts]
        #[arg(long)]
        kind: Option<Kind>,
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
            let text = context.read_text(file)?;
            let kind = kind.unwrap_or_else(|| Kind::of(&text));
            let mut faults = handoff::faults(&text, kind, *trivial);
            faults.extend(handoff::over_budget(&text, budget.unwrap_or(kind.budget())));
            Ok(report(context, &text, kind, &faults))
        }
        Command::Save { file } => {
            let (disk, text) = (context.project()?, context.read_text(file)?);
            let is_blank = text
                .trim()
                .is_empty()
                .then(|| "it is empty; write the brief first".to_owned());
            if let Some(fault) = is_blank.or(handoff::over_budget(&text, Kind::Brief.budget())) {
                return Ok(report(context, &text, Kind::Brief, &[fault]));
            }
            let change = context.change_without_sync(&disk, "handoff save", |_, plan| {
                plan.write(SAVED, text.as_str())
            })?;
            if !handoff::faults(&text, Kind::Brief, false).is_empty() {
                context.printer.note(
                    "the brief lacks some parts; `harness handoff check --kind brief` names them",
                );
            }
            Ok(context.report(
                &change,
                "Saved. It is delivered after each compaction until `harness handoff clear`.",
                json!({}),
            ))
        }
        Command::Clear => {
            let change =
                context.change_without_sync(&context.project()?, "handoff clear", |_, plan| {
                    plan.remove(SAVED)
                })?;
            Ok(context.report(&change, "No brief is stored now.", json!({})))
        }
    }
}

fn report(context: &Context<'_>, text: &str, kind: Kind, faults: &[String]) -> Status {
    let cost = tokens::estimate(text);
    context.printer.result(
        &json!({ "kind": kind, "tokens": cost, "faults": faults }),
        || match faults {
            [] => format!("It has every part, in about {cost} tokens."),
            _ => faults.join("\n"),
        },
    );
    Status::findings_if(!faults.is_empty())
}
