//! One fault that a rule has found.

use std::ops::Range;

use serde::{Serialize, Serializer};

use super::fix::Fix;
use crate::model::config::LintLevel;

/// Bytes of a long line to keep on either side of a fault.
const MARGIN: usize = 80;
/// Bytes of the fault itself to keep, before the margin that follows.
const LONGEST_SPAN: usize = 2 * MARGIN;

/// A fault and its place. `--json` prints it.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Diagnostic {
    pub rule: &'static str,
    pub severity: LintLevel,
    pub path: String,
    /// Counted from 1.
    pub line: usize,
    /// Counted from 1, in characters.
    pub column: usize,
    pub message: String,
    pub hint: &'static str,
    #[serde(rename = "fixable", serialize_with = "serialize_is_some")]
    pub fix: Option<Fix>,
    #[serde(skip)]
    pub excerpt: Option<Excerpt>,
}

/// The part of a line around a fault, so that no whole file has to be kept for printing.
#[derive(Clone, Debug)]
pub(crate) struct Excerpt {
    pub text: String,
    /// Where the fault lies in `text`.
    pub span: Range<usize>,
}

impl Diagnostic {
    /// Reports are sorted by this. Two diagnostics with the same key are duplicates.
    pub(super) fn sort_key(&self) -> impl Ord + '_ {
        (&self.path, self.line, self.column, self.rule, &self.message)
    }
}

impl Excerpt {
    pub(super) fn around(line: &str, span: Range<usize>) -> Self {
        let start = line.floor_char_boundary(span.start.saturating_sub(MARGIN));
        let end = line.floor_char_boundary(span.end.min(span.start + LONGEST_SPAN) + MARGIN);

        Self {
            text: line[start..end].to_owned(),
            span: span.start - start..span.end.min(end) - start,
        }
    }
}

fn serialize_is_some<S: Serializer>(fix: &Option<Fix>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_bool(fix.is_some())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_short_line_is_kept_whole() {
        let excerpt = Excerpt::around("one two three", 4..7);

        assert_eq!(excerpt.text, "one two three");
        assert_eq!(excerpt.span, 4..7);
    }

    #[test]
    fn a_long_line_is_cut_between_characters_around_the_fault() {
        let padding = "中".repeat(100);
        let line = format!("{padding}fault{padding}");

        let excerpt = Excerpt::around(&line, 300..305);

        assert!(excerpt.text.len() < 3 * MARGIN);
        assert_eq!(&excerpt.text[excerpt.span], "fault");
    }
}
