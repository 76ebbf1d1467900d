//! Memory entries, read as people type them.

mod reader;

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use jiff::civil::Date;

use self::reader::{Reader, number_at};
use super::words::Language;
use crate::text::date;

/// A line of a value that starts with one of these is written with a backslash before it.
pub(crate) const ESCAPED: [char; 11] = ['#', '-', '*', '+', '>', '`', '~', '<', '=', '_', '\\'];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Field {
    Category,
    Trigger,
    Content,
    Reason,
    Date,
    Supersedes,
    SupersededBy,
}

/// Each field, the key of its wording, and the labels that it is read under.
pub(crate) const FIELDS: [(Field, &str, &[&str]); 7] = [
    (
        Field::Category,
        "field-category",
        &["category", "type", "类别", "分类", "类型", "категория"],
    ),
    (
        Field::Trigger,
        "field-trigger",
        &["trigger", "triggers", "when", "触发条件", "触发", "триггер"],
    ),
    (
        Field::Content,
        "field-content",
        &["content", "内容", "содержание"],
    ),
    (
        Field::Reason,
        "field-reason",
        &["reason", "why", "理由", "原因", "причина"],
    ),
    (
        Field::Date,
        "field-date",
        &["date", "time", "时间", "日期", "дата"],
    ),
    (
        Field::Supersedes,
        "field-supersedes",
        &["supersedes", "取代"],
    ),
    (
        Field::SupersededBy,
        "field-superseded-by",
        &["superseded by", "superseded", "已被取代"],
    ),
];

#[derive(Clone, Debug, Default)]
pub(crate) struct MemoryEntry {
    pub number: u64,
    /// From the heading to the end of the last field's line.
    pub span: Range<usize>,
    pub number_span: Range<usize>,
    values: [Option<(String, Range<usize>)>; 7],
    /// Of its labels.
    pub language: Option<Language>,
    pub is_superseded: bool,
    /// A merge can leave the fields of two entries under one heading. This is the second.
    pub shares_heading: bool,
}

pub(crate) fn id_of(number: u64) -> String {
    format!("MEM-{number:03}")
}

/// The number of an id as a user types it: `MEM-007` or plain `7`.
pub(crate) fn number_of(id: &str) -> Option<u64> {
    id.parse().ok().or_else(|| numbers_in(id).first().copied())
}

/// The numbers in `MEM-001, mem-7`.
pub(crate) fn numbers_in(text: &str) -> Vec<u64> {
    ids_in(text).map(|(number, _)| number).collect()
}

/// The number of each id in `text`, and where its digits stand.
pub(crate) fn ids_in(text: &str) -> impl Iterator<Item = (u64, Range<usize>)> {
    text.match_indices(['M', 'm']).filter_map(|(start, _)| {
        let (number, digits) = number_at(&text[start..])?;
        Some((number, start + digits.start..start + digits.end))
    })
}

impl Field {
    pub(crate) const REQUIRED: [Self; 5] = [
        Self::Category,
        Self::Trigger,
        Self::Content,
        Self::Reason,
        Self::Date,
    ];

    fn is_required(self) -> bool {
        Self::REQUIRED.contains(&self)
    }
}

impl MemoryEntry {
    pub(crate) fn id(&self) -> String {
        id_of(self.number)
    }

    pub(crate) fn get(&self, field: Field) -> &str {
        self.values[field as usize]
            .as_ref()
            .map_or("", |(value, _)| value.trim())
    }

    /// The fields that stand only among the lines of the entry that shares its heading.
    pub(crate) fn borrowed(&self) -> impl Iterator<Item = Field> {
        Field::REQUIRED.into_iter().filter(|field| {
            !self.get(*field).is_empty() && !self.span.contains(&self.span_of(*field).start)
        })
    }

    pub(crate) fn span_of(&self, field: Field) -> Range<usize> {
        self.values[field as usize]
            .as_ref()
            .map_or(self.number_span.clone(), |(_, span)| span.clone())
    }

    pub(crate) fn date(&self) -> Option<Date> {
        date::parse(self.get(Field::Date))
    }
}

/// Every entry, in the file's order. An example in a code fence or a comment is none.
pub(crate) fn parse(text: &str) -> Vec<MemoryEntry> {
    let mut entries = Reader::after(text).entries;
    for at in 1..entries.len() {
        if let [first, second] = &mut entries[at - 1..=at]
            && second.shares_heading
        {
            for (ours, theirs) in first
                .values
                .iter_mut()
                .zip(&mut second.values)
                .take(Field::REQUIRED.len())
            {
                *ours = ours.take().or_else(|| theirs.clone());
                *theirs = theirs.take().or_else(|| ours.clone());
            }
        }
    }
    mark_superseded(&mut entries);
    entries
}

/// A `Supersedes` line retires an entry only if no other has its id: after a merge, the namesake
/// may be another branch's entry, which still holds.
fn mark_superseded(entries: &mut [MemoryEntry]) {
    let mut replaced = HashSet::new();
    let mut bearers: HashMap<u64, usize> = HashMap::new();
    for entry in entries.iter() {
        let named = numbers_in(entry.get(Field::Supersedes));
        replaced.extend(named.into_iter().filter(|number| *number != entry.number));
        *bearers.entry(entry.number).or_default() += 1;
    }

    for entry in entries {
        let is_named = replaced.contains(&entry.number) && bearers[&entry.number] == 1;
        entry.is_superseded = is_named || !entry.get(Field::SupersededBy).is_empty();
    }
}

/// Whether text that is appended would be read as an example.
pub(crate) fn ends_inside_example(text: &str) -> bool {
    Reader::after(text).is_in_example()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_between_two_fields_belong_to_the_first() {
        let entries =
            parse("### MEM-1\n- Content: Steps:\n- tag it\n```\nship\n```\n- Reason: r\n\nFree.\n");
        assert_eq!(
            (
                entries[0].get(Field::Content),
                entries[0].get(Field::Reason)
            ),
            ("Steps:\n- tag it\n```\nship\n```", "r")
        );
    }

    #[test]
    fn examples_and_free_text_are_no_entries() {
        let text = "```\n### MEM-1\n```\n<!--\n### MEM-2\n-->\n## mem-3: title\n+ **Content:** one\nlazy\n1. Date：2026-1-2\nFree.\n";
        let [entry] = &parse(text)[..] else {
            panic!("one entry is due")
        };
        assert_eq!(
            (
                entry.number,
                entry.get(Field::Content),
                entry.get(Field::Date)
            ),
            (3, "one\nlazy", "2026-1-2")
        );
        assert_eq!(&text[entry.span.end..], "Free.\n");
    }
}
