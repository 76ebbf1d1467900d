//! Entries as `list` and `search` show them.

use serde::Serialize;

use crate::memory::Memory;
use crate::model::entry::{Field, MemoryEntry};

#[derive(Serialize)]
pub(super) struct EntriesJson<'a> {
    persona: &'a str,
    pub entries: Vec<EntryJson<'a>>,
}

#[derive(Serialize)]
pub(super) struct EntryJson<'a> {
    pub id: String,
    pub category: &'a str,
    trigger: &'a str,
    pub content: &'a str,
    reason: &'a str,
    /// As typed, if it can't be read as a date.
    pub date: String,
    pub superseded: bool,
}

impl<'a> EntriesJson<'a> {
    pub(super) fn new(
        memory: &'a Memory<'_>,
        entries: impl IntoIterator<Item = &'a MemoryEntry>,
    ) -> Self {
        Self {
            persona: &memory.persona.name,
            entries: entries.into_iter().map(EntryJson::new).collect(),
        }
    }
}

impl<'a> EntryJson<'a> {
    fn new(entry: &'a MemoryEntry) -> Self {
        let date = match entry.date() {
            Some(date) => date.to_string(),
            None => entry.get(Field::Date).to_owned(),
        };

        Self {
            id: entry.id(),
            category: entry.get(Field::Category),
            trigger: entry.get(Field::Trigger),
            content: entry.get(Field::Content),
            reason: entry.get(Field::Reason),
            date,
            superseded: entry.is_superseded,
        }
    }
}
