//! Where to cut a sorted list of skills into pages.
//!
//! Each point between neighbours has a rank that depends on those two alone, and a range is always
//! cut at its best one. So a new skill can split its own page but never shifts the others.

use std::ops::Range;

use xxhash_rust::xxh3::xxh3_64;

use crate::text::sequence::shared_prefix_length;

/// A skill's place in the order: by category, then by name.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct SortKey<'a> {
    pub category: Vec<&'a str>,
    pub name: String,
}

/// The place before a skill, where a page could start.
#[derive(Clone, Debug, Default)]
pub(super) struct CutPoint {
    rank: CutRank,
    /// The shortest text that sorts the two sides apart. It names the page that starts here.
    pub separator: String,
}

/// Lower is better: between categories first, then between names with little in common.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
struct CutRank {
    level: usize,
    shared_characters: usize,
    tie_breaker: u64,
}

/// The shortest start of the name `right` that sorts after `left`.
pub(super) fn start_after(left: &str, right: &str) -> String {
    let shared = shared_prefix_length(left.chars(), right.chars());
    right.chars().take(shared + 1).collect()
}

impl CutPoint {
    /// Whether the two sides share no heading.
    pub(super) fn is_outermost(&self) -> bool {
        self.rank.level == 0
    }
    fn between(left: &SortKey<'_>, right: &SortKey<'_>) -> Self {
        let depth = shared_prefix_length(&left.category, &right.category);
        if left.category != right.category {
            let first_to_differ = right.category.len().min(depth + 1);
            return Self::new(2 * depth, 0, right.category[..first_to_differ].join("--"));
        }

        let shared = shared_prefix_length(left.name.chars(), right.name.chars());
        let name_start = start_after(&left.name, &right.name);
        let separator = [&right.category[..], &[&name_start]].concat().join("--");
        Self::new(2 * depth + 1, shared, separator)
    }

    pub(super) fn new(level: usize, shared_characters: usize, separator: String) -> Self {
        let tie_breaker = xxh3_64(separator.as_bytes());

        Self {
            rank: CutRank {
                level,
                shared_characters,
                tie_breaker,
            },
            separator,
        }
    }
}

/// One for each of the sorted `keys`.
pub(super) fn cut_points(keys: &[&SortKey<'_>]) -> Vec<CutPoint> {
    let between = keys
        .windows(2)
        .map(|pair| CutPoint::between(pair[0], pair[1]));
    std::iter::once(CutPoint::default())
        .chain(between)
        .collect()
}

/// Cuts each range at its best point, for as long as `must_cut` says so of its weight and that point.
pub(super) fn by_weight(
    cuts: &[CutPoint],
    weights: &[usize],
    must_cut: impl Fn(usize, &CutPoint) -> bool,
) -> Vec<Range<usize>> {
    let mut done = Vec::new();
    let mut waiting = Vec::new();
    waiting.push(0..weights.len());

    while let Some(range) = waiting.pop() {
        let weight: usize = weights[range.clone()].iter().sum();
        if let Some(cut) = (range.start + 1..range.end).min_by_key(|&cut| cuts[cut].rank)
            && must_cut(weight, &cuts[cut])
        {
            waiting.extend([cut..range.end, range.start..cut]);
        } else {
            done.push(range);
        }
    }

    done
}

/// Cuts a run of pages in two, near enough to the middle that neither half stays huge.
pub(super) fn halve(
    cuts: &[CutPoint],
    pages: &[Range<usize>],
    run: &Range<usize>,
) -> Option<usize> {
    let margin = (run.len() / 4).max(1);
    let candidates = run.start + margin..=run.end.checked_sub(margin)?;
    candidates.min_by_key(|page| cuts[pages[*page].start].rank)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_heavy_range_is_cut_between_categories_first() {
        let keys =
            [("ops", "a"), ("ops", "b"), ("web", "b"), ("web", "c")].map(|(category, name)| {
                SortKey {
                    category: vec![category],
                    name: name.into(),
                }
            });
        let cuts = cut_points(&keys.each_ref());

        assert_eq!(
            by_weight(&cuts, &[1; 4], |weight, _| weight > 3),
            [0..2, 2..4]
        );
        assert_eq!(cuts[2].separator, "web");
    }
}
