//! Comments that switch a rule off: `harness:allow RULE` and `harness:allow-file RULE`.

use std::ops::Range;

use crate::text::lines::{self, Fences, Line};

const MARK: &str = "harness:allow";

/// The parts of one text in which one rule is off.
pub(super) struct Suppressions(Vec<Range<usize>>);

impl Suppressions {
    /// `allow` covers its own line, and the block after it if it stands alone. `allow-file` covers
    /// the file.
    pub(super) fn new(text: &str, rule: &str) -> Self {
        let mut parts: Vec<Range<usize>> = Vec::new();
        if !text.contains(MARK) {
            return Self(parts);
        }

        for line in lines::lines(text) {
            let mut pieces = line.text.split(MARK);
            let stands_alone = matches!(pieces.next().map(str::trim), Some("<!--" | "#"));

            for comment in pieces.filter(|comment| names(comment, rule)) {
                if comment.starts_with("-file") {
                    return Self(Vec::from_iter(Some(0..usize::MAX)));
                }

                // A mark inside the last one's block would end at the same blank line.
                let is_covered = parts.last().is_some_and(|part| part.end > line.end);
                if !is_covered {
                    let block = if stands_alone {
                        block_length(&text[line.end..])
                    } else {
                        0
                    };
                    parts.push(line.start..line.end + block);
                }
            }
        }

        Self(parts)
    }

    pub(super) fn covers(&self, offset: usize) -> bool {
        let next = self.0.partition_point(|part| part.end <= offset);
        self.0.get(next).is_some_and(|part| part.contains(&offset))
    }
}

fn names(comment: &str, rule: &str) -> bool {
    let words = comment.split("-->").next().unwrap_or_default();
    words.split([' ', ',']).any(|word| word == rule)
}

/// Up to the first blank line that follows some text and lies outside a code fence.
fn block_length(text: &str) -> usize {
    let mut fences = Fences::default();
    let mut block = lines::lines(text).skip_while(Line::is_blank);
    block
        .find(|line| !fences.covers(line.text) && line.is_blank())
        .map_or(text.len(), |line| line.start)
}
