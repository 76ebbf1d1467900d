//! Shortening a long output to its head, its error lines and its tail.

use std::collections::VecDeque;
use std::io::{self, BufRead, Read};

const HEAD_LINES: usize = 10;
const MOST_ERROR_LINES: usize = 20;
const TAIL_LINES: usize = 20;
/// No more of a line than this is held in memory.
const MOST_BYTES_READ: u64 = 4096;
const MOST_BYTES_SHOWN: usize = 200;

const ERROR_WORDS: [&str; 11] = [
    "error",
    "fail",
    "panic",
    "fatal",
    "exception",
    "traceback",
    "assert",
    "not ok",
    "错误",
    "失败",
    "ошибк",
];

/// What is worth showing of an output. Every line in it ends with a newline.
#[derive(Default)]
pub(super) struct Summary {
    head: String,
    /// The first error lines between the head and the tail, each after its number.
    errors: String,
    tail: VecDeque<String>,
    /// All error lines between the head and the tail, shown or not.
    error_count: usize,
    line_count: usize,
}

impl Summary {
    pub(super) fn read(mut reader: impl BufRead) -> io::Result<Self> {
        let mut summary = Self::default();
        let mut line = Vec::new();

        loop {
            line.clear();
            let mut start_of_line = reader.by_ref().take(MOST_BYTES_READ);
            if start_of_line.read_until(b'\n', &mut line)? == 0 {
                return Ok(summary);
            }
            if !line.ends_with(b"\n") {
                reader.skip_until(b'\n')?;
            }

            summary.add(clipped(&line));
        }
    }

    /// The text to show, which ends by telling how to see the rest of the capture `id`.
    pub(super) fn render(self, id: &str) -> String {
        let gap = self.gap_line();
        let mut text = self.head + &gap;

        if !self.errors.is_empty() {
            text += &self.errors;
            text += "[the end]\n";
        }
        text.extend(self.tail);

        let count = self.line_count;
        text + &format!("[{count} lines in all: harness capture --show {id} --lines A:B]\n")
    }

    fn add(&mut self, line: String) {
        self.line_count += 1;
        if self.line_count <= HEAD_LINES {
            self.head += &line;
            return;
        }

        self.tail.push_back(line);
        if self.tail.len() > TAIL_LINES
            && let Some(left_out) = self.tail.pop_front()
            && is_error_line(&left_out)
        {
            self.error_count += 1;
            if self.error_count <= MOST_ERROR_LINES {
                self.errors += &format!("{}: {left_out}", self.line_count - TAIL_LINES);
            }
        }
    }

    /// The line that stands for all between the head and the tail.
    fn gap_line(&self) -> String {
        let hidden = self.line_count.saturating_sub(HEAD_LINES + TAIL_LINES);
        if hidden == 0 {
            return String::new();
        }

        let errors = self.error_count;
        if errors == 0 {
            return format!("[{hidden} lines left out]\n");
        }

        let shown = errors.min(MOST_ERROR_LINES);
        format!("[{hidden} lines left out; {shown} of their {errors} error lines follow]\n")
    }
}

pub(super) fn without_colours(text: &str) -> String {
    anstream::adapter::strip_str(text).to_string()
}

fn is_error_line(line: &str) -> bool {
    let lower = line.to_lowercase();

    ERROR_WORDS.iter().any(|word| lower.contains(word))
}

/// The start of a line, without colours. Of a line that redraws itself, only the last state.
fn clipped(line: &[u8]) -> String {
    let text = String::from_utf8_lossy(line);
    let last_state = text.trim_end().rsplit('\r').next().unwrap_or_default();
    let plain = without_colours(last_state);

    let kept = &plain[..plain.floor_char_boundary(MOST_BYTES_SHOWN)];
    let ellipsis = if kept.len() < plain.len() { "…" } else { "" };
    format!("{kept}{ellipsis}\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shortened(output: &str) -> String {
        Summary::read(output.as_bytes()).unwrap().render("c1")
    }

    #[test]
    fn an_error_in_the_middle_is_shown_with_its_number() {
        let filler = "fine\n".repeat(50);

        let text = shortened(&format!("{filler}FAILED: one\n{filler}"));

        assert!(text.contains(
            "[71 lines left out; 1 of their 1 error lines follow]\n51: FAILED: one\n[the end]\n"
        ));
    }

    #[test]
    fn error_lines_beyond_the_limit_are_only_counted() {
        let text = shortened(&"error\n".repeat(100));

        assert!(text.contains("20 of their 70 error lines follow"));
        assert_eq!(text.matches(": error").count(), MOST_ERROR_LINES);
    }

    #[test]
    fn a_very_long_line_counts_as_one() {
        let text = shortened(&"x".repeat(10_000));

        assert!(text.contains("x…\n[1 lines in all"));
    }

    #[test]
    fn a_progress_bar_shows_its_last_state_without_colours() {
        assert_eq!(clipped(b"10%\r\x1b[32m100%\x1b[0m\r\n"), "100%\n");
    }
}
