//! Bare names of skills, under a link to the page that describes them.
//!
//! Each has a line of its own, so that git merges two new ones. A bullet or a comma would cost a
//! fifth of the names that fit, so a name is known for ours by the paragraph that it stands in.

use super::outline::Section;
use super::style::Style;
use super::{regions, row};
use crate::model::layout;
use crate::model::words::Language;
use crate::text::conflicts::ConflictMarker;
use crate::text::{links, tokens};

/// The lines of the root, and how many skills they name and leave out.
pub(super) struct NameLists {
    pub text: String,
    pub named: usize,
    pub unnamed: usize,
}

/// Names the skills of as many of the first `sections` as fit `room`. The others get a row each.
pub(super) fn render(sections: &[Section<'_>], room: usize, style: Style) -> Option<NameLists> {
    let lists: Vec<String> = sections
        .iter()
        .map(|section| list(section, style))
        .collect();
    let rows: Vec<String> = sections
        .iter()
        .map(|section| row::page(&section.link, style))
        .collect();

    let with_first = |count: usize| {
        let mut text = format!("{}\n{}", style.word("names-intro"), lists[..count].concat());
        if count < sections.len() {
            text += &format!("\n{}\n\n", style.word("names-rest"));
            text += &rows[count..].concat();
        }
        text
    };
    let fits = |count: usize| tokens::estimate(&with_first(count)) <= room;

    let counts: Vec<usize> = (1..=sections.len()).collect();
    let count = if fits(sections.len()) {
        sections.len()
    } else {
        counts.partition_point(|&count| fits(count))
    };

    let skills_in = |part: &[Section<'_>]| part.iter().map(|section| section.skills.len()).sum();
    (count > 0).then(|| NameLists {
        text: with_first(count),
        named: skills_in(&sections[..count]),
        unnamed: skills_in(&sections[count..]),
    })
}

/// One paragraph, after a blank line. A name that can't stand bare gets a row below it.
pub(super) fn list(section: &Section<'_>, style: Style) -> String {
    let mut skills = section.skills.clone();
    skills.sort_by(|left, right| left.name.cmp(&right.name));

    let mut text = format!("\n{}{}\n", section.link, style.word("colon").trim_end());
    let mut rows = String::new();
    for skill in skills {
        if is_plain(&skill.name) {
            text += &format!("{}\n", skill.name);
        } else if regions::fits_in_backticks(&skill.name) {
            text += &format!("`{}`\n", skill.name);
        } else {
            rows += &row::skill(layout::SKILLS, skill, 0, style);
        }
    }

    if rows.is_empty() {
        text
    } else {
        format!("{text}\n{rows}")
    }
}

/// For each of the lines of a region, whether it is a part of one of our lists.
pub(super) fn lines_of_lists(lines: &[&str]) -> Vec<bool> {
    let rests: Vec<Option<&str>> = lines.iter().map(|line| after_link(line)).collect();
    let has_lists = rests.iter().any(Option::is_some);
    let is_refilled = rests.iter().flatten().any(|rest| !rest.is_empty());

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
        is_in_list && is_line_of_names(line, is_refilled)
    };

    lines.iter().zip(&rests).map(is_ours).collect()
}

/// Several plain words are a note of the user's, unless a formatter has refilled the lines.
fn is_line_of_names(line: &str, is_refilled: bool) -> bool {
    let words: Vec<&str> = line.split_whitespace().collect();
    let unlike_prose = words.iter().filter(|word| word.contains(['-', '`']));

    words.iter().all(|word| is_name(word))
        && (words.len() == 1 || is_refilled || unlike_prose.count() * 2 > words.len())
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

    is_plain(word) || quoted.is_some_and(regions::fits_in_backticks)
}

/// Whether Markdown takes `name` for text wherever it stands.
fn is_plain(name: &str) -> bool {
    let is_allowed = |byte: u8| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-');

    !name.is_empty() && !name.starts_with('-') && name.bytes().all(is_allowed)
}
