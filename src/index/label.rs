//! The heading of a page whose entries are looked up by name.

use std::ops::Range;

use super::split::{self, SortKey};
use super::style::{Edition, Style};
use crate::model::words::Language;
use crate::text::prose;
use crate::text::sequence::shared_prefix_length;

const LONGEST_NAME: usize = 18;
const LONGEST_BOUND: usize = 40;
const MOST_CATEGORIES: usize = 5;

/// The categories or the span of names that `range` covers.
pub(super) fn title(keys: &[&SortKey<'_>], range: &Range<usize>, style: Style) -> String {
    let Style { language, edition } = style;
    let first = keys[range.start];
    let last = keys[range.end - 1];
    let depth = shared_prefix_length(&first.category, &last.category);
    let parent = first.category[..depth].join("/");

    let detail = if first.category != last.category {
        subcategories(&keys[range.clone()], depth, language)
    } else if depth > 0 && is_whole_category(keys, range) {
        return parent;
    } else if edition == Edition::Released {
        span(&first.name, &last.name, language)
    } else {
        bounds(keys, range, language)
    };

    if depth == 0 {
        detail
    } else {
        format!("{parent}/ {detail}")
    }
}

/// The names in `range`, told by where it is cut off from its neighbours. Unlike the first and the
/// last name, that stays as it is when a name is added.
fn bounds(keys: &[&SortKey<'_>], range: &Range<usize>, language: Language) -> String {
    match (bound(keys, range.start), bound(keys, range.end)) {
        (Some(from), Some(before)) => {
            language.format("range-between", &[("from", &from), ("before", &before)])
        }
        (Some(from), None) => language.format("range-from", &[("from", &from)]),
        (None, Some(before)) => language.format("range-before", &[("before", &before)]),
        (None, None) if range.len() == keys.len() => language.word("range-all").to_owned(),
        (None, None) => language.word("uncategorised").to_owned(),
    }
}

/// What sorts the name at `cut` apart from the one before. `None` at the edge of a category.
fn bound(keys: &[&SortKey<'_>], cut: usize) -> Option<String> {
    let left = keys[..cut].last()?;
    let right = keys.get(cut)?;

    let start = split::start_after(&left.name, &right.name);

    (left.category == right.category).then(|| clip_to(&start, LONGEST_BOUND))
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
    clip_to(name, LONGEST_NAME)
}

pub(super) fn clip_to(name: &str, longest: usize) -> String {
    let name = prose::one_line(name);
    match name.char_indices().nth(longest) {
        Some((end, _)) => format!("{}…", name[..end].trim_end_matches('-')),
        None => name,
    }
}
