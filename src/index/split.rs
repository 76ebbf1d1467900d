//! Where to cut a sorted list of skills into pages.
//!
//! Each gap between neighbours has a rank that depends on those two alone, and a range is always
//! cut at its best gap. So a new skill can split its own page but never shifts the others.

use std::ops::Range;

use xxhash_rust::xxh3::xxh3_64;

/// A skill's place in the order: by category, then by name.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Key<'a> {
    pub category: Vec<&'a str>,
    pub name: String,
}

/// The gap before a skill.
#[derive(Debug, Default)]
pub(super) struct Gap {
    /// Lower is better: between categories first, then between names with little in common.
    rank: (usize, usize, u64),
    /// The shortest text that sorts the two sides apart. It names the page that starts here.
    pub separator: String,
}

pub(super) fn gaps(keys: &[&Key<'_>]) -> Vec<Gap> {
    let between = keys.windows(2).map(|pair| {
        let (left, right) = (pair[0], pair[1]);
        let depth = left
            .category
            .iter()
            .zip(&right.category)
            .take_while(|(a, b)| a == b)
            .count();
        let (level, shared, separator) = if left.category == right.category {
            let shared = left
                .name
                .chars()
                .zip(right.name.chars())
                .take_while(|(a, b)| a == b)
                .count();
            let start: String = right.name.chars().take(shared + 1).collect();
            (
                2 * depth + 1,
                shared,
                [&right.category[..], &[&start]].concat().join("--"),
            )
        } else {
            (
                2 * depth,
                0,
                right.category[..right.category.len().min(depth + 1)].join("--"),
            )
        };
        Gap {
            rank: (level, shared, xxh3_64(separator.as_bytes())),
            separator,
        }
    });
    std::iter::once(Gap::default()).chain(between).collect()
}

/// Cuts until each range weighs at most `limit` or holds one skill.
pub(super) fn by_weight(gaps: &[Gap], weights: &[usize], limit: usize) -> Vec<Range<usize>> {
    let (mut done, mut waiting) = (Vec::new(), Vec::new());
    waiting.push(0..weights.len());
    while let Some(range) = waiting.pop() {
        let heavy = weights[range.clone()].iter().sum::<usize>() > limit;
        match heavy
            .then(|| best(gaps, range.start + 1..range.end))
            .flatten()
        {
            Some(cut) => waiting.extend([cut..range.end, range.start..cut]),
            None => done.push(range),
        }
    }
    done
}

/// Cuts a run of pages in two, near enough to the middle that neither half stays huge.
pub(super) fn halve(gaps: &[Gap], pages: &[Range<usize>], run: &Range<usize>) -> Option<usize> {
    let margin = (run.len() / 4).max(1);
    let candidates = run.start + margin..=run.end.checked_sub(margin)?;
    candidates.min_by_key(|page| gaps[pages[*page].start].rank)
}

fn best(gaps: &[Gap], among: Range<usize>) -> Option<usize> {
    among.min_by_key(|at| gaps[*at].rank)
}
