//! `harness memory list` and `harness memory search`

use anyhow::Result;
use serde_json::{Value, json};

use crate::cli::context::Context;
use crate::cli::exit::Status;
use crate::cli::printer;
use crate::memory::Memory;
use crate::model::entry::{Field, MemoryEntry};
use crate::project::disk::Disk;

use crate::text::prose;

#[derive(clap::Args)]
pub(super) struct Search {
    #[arg(required = true)]
    words: Vec<String>,
    /// The most entries to show
    #[arg(long, default_value_t = 5)]
    limit: usize,
}

pub(super) fn list(context: &Context<'_>, disk: &Disk, persona: Option<&str>) -> Result<Status> {
    let snapshot = context.read(disk)?;
    let memory = Memory::load(disk, snapshot.persona(persona)?)?;
    let row = |entry: &MemoryEntry| {
        let category = if entry.is_superseded {
            "(superseded)"
        } else {
            entry.get(Field::Category)
        };
        [
            &entry.id(),
            &date(entry),
            category,
            entry.get(Field::Content),
        ]
        .map(|it| prose::shorten(&prose::one_line(it), 30))
        .into()
    };
    let entries: Vec<Value> = memory.entries.iter().map(describe).collect();
    context.printer.result(
        &json!({ "persona": memory.persona.name, "entries": entries }),
        || match &memory.entries[..] {
            [] => format!("{} has no entries yet.", memory.persona.path),
            entries => printer::table(&entries.iter().map(row).collect::<Vec<_>>()),
        },
    );
    Ok(Status::FINE)
}

pub(super) fn search(
    context: &Context<'_>,
    disk: &Disk,
    persona: Option<&str>,
    search: &Search,
) -> Result<Status> {
    let snapshot = context.read(disk)?;
    let memory = Memory::load(disk, snapshot.persona(persona)?)?;
    let words = search.words.join(" ");
    let mut found: Vec<&MemoryEntry> = match memory.find(&words) {
        Ok(entry) if entry.id().eq_ignore_ascii_case(&words) => vec![entry],
        _ => memory
            .search(&words)
            .into_iter()
            .map(|(entry, _)| entry)
            .collect(),
    };
    found.truncate(search.limit);
    if let Some(best) = found.first() {
        context.note_usage(disk, |usage| {
            usage.recalled(&memory.persona.name, &best.id(), context.environment.now)
        });
    }
    let entries: Vec<Value> = found.iter().copied().map(describe).collect();
    let texts: Vec<&str> = found
        .iter()
        .map(|entry| memory.text[entry.span.clone()].trim_end())
        .collect();
    context.printer.result(
        &json!({ "persona": memory.persona.name, "entries": entries }),
        || texts.join("\n\n"),
    );
    if found.is_empty() {
        context.printer.note(&format!(
            "no entry in {} has any of those words",
            memory.persona.path
        ));
    }
    Ok(Status::FINE)
}

fn describe(entry: &MemoryEntry) -> Value {
    json!({
        "id": entry.id(),
        "category": entry.get(Field::Category),
        "trigger": entry.get(Field::Trigger),
        "content": entry.get(Field::Content),
        "reason": entry.get(Field::Reason),
        "date": date(entry),
        "superseded": entry.is_superseded,
    })
}

/// As typed, if it can't be read.
fn date(entry: &MemoryEntry) -> String {
    entry.date().map_or_else(
        || entry.get(Field::Date).to_owned(),
        |date| date.to_string(),
    )
}
