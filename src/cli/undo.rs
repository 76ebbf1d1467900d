//! `harness undo`

use anyhow::Result;
use serde_json::json;

use super::context::Context;
use super::exit::Status;
use super::printer;
use super::writing::Change;
use crate::change::journal::{Journal, JournalEntry};
use crate::change::plan::Plan;
use crate::change::undo;
use crate::index;
use crate::model::layout;
use crate::project::snapshot::Snapshot;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A change from `--list` [default: your newest, skipping those that hooks made]
    id: Option<u64>,
    /// Show the changes that can be undone, newest first
    #[arg(long, conflicts_with = "id")]
    list: bool,
}

pub(super) fn run(context: &Context<'_>, arguments: &Arguments) -> Result<Status> {
    let disk = context.project_or_here();
    if !disk.local().exists() {
        context.project()?;
    }
    let journal = Journal::new(disk.local());
    if arguments.list {
        return list(context, &journal);
    }
    if !context.dry_run && journal.pending().is_ok_and(|entry| entry.undoes.is_some()) {
        // This run repeats one that was killed, so it must not take back a second change.
        context.lock(&disk)?;
        context.printer.summary(&json!({ "changes": [] }), || {
            "Run it again to undo another change.".into()
        });
        return Ok(Status::FINE);
    }
    let has_history = journal.is_pending() || !journal.ids().is_empty();
    let writer = (has_history && !context.dry_run)
        .then(|| context.lock(&disk))
        .transpose()?;
    let id = undo::choose(&journal, arguments.id)?;
    let label = journal.header(id)?.label;
    if label.starts_with("skill isolate") {
        context.consent(&format!(
            "undo `harness {label}`, and let agents use that skill again"
        ))?;
    }
    let build = |plan: &mut Plan<'_>| {
        if undo::plan(plan, &journal, id, index::generated_region)? {
            index::update(&Snapshot::load(&disk, &context.environment)?, plan)?;
        }
        Ok(())
    };
    let change = match writer {
        None => Change::planned(&disk, build)?,
        Some(mut writer) => {
            let mut entry = JournalEntry::new("undo", context.environment.now);
            entry.undoes = Some(id);
            let applied = writer.apply(&entry, build)?;

            // After undoing `init`, or outside a project, our own folder would be all that is left.
            let is_alone = !disk.is_project()
                || label == "init" && disk.tree().names(layout::RECORDS)? == ["local"];
            if is_alone && journal.ids().is_empty() {
                writer.remove_local_state()?;
            }
            Change::applied(&disk, applied)
        }
    };
    Ok(context.report(
        &change,
        &format!("Undid `harness {label}`."),
        json!({ "undone": label }),
    ))
}

fn list(context: &Context<'_>, journal: &Journal) -> Result<Status> {
    let entries: Vec<(u64, JournalEntry)> = journal
        .ids()
        .into_iter()
        .map(|id| Ok((id, journal.header(id)?)))
        .collect::<Result<_>>()?;
    let describe = |(id, it): &(u64, JournalEntry)| json!({ "id": id, "command": it.label, "time": it.time, "by_hook": it.by_hook });
    let row = |(id, it): &(u64, JournalEntry)| {
        let by = if it.by_hook { "(by a hook)" } else { "" };
        vec![
            id.to_string(),
            it.time.strftime("%F %R UTC").to_string(),
            it.label.clone(),
            by.to_owned(),
        ]
    };
    context.printer.result(
        &json!({ "changes": entries.iter().map(describe).collect::<Vec<_>>() }),
        || {
            if entries.is_empty() {
                "There is nothing to undo.".into()
            } else {
                printer::table(&entries.iter().map(row).collect::<Vec<_>>())
            }
        },
    );
    Ok(Status::FINE)
}
