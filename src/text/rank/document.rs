//! A document as the features that it can be found by.

use super::{
    BODY, DESCRIPTION, Lengths, NAME, PACKING, PAIR, PHRASE, TRIGGERS, add_counts, combined,
};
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

pub(crate) fn analyse(analyser: &mut Analyser, fields: SearchFields<'_>, depth: Depth) -> Analysed {
    let mut lengths = Lengths::default();
    let mut found: Vec<(u64, u16)> = Vec::new();
    let whole = [
        (NAME, fields.name),
        (DESCRIPTION, fields.description),
        (BODY, fields.body),
    ];
    for (field, text) in whole
        .into_iter()
        .chain(fields.triggers.lines().map(|it| (TRIGGERS, it)))
    {
        let terms = analyser.terms(text, depth.words);
        lengths[field] = lengths[field].saturating_add(terms.len().try_into().unwrap_or(u16::MAX));
        let once = 1 << PACKING[field].0;
        let phrasing = if field == BODY {
            depth.phrasing
        } else {
            usize::MAX
        };
        found.extend(features(&terms, phrasing).map(|hash| (hash, once)));
        if field == TRIGGERS && !terms.is_empty() {
            found.push((combined(PHRASE, &terms), once));
        }
    }
    let headings = analyser.terms(fields.headings, depth.phrasing);
    found.extend(features(&headings, usize::MAX).map(|hash| (hash, HEADING_COUNT)));
    found.sort_unstable();
    let counted = found.chunk_by(|a, b| a.0 == b.0).map(|same| {
        (
            same[0].0,
            same.iter()
                .fold(0, |counts, (_, more)| add_counts(counts, *more)),
        )
    });
    Analysed {
        lengths,
        features: counted.collect(),
    }
}

/// Every stem, then the roots and pairs of the first `phrasing` terms.
fn features(terms: &[Term], phrasing: usize) -> impl Iterator<Item = u64> {
    let phrased = &terms[..terms.len().min(phrasing)];
    let roots = phrased.iter().filter_map(|term| term.root);
    let pairs = phrased.windows(2).map(|pair| combined(PAIR, pair));
    terms.iter().map(|term| term.stem).chain(roots).chain(pairs)
}
