//! Bare names of skills, under a link to the page that describes them.

use super::name_lines::{self, NameLayout};
use super::outline::Section;
use super::row;
use super::style::Style;
use crate::model::layout;
use crate::text::tokens;

/// The lines of the root, and how many skills they name and leave out.
pub(super) struct NameLists {
    pub text: String,
    pub named: usize,
    pub unnamed: usize,
}

/// Names the skills of as many of the first `sections` as fit `room`. The others get a row each.
pub(super) fn render(
    sections: &[Section<'_>],
    room: usize,
    layout: NameLayout,
    style: Style,
) -> Option<NameLists> {
    let lists: Vec<String> = sections
        .iter()
        .map(|section| list(section, layout, style))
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
pub(super) fn list(section: &Section<'_>, layout: NameLayout, style: Style) -> String {
    let mut skills = section.skills.clone();
    skills.sort_by(|left, right| left.name.cmp(&right.name));

    let mut text = format!("\n{}{}", section.link, style.word("colon").trim_end());
    let mut rows = String::new();
    let mut is_first = true;
    for skill in skills {
        let Some(word) = name_lines::bare(&skill.name) else {
            rows += &row::skill(layout::SKILLS, skill, 0, style);
            continue;
        };

        text.push(layout.separator(is_first, &skill.name));
        text += &word;
        is_first = false;
    }
    text.push('\n');

    if rows.is_empty() {
        text
    } else {
        format!("{text}\n{rows}")
    }
}
