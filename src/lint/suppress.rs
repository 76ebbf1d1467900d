//! Comments that switch a rule off: `harness:allow RULE` and `harness:allow-file RULE`.

use std::ops::Range;

use crate::text::lines::{self, Fences, Line};

const DIRECTIVE: &str = "harness:allow";
const WHOLE_FILE_SUFFIX: &str = "-file";

/// Where in one text one rule is off.
pub(super) enum Suppressions {
    WholeFile,
    /// Ranges of bytes, in order.
    Spans(Vec<Range<usize>>),
}

impl Suppressions {
    /// `allow` covers its own line, and the block after it if it stands alone. `allow-file` covers
    /// the file.
    pub(super) fn new(text: &str, rule: &str) -> Self {
        let mut spans: Vec<Range<usize>> = Vec::new();
        if !text.contains(DIRECTIVE) {
            return Self::Spans(spans);
        }

        for line in lines::lines(text) {
            let mut pieces = line.text.split(DIRECTIVE);
            let stands_alone = matches!(pieces.next().map(str::trim), Some("<!--" | "#"));

            for arguments in pieces.filter(|arguments| names_rule(arguments, rule)) {
                if arguments.starts_with(WHOLE_FILE_SUFFIX) {
                    return Self::WholeFile;
                }

                // A comment inside the block of the last one would end at the same blank line.
                if spans.last().is_some_and(|span| span.end > line.end) {
                    continue;
                }

                let mut end = line.end;
                if stands_alone {
                    end += block_length(&text[line.end..]);
                }
                spans.push(line.start..end);
            }
        }

        Self::Spans(spans)
    }

    pub(super) fn covers(&self, offset: usize) -> bool {
        match self {
            Self::WholeFile => true,
            Self::Spans(spans) => {
                let next = spans.partition_point(|span| span.end <= offset);
                spans.get(next).is_some_and(|span| span.contains(&offset))
            }
        }
    }
}

/// Whether `rule` is among the words that follow a directive, before its comment ends.
fn names_rule(arguments: &str, rule: &str) -> bool {
    let inside_comment = arguments.split("-->").next().unwrap_or_default();
    inside_comment.split([' ', ',']).any(|word| word == rule)
}

/// The bytes up to the first blank line that follows some text and lies outside a code fence.
fn block_length(text: &str) -> usize {
    let mut fences = Fences::default();

    for line in lines::lines(text).skip_while(Line::is_blank) {
        if !fences.covers(line.text) && line.is_blank() {
            return line.start;
        }
    }

    text.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether `link-broken` is off where `word` stands.
    fn is_allowed(text: &str, word: &str) -> bool {
        Suppressions::new(text, "link-broken").covers(text.find(word).unwrap())
    }

    #[test]
    fn a_comment_on_its_own_line_covers_the_next_block() {
        let text = "<!-- harness:allow link-broken -->\nfirst\nsecond\n\nthird\n";

        assert!(is_allowed(text, "second"));
        assert!(!is_allowed(text, "third"));
    }

    #[test]
    fn a_comment_after_text_covers_only_its_line() {
        let text = "first <!-- harness:allow link-broken -->\nsecond\n";

        assert!(is_allowed(text, "first"));
        assert!(!is_allowed(text, "second"));
    }

    #[test]
    fn allow_file_covers_what_comes_before_it_too() {
        let text = "first\n\n<!-- harness:allow-file hidden-text, link-broken -->\n";

        assert!(is_allowed(text, "first"));
    }

    #[test]
    fn a_comment_for_another_rule_covers_nothing() {
        let text = "first <!-- harness:allow hidden-text --> link-broken\n";

        assert!(!is_allowed(text, "first"));
    }
}
