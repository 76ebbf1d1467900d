//! A field's value as it stands in a MEM.md, in a form that formatters leave saying the same.

use std::borrow::Cow;

use super::field::ESCAPED;
use crate::text::escapes;
use crate::text::lines::{self, Fences};
use crate::text::wrapping::{self, NARROWEST, Ruler};

/// The language of a code block that holds a whole value.
const BLOCK_LANGUAGE: &str = "text";
/// Formatters change these in a line of prose.
const UNSTABLE: [&str; 5] = ["\n", "\r", "\t", "  ", "``"];

/// A value as Markdown.
pub(crate) enum WrittenValue {
    /// It may follow other words in a line.
    Inline(String),
    /// A code block, without a final line ending. Only that keeps line breaks and indentation.
    Block(String),
}

impl WrittenValue {
    pub(crate) fn of(value: &str) -> Self {
        let value = value.trim();
        if !UNSTABLE.iter().any(|part| value.contains(part)) {
            let line = escapes::protect(value);
            if escapes::unescape(&line) == value {
                return Self::Inline(line);
            }
        }

        let backticks = value
            .split(|character| character != '`')
            .map(str::len)
            .max();
        let fence = "`".repeat(backticks.unwrap_or(0).max(2) + 1);
        let body: Vec<&str> = lines::lines(value)
            .map(|line| line.text.trim_end())
            .collect();
        Self::Block(format!(
            "{fence}{BLOCK_LANGUAGE}\n{}\n{fence}",
            body.join("\n")
        ))
    }

    /// With each line but the first indented by `indentation`, for a list item.
    pub(crate) fn indented(&self, indentation: &str) -> String {
        let (Self::Inline(text) | Self::Block(text)) = self;
        let mut all = text.lines();
        let first = all.next().unwrap_or_default().to_owned();

        all.fold(first, |whole, line| match line {
            "" => whole + "\n",
            _ => whole + "\n" + indentation + line,
        })
    }
}

/// The value that `written` stands for. Its first line follows a label of `label_width` columns.
pub(super) fn read(written: &str, label_width: usize) -> Cow<'_, str> {
    if !written.contains(['\n', '\\', '<']) {
        return written.into();
    }
    if let Some(value) = in_block(written) {
        return value.into();
    }

    let mut fences = Fences::default();
    let mut read_lines = Vec::new();
    let mut paragraph = Vec::new();
    let mut label_width = label_width;
    for line in written.lines() {
        let bare = without_first_escape(line);
        let is_code = fences.covers(&bare);
        if is_code || line.is_empty() || wrapping::starts_block(line) {
            read_lines.extend(read_paragraph(&paragraph, label_width));
            label_width = if paragraph.is_empty() { label_width } else { 0 };
            paragraph.clear();
        }

        if is_code || line.is_empty() {
            read_lines.push(bare);
        } else {
            paragraph.push(line);
        }
    }

    read_lines.extend(read_paragraph(&paragraph, label_width));
    read_lines.join("\n").into()
}

/// The value of an entry that no formatter has touched. Only its further lines were escaped.
pub(super) fn read_literally(written: &str) -> Cow<'_, str> {
    let Some((first, further)) = written.split_once('\n') else {
        return written.into();
    };

    let further: Vec<String> = further.split('\n').map(without_first_escape).collect();
    format!("{first}\n{}", further.join("\n")).into()
}

/// The inside of a value that is one block of ours and nothing else.
fn in_block(written: &str) -> Option<String> {
    let mut all = written.trim_matches('\n').lines();
    let opening = all.next()?;
    let fence = opening.trim_start().strip_suffix(BLOCK_LANGUAGE)?;
    let indentation = &opening[..opening.len() - opening.trim_start().len()];

    let is_closed = fence.starts_with("```") && all.next_back()?.trim() == fence;
    let body: Vec<&str> = all
        .map(|line| line.strip_prefix(indentation).unwrap_or(line))
        .collect();
    (is_closed && !body.contains(&fence)).then(|| body.join("\n"))
}

/// The lines without their escapes, or one line if each of them was too full to go on.
fn read_paragraph(paragraph: &[&str], label_width: usize) -> Vec<String> {
    let is_wrapped = paragraph.windows(2).enumerate().all(|(index, pair)| {
        let taken = if index == 0 { label_width } else { "  ".len() };
        Ruler::Columns.forces_break(pair[0], pair[1], NARROWEST.saturating_sub(taken))
    });

    if is_wrapped && paragraph.len() > 1 {
        let pieces: Vec<String> = paragraph
            .iter()
            .map(|line| without_block_escape(line.trim()))
            .collect();
        return vec![escapes::unescape(&pieces.join(" "))];
    }
    paragraph
        .iter()
        .map(|line| escapes::unescape(&without_block_escape(line)))
        .collect()
}

/// Earlier releases escaped the start of every further line, in code too.
fn without_first_escape(line: &str) -> String {
    match line.trim_start().strip_prefix('\\') {
        Some(rest) if rest.starts_with(ESCAPED) => line.replacen('\\', "", 1),
        _ => line.to_owned(),
    }
}

/// Drops the backslash of `\-` or `1\.`, which is needed only at the start of a line.
fn without_block_escape(line: &str) -> String {
    let words = line.trim_start();
    let after_number = words.trim_start_matches(|character: char| character.is_ascii_digit());
    let marks: &[char] = if after_number == words {
        &['#', '-', '+', '>', '=', '|']
    } else {
        &['.', ')']
    };

    match after_number.strip_prefix('\\') {
        Some(rest) if rest.starts_with(marks) => line.replacen('\\', "", 1),
        _ => line.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wrapped_value_is_one_line() {
        let written = "Match \\*.tf files with the flag of step\n1\\. and with no other";

        assert_eq!(
            read(written, 15),
            "Match *.tf files with the flag of step 1. and with no other"
        );
    }

    #[test]
    fn short_lines_stay_apart() {
        assert_eq!(
            read("Steps:\n\\- tag it\n\\- ship it", 15),
            "Steps:\n- tag it\n- ship it"
        );
    }

    #[test]
    fn code_keeps_its_backslashes() {
        let written = "Run:\n```sh\ngrep '\\[' \\\\\n```";

        assert_eq!(read(written, 15), written);
    }
}
