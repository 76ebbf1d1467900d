//! Rules about the entries of a MEM.md.

use std::collections::HashSet;

use crate::lint::Subject;
use crate::lint::diagnostic::{Findings, Source};
use crate::lint::fix::Fix;
use crate::memory;
use crate::model::entry::{self, Entry, FIELDS, Field};
use crate::model::words::Language;
use crate::text::edit::Edit;
use crate::text::paths;

/// Finding a line takes a pass over the file, which may be 16 MiB.
const MOST_PER_FILE: usize = 200;

pub(in crate::lint) fn duplicate_id(
    subject: &Subject<'_>,
    source: Source<'_>,
    entries: &[Entry],
    found: &mut Findings<'_>,
) {
    let persona = paths::file_name(paths::parent(source.path));
    let mut seen = HashSet::new();
    let last = memory::last_number(subject.snapshot.tree, persona, entries).unwrap_or_default();
    for (entry, next) in
        entries.iter().filter(|it| !seen.insert(it.number)).zip(last + 1..).take(MOST_PER_FILE)
    {
        let renumber = Fix::Edits(renumbering(source.text, entries, entry, next));
        let (span, fault) = match entry.shares_heading {
            true => (entry.span.start..entry.span.start, "has the fields of two entries"),
            false => (entry.number_span.clone(), "is the id of an earlier entry too"),
        };
        found.at(source, span, format!("{} {fault}", entry.id())).fix(renumber);
    }
}

pub(in crate::lint) fn missing_field(
    _: &Subject<'_>,
    source: Source<'_>,
    entries: &[Entry],
    found: &mut Findings<'_>,
) {
    let lacking = |entry: &Entry| {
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
    _: &Subject<'_>,
    source: Source<'_>,
    entries: &[Entry],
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
            format!("the date of {} can't be read, or could be read two ways", entry.id()),
        );
    }
}

pub(in crate::lint) fn supersedes_nothing(
    _: &Subject<'_>,
    source: Source<'_>,
    entries: &[Entry],
    found: &mut Findings<'_>,
) {
    let known: HashSet<u64> = entries.iter().map(|entry| entry.number).collect();
    let named = entries
        .iter()
        .flat_map(|entry| [Field::Supersedes, Field::SupersededBy].map(|field| (entry, field)));
    let numbers = named.flat_map(|(entry, field)| {
        entry::numbers_in(entry.get(field)).into_iter().map(move |it| (entry, field, it))
    });
    for (entry, field, number) in
        numbers.filter(|(.., number)| !known.contains(number)).take(MOST_PER_FILE)
    {
        found.at(
            source,
            entry.span_of(field),
            format!("{} names {}, which is not in this file", entry.id(), entry::id_of(number)),
        );
    }
}

/// The heading of `later`, and the bullets that mean it rather than its earlier namesake.
fn renumbering(text: &str, entries: &[Entry], later: &Entry, next: u64) -> Vec<Edit> {
    if let Some([first, _]) =
        entries.windows(2).find(|pair| later.shares_heading && pair[1].span == later.span)
    {
        return vec![memory::write::parting(text, [first, later], next)];
    }
    let mut edits = vec![Edit::new(later.number_span.clone(), format!("{next:03}"))];
    for (field, mirror) in
        [(Field::Supersedes, Field::SupersededBy), (Field::SupersededBy, Field::Supersedes)]
    {
        let answered = entry::numbers_in(later.get(mirror));
        for other in entries.iter().filter(|it| {
            answered.contains(&it.number) && entry::numbers_in(it.get(field)) == [later.number]
        }) {
            let line = other.span_of(field);
            let id = text[line.clone()].to_ascii_uppercase().rfind("MEM");
            edits.extend(id.map(|at| Edit::new(line.start + at..line.end, entry::id_of(next))));
        }
    }
    edits
}
