//! A persona's memory: entries that are numbered, confirmed, never lost and within budget.

pub(crate) mod delivery;
pub(crate) mod distill;
pub(crate) mod gates;
pub(crate) mod proposal;
pub(crate) mod renumber;
pub(crate) mod write;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use crate::model::entry::{self, Field, MemoryEntry};
use crate::model::layout;
use crate::model::persona::Persona;
use crate::project::local::Local;
use crate::project::snapshot::Snapshot;
use crate::project::tree::Tree;
use crate::text::rank::{self, Hit};

/// An entry that has no number yet.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Draft {
    pub category: String,
    pub trigger: String,
    pub content: String,
    pub reason: String,
    /// The id of an entry that this one replaces.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub supersedes: Option<String>,
}

/// One MEM.md.
pub(crate) struct Memory<'p> {
    pub persona: &'p Persona,
    pub text: String,
    pub entries: Vec<MemoryEntry>,
}

impl<'p> Memory<'p> {
    pub(crate) fn load(tree: &dyn Tree, persona: &'p Persona) -> Result<Self> {
        let text = tree.document(&persona.path)?.unwrap_or_default().text;
        Ok(Self {
            persona,
            entries: entry::parse(&text),
            text,
        })
    }

    pub(crate) fn current(&self) -> impl Iterator<Item = &MemoryEntry> {
        self.entries.iter().filter(|entry| !entry.is_superseded)
    }

    /// By `MEM-007` or plain `7`.
    pub(crate) fn find(&self, id: &str) -> Result<&MemoryEntry> {
        let number = entry::number_of(id);
        let found = self
            .entries
            .iter()
            .find(|entry| Some(entry.number) == number);
        found.with_context(|| {
            format!(
                "{}: it has no entry {id}; `harness memory list` shows them",
                self.persona.path
            )
        })
    }

    /// The current entries that fit `words`, the best first.
    pub(crate) fn search(&self, words: &str) -> Vec<(&MemoryEntry, Hit)> {
        let entries: Vec<&MemoryEntry> = self.current().collect();
        let fields = entries.iter().map(|entry| rank::SearchFields {
            triggers: entry.get(Field::Trigger),
            description: entry.get(Field::Content),
            body: entry.get(Field::Reason),
            ..Default::default()
        });
        let documents: Vec<rank::SearchFields<'_>> = fields.collect();
        rank::among(&documents, words)
            .into_iter()
            .map(|hit| (entries[hit.document], hit))
            .collect()
    }
}

/// The highest number ever given out, so that a deleted entry's number is not used again.
pub(crate) fn last_number(tree: &dyn Tree, persona: &str, entries: &[MemoryEntry]) -> Result<u64> {
    let mut numbers: Vec<u64> = entries.iter().map(|entry| entry.number).collect();
    for path in [
        layout::last_entry_of(persona),
        format!("{}/{}", layout::LOCAL, seen_here(persona)),
    ] {
        // Every line counts, so a merge conflict in this file does no harm.
        numbers.extend(entry::numbers_in(&tree.text(&path)?.unwrap_or_default()));
    }
    Ok(numbers.into_iter().max().unwrap_or(0))
}

/// Notes each persona's highest id on this machine, so that one which was typed by hand or
/// undone is not given out again either.
pub(crate) fn notice_ids(snapshot: &Snapshot<'_>) {
    let local = Local::of(snapshot.root);
    for memory in snapshot
        .personas()
        .iter()
        .filter_map(|it| Memory::load(snapshot.tree, it).ok())
    {
        let name = seen_here(&memory.persona.name);
        let highest = memory.entries.iter().map(|entry| entry.number).max();
        // A note that can't be read stays as it is, and the next `memory add` names it.
        let Ok(noted) = snapshot.tree.text(&format!("{}/{name}", layout::LOCAL)) else {
            continue;
        };
        let noted = noted.unwrap_or_default();
        if let Some(highest) = highest.filter(|it| entry::numbers_in(&noted).first() < Some(it)) {
            // Without the note, the record that travels with the tree still holds.
            let _ = local.write(&name, &[entry::id_of(highest).as_bytes()]);
        }
    }
}

fn seen_here(persona: &str) -> String {
    format!("last-entry/{persona}")
}
