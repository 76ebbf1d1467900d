//! Replacing parts of a text while every other byte stays.

use std::ops::Range;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Edit {
    pub span: Range<usize>,
    pub text: String,
}

impl Edit {
    pub(crate) fn new(span: Range<usize>, text: impl Into<String>) -> Self {
        Self {
            span,
            text: text.into(),
        }
    }
}

/// Of two edits that overlap, only the earlier is applied.
pub(crate) fn apply(text: &str, mut edits: Vec<Edit>) -> String {
    edits.sort_by_key(|edit| (edit.span.start, edit.span.end));
    edits.dedup();
    let mut result = String::with_capacity(text.len());
    let mut copied = 0;
    for edit in edits {
        if edit.span.start >= copied {
            result.push_str(&text[copied..edit.span.start]);
            result.push_str(&edit.text);
            copied = edit.span.end;
        }
    }
    result + &text[copied..]
}

/// Where `word` stands whole in `text`, counting `-` and `_` as parts of a word.
pub(crate) fn whole_words<'a>(
    text: &'a str,
    word: &'a str,
) -> impl Iterator<Item = Range<usize>> + 'a {
    let continues = |next: char| next.is_ascii_alphanumeric() || matches!(next, '-' | '_');
    text.match_indices(word)
        .map(|(start, found)| start..start + found.len())
        .filter(move |at| {
            !text[..at.start].ends_with(continues) && !text[at.end..].starts_with(continues)
        })
}
