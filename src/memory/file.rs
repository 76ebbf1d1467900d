//! Reading and searching one persona's MEM.md.

use anyhow::{Context, Result};

use crate::model::entry::{self, Field, MemoryEntry};
use crate::model::persona::Persona;
use crate::project::snapshot::Snapshot;
use crate::project::tree::Tree;
use crate::text::rank::{self, Hit, SearchFields};

/// One MEM.md.
pub(crate) struct Memory<'p> {
    pub persona: &'p Persona,
    pub text: String,
    pub entries: Vec<MemoryEntry>,
}

impl<'p> Memory<'p> {
    /// An absent file is an empty memory.
    pub(crate) fn load(tree: &dyn Tree, persona: &'p Persona) -> Result<Self> {
        let text = tree.document(&persona.path)?.unwrap_or_default().text;
        let entries = entry::parse(&text);
        log::debug!("{}: read {} entries", persona.path, entries.len());

        Ok(Self {
            persona,
            text,
            entries,
        })
    }

    /// The memory of the named persona, or else of the one in use.
    pub(crate) fn of(snapshot: &'p Snapshot<'_>, persona: Option<&str>) -> Result<Self> {
        Self::load(snapshot.tree, snapshot.persona(persona)?)
    }

    /// The entries that are not superseded.
    pub(crate) fn current(&self) -> impl Iterator<Item = &MemoryEntry> {
        self.entries.iter().filter(|entry| !entry.is_superseded)
    }

    /// The entry with this id, which is typed as `MEM-007` or plain `7`.
    pub(crate) fn find(&self, id: &str) -> Result<&MemoryEntry> {
        let number = entry::number_of(id);

        self.entries
            .iter()
            .find(|entry| Some(entry.number) == number)
            .with_context(|| {
                format!(
                    "{}: it has no entry {id}; `harness memory list` shows them",
                    self.persona.path
                )
            })
    }

    /// The current entries that fit `words`, the best first.
    pub(crate) fn search(&self, words: &str) -> Vec<(&MemoryEntry, Hit)> {
        let entries: Vec<&MemoryEntry> = self.current().collect();
        let documents: Vec<_> = entries.iter().copied().map(search_fields).collect();

        rank::among(&documents, words)
            .into_iter()
            .map(|hit| (entries[hit.document], hit))
            .collect()
    }

    /// The entry whose full id is `query`, or else the best matches for its words.
    pub(crate) fn look_up(&self, query: &str, limit: usize) -> Vec<&MemoryEntry> {
        let mut found = match self.find(query) {
            Ok(entry) if entry.id().eq_ignore_ascii_case(query) => vec![entry],
            _ => self
                .search(query)
                .into_iter()
                .map(|(entry, _)| entry)
                .collect(),
        };

        found.truncate(limit);
        found
    }

    /// An entry as it stands in the file.
    pub(crate) fn text_of(&self, entry: &MemoryEntry) -> &str {
        self.text[entry.span.clone()].trim_end()
    }
}

fn search_fields(entry: &MemoryEntry) -> SearchFields<'_> {
    SearchFields {
        triggers: entry.get(Field::Trigger),
        description: entry.get(Field::Content),
        body: entry.get(Field::Reason),
        ..SearchFields::default()
    }
}
