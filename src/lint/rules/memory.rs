//! Rules about the entries of a MEM.md.

use std::collections::HashSet;

use crate::lint::context::RuleContext;
use crate::lint::context::SourceFile;
use crate::lint::findings::Findings;
use crate::lint::fix::Fix;
use crate::memory::renumber::Mentions;
use crate::memory::{self, proposal};
use crate::model::entry::{self, FIELDS, Field, MemoryEntry};
use crate::model::words::Language;

use crate::text::paths;

/// Finding a line takes a pass over the file, which may be 16 MiB.
const MOST_PER_FILE: usize = 200;

pub(in crate::lint) fn duplicate_id(
    subject: &RuleContext<'_>,
    source: SourceFile<'_>,
    entries: &[MemoryEntry],
    found: &mut Findings<'_>,
) {
    let mut seen = HashSet::new();
    let doubles: Vec<usize> = (0..entries.len())
        .filter(|position| !seen.insert(entries[*position].number))
        .take(MOST_PER_FILE)
        .collect();
    if doubles.is_empty() {
        return;
    }

    let tree = subject.snapshot.tree;
    let persona = paths::file_name(paths::parent(source.path));
    let last_number = memory::last_number(tree, persona, entries);
    let proposed = proposal::superseded_numbers(tree, persona);
    let mentions = Mentions::new(source.text, entries);

    for (position, step) in doubles.into_iter().zip(1..) {
        let entry = &entries[position];
        let (span, fault) = if entry.shares_heading {
            (
                entry.span.start..entry.span.start,
                "has the fields of two entries",
            )
        } else {
            (
                entry.number_span.clone(),
                "is the id of an earlier entry too",
            )
        };

        let edits = match &last_number {
            Err(error) => Err(format!("the next free number is unknown: {error:#}")),
            Ok(_) if proposed.contains(&entry.number) => {
                Err("a waiting proposal names it and could mean either".to_owned())
            }
            Ok(last) => mentions.renumber(position, last + step).map_err(|holder| {
                let free = entry::id_of(last + step);
                format!(
                    "{} names it and could mean either ({free} is free)",
                    holder.id()
                )
            }),
        };

        let id = entry.id();
        match edits {
            Ok(edits) => found
                .at(source, span, format!("{id} {fault}"))
                .with_fix(Fix::Edits(edits)),
            Err(obstacle) => {
                found.at(source, span, format!("{id} {fault}; {obstacle}"));
            }
        };
    }
}

pub(in crate::lint) fn missing_field(
    _: &RuleContext<'_>,
    source: SourceFile<'_>,
    entries: &[MemoryEntry],
    found: &mut Findings<'_>,
) {
    let lacking = |entry: &MemoryEntry| {
        let missing = FIELDS[..=Field::Date as usize]
            .iter()
            .filter(|(field, ..)| entry.get(*field).is_empty());
        missing
            .map(|(_, key, _)| entry.language.unwrap_or(Language::En).word(key))
            .collect::<Vec<_>>()
            .join(", ")
    };
    for (entry, fields) in entries
        .iter()
        .map(|it| (it, lacking(it)))
        .filter(|(_, it)| !it.is_empty())
        .take(MOST_PER_FILE)
    {
        found.at(
            source,
            entry.span.start..entry.span.start,
            format!("{} lacks {fields}", entry.id()),
        );
    }
}

pub(in crate::lint) fn bad_date(
    _: &RuleContext<'_>,
    source: SourceFile<'_>,
    entries: &[MemoryEntry],
    found: &mut Findings<'_>,
) {
    for entry in entries
        .iter()
        .filter(|it| !it.get(Field::Date).is_empty() && it.date().is_none())
        .take(MOST_PER_FILE)
    {
        found.at(
            source,
            entry.span_of(Field::Date),
            format!(
                "the date of {} can't be read, or could be read two ways",
                entry.id()
            ),
        );
    }
}

pub(in crate::lint) fn supersedes_nothing(
    _: &RuleContext<'_>,
    source: SourceFile<'_>,
    entries: &[MemoryEntry],
    found: &mut Findings<'_>,
) {
    let known: HashSet<u64> = entries.iter().map(|entry| entry.number).collect();
    let named = entries
        .iter()
        .flat_map(|entry| [Field::Supersedes, Field::SupersededBy].map(|field| (entry, field)));
    let numbers = named.flat_map(|(entry, field)| {
        entry::numbers_in(entry.get(field))
            .into_iter()
            .map(move |it| (entry, field, it))
    });
    for (entry, field, number) in numbers
        .filter(|(.., number)| !known.contains(number))
        .take(MOST_PER_FILE)
    {
        found.at(
            source,
            entry.span_of(field),
            format!(
                "{} names {}, which is not in this file",
                entry.id(),
                entry::id_of(number)
            ),
        );
    }
}
