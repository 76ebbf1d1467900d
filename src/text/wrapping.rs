//! Lines that a formatter has broken to fit a width.
//!
//! Prettier and mdformat break only at a space, so a space joins the lines again.

use super::script;

/// Hardly any formatter is set to fewer columns.
pub(crate) const NARROWEST: usize = 40;

/// How a formatter measures a line.
#[derive(Clone, Copy)]
pub(crate) enum Ruler {
    /// Prettier's: a Chinese character takes two.
    Columns,
    /// mdformat's.
    Characters,
}

impl Ruler {
    pub(super) fn width(self, text: &str) -> usize {
        let wide = match self {
            Self::Columns => text.matches(script::is_wide).count(),
            Self::Characters => 0,
        };

        text.chars().count() + wide
    }

    /// Whether the start of `next` would not have fitted on `line`, within `limit`.
    pub(crate) fn forces_break(self, line: &str, next: &str, limit: usize) -> bool {
        self.width(line) + 1 + self.width(first_piece(next.trim_start())) > limit
    }
}

/// Whether a line could have been broken sooner. One that could not may run past any width.
pub(super) fn is_breakable(line: &str) -> bool {
    let words = line.trim().trim_start_matches(['-', '*', '+']).trim_start();

    first_piece(words).len() < words.len()
}

/// Whether a line starts a list item, a heading, a quotation or a table row.
pub(crate) fn starts_block(line: &str) -> bool {
    let line = line.trim_start();
    let first_word = line.split(' ').next().unwrap_or_default();

    is_block_mark(first_word)
        || line.starts_with('>')
        || line.starts_with('|') && line.ends_with('|')
}

/// Prettier keeps such a word away from the start of a line, and mdformat escapes it there.
fn is_block_mark(word: &str) -> bool {
    let is_number = word
        .strip_suffix(['.', ')'])
        .is_some_and(|digits| digits.parse::<u32>().is_ok());
    let is_heading = word.starts_with('#') && word.trim_start_matches('#').is_empty();

    is_number || is_heading || matches!(word, "-" | "*" | "+" | ">")
}

/// As much of the start of `line` as a formatter may keep together.
fn first_piece(line: &str) -> &str {
    let mut closer = None;

    for (offset, character) in line.char_indices() {
        let after = &line[offset + character.len_utf8()..];
        match (closer, character) {
            (Some(']'), ']') if after.starts_with('(') => closer = Some(')'),
            (Some(awaited), _) if awaited == character => closer = None,
            (Some(_), _) => {}
            (None, '[') if after.contains("](") => closer = Some(']'),
            (None, '`') if after.contains('`') => closer = Some('`'),
            (None, ' ') if may_break_between(&line[..offset], after) => return &line[..offset],
            (None, _) => {}
        }
    }
    line
}

/// Prettier breaks no line beside a Chinese character.
fn may_break_between(before: &str, after: &str) -> bool {
    !before.ends_with(script::is_wide)
        && !after.starts_with(script::is_wide)
        && !starts_block(after)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_link_a_code_span_and_chinese_words_stay_together() {
        assert_eq!(first_piece("([a b](c)): d"), "([a b](c)):");
        assert_eq!(first_piece("`a b`, c"), "`a b`,");
        assert_eq!(first_piece("用 git 和 cargo test"), "用 git 和 cargo");
    }
}
