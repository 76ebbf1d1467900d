//! Tables of words: each line has one or more terms, `=`, and what they mean.

use crate::text::script;

/// One line of a table.
pub(super) struct Row<'t> {
    terms: &'t str,
    pub meaning: &'t str,
}

impl<'t> Row<'t> {
    /// `None` unless both sides have something. A Chinese keyboard types the wide sign.
    pub(super) fn parse(line: &'t str) -> Option<Self> {
        let (terms, meaning) = line.split_once(['=', '＝'])?;
        let row = Self {
            terms,
            meaning: meaning.trim(),
        };

        (row.terms().next().is_some() && !row.meaning.is_empty()).then_some(row)
    }

    /// Commas stand between terms. Between Chinese ones a space does too.
    pub(super) fn terms(&self) -> impl Iterator<Item = &'t str> + use<'t> {
        self.terms
            .split([',', '，', '、'])
            .flat_map(|piece| {
                let is_chinese = piece.contains(script::is_han);
                piece.split(move |letter: char| is_chinese && letter.is_whitespace())
            })
            .map(str::trim)
            .filter(|term| !term.is_empty())
    }
}

/// The lines that are neither blank nor comments, with their numbers.
pub(super) fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..)
        .zip(text.lines().map(str::trim))
        .filter(|(_, line)| !line.is_empty() && !line.starts_with('#'))
}

/// Every term of a table, with its meaning.
pub(super) fn entries(text: &str) -> impl Iterator<Item = (&str, &str)> {
    lines(text)
        .filter_map(|(_, line)| Row::parse(line))
        .flat_map(|row| row.terms().map(move |term| (term, row.meaning)))
}
