//! The lines of a list of names: how they are laid out, and how they are known for ours.
//!
//! A bullet or a comma would cost a fifth of the names that fit, so a name is known by the
//! paragraph that it stands in.

use xxhash_rust::xxh3::xxh3_64;

use crate::model::layout;
use crate::model::words::Language;
use crate::text::conflicts::ConflictMarker;
use crate::text::{links, paths};

/// On average. Whether a name starts a line depends on it alone, so a new one changes one line.
const NAMES_PER_SHARED_LINE: u64 = 5;

/// How the names of a list are laid out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum NameLayout {
    /// Git alone merges two new names, unless they are neighbours.
    OwnLines,
    /// A line break costs a token, and a space costs none. The lines are short, so that git alone
    /// still merges two new names that are a few lines apart.
    SharedLines,
}

impl NameLayout {
    /// Lines are shared by us, or by a formatter that has refilled them.
    pub(crate) fn of<'t>(lines: impl Iterator<Item = &'t str>) -> Self {
        if lines.filter_map(after_link).any(|rest| !rest.is_empty()) {
            Self::SharedLines
        } else {
            Self::OwnLines
        }
    }

    /// `region` with its names in this layout, and its other lines as they are.
    pub(crate) fn apply(self, region: &str) -> String {
        let lines: Vec<&str> = region.lines().collect();
        let mut laid_out: Vec<String> = Vec::new();
        let mut is_below_list = false;
        let mut is_first = true;

        for (line, is_of_list) in lines.iter().zip(lines_of_lists(&lines)) {
            if !is_of_list {
                laid_out.push((*line).to_owned());
                is_below_list = false;
                continue;
            }

            let names = after_link(line).unwrap_or(line).trim();
            if starts_list(line) {
                let link = line.trim_end().strip_suffix(names).unwrap_or(line);
                laid_out.push(link.trim_end().to_owned());
                is_below_list = true;
                is_first = true;
            }

            for word in names.split_whitespace() {
                let name = word.trim_matches('`');
                match laid_out.last_mut().filter(|_| is_below_list) {
                    Some(list) => *list += &format!("{}{word}", self.separator(is_first, name)),
                    None => laid_out.push(word.to_owned()),
                }
                is_first = false;
            }
        }

        laid_out.into_iter().map(|line| line + "\n").collect()
    }

    /// Shared lines start beside the link, which tells [`lines_of_lists`] to expect them.
    pub(super) fn separator(self, is_first: bool, name: &str) -> char {
        let starts_line =
            !is_first && xxh3_64(name.as_bytes()).is_multiple_of(NAMES_PER_SHARED_LINE);

        if self == Self::OwnLines || starts_line {
            '\n'
        } else {
            ' '
        }
    }
}

/// `name` as one word of a list, if it can be that.
pub(super) fn bare(name: &str) -> Option<String> {
    if is_plain(name) {
        Some(name.to_owned())
    } else {
        fits_in_backticks(name).then(|| format!("`{name}`"))
    }
}

/// For each of the lines of a region, whether it is a part of one of our lists.
pub(super) fn lines_of_lists(lines: &[&str]) -> Vec<bool> {
    let rests: Vec<Option<&str>> = lines.iter().map(|line| after_link(line)).collect();
    let has_lists = rests.iter().any(Option::is_some);
    let layout = NameLayout::of(lines.iter().copied());

    let mut is_in_list = false;
    let is_ours = |(line, rest): (&&str, &Option<&str>)| {
        if let Some(rest) = rest {
            is_in_list = true;
            return rest.split_whitespace().all(is_name);
        }

        if line.trim().is_empty() {
            is_in_list = false;
        } else if ConflictMarker::of(line).is_some() {
            // Either side may start in the middle of a list.
            is_in_list = has_lists;
        }
        is_in_list && is_line_of_names(line, layout)
    };

    lines.iter().zip(&rests).map(is_ours).collect()
}

/// Several plain words are a note of the user's, unless we or a formatter have joined names.
fn is_line_of_names(line: &str, layout: NameLayout) -> bool {
    let shares_lines = layout == NameLayout::SharedLines;
    let words: Vec<&str> = line.split_whitespace().collect();
    let unlike_prose = words.iter().filter(|word| word.contains(['-', '`']));

    words.iter().all(|word| is_name(word))
        && (words.len() == 1 || shares_lines || unlike_prose.count() * 2 > words.len())
}

/// The names in `line`, if it has the form of a line of a list.
pub(super) fn names_in(line: &str) -> Option<Vec<&str>> {
    let words = after_link(line).unwrap_or(line).split_whitespace();

    words
        .map(|word| is_name(word).then(|| word.trim_matches('`')))
        .collect()
}

/// Whether `line` is the first of a list.
pub(crate) fn starts_list(line: &str) -> bool {
    after_link(line).is_some()
}

/// What follows the link to a page and its colon, if `line` starts with them.
fn after_link(line: &str) -> Option<&str> {
    if !line.starts_with('[') {
        return None;
    }

    let link = links::links(line).into_iter().next()?;
    let leads_to_page = layout::is_page(&format!("{}/{}", layout::SKILLS, link.target));
    let rest = Language::ALL
        .iter()
        .find_map(|language| line[link.span.end..].strip_prefix(language.word("colon").trim()))?;

    (link.span.start == 0 && leads_to_page).then_some(rest.trim())
}

fn is_name(word: &str) -> bool {
    let quoted = word
        .strip_prefix('`')
        .and_then(|rest| rest.strip_suffix('`'));

    is_plain(word) || quoted.is_some_and(fits_in_backticks)
}

/// Whether Markdown takes `name` for text wherever it stands.
fn is_plain(name: &str) -> bool {
    let is_allowed = |byte: u8| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-');

    !name.is_empty() && !name.starts_with('-') && name.bytes().all(is_allowed)
}

/// Whether `name` in backticks stays one word, and passes for no link.
pub(super) fn fits_in_backticks(name: &str) -> bool {
    let breaks_out =
        |character: char| character == '`' || character.is_whitespace() || character.is_control();

    !name.is_empty() && !name.contains(breaks_out) && !paths::is_markdown(name)
}
