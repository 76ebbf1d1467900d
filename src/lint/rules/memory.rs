//! Rules about the entries of a MEM.md.

use std::collections::HashSet;
use std::ops::Range;

use crate::lint::context::{RuleContext, SourceFile};
use crate::lint::findings::Findings;
use crate::lint::fix::Fix;
use crate::memory::renumber::Mentions;
use crate::memory::{self, proposal};
use crate::model::entry::{self, FIELDS, Field, MemoryEntry};
use crate::model::words::Language;
use crate::text::paths;

/// Finding a line takes a pass over the file, which may be 16 MiB.
const MOST_PER_FILE: usize = 200;

pub(crate) fn duplicate_id(
    context: &RuleContext<'_>,
    file: SourceFile<'_>,
    entries: &[MemoryEntry],
    findings: &mut Findings<'_>,
) {
    let duplicates = positions_of_duplicates(entries);
    if duplicates.is_empty() {
        return;
    }

    let tree = context.snapshot.tree;
    let persona = paths::file_name(paths::parent(file.path));
    let last_number = memory::last_number(tree, persona, entries);
    let named_by_proposals = proposal::superseded_numbers(tree, persona);
    let mentions = Mentions::new(file.text, entries);

    for (position, offset) in duplicates.into_iter().zip(1..) {
        let entry = &entries[position];
        let span = span_of_duplicate(entry);
        let fault = describe_duplicate(entry);

        let fix = match &last_number {
            Err(error) => Err(format!("the next free number is unknown: {error:#}")),
            Ok(_) if named_by_proposals.contains(&entry.number) => {
                Err("a waiting proposal names it and could mean either".to_owned())
            }
            Ok(last) => renumber(&mentions, position, last + offset),
        };

        match fix {
            Ok(fix) => findings.at(file, span, fault).with_fix(fix),
            Err(obstacle) => {
                findings.at(file, span, format!("{fault}; {obstacle}"));
            }
        }
    }
}

pub(crate) fn missing_field(
    _: &RuleContext<'_>,
    file: SourceFile<'_>,
    entries: &[MemoryEntry],
    findings: &mut Findings<'_>,
) {
    let incomplete = entries
        .iter()
        .filter(|entry| !missing_labels(entry).is_empty());

    for entry in incomplete.take(MOST_PER_FILE) {
        let message = format!("{} lacks {}", entry.id(), missing_labels(entry).join(", "));
        findings.at(file, first_line(entry), message);
    }
}

pub(crate) fn bad_date(
    _: &RuleContext<'_>,
    file: SourceFile<'_>,
    entries: &[MemoryEntry],
    findings: &mut Findings<'_>,
) {
    let badly_dated = entries
        .iter()
        .filter(|entry| !entry.get(Field::Date).is_empty() && entry.date().is_none());

    for entry in badly_dated.take(MOST_PER_FILE) {
        let id = entry.id();
        let message = format!("the date of {id} can't be read, or could be read two ways");
        findings.at(file, entry.span_of(Field::Date), message);
    }
}

pub(crate) fn supersedes_nothing(
    _: &RuleContext<'_>,
    file: SourceFile<'_>,
    entries: &[MemoryEntry],
    findings: &mut Findings<'_>,
) {
    let known: HashSet<u64> = entries.iter().map(|entry| entry.number).collect();
    let mut reported = 0;

    for entry in entries {
        for field in [Field::Supersedes, Field::SupersededBy] {
            let named = entry::numbers_in(entry.get(field));
            for number in named.into_iter().filter(|number| !known.contains(number)) {
                let unknown = entry::id_of(number);
                let message = format!("{} names {unknown}, which is not in this file", entry.id());
                findings.at(file, entry.span_of(field), message);

                reported += 1;
                if reported == MOST_PER_FILE {
                    return;
                }
            }
        }
    }
}

/// The positions of the entries whose number an earlier entry has too.
fn positions_of_duplicates(entries: &[MemoryEntry]) -> Vec<usize> {
    let mut seen = HashSet::new();

    (0..entries.len())
        .filter(|position| !seen.insert(entries[*position].number))
        .take(MOST_PER_FILE)
        .collect()
}

fn span_of_duplicate(entry: &MemoryEntry) -> Range<usize> {
    if entry.shares_heading {
        first_line(entry)
    } else {
        entry.number_span.clone()
    }
}

fn describe_duplicate(entry: &MemoryEntry) -> String {
    if entry.shares_heading {
        format!("{} has the fields of two entries", entry.id())
    } else {
        format!("{} is the id of an earlier entry too", entry.id())
    }
}

/// The fix that gives the entry at `position` a new `number`, or why there is no safe one.
fn renumber(mentions: &Mentions<'_>, position: usize, number: u64) -> Result<Fix, String> {
    match mentions.renumber(position, number) {
        Ok(edits) => Ok(Fix::Edits(edits)),
        Err(mentioning) => Err(format!(
            "{} names it and could mean either ({} is free)",
            mentioning.id(),
            entry::id_of(number)
        )),
    }
}

/// The labels of the required fields that the entry lacks, in its own language.
fn missing_labels(entry: &MemoryEntry) -> Vec<&'static str> {
    let language = entry.language.unwrap_or(Language::En);
    FIELDS
        .iter()
        .filter(|(field, ..)| Field::REQUIRED.contains(field) && entry.get(*field).is_empty())
        .map(|(_, label_key, _)| language.word(label_key))
        .collect()
}

/// An empty span, which stands for the whole line.
fn first_line(entry: &MemoryEntry) -> Range<usize> {
    entry.span.start..entry.span.start
}
