//! Stale rows of ours that a formatter has spread over several lines.
//!
//! A note that the user typed below a row looks much the same. So a line goes on with the one
//! above only if a formatter would have had to break there.

use crate::text::lines::Line;
use crate::text::wrapping::{self, NARROWEST, Ruler};

/// No row of ours takes more lines.
const MOST_LINES: usize = 40;
/// Rows that are wider than this were not wrapped by anyone.
const WIDEST: usize = 160;
const SENTENCE_ENDS: [char; 7] = ['.', '!', '?', '…', '。', '！', '？'];

/// How the rows of one region are wrapped.
pub(super) struct Wrapping {
    is_row: fn(&str) -> bool,
    /// `None` if nothing shows that a formatter has wrapped them.
    margin: Option<Margin>,
}

/// Where a formatter breaks lines.
#[derive(Clone, Copy)]
struct Margin {
    ruler: Ruler,
    width: usize,
}

impl Wrapping {
    pub(super) fn of(all: &[Line<'_>], is_row: fn(&str) -> bool) -> Self {
        let has_indented_line = all.iter().any(|line| is_indented(line.text));
        let margin = [Ruler::Columns, Ruler::Characters]
            .into_iter()
            .filter(|_| has_indented_line)
            .map(|ruler| Margin::of(all, ruler, is_row))
            .filter(|margin| margin.is_evident_in(all))
            .max_by_key(|margin| margin.breaks(all).count());

        Self { is_row, margin }
    }

    /// How many of the first lines make up one row or fixed line, if it takes more than one.
    pub(super) fn lines_of_row(&self, lines: &[Line<'_>]) -> Option<usize> {
        let lines = &lines[..lines.len().min(MOST_LINES)];

        if is_item(lines.first()?.text) {
            self.lines_of_item(lines)
        } else {
            self.lines_of_paragraph(lines)
        }
    }

    fn lines_of_item(&self, lines: &[Line<'_>]) -> Option<usize> {
        let margin = self.margin?;
        let breaks = lines
            .windows(2)
            .take_while(|pair| margin.explains(pair))
            .count();

        (2..=breaks + 1)
            .rev()
            .find(|&count| (self.is_row)(&joined(&lines[..count])))
    }

    /// A fixed line ends where its wording does, and needs its first line to be that wording.
    fn lines_of_paragraph(&self, lines: &[Line<'_>]) -> Option<usize> {
        let is_ours = |lines: &[Line<'_>]| (self.is_row)(&joined(lines));
        let length = lines
            .iter()
            .take_while(|line| !line.is_blank() && !wrapping::starts_block(line.text))
            .count();

        (1..=length)
            .find(|&count| is_ours(&lines[..count]))
            .filter(|&count| count > 1 && !is_ours(&lines[1..count]))
    }
}

/// The lines as one.
pub(super) fn joined(lines: &[Line<'_>]) -> String {
    let mut texts = lines.iter().map(|line| line.text);
    let first = texts.next().unwrap_or_default().to_owned();

    texts.fold(first, |whole, next| whole + " " + next.trim_start())
}

impl Margin {
    /// At the widest line that could have been broken sooner. The user's lines may have any width.
    fn of(all: &[Line<'_>], ruler: Ruler, is_row: fn(&str) -> bool) -> Self {
        let is_in_row = |pair: &&[Line<'_>]| {
            is_indented(pair[1].text) || is_item(pair[0].text) && is_row(pair[0].text)
        };

        // mdformat escapes the start of a line after it has measured the line.
        let width = all
            .windows(2)
            .filter(is_in_row)
            .map(|pair| pair[0].text)
            .filter(|line| wrapping::is_breakable(line))
            .map(|line| ruler.width(line) - usize::from(line.contains('\\')))
            .fold(NARROWEST, usize::max);
        Self { ruler, width }
    }

    /// A formatter breaks lines inside sentences. One such break may still be a note of the
    /// user's, below a row without a full stop.
    fn is_evident_in(self, all: &[Line<'_>]) -> bool {
        let evidence: usize = self
            .breaks(all)
            .filter(|pair| !pair[0].text.ends_with(SENTENCE_ENDS))
            .map(|pair| 1 + usize::from(!pair[1].text.trim_start().starts_with(char::is_uppercase)))
            .sum();

        self.width <= WIDEST && evidence > 1
    }

    fn breaks<'a, 't>(self, all: &'a [Line<'t>]) -> impl Iterator<Item = &'a [Line<'t>]> {
        all.windows(2).filter(move |pair| self.explains(pair))
    }

    /// Whether the second line of `pair` goes on with the first, which had no room for it.
    fn explains(self, pair: &[Line<'_>]) -> bool {
        let next = pair[1];

        is_indented(next.text)
            && !next.is_blank()
            && !wrapping::starts_block(next.text)
            && self.ruler.forces_break(pair[0].text, next.text, self.width)
    }
}

fn is_item(line: &str) -> bool {
    ["- ", "* ", "+ "]
        .iter()
        .any(|bullet| line.starts_with(bullet))
}

fn is_indented(line: &str) -> bool {
    line.starts_with("  ") || line.starts_with('\t')
}
