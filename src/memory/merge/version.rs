//! One of the three versions of a MEM.md in a merge.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use anyhow::{Result, bail};

use crate::model::entry::{self, Field, MemoryEntry};
use crate::text::edit::{self, Edit};

/// The new number of each entry that gets one, by its old number.
pub(super) type NewNumbers = HashMap<u64, u64>;

/// A text whose lines all end in LF, and its entries.
pub(super) struct MemoryVersion<'t> {
    text: &'t str,
    pub entries: Vec<MemoryEntry>,
}

/// A part of a version, from top to bottom.
pub(super) enum Part<'t> {
    /// A line outside the entries.
    Line(&'t str),
    /// The entry at this position, with the blank lines above it.
    Entry(usize, &'t str),
}

impl<'t> MemoryVersion<'t> {
    /// Fails if an id is doubled already, as its links could then mean either entry.
    pub(super) fn parse(text: &'t str) -> Result<Self> {
        let entries = entry::parse(text);

        let mut numbers = HashSet::new();
        if let Some(twin) = entries.iter().find(|entry| !numbers.insert(entry.number)) {
            bail!(
                "one version has several entries called {}, which `harness lint --fix` renumbers",
                twin.id()
            );
        }
        Ok(Self { text, entries })
    }

    pub(super) fn parts(&self) -> Vec<Part<'t>> {
        let mut parts = Vec::new();
        let mut done = 0;

        for (position, entry) in self.entries.iter().enumerate() {
            let start = done + length_without_blank_end(&self.text[done..entry.span.start]);
            parts.extend(lines_of(&self.text[done..start]));
            parts.push(Part::Entry(position, &self.text[start..entry.span.end]));
            done = entry.span.end;
        }

        parts.extend(lines_of(&self.text[done..]));
        parts
    }

    /// The lines outside the entries.
    pub(super) fn prose(&self) -> HashSet<&'t str> {
        let lines = self.parts().into_iter().filter_map(|part| match part {
            Part::Line(line) => Some(line),
            Part::Entry(..) => None,
        });
        lines.collect()
    }

    /// The text with new numbers in the headings and in all that names them. A line of `old_prose`
    /// stays: it was there before the branches parted, so its id is at most an example.
    pub(super) fn renumbered(&self, numbers: &NewNumbers, old_prose: &HashSet<&str>) -> String {
        let mut text = String::new();
        let mut start = 0;

        for part in self.parts() {
            let (original, links) = match part {
                Part::Line(line) => (line, Vec::new()),
                Part::Entry(position, original) => (original, link_spans(&self.entries[position])),
            };

            let mut edits = Vec::new();
            for (number, digits) in entry::ids_in(original) {
                let is_link = links
                    .iter()
                    .any(|link| link.contains(&(start + digits.start)));
                if let Some(new) = numbers.get(&number)
                    && (is_link || is_written_as_id(original, &digits))
                {
                    edits.push(Edit::new(digits, format!("{new:03}")));
                }
            }
            if links.is_empty() && old_prose.contains(original) {
                edits.clear();
            }

            text += &edit::apply(original, edits);
            start += original.len();
        }
        text
    }
}

fn lines_of(text: &str) -> impl Iterator<Item = Part<'_>> {
    text.split_inclusive('\n').map(Part::Line)
}

fn length_without_blank_end(text: &str) -> usize {
    let blank_end = text
        .split_inclusive('\n')
        .rev()
        .take_while(|line| line.trim().is_empty());
    text.len() - blank_end.map(str::len).sum::<usize>()
}

/// Where an id counts however it is spelled.
fn link_spans(entry: &MemoryEntry) -> Vec<Range<usize>> {
    vec![
        entry.number_span.clone(),
        entry.span_of(Field::Supersedes),
        entry.span_of(Field::SupersededBy),
    ]
}

/// In a sentence, `mem 2`, `SHMEM-1` and `mem-4g` are something else.
fn is_written_as_id(text: &str, digits: &Range<usize>) -> bool {
    let is_in_word = |character: char| character.is_ascii_alphanumeric();
    let Some(word) = text[..digits.start].strip_suffix(['-', '－', '–']) else {
        return false;
    };
    let before = word.trim_end_matches(is_in_word);

    word[before.len()..].eq_ignore_ascii_case("mem") && !text[digits.end..].starts_with(is_in_word)
}
