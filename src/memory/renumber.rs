//! Giving a new number to an entry whose id a merge has doubled.
//!
//! A mention of a doubled id could mean either entry. It follows the new number only where the
//! entry links back to it, as `Superseded by` does to `Supersedes`. Any other mention leaves the
//! case to the user, because a wrong guess would retire the wrong entry.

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

/// An id in the text of an entry.
struct Mention {
    /// The position of the entry that holds it.
    holder: usize,
    digits: Range<usize>,
    /// The position of the one entry that links back to it.
    meant: Option<usize>,
}

/// A line such as `Supersedes: MEM-001` in the entry MEM-002.
#[derive(PartialEq, Eq, Hash)]
struct SupersedingLink {
    from: u64,
    field: Field,
    to: u64,
}

/// The positions of the entries that hold each link.
struct LinkHolders(HashMap<SupersedingLink, Vec<usize>>);

impl<'a> Mentions<'a> {
    pub(crate) fn new(text: &'a str, entries: &'a [MemoryEntry]) -> Self {
        let links = LinkHolders::new(entries);
        let mut by_number: HashMap<u64, Vec<Mention>> = HashMap::new();

        for (holder, entry) in entries.iter().enumerate() {
            for (number, digits) in entry::ids_in(&text[entry.span.clone()]) {
                let digits = entry.span.start + digits.start..entry.span.start + digits.end;
                if digits == entry.number_span {
                    continue;
                }

                let meant = link_back(entry, number, &digits).and_then(|link| links.sole(&link));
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
        let mentions = self.of(entry.number);

        // Under a shared heading, even the line that links back could belong to either entry.
        let unclear = mentions
            .iter()
            .find(|mention| mention.meant.is_none() || entry.shares_heading);
        if let Some(mention) = unclear {
            return Err(&self.entries[mention.holder]);
        }

        if entry.shares_heading {
            let first = &self.entries[position - 1];
            return Ok(vec![write::split_heading(self.text, first, entry, number)]);
        }

        let edits = mentions
            .iter()
            .filter(|mention| mention.meant == Some(position))
            .map(|mention| &mention.digits)
            .chain([&entry.number_span])
            .map(|digits| Edit::new(digits.clone(), format!("{number:03}")));
        Ok(edits.collect())
    }

    fn of(&self, number: u64) -> &[Mention] {
        self.by_number.get(&number).map_or(&[], Vec::as_slice)
    }
}

impl LinkHolders {
    fn new(entries: &[MemoryEntry]) -> Self {
        let mut holders: HashMap<SupersedingLink, Vec<usize>> = HashMap::new();

        for (position, entry) in entries.iter().enumerate() {
            let from = entry.number;
            for field in [Field::Supersedes, Field::SupersededBy] {
                for to in entry::numbers_in(entry.get(field)) {
                    let link = SupersedingLink { from, field, to };
                    holders.entry(link).or_default().push(position);
                }
            }
        }

        Self(holders)
    }

    /// The entry that holds the link, if exactly one does.
    fn sole(&self, link: &SupersedingLink) -> Option<usize> {
        match self.0.get(link)?[..] {
            [only] => Some(only),
            _ => None,
        }
    }
}

/// The link that the mentioned entry would hold in return, if the mention is a link itself.
fn link_back(
    holder: &MemoryEntry,
    mentioned: u64,
    digits: &Range<usize>,
) -> Option<SupersedingLink> {
    let field = if holder.span_of(Field::Supersedes).contains(&digits.start) {
        Field::SupersededBy
    } else if holder.span_of(Field::SupersededBy).contains(&digits.start) {
        Field::Supersedes
    } else {
        return None;
    };

    Some(SupersedingLink {
        from: mentioned,
        field,
        to: holder.number,
    })
}
