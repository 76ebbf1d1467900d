//! Giving a new number to an entry whose id a merge has doubled.
//!
//! A mention of a doubled id could mean either entry. It follows the new number only where the
//! entry answers it, as `Superseded by` answers `Supersedes`. Any other mention leaves the case
//! to the user, because a wrong guess would retire the wrong entry.

use std::collections::HashMap;
use std::ops::Range;

use super::write;
use crate::model::entry::{self, Field, MemoryEntry};
use crate::text::edit::Edit;

/// Where the entries of one MEM.md name each other.
pub(crate) struct Mentions<'a> {
    text: &'a str,
    entries: &'a [MemoryEntry],
    by_number: HashMap<u64, Vec<Mention>>,
}

struct Mention {
    /// The position of the entry that holds it.
    holder: usize,
    digits: Range<usize>,
    /// The position of the one entry that answers it.
    meant: Option<usize>,
}

/// A line such as `Supersedes: MEM-001` in the entry MEM-002.
#[derive(PartialEq, Eq, Hash)]
struct Link {
    from: u64,
    field: Field,
    to: u64,
}

impl<'a> Mentions<'a> {
    pub(crate) fn new(text: &'a str, entries: &'a [MemoryEntry]) -> Self {
        let links = holders_of_links(entries);
        let mut by_number: HashMap<u64, Vec<Mention>> = HashMap::new();

        for (holder, entry) in entries.iter().enumerate() {
            for (number, digits) in entry::ids_in(&text[entry.span.clone()]) {
                let digits = entry.span.start + digits.start..entry.span.start + digits.end;
                if digits == entry.number_span {
                    continue;
                }

                let answer = answering_field(entry, &digits).map(|field| Link {
                    from: number,
                    field,
                    to: entry.number,
                });
                let meant = match answer.and_then(|link| links.get(&link)).map(Vec::as_slice) {
                    Some(&[only]) => Some(only),
                    _ => None,
                };
                by_number.entry(number).or_default().push(Mention {
                    holder,
                    digits,
                    meant,
                });
            }
        }

        Self {
            text,
            entries,
            by_number,
        }
    }

    /// The edits that give the entry at `position` this `number`, with the links that mean it.
    /// The error is an entry whose mention of the id could mean either namesake.
    pub(crate) fn renumber(
        &self,
        position: usize,
        number: u64,
    ) -> Result<Vec<Edit>, &'a MemoryEntry> {
        let entry = &self.entries[position];
        let mentions = self
            .by_number
            .get(&entry.number)
            .map_or(&[][..], Vec::as_slice);

        // Under a shared heading, even the answering line could belong to either entry.
        let unclear = mentions
            .iter()
            .find(|mention| mention.meant.is_none() || entry.shares_heading);
        if let Some(mention) = unclear {
            return Err(&self.entries[mention.holder]);
        }

        if entry.shares_heading {
            let first = &self.entries[position - 1];
            return Ok(vec![write::parting(self.text, [first, entry], number)]);
        }

        let links = mentions
            .iter()
            .filter(|mention| mention.meant == Some(position));
        let places = links
            .map(|mention| &mention.digits)
            .chain([&entry.number_span]);
        Ok(places
            .map(|digits| Edit::new(digits.clone(), format!("{number:03}")))
            .collect())
    }
}

fn holders_of_links(entries: &[MemoryEntry]) -> HashMap<Link, Vec<usize>> {
    let mut holders: HashMap<Link, Vec<usize>> = HashMap::new();

    for (position, entry) in entries.iter().enumerate() {
        for field in [Field::Supersedes, Field::SupersededBy] {
            for to in entry::numbers_in(entry.get(field)) {
                holders
                    .entry(Link {
                        from: entry.number,
                        field,
                        to,
                    })
                    .or_default()
                    .push(position);
            }
        }
    }

    holders
}

/// The field in which the named entry would answer a mention, if the mention is a link.
fn answering_field(holder: &MemoryEntry, digits: &Range<usize>) -> Option<Field> {
    if holder.span_of(Field::Supersedes).contains(&digits.start) {
        Some(Field::SupersededBy)
    } else if holder.span_of(Field::SupersededBy).contains(&digits.start) {
        Some(Field::Supersedes)
    } else {
        None
    }
}
