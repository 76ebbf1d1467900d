//! The heading of a page, from which an agent chooses it.

use std::cmp::Reverse;
use std::ops::Range;

use super::split::SortKey;
use crate::model::words::Language;
use crate::text::prose;
use crate::text::sequence::shared_prefix_length;

const LONGEST_NAME: usize = 18;
const MOST_CATEGORIES: usize = 5;
/// This many names are enough to tell which words are frequent.
const SAMPLE: usize = 500;
const FILLERS: [&str; 9] = [
    "and", "for", "the", "with", "from", "using", "use", "skill", "skills",
];

/// The categories or the span of names that `range` covers.
pub(super) fn title(keys: &[&SortKey<'_>], range: &Range<usize>, language: Language) -> String {
    let first = keys[range.start];
    let last = keys[range.end - 1];
    let depth = shared_prefix_length(&first.category, &last.category);
    let parent = first.category[..depth].join("/");

    let detail = if first.category != last.category {
        subcategories(&keys[range.clone()], depth, language)
    } else if depth > 0 && is_whole_category(keys, range) {
        return parent;
    } else {
        span(&first.name, &last.name, language)
    };

    if depth == 0 {
        detail
    } else {
        format!("{parent}/ {detail}")
    }
}

/// The words that most names in `keys` share, the most frequent first.
pub(super) fn common_words<'k>(keys: &[&'k SortKey<'_>], most: usize) -> Vec<&'k str> {
    let mut counts: foldhash::HashMap<&str, usize> = Default::default();

    let sample = keys.iter().step_by(keys.len() / SAMPLE + 1);
    for word in sample.flat_map(|key| key.name.split(['-', '_', '.', ':'])) {
        if (3..=24).contains(&word.len()) && !word.bytes().any(|byte| byte.is_ascii_digit()) {
            *counts.entry(word).or_default() += 1;
        }
    }

    let mut ranked: Vec<(&str, usize)> = counts
        .into_iter()
        .filter(|(word, count)| *count > 1 && !FILLERS.contains(word))
        .collect();
    ranked.sort_unstable_by_key(|(word, count)| (Reverse(*count), *word));

    ranked
        .into_iter()
        .take(most)
        .map(|(word, _)| word)
        .collect()
}

/// Whether neither neighbour of `range` is in its category.
fn is_whole_category(keys: &[&SortKey<'_>], range: &Range<usize>) -> bool {
    let neighbours = [keys[..range.start].last(), keys.get(range.end)];

    neighbours
        .into_iter()
        .flatten()
        .all(|key| key.category != keys[range.start].category)
}

/// The categories of `keys` at `depth`: all of them if they are few, else the first and the last.
fn subcategories(keys: &[&SortKey<'_>], depth: usize, language: Language) -> String {
    let mut found: Vec<Option<String>> = keys
        .iter()
        .map(|key| key.category.get(depth).map(|part| clip(part)))
        .collect();
    found.dedup();

    let names: Vec<&str> = found
        .iter()
        .map(|name| name.as_deref().unwrap_or(language.word("uncategorised")))
        .collect();
    match names[..] {
        [first, .., last] if names.len() > MOST_CATEGORIES => span(first, last, language),
        _ => names.join(language.word("comma")),
    }
}

fn span(first: &str, last: &str, language: Language) -> String {
    let first = clip(first);
    let last = clip(last);

    if first == last {
        first
    } else {
        language.format("range", &[("first", &first), ("last", &last)])
    }
}

fn clip(name: &str) -> String {
    let name = prose::one_line(name);
    match name.char_indices().nth(LONGEST_NAME) {
        Some((end, _)) => format!("{}…", name[..end].trim_end_matches('-')),
        None => name,
    }
}
