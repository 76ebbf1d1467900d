//! `harness memory list`

use anyhow::Result;

use super::entry_json::{EntriesJson, EntryJson};
use crate::cli::context::Context;
use crate::cli::exit::Status;
use crate::cli::printer;
use crate::memory::Memory;
use crate::project::disk::Disk;
use crate::text::prose;

const CELL_TOKENS: usize = 30;

pub(super) fn run(context: &Context<'_>, disk: &Disk, persona: Option<&str>) -> Result<Status> {
    let snapshot = context.read(disk)?;
    let memory = Memory::of(&snapshot, persona)?;

    let json = EntriesJson::new(&memory, &memory.entries);
    context.printer.result(&json, || {
        if json.entries.is_empty() {
            return format!("{} has no entries yet.", memory.persona.path);
        }
        printer::table(&json.entries.iter().map(cells).collect::<Vec<_>>())
    });
    Ok(Status::FINE)
}

fn cells(entry: &EntryJson<'_>) -> Vec<String> {
    let category = if entry.superseded {
        "(superseded)"
    } else {
        entry.category
    };

    [&entry.id, &entry.date, category, entry.content]
        .map(|cell| prose::shorten(&prose::one_line(cell), CELL_TOKENS))
        .into()
}
