//! The totals and lists that the first release wrote. Every new skill changed them, so any two
//! branches conflicted. They are rendered only to see that an untouched tree is still in sync.

use std::cmp::Reverse;

use super::row;
use super::split::SortKey;
use super::style::Style;
use crate::text::{prose, tokens};

/// Tokens per description of a skill, tried in turn.
pub(super) const LIMITS: [usize; 7] = [usize::MAX, 60, 40, 28, 20, 14, 10];
/// How many frequent words describe a page, in the root and in the page of a group.
pub(super) const WORDS_IN_ROOT: usize = 3;
pub(super) const WORDS_IN_GROUP: usize = 6;
/// Tokens for one line of names. Past that, the line gives a count.
const NAMES_ROOM: usize = 80;
/// This many names are enough to tell which words are frequent.
const SAMPLE: usize = 500;
const FILLERS: [&str; 9] = [
    "and", "for", "the", "with", "from", "using", "use", "skill", "skills",
];

pub(super) fn names_or_count(mut names: Vec<&str>, style: Style) -> String {
    if names.len() <= NAMES_ROOM {
        names.sort_unstable();
        let all = style.escape(&prose::one_line(&names.join(style.word("comma"))));
        if tokens::estimate(&all) <= NAMES_ROOM {
            return all;
        }
    }

    style
        .language
        .format("count", &[("count", &names.len().to_string())])
}

/// What follows the link to the page that holds `keys`.
pub(super) fn size_and_words(keys: &[&SortKey<'_>], most: usize, style: Style) -> String {
    let words = common_words(keys, most).join(style.word("comma"));
    let words = row::described(&words, usize::MAX, style);

    format!(" ({}){words}", keys.len())
}

/// The words that most names in `keys` share, the most frequent first.
fn common_words<'k>(keys: &[&'k SortKey<'_>], most: usize) -> Vec<&'k str> {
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
