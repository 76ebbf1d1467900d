//! A document as the features that it can be found by.

use std::collections::HashMap;

use foldhash::fast::FixedState;

use super::field::{Lengths, SearchField, add_counts};
use super::hashes;
use crate::text::terms::{Analyser, Term};

/// A word in a heading counts as this many in the body.
const HEADING_COUNT: u16 = 4;

/// What a skill, an entry or a persona is found by, the weightiest part first.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct SearchFields<'a> {
    pub name: &'a str,
    /// One phrase a line.
    pub triggers: &'a str,
    pub description: &'a str,
    /// Those of the body, which tell its topics.
    pub headings: &'a str,
    pub body: &'a str,
}

/// A document as an index holds it.
#[derive(Debug, Default)]
pub(crate) struct Analysed {
    pub lengths: Lengths,
    /// Each feature once, with its counts.
    pub features: Vec<(u64, u16)>,
}

/// How many terms of a body count as words, and how many of those also as roots and pairs.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Depth {
    pub words: usize,
    pub phrasing: usize,
}

/// Counts the features of one document.
pub(crate) fn analyse(analyser: &mut Analyser, fields: SearchFields<'_>, depth: Depth) -> Analysed {
    let texts = [
        (SearchField::Name, fields.name),
        (SearchField::Description, fields.description),
        (SearchField::Body, fields.body),
    ];
    let triggers = fields
        .triggers
        .lines()
        .map(|phrase| (SearchField::Triggers, phrase));

    let mut lengths = Lengths::default();
    let mut found = Vec::new();
    for (field, text) in texts.into_iter().chain(triggers) {
        let terms = analyser.terms(text, depth.words);
        let length = &mut lengths[field as usize];
        *length = length.saturating_add(terms.len().try_into().unwrap_or(u16::MAX));

        let once = field.pack(1);
        let phrasing = if field == SearchField::Body {
            depth.phrasing
        } else {
            usize::MAX
        };
        found.extend(features(&terms, phrasing).map(|hash| (hash, once)));
        if field == SearchField::Triggers && !terms.is_empty() {
            found.push((hashes::phrase(&terms), once));
        }
    }

    let headings = analyser.terms(fields.headings, depth.phrasing);
    let in_heading = SearchField::Body.pack(HEADING_COUNT);
    found.extend(features(&headings, usize::MAX).map(|hash| (hash, in_heading)));

    Analysed {
        lengths,
        features: totals(found),
    }
}

/// Each hash once, with the sum of its counts.
fn totals(found: Vec<(u64, u16)>) -> Vec<(u64, u16)> {
    // With a fixed seed, the same document always gives the same order.
    let mut totals = HashMap::with_capacity_and_hasher(found.len(), FixedState::default());

    for (hash, counts) in found {
        totals
            .entry(hash)
            .and_modify(|total| *total = add_counts(*total, counts))
            .or_insert(counts);
    }

    totals.into_iter().collect()
}

/// Every stem, then the roots and pairs of the first `phrasing` terms.
fn features(terms: &[Term], phrasing: usize) -> impl Iterator<Item = u64> {
    let phrased = &terms[..terms.len().min(phrasing)];
    let roots = phrased.iter().filter_map(|term| term.root);
    let pairs = phrased.windows(2).map(hashes::pair);

    terms.iter().map(|term| term.stem).chain(roots).chain(pairs)
}
