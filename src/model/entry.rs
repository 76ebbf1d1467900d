//! Memory entries, read as people type them.

use std::collections::HashSet;
use std::ops::Range;

use jiff::civil::Date;

use super::words::Language;
use crate::text::lines::{Fences, Line, lines};

/// A line of a value that starts with one of these is written with a backslash before it.
pub(crate) const ESCAPED: [char; 11] = ['#', '-', '*', '+', '>', '`', '~', '<', '=', '_', '\\'];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
    (Field::Category, "field-category", &["category", "type", "类别", "分类", "类型", "категория"]),
    (
        Field::Trigger,
        "field-trigger",
        &["trigger", "triggers", "when", "触发条件", "触发", "триггер"],
    ),
    (Field::Content, "field-content", &["content", "内容", "содержание"]),
    (Field::Reason, "field-reason", &["reason", "why", "理由", "原因", "причина"]),
    (Field::Date, "field-date", &["date", "time", "时间", "日期", "дата"]),
    (Field::Supersedes, "field-supersedes", &["supersedes", "取代"]),
    (Field::SupersededBy, "field-superseded-by", &["superseded by", "superseded", "已被取代"]),
];

#[derive(Clone, Debug, Default)]
pub(crate) struct Entry {
    pub number: u64,
    /// From the heading to the end of the last field's line.
    pub span: Range<usize>,
    pub number_span: Range<usize>,
    values: [Option<(String, Range<usize>)>; 7],
    /// Of its labels.
    pub language: Option<Language>,
    pub is_superseded: bool,
}

pub(crate) fn id_of(number: u64) -> String {
    format!("MEM-{number:03}")
}

/// The numbers in `MEM-001, mem-7`.
pub(crate) fn numbers_in(text: &str) -> Vec<u64> {
    let upper = text.to_ascii_uppercase();
    upper
        .match_indices("MEM")
        .filter_map(|(at, _)| number_at(&upper[at..]).map(|(number, _)| number))
        .collect()
}

impl Entry {
    pub(crate) fn id(&self) -> String {
        id_of(self.number)
    }

    pub(crate) fn get(&self, field: Field) -> &str {
        self.values[field as usize].as_ref().map_or("", |(value, _)| value.trim())
    }

    pub(crate) fn span_of(&self, field: Field) -> Range<usize> {
        self.values[field as usize]
            .as_ref()
            .map_or(self.number_span.clone(), |(_, span)| span.clone())
    }

    /// Day and month in figures are read only where they can't be confused.
    pub(crate) fn date(&self) -> Option<Date> {
        const MONTHS: [&str; 12] =
            ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
        let text = self.get(Field::Date).to_lowercase();
        let month =
            MONTHS.iter().position(|month| text.contains(month)).map(|index| index as i32 + 1);
        let numbers: Vec<i32> = text
            .split(|each: char| !each.is_ascii_digit())
            .filter_map(|it| it.parse().ok())
            .take(3)
            .collect();
        let (year, month, day) = match (month, &numbers[..]) {
            (Some(month), &[day, year @ 1000..=9999, ..] | &[year @ 1000..=9999, day, ..]) => {
                (year, month, day)
            }
            (_, &[year @ 1000..=9999, month, day]) => (year, month, day),
            (_, &[packed @ 10_000_000..=99_999_999, ..]) => {
                (packed / 10_000, packed / 100 % 100, packed % 100)
            }
            (_, &[day, month, year @ 1000..=9999])
                if day > 12 || day == month || text.contains('.') =>
            {
                (year, month, day)
            }
            (_, &[month, day @ 13..=31, year @ 1000..=9999]) => (year, month, day),
            _ => return None,
        };
        Date::new(year.try_into().ok()?, month.try_into().ok()?, day.try_into().ok()?).ok()
    }
}

/// Every entry, in the file's order. An example in a code fence or a comment is none.
pub(crate) fn parse(text: &str) -> Vec<Entry> {
    let mut reader = Reader::default();
    lines(text).for_each(|line| reader.take(line));
    let mut entries = reader.entries;
    let replaced: HashSet<u64> = entries
        .iter()
        .flat_map(|entry| {
            numbers_in(entry.get(Field::Supersedes))
                .into_iter()
                .filter(|number| *number != entry.number)
        })
        .collect();
    for entry in &mut entries {
        entry.is_superseded =
            replaced.contains(&entry.number) || !entry.get(Field::SupersededBy).is_empty();
    }
    entries
}

/// Whether text that is appended would be read as an example.
pub(crate) fn ends_inside_example(text: &str) -> bool {
    let mut reader = Reader::default();
    lines(text).for_each(|line| reader.take(line));
    reader.in_comment || reader.fences.is_open()
}

#[derive(Default)]
struct Reader {
    entries: Vec<Entry>,
    fences: Fences,
    in_comment: bool,
    in_entry: bool,
    /// The field that further lines may continue, and the indentation of its bullet.
    open: Option<(Field, usize)>,
    blank_lines: usize,
    /// The last field, and the lines since that belong to it if another field follows them.
    last: Option<Field>,
    between: String,
}

