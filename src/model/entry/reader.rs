//! Following a MEM.md line by line.

use std::ops::Range;

use super::{ESCAPED, FIELDS, Field, MemoryEntry};
use crate::model::words::Language;
use crate::text::lines::{Fences, Line, lines};

#[derive(Default)]
pub(super) struct Reader {
    pub entries: Vec<MemoryEntry>,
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
    pub(super) fn after(text: &str) -> Self {
        let mut reader = Self::default();
        lines(text).for_each(|line| reader.take(line));
        reader
    }

    pub(super) fn is_in_example(&self) -> bool {
        self.in_comment || self.fences.is_open()
    }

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
        } else if trimmed.starts_with('#') || is_bare_id(trimmed) {
            self.heading(line);
        } else if let Some((field, label, value)) = field_of(trimmed).filter(|_| self.in_entry) {
            if gap == 0 && was_open.is_some() && trimmed.starts_with(['-', '*', '+']) {
                self.split_if_repeated(field, line);
            }
            self.field(field, label, value, line);
        } else if trimmed.trim_end().ends_with("<!--") {
            self.in_comment = true;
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

    fn field(&mut self, field: Field, label: &str, value: &str, line: Line<'_>) {
        let Some(entry) = self
            .entries
            .last_mut()
            .filter(|it| it.values[field as usize].is_none())
        else {
            return;
        };
        if let Some((previous, _)) = self
            .last
            .replace(field)
            .and_then(|last| entry.values[last as usize].as_mut())
        {
            previous.push_str(&self.between);
        }
        self.between.clear();
        entry.values[field as usize] = Some((value.to_owned(), line.span()));
        entry.language.get_or_insert(Language::of_text(label));
        entry.span.end = line.end;
        self.open = Some((field, line.text.len() - line.text.trim_start().len()));
    }

    /// When two branches add the same id, git keeps their common lines once, the heading too.
    fn split_if_repeated(&mut self, field: Field, line: Line<'_>) {
        let is_repeated =
            |entry: &&MemoryEntry| field.is_required() && entry.values[field as usize].is_some();
        if let Some(first) = self.entries.last().filter(is_repeated) {
            self.last = None;
            self.entries.push(MemoryEntry {
                number: first.number,
                span: line.start..line.end,
                number_span: first.number_span.clone(),
                shares_heading: true,
                ..MemoryEntry::default()
            });
        }
    }

    fn heading(&mut self, line: Line<'_>) {
        let title = line
            .text
            .trim_start_matches(|each: char| !each.is_alphabetic());
        let number = number_at(title);
        (self.in_entry, self.last) = (number.is_some(), None);
        if let Some((number, digits)) = number {
            let start = line.span().end - title.len();
            let number_span = start + digits.start..start + digits.end;
            self.entries.push(MemoryEntry {
                number,
                span: line.start..line.end,
                number_span,
                ..MemoryEntry::default()
            });
        }
    }

    fn extend(&mut self, line: Line<'_>, gap: usize) {
        let (Some((field, bullet)), Some(entry)) = (self.open, self.entries.last_mut()) else {
            return;
        };
        let Some((value, _)) = &mut entry.values[field as usize] else {
            return;
        };
        let indent = line.text.len() - line.text.trim_start_matches([' ', '\t']).len();
        let (deeper, text) = (
            &line.text[indent.min(bullet + 2)..indent],
            &line.text[indent..],
        );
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

/// A line that is only an id, perhaps in bold.
fn is_bare_id(line: &str) -> bool {
    let id = line.trim_end().trim_matches('*');
    number_at(id).is_some_and(|(_, digits)| digits.end == id.len())
}

/// For text that starts with an id: its number, and where the digits are.
pub(super) fn number_at(text: &str) -> Option<(u64, Range<usize>)> {
    let rest = text
        .get(3..)
        .filter(|_| text[..3].eq_ignore_ascii_case("MEM"))?
        .trim_start_matches(['-', '_', ' ', '－', '–']);
    let digits = &rest[..rest
        .find(|each: char| !each.is_ascii_digit())
        .unwrap_or(rest.len())];
    let start = text.len() - rest.len();
    Some((
        digits.parse().ok().filter(|_| digits.len() < 16)?,
        start..start + digits.len(),
    ))
}

/// The field, the label as typed, and the value.
fn field_of(line: &str) -> Option<(Field, &str, &str)> {
    let (before, after) = line.split_once([':', '：'])?;
    let label = before.trim_matches(|each: char| !each.is_alphabetic());
    let lower = label.get(..label.len().min(32))?.to_lowercase();
    let (field, ..) = FIELDS
        .iter()
        .find(|(.., labels)| labels.contains(&lower.as_str()))?;
    // In `**Label:** value`, the bold ends after the colon.
    let closer = ["**", "__"]
        .into_iter()
        .find(|mark| before.matches(mark).count() == 1);
    Some((
        *field,
        label,
        closer
            .and_then(|mark| after.strip_prefix(mark))
            .unwrap_or(after)
            .trim(),
    ))
}
