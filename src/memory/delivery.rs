//! As much of a memory as the boot has room for.

use std::cmp::Reverse;

use crate::model::entry::{self, MemoryEntry};
use crate::model::words::Language;
use crate::text::edit::{self, Edit};
use crate::text::{prose, tokens};

/// Tokens kept for the line that says what is left out.
const NOTICE_TOKENS: usize = 40;

/// The part of a MEM.md that an agent is given.
pub(crate) struct DeliveredMemory {
    pub text: String,
    /// The ids of the current entries that found no room, the newest first.
    pub left_out: Vec<String>,
}

/// The current entries that find no room.
#[derive(Default)]
struct Overflow<'e> {
    left_out: Vec<&'e MemoryEntry>,
    /// The ids of those among them that are too long in themselves.
    too_long: Vec<String>,
}

/// The user's own text and the newest entries, each of them whole, in about `room` tokens.
pub(crate) fn deliver(text: &str, room: usize, language: Language) -> DeliveredMemory {
    let entries = entry::parse(text);
    let overflow = Overflow::find(text, &entries, room);

    let superseded = entries.iter().filter(|entry| entry.is_superseded);
    let kept = without(text, superseded.chain(overflow.left_out.iter().copied()));

    DeliveredMemory {
        text: overflow.mention_after(kept, language),
        left_out: overflow.left_out.iter().map(|entry| entry.id()).collect(),
    }
}

impl<'e> Overflow<'e> {
    fn find(text: &str, entries: &'e [MemoryEntry], room: usize) -> Self {
        let mut current: Vec<_> = entries
            .iter()
            .filter(|entry| !entry.is_superseded)
            .collect();
        current.sort_by_key(|entry| Reverse((entry.number, entry.span.start)));

        let own_text = without(text, entries.iter());
        let free = room.saturating_sub(tokens::estimate(&own_text));
        let mut overflow = Self::default();
        if all_fit(text, &current, free) {
            return overflow;
        }

        // However long the user's own text is, the newest entries get some room.
        let mut free = free.saturating_sub(NOTICE_TOKENS).max(room / 3);
        for entry in current {
            let cost = tokens_of(text, entry);
            if cost <= free {
                free -= cost;
                continue;
            }

            overflow.left_out.push(entry);
            if cost > room / 2 {
                // An entry that could never fit must not push out the older ones.
                overflow.too_long.push(entry.id());
            } else {
                free = 0;
            }
        }
        overflow
    }

    /// Adds the lines that tell the agent what is missing from `text`.
    fn mention_after(&self, text: String, language: Language) -> String {
        if self.left_out.is_empty() {
            return text;
        }

        let count = self.left_out.len().to_string();
        let notice = language.format("memory-left-out", &[("count", &count)]);
        let mut text = format!("{}\n\n{notice}\n", text.trim_end());

        if !self.too_long.is_empty() {
            let ids = prose::short_list(&self.too_long, 3);
            text += &language.format("memory-too-long", &[("ids", &ids)]);
        }
        text
    }
}

/// Stops counting at the first entry that does not fit.
fn all_fit(text: &str, entries: &[&MemoryEntry], room: usize) -> bool {
    let mut total = 0;

    for entry in entries {
        total += tokens_of(text, entry);
        if total > room {
            return false;
        }
    }
    true
}

fn tokens_of(text: &str, entry: &MemoryEntry) -> usize {
    tokens::estimate(&text[entry.span.clone()])
}

/// `text` without these entries and the blank lines after them.
fn without<'e>(text: &str, entries: impl Iterator<Item = &'e MemoryEntry>) -> String {
    let mut cuts = Vec::new();

    for entry in entries {
        let rest = text[entry.span.end..].trim_start_matches(['\n', '\r']);
        cuts.push(Edit::new(entry.span.start..text.len() - rest.len(), ""));
    }

    edit::apply(text, cuts)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn entry(number: u32, words: usize) -> String {
        format!(
            "### MEM-00{number}\n- Content: {}\n\n",
            "word ".repeat(words)
        )
    }

    #[test]
    fn a_memory_that_fits_is_delivered_unchanged() {
        let text = format!("My own rule.\n\n{}", entry(1, 5));

        assert_eq!(deliver(&text, 400, Language::En).text, text);
    }

    #[test]
    fn the_oldest_entries_are_left_out_first() {
        let text: String = (1..=9).map(|number| entry(number, 60)).collect();

        let left_out = deliver(&text, 400, Language::En).left_out;

        assert!(left_out.contains(&"MEM-001".to_owned()));
        assert!(!left_out.contains(&"MEM-009".to_owned()));
    }

    #[test]
    fn an_entry_that_could_never_fit_leaves_room_for_older_ones() {
        let text = entry(1, 5) + &entry(2, 2000);

        assert_eq!(deliver(&text, 400, Language::En).left_out, ["MEM-002"]);
    }
}
