//! `harness skill tidy`

use anyhow::Result;
use serde::Serialize;

use super::layers::{load_history, note_moves};
use crate::cli::context::Context;
use crate::cli::exit::Status;
use crate::cli::printer;
use crate::library::tidy::{self, TidySuggestion};
use crate::project::root::{self, GitMode};
use crate::text::prose;

#[derive(Serialize)]
struct TidyJson<'a> {
    moves: Vec<SuggestionJson<'a>>,
}

#[derive(Serialize)]
struct SuggestionJson<'a> {
    name: &'a str,
    #[serde(rename = "move")]
    verb: &'static str,
    reason: &'a str,
}

pub(super) fn run(context: &Context<'_>) -> Result<Status> {
    let disk = context.project()?;
    let snapshot = context.read(&disk)?;
    let suggestions = tidy::suggestions(&snapshot, &load_history(context, &snapshot)?)?;

    if matches!(root::mode(disk.root()), Ok(GitMode::Tracked)) {
        context.printer.warn(
            "this tree is shared, but only this machine's usage is known; \
             a teammate may use a skill that looks idle here",
        );
    }

    let json = TidyJson {
        moves: suggestions.iter().map(suggestion_json).collect(),
    };
    if suggestions.is_empty() {
        context.printer.summary(&json, || {
            "No skill has been idle long enough to put away.".to_owned()
        });
        return Ok(Status::FINE);
    }

    let rows: Vec<_> = suggestions.iter().map(cells).collect();
    context.printer.aside(&printer::table(&rows));
    let count = prose::counted(suggestions.len(), "skill");
    context.consent(&format!("put {count} away"))?;

    let change = context.change(&disk, "skill tidy", |snapshot, plan| {
        tidy::plan(snapshot, plan, &suggestions)
    })?;
    note_moves(context, &disk, &change.value);

    let headline = "`harness skill restore NAME` brings one back, and `harness undo` all.";
    Ok(context.report(&change, headline, json))
}

fn suggestion_json<'a>(suggestion: &'a TidySuggestion<'_>) -> SuggestionJson<'a> {
    SuggestionJson {
        name: &suggestion.skill.name,
        verb: suggestion.how.verb(),
        reason: &suggestion.reason,
    }
}

fn cells(suggestion: &TidySuggestion<'_>) -> Vec<String> {
    vec![
        suggestion.how.verb().to_owned(),
        suggestion.skill.name.clone(),
        suggestion.reason.clone(),
    ]
}
