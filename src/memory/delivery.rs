//! As much of a memory as the boot has room for.

use crate::model::entry::{self, MemoryEntry};
use crate::model::words::Language;
use crate::text::edit::{self, Edit};
use crate::text::{prose, tokens};

/// Tokens kept for the line that says what is left out.
const NOTICE: usize = 40;

/// The user's own text and the newest entries, whole. Also the ids of those left out.
pub(crate) fn fit(text: &str, room: usize, language: Language) -> (String, Vec<String>) {
    let entries = entry::parse(text);
    let cut = |entry: &MemoryEntry| {
        let blank = text[entry.span.end..].len()
            - text[entry.span.end..]
                .trim_start_matches(['\n', '\r'])
                .len();
        Edit::new(entry.span.start..entry.span.end + blank, "")
    };
    let own_text = edit::apply(text, entries.iter().map(cut).collect());
    let (superseded, mut current): (Vec<&MemoryEntry>, Vec<&MemoryEntry>) =
        entries.iter().partition(|entry| entry.is_superseded);
    current.sort_by_key(|entry| std::cmp::Reverse((entry.number, entry.span.start)));
    let mut left = room.saturating_sub(tokens::estimate(&own_text));
    let cost = |entry: &MemoryEntry| tokens::estimate(&text[entry.span.clone()]);
    let (mut left_out, mut too_long): (Vec<&MemoryEntry>, Vec<String>) = Default::default();
    if current
        .iter()
        .try_fold(left, |left, entry| left.checked_sub(cost(entry)))
        .is_none()
    {
        // However long the user's own text is, the newest entries get some room.
        left = left.saturating_sub(NOTICE).max(room / 3);
        for entry in current {
            // An entry that could never fit must not push out the older ones.
            match cost(entry) {
                cost if cost <= left => left -= cost,
                cost if cost > room / 2 => {
                    too_long.push(entry.id());
                    left_out.push(entry);
                }
                _ => {
                    left = 0;
                    left_out.push(entry);
                }
            }
        }
    }
    let mut delivered = edit::apply(
        text,
        superseded
            .iter()
            .chain(&left_out)
            .map(|entry| cut(entry))
            .collect(),
    );
    if !left_out.is_empty() {
        delivered = format!(
            "{}\n\n{}\n",
            delivered.trim_end(),
            language.format("memory-left-out", &[("count", &left_out.len().to_string())])
        );
    }
    if !too_long.is_empty() {
        delivered += &language.format(
            "memory-too-long",
            &[("ids", &prose::short_list(&too_long, 3))],
        );
    }
    (
        delivered,
        left_out.into_iter().map(MemoryEntry::id).collect(),
    )
}
