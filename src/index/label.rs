//! The heading of a page, from which an agent chooses it.

use std::ops::Range;

use super::split::Key;
use crate::model::words::Language;
use crate::text::prose;

const LONGEST_NAME: usize = 18;
const MOST_CATEGORIES: usize = 5;
/// This many names are enough to tell which words are frequent.
const SAMPLE: usize = 500;
const FILLERS: [&str; 9] = [
    "and", "for", "the", "with", "from", "using", "use", "skill", "skills",
];

/// The categories or the span of names that `range` covers.
pub(super) fn title(keys: &[&Key<'_>], range: &Range<usize>, language: Language) -> String {
    let (first, last) = (keys[range.start], keys[range.end - 1]);
    let span = |first: &str, last: &str| match (clip(first), clip(last)) {
        (first, last) if first == last => first,
        (first, last) => language.format("range", &[("first", &first), ("last", &last)]),
    };
    let shared = first
        .category
        .iter()
        .zip(&last.category)
        .take_while(|(a, b)| a == b)
        .count();
    let parent = first.category[..shared].join("/");
    let detail = if first.category == last.category {
        let neighbours = [range.start.checked_sub(1), Some(range.end)];
        let goes_on = |at: usize| {
            keys.get(at)
                .is_some_and(|key| key.category == first.category)
        };
        if shared > 0 && !neighbours.into_iter().flatten().any(goes_on) {
            return parent;
        }
        span(&first.name, &last.name)
    } else {
        let own = |key: &&Key<'_>| key.category.get(shared).map(|part| clip(part));
        let mut parts: Vec<Option<String>> = keys[range.clone()].iter().map(own).collect();
        parts.dedup();
        let loose = || language.word("uncategorised").to_owned();
        let parts: Vec<String> = parts
            .into_iter()
            .map(|part| part.unwrap_or_else(loose))
            .collect();
        match &parts[..] {
            [first, .., last] if parts.len() > MOST_CATEGORIES => span(first, last),
            _ => parts.join(language.word("comma")),
        }
    };
    if shared == 0 {
        detail
    } else {
        format!("{parent}/ {detail}")
    }
}

/// The words that most names in `keys` share, the most frequent first.
pub(super) fn common_words<'k>(keys: &[&'k Key<'_>], most: usize) -> Vec<&'k str> {
    let mut counts: foldhash::HashMap<&str, usize> = Default::default();
    for word in keys
        .iter()
        .step_by(keys.len() / SAMPLE + 1)
        .flat_map(|key| key.name.split(['-', '_', '.', ':']))
    {
        if (3..=24).contains(&word.len()) && !word.bytes().any(|byte| byte.is_ascii_digit()) {
            *counts.entry(word).or_default() += 1;
        }
    }
    let mut ranked: Vec<(&str, usize)> = counts
        .into_iter()
        .filter(|(word, count)| *count > 1 && !FILLERS.contains(word))
        .collect();
    ranked.sort_unstable_by_key(|(word, count)| (std::cmp::Reverse(*count), *word));
    ranked
        .into_iter()
        .take(most)
        .map(|(word, _)| word)
        .collect()
}

fn clip(name: &str) -> String {
    let name = prose::one_line(name);
    match name.char_indices().nth(LONGEST_NAME) {
        Some((end, _)) => format!("{}…", name[..end].trim_end_matches('-')),
        None => name,
    }
}
