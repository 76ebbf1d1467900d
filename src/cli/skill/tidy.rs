//! `harness skill tidy`

use anyhow::Result;
use serde_json::json;

use super::layers::{history, record};
use crate::cli::context::Context;
use crate::cli::exit::Status;
use crate::cli::printer;
use crate::library::moves::{self, LayerMove};
use crate::library::tidy;
use crate::text::prose;

pub(super) fn run(context: &Context<'_>) -> Result<Status> {
    let disk = context.project()?;
    let snapshot = context.read(&disk)?;
    let suggestions = tidy::suggestions(&snapshot, &history(context, &snapshot)?)?;
    let verb = |how: &LayerMove| {
        if *how == LayerMove::Shelve {
            "shelve"
        } else {
            "archive"
        }
    };
    let listed: Vec<_> = suggestions
        .iter()
        .map(|it| json!({ "name": it.skill.name, "move": verb(&it.how), "reason": it.reason }))
        .collect();
    if suggestions.is_empty() {
        context.printer.summary(&json!({ "moves": listed }), || {
            "No skill has been idle long enough to put away.".into()
        });
        return Ok(Status::FINE);
    }
    let rows: Vec<_> = suggestions
        .iter()
        .map(|it| {
            vec![
                verb(&it.how).into(),
                it.skill.name.clone(),
                it.reason.clone(),
            ]
        })
        .collect();
    context.printer.aside(&printer::table(&rows));
    context.consent(&format!(
        "put {} away",
        prose::counted(suggestions.len(), "skill")
    ))?;
    let change = context.change(&disk, "skill tidy", |snapshot, plan| {
        let catalog = snapshot.catalog()?;
        let agreed = suggestions
            .iter()
            .filter_map(|it| Some((catalog.at(&it.skill.path)?, it.how.clone())));
        moves::plan(snapshot, plan, &agreed.collect::<Vec<_>>())
    })?;
    record(context, &disk, &change);
    Ok(context.report(
        &change,
        "`harness skill restore NAME` brings one back, and `harness undo` all.",
        json!({ "moves": listed }),
    ))
}
