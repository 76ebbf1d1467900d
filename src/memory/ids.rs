//! Making sure that no id is given out twice.
//!
//! The highest id is recorded in two places: in the tree, which travels with git, and in this
//! machine's local state, which `undo` leaves alone.

use anyhow::Result;

use super::file::Memory;
use crate::model::entry::{self, MemoryEntry};
use crate::model::layout;
use crate::project::local::LocalState;
use crate::project::snapshot::Snapshot;
use crate::project::tree::Tree;

/// The highest number ever given out, so that a deleted entry's number is not used again.
pub(crate) fn last_number(tree: &dyn Tree, persona: &str, entries: &[MemoryEntry]) -> Result<u64> {
    let mut numbers: Vec<u64> = entries.iter().map(|entry| entry.number).collect();

    for path in [layout::last_entry_of(persona), local_record_path(persona)] {
        // Every line counts, so a merge conflict in this file does no harm.
        let record = tree.text(&path)?.unwrap_or_default();
        numbers.extend(entry::numbers_in(&record));
    }

    Ok(numbers.into_iter().max().unwrap_or(0))
}

/// Records each persona's highest id on this machine, so that one which was typed by hand or
/// undone is not given out again either.
pub(crate) fn record_highest_ids(snapshot: &Snapshot<'_>) {
    let local = LocalState::of(snapshot.root);

    for persona in snapshot.personas() {
        if let Ok(memory) = Memory::load(snapshot.tree, persona) {
            raise_local_record(snapshot.tree, &local, &memory);
        }
    }
}

fn raise_local_record(tree: &dyn Tree, local: &LocalState, memory: &Memory<'_>) {
    let persona = &memory.persona.name;
    let Some(highest) = memory.entries.iter().map(|entry| entry.number).max() else {
        return;
    };
    // A record that can't be read stays as it is, and the next `memory add` reports it.
    let Ok(record) = tree.text(&local_record_path(persona)) else {
        return;
    };

    let recorded = entry::numbers_in(&record.unwrap_or_default());
    if recorded.first() >= Some(&highest) {
        return;
    }

    // If this fails, the record in the tree still holds.
    let id = entry::id_of(highest);
    if let Err(error) = local.write(&local_record_name(persona), &[id.as_bytes()]) {
        log::debug!("{id} of `{persona}` is not recorded on this machine: {error:#}");
    }
}

fn local_record_name(persona: &str) -> String {
    format!("last-entry/{persona}")
}

fn local_record_path(persona: &str) -> String {
    format!("{}/{}", layout::LOCAL, local_record_name(persona))
}
