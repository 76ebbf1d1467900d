//! Telling the user's lines in a region from ours.

use std::collections::BTreeSet;
use std::ops::Bound;

use super::markers::NO_TITLE_NEEDED;
use super::wrapped::{self, Wrapping};
use crate::text::conflicts::ConflictMarker;
use crate::text::lines::{Fences, Line, lines};

/// How to recognise our lines in a region. Every other line is the user's.
#[derive(Clone, Copy, Debug)]
pub(super) struct Authorship {
    /// The fixed lines that we write.
    pub wording: fn() -> String,
    /// Whether a line has the form of one that we generate.
    pub is_row: fn(&str) -> bool,
    /// For each line, whether the lines around it show it to be ours.
    pub in_lists: fn(&[&str]) -> Vec<bool>,
}

#[derive(Default)]
struct SortedLines<'t> {
    ours: Vec<String>,
    users: Vec<Line<'t>>,
}

impl Authorship {
    pub(super) const NONE: Self = Self {
        wording: String::new,
        is_row: |_| false,
        in_lists: |lines| vec![false; lines.len()],
    };

    /// The user's lines in `inner`, with their endings and the blank lines between them.
    /// `content` is what we would write now.
    pub(super) fn users_lines<'t>(self, inner: &'t str, content: &str) -> Vec<&'t str> {
        if inner == content {
            return Vec::new();
        }

        let mut found = self.sort(inner, content).users;
        while found.pop_if(|line| line.is_blank()).is_some() {}

        found
            .iter()
            .map(|line| &inner[line.start..line.end])
            .collect()
    }

    /// Our lines in `inner`, each in one piece however it was wrapped, and without its ending.
    pub(super) fn our_lines(self, inner: &str, content: &str) -> Vec<String> {
        self.sort(inner, content).ours
    }

    fn sort<'t>(self, inner: &'t str, content: &str) -> SortedLines<'t> {
        let wording = (self.wording)();
        let known: BTreeSet<String> = content
            .lines()
            .chain(wording.lines())
            .chain([NO_TITLE_NEEDED])
            .map(without_formatting)
            .collect();
        let all: Vec<Line<'_>> = lines(inner).collect();
        // A divider alone is the underline of a heading.
        let has_conflict = all
            .iter()
            .filter_map(|line| ConflictMarker::of(line.text))
            .any(|marker| marker != ConflictMarker::Divider);

        let wrapping = Wrapping::of(&all, self.is_row);
        let texts: Vec<&str> = all.iter().map(|line| line.text).collect();
        let in_lists = (self.in_lists)(&texts);

        let mut sorted = SortedLines::default();
        let mut fences = Fences::default();
        let mut rest = &all[..];
        while let Some(line) = rest.first() {
            let our_lines = if fences.covers(line.text) {
                0
            } else if line.is_blank() {
                usize::from(sorted.users.is_empty())
            } else if in_lists[all.len() - rest.len()]
                || has_conflict && ConflictMarker::of(line.text).is_some()
            {
                1
            } else {
                lines_of_known_text(rest, &known)
                    .or_else(|| wrapping.lines_of_row(rest))
                    .unwrap_or_else(|| (self.is_row)(line.text).into())
            };

            if our_lines == 0 {
                sorted.users.push(*line);
            } else {
                sorted.ours.push(wrapped::joined(&rest[..our_lines]));
            }
            rest = &rest[our_lines.max(1)..];
        }

        sorted
    }
}

/// How many of the first lines make up one of `known`. A formatter may have wrapped it.
fn lines_of_known_text(lines: &[Line<'_>], known: &BTreeSet<String>) -> Option<usize> {
    let mut joined = String::new();
    for (index, line) in lines.iter().take_while(|line| !line.is_blank()).enumerate() {
        let words = without_formatting(line.text);
        if words.is_empty() {
            return None;
        }
        joined += &words;

        let from_joined = (Bound::Included(joined.as_str()), Bound::Unbounded);
        let nearest = known.range::<str, _>(from_joined).next()?;
        if *nearest == joined {
            return Some(index + 1);
        } else if !nearest.starts_with(&joined) {
            return None;
        }
    }
    None
}

/// A line without what formatters change: its bullet, its spacing and its escapes.
pub(super) fn without_formatting(line: &str) -> String {
    let line = line.trim_start();
    let words = ["- ", "* ", "+ "]
        .iter()
        .find_map(|bullet| line.strip_prefix(bullet));
    let words = words.unwrap_or(line).replace("&lt;", "<");
    words.replace(
        |character: char| character.is_whitespace() || character == '\\',
        "",
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    const LIST: Authorship = Authorship {
        wording: || "Open only the page that fits.\n".into(),
        is_row: |line| line.starts_with("- ["),
        ..Authorship::NONE
    };

    #[test]
    fn a_wrapped_line_of_ours_is_still_ours() {
        let inner = "Open only the\npage that fits.\n\n* [a](a): one\n  two_three\n";

        assert_eq!(
            LIST.users_lines(inner, "- [a](a): one two\\_three\n"),
            [""; 0]
        );
    }

    #[test]
    fn a_wrapped_row_is_ours_though_its_skill_is_gone() {
        let inner = "- [a](a): Use when a release goes to staging or\n  to production.\n  Mine.\n";

        assert_eq!(LIST.users_lines(inner, ""), ["  Mine.\n"]);
    }

    #[test]
    fn a_note_below_a_long_row_is_the_users() {
        let inner = "- [a](a): Use when a release goes to staging or to production.\n  ask first\n";

        assert_eq!(LIST.users_lines(inner, ""), ["  ask first\n"]);
    }

    #[test]
    fn words_added_to_our_wording_make_the_line_the_users() {
        let inner = "Open only the page that fits. Ask first.\n";

        assert_eq!(LIST.users_lines(inner, ""), [inner]);
    }

    #[test]
    fn a_block_of_the_users_keeps_its_blank_lines_and_its_examples() {
        let block = "Mine:\n\n```\n- [a](a)\n```\n";

        assert_eq!(
            LIST.users_lines(&format!("\n{block}\n- [b](b)\n"), "")
                .concat(),
            block
        );
    }

    #[test]
    fn a_conflict_loses_its_markers_and_keeps_the_users_lines_of_both_sides() {
        let inner = "<<<<<<< HEAD\n- [a](a)\nMine\n=======\nTheirs\n>>>>>>> other\n";

        assert_eq!(LIST.users_lines(inner, ""), ["Mine\n", "Theirs\n"]);
    }

    #[test]
    fn an_underline_is_no_conflict_marker() {
        assert_eq!(
            LIST.users_lines("Warning\n=======\n", ""),
            ["Warning\n", "=======\n"]
        );
    }
}