impl Reader {
    fn take(&mut self, line: Line<'_>) {
        let trimmed = line.text.trim_start();
        let indent = line.text.len() - trimmed.len();
        if trimmed.is_empty() {
            return self.blank_lines += 1;
        }
        let gap = std::mem::take(&mut self.blank_lines);
        if self.open.is_some_and(|(_, bullet)| {
            indent > bullet + 1 || line.text.starts_with('\t') && bullet == 0
        }) {
            return self.extend(line, gap);
        }
        let was_open = self.open.take();
        if self.in_comment || !self.fences.is_open() && trimmed.starts_with("<!--") {
            self.in_comment = !trimmed.contains("-->");
        } else if self.fences.covers(line.text) {
            self.between.extend(["\n", line.text]);
        } else if trimmed.starts_with('#') {
            self.heading(line);
        } else if let Some((field, label, value)) = field_of(trimmed).filter(|_| self.in_entry) {
            let Some(entry) =
                self.entries.last_mut().filter(|it| it.values[field as usize].is_none())
            else {
                return;
            };
            if let Some((previous, _)) =
                self.last.replace(field).and_then(|last| entry.values[last as usize].as_mut())
            {
                previous.push_str(&self.between);
            }
            self.between.clear();
            entry.values[field as usize] = Some((value.to_owned(), line.span()));
            entry.language.get_or_insert(Language::of_text(label));
            (entry.span.end, self.open) = (line.end, Some((field, indent)));
        } else if gap == 0
            && !trimmed.starts_with(ESCAPED)
            && was_open.is_some_and(|(field, _)| (field as usize) < Field::Date as usize)
        {
            self.open = was_open;
            self.extend(line, 0);
        } else {
            self.between.extend(["\n", line.text]);
        }
    }

    fn heading(&mut self, line: Line<'_>) {
        let title = line.text.trim_start_matches(['#', ' ', '*', '[', '`']);
        let number = number_at(title);
        (self.in_entry, self.last) = (number.is_some(), None);
        if let Some((number, digits)) = number {
            let start = line.span().end - title.len();
            let number_span = start + digits.start..start + digits.end;
            self.entries.push(Entry {
                number,
                span: line.start..line.end,
                number_span,
                ..Entry::default()
            });
        }
    }

    fn extend(&mut self, line: Line<'_>, gap: usize) {
        let (Some((field, bullet)), Some(entry)) = (self.open, self.entries.last_mut()) else {
            return;
        };
        let Some((value, _)) = &mut entry.values[field as usize] else { return };
        let indent = line.text.len() - line.text.trim_start_matches([' ', '\t']).len();
        let (deeper, text) = (&line.text[indent.min(bullet + 2)..indent], &line.text[indent..]);
        value.push_str(&"\n".repeat(gap + 1));
        value.push_str(deeper);
        value.push_str(
            text.strip_prefix('\\')
                .filter(|rest| rest.starts_with(ESCAPED))
                .unwrap_or(text)
                .trim_end(),
        );
        entry.span.end = line.end;
    }
}

/// For text that starts with an id: its number, and where the digits are.
fn number_at(text: &str) -> Option<(u64, Range<usize>)> {
    let rest = text
        .get(3..)
        .filter(|_| text[..3].eq_ignore_ascii_case("MEM"))?
        .trim_start_matches(['-', '_', ' ', '－', '–']);
    let digits = &rest[..rest.find(|each: char| !each.is_ascii_digit()).unwrap_or(rest.len())];
    let start = text.len() - rest.len();
    Some((digits.parse().ok().filter(|_| digits.len() < 16)?, start..start + digits.len()))
}

/// The field, the label as typed, and the value.
fn field_of(line: &str) -> Option<(Field, &str, &str)> {
    let (before, after) = line.split_once([':', '：'])?;
    let label = before.trim_matches(|each: char| !each.is_alphabetic());
    let lower = label.get(..label.len().min(32))?.to_lowercase();
    let (field, ..) = FIELDS.iter().find(|(.., labels)| labels.contains(&lower.as_str()))?;
    // In `**Label:** value`, the bold ends after the colon.
    let closer = ["**", "__"].into_iter().find(|mark| before.matches(mark).count() == 1);
    Some((*field, label, closer.and_then(|mark| after.strip_prefix(mark)).unwrap_or(after).trim()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dates_are_read_in_many_spellings_but_never_guessed() {
        let date = |text: &str| {
            parse(&format!("### MEM-1\n- Date: {text}\n"))[0].date().map(|it| it.to_string())
        };
        for text in [
            "2026-08-03",
            "2026/8/3 14:00",
            "2026年8月3日",
            "20260803",
            "3 Aug 2026",
            "August 3rd, 2026",
            "03.08.2026",
        ] {
            assert_eq!(date(text).as_deref(), Some("2026-08-03"), "{text}");
        }
        for text in ["03/08/2026", "yesterday", "2026-13-01", ""] {
            assert_eq!(date(text), None, "{text}");
        }
    }

    #[test]
    fn lines_between_two_fields_belong_to_the_first() {
        let entries =
            parse("### MEM-1\n- Content: Steps:\n- tag it\n```\nship\n```\n- Reason: r\n\nFree.\n");
        assert_eq!(
            (entries[0].get(Field::Content), entries[0].get(Field::Reason)),
            ("Steps:\n- tag it\n```\nship\n```", "r")
        );
    }

    #[test]
    fn examples_and_free_text_are_no_entries() {
        let text = "```\n### MEM-1\n```\n<!--\n### MEM-2\n-->\n## mem-3: title\n+ **Content:** one\nlazy\n1. Date：2026-1-2\nFree.\n";
        let [entry] = &parse(text)[..] else { panic!("one entry is due") };
        assert_eq!(
            (entry.number, entry.get(Field::Content), entry.get(Field::Date)),
            (3, "one\nlazy", "2026-1-2")
        );
        assert_eq!(&text[entry.span.end..], "Free.\n");
    }
}
