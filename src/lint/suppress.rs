//! Comments that switch a rule off: `harness:allow RULE` and `harness:allow-file RULE`.

use std::sync::LazyLock;

use memchr::memmem::Finder;

use crate::text::lines::{self, Fences};

const MARK: &str = "harness:allow";
static MARKS: LazyLock<Finder<'_>> = LazyLock::new(|| Finder::new(MARK));

/// `allow` covers its own line and the block after it; `allow-file` covers the file.
pub(super) fn covers(text: &str, rule: &str, offset: usize) -> bool {
    MARKS.find_iter(text.as_bytes()).any(|at| {
        let (_, line) = lines::line_at(text, at);
        let rest = &text[at + MARK.len()..line.span().end];
        let (whole_file, rest) =
            rest.strip_prefix("-file").map_or((false, rest), |rest| (true, rest));
        let named =
            rest.split("-->").next().unwrap_or_default().split([' ', ',']).any(|it| it == rule);
        let stands_alone = matches!(text[line.start..at].trim(), "<!--" | "#");
        let end = if stands_alone { line.end + block_length(&text[line.end..]) } else { line.end };
        named && (whole_file || (line.start..end).contains(&offset))
    })
}

/// Up to the first blank line that follows some text and lies outside a code fence.
fn block_length(text: &str) -> usize {
    let mut fences = Fences::default();
    let mut block = lines::lines(text).skip_while(lines::Line::is_blank);
    block
        .find(|line| !fences.covers(line.text) && line.is_blank())
        .map_or(text.len(), |line| line.start)
}
