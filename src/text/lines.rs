//! Lines with their offsets, line endings, positions and code fences.

use std::ops::Range;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Line<'a> {
    /// Without the line ending.
    pub text: &'a str,
    pub start: usize,
    /// After the line ending.
    pub end: usize,
}

impl Line<'_> {
    pub(crate) fn span(&self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    pub(crate) fn is_blank(&self) -> bool {
        self.text.trim().is_empty()
    }
}

/// Splits at LF, at CRLF and at a lone CR, as Markdown and YAML do.
pub(crate) fn lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    let mut next = 0;
    std::iter::from_fn(move || {
        let start = next;
        let rest = text.get(start..).filter(|rest| !rest.is_empty())?;
        let length = memchr::memchr2(b'\n', b'\r', rest.as_bytes()).unwrap_or(rest.len());
        let ending = if rest[length..].starts_with("\r\n") {
            2
        } else {
            1
        };
        next = text.len().min(start + length + ending);
        Some(Line {
            text: &rest[..length],
            start,
            end: next,
        })
    })
}

/// The ending of the first line, which is what new lines in this text should use.
pub(crate) fn ending(text: &str) -> &'static str {
    match lines(text)
        .next()
        .map(|line| &text[line.text.len()..line.end])
    {
        Some("\r\n") => "\r\n",
        Some("\r") => "\r",
        _ => "\n",
    }
}

pub(crate) fn with_ending(text: &str, ending: &str) -> String {
    let plain = text.replace("\r\n", "\n");
    if ending == "\n" {
        plain
    } else {
        plain.replace('\n', ending)
    }
}

pub(crate) fn is_terminated(text: &str) -> bool {
    text.ends_with(['\n', '\r'])
}

/// The line that holds `offset`, with its number counted from 1.
pub(crate) fn line_at(text: &str, offset: usize) -> (usize, Line<'_>) {
    let empty = Line {
        text: "",
        start: 0,
        end: 0,
    };
    let before = &text.as_bytes()[..offset.min(text.len().saturating_sub(1))];
    // Counting is far quicker than splitting, and only a lone CR needs the slow way.
    let from = memchr::memrchr(b'\n', before)
        .filter(|_| ending(text) != "\r")
        .map_or(0, |at| at + 1);
    let mut last = (memchr::memchr_iter(b'\n', &before[..from]).count(), empty);
    for line in lines(&text[from..]) {
        last = (
            last.0 + 1,
            Line {
                start: from + line.start,
                end: from + line.end,
                ..line
            },
        );
        if offset < last.1.end {
            break;
        }
    }
    (last.0.max(1), last.1)
}

/// Follows Markdown code fences from line to line.
#[derive(Debug, Default)]
pub(crate) struct Fences {
    open: Option<(char, usize)>,
}

impl Fences {
    /// Whether this line is a fence or lies between two.
    pub(crate) fn covers(&mut self, line: &str) -> bool {
        let trimmed = line.trim_start();
        let mark = trimmed
            .chars()
            .next()
            .filter(|first| matches!(first, '`' | '~'));
        let Some(mark) = mark else {
            return self.is_open();
        };
        let rest = trimmed.trim_start_matches(mark);
        let length = trimmed.len() - rest.len();
        match self.open {
            Some((open, least)) if open == mark && length >= least && rest.trim().is_empty() => {
                self.open = None;
            }
            Some(_) => {}
            None if length >= 3 && !(mark == '`' && rest.contains('`')) => {
                self.open = Some((mark, length));
            }
            None => return false,
        }
        true
    }

    pub(crate) fn is_open(&self) -> bool {
        self.open.is_some()
    }
}
