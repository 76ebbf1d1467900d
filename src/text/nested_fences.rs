//! Code blocks as their authors mean them, where one is nested in another with the same fence.
//!
//! CommonMark ends the outer block at the first bare fence, which turns the rest of an example
//! into text. An agent reads the source, and sees one example.

use std::ops::Range;

const SHORTEST_FENCE: usize = 3;

/// The outermost blocks in backticks. One that is never closed is left out.
pub(crate) fn blocks(text: &str) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    let mut open_fences: Vec<usize> = Vec::new();
    let mut start = 0;
    let mut end = 0;

    // Only lines with a fence's backticks matter.
    for backticks in memchr::memmem::find_iter(text.as_bytes(), "```") {
        if backticks < end {
            continue;
        }

        let line_start = text[..backticks]
            .rfind('\n')
            .map_or(0, |newline| newline + 1);
        let line = text[line_start..]
            .split_inclusive('\n')
            .next()
            .unwrap_or_default();
        if open_fences.is_empty() {
            start = line_start;
        }
        end = line_start + line.len();

        let language = line.trim().trim_start_matches('`');
        let length = line.trim().len() - language.len();
        let shortest = open_fences.last().copied().unwrap_or(SHORTEST_FENCE);
        if length < shortest || language.contains('`') {
            continue;
        }

        if open_fences.is_empty() || !language.is_empty() {
            open_fences.push(length);
        } else {
            open_fences.pop();
            found.extend(open_fences.is_empty().then_some(start..end));
        }
    }

    found
}
