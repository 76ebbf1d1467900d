//! From many offsets in one text to their lines and columns, without reading it again for each.

use std::ops::Range;

use super::lines;

/// The table of one text's lines, as far as they have been asked for.
pub(crate) struct Positions {
    /// Each line without its ending.
    lines: Vec<Range<usize>>,
    /// Where the first line starts that is not in the table yet.
    next_line: usize,
    /// The last offset that was asked for. Counting goes on from there within a long line.
    last_offset: usize,
    last_column: usize,
}

/// A place in a text as an editor shows it.
pub(crate) struct Position {
    /// Counted from 1; the column in characters.
    pub line: usize,
    pub column: usize,
    /// The offset itself, moved to a character of the line if it was not at one.
    pub offset: usize,
    pub line_span: Range<usize>,
}

impl Positions {
    pub(crate) fn new(text: &str) -> Self {
        let first = lines::lines(text).next().unwrap_or_default();

        Self {
            lines: vec![first.span()],
            next_line: first.end,
            last_offset: 0,
            last_column: 1,
        }
    }

    /// `text` must be the one that this was made from.
    pub(crate) fn find(&mut self, text: &str, offset: usize) -> Position {
        for line in lines::lines_from(text, self.next_line).take_while(|line| line.start <= offset)
        {
            self.lines.push(line.span());
            self.next_line = line.end;
        }

        let line = self
            .lines
            .partition_point(|line| line.start <= offset)
            .max(1);
        let line_span = self.lines.get(line - 1).cloned().unwrap_or_default();
        let offset = text.floor_char_boundary(offset.min(line_span.end));

        let column = if (line_span.start..=offset).contains(&self.last_offset) {
            self.last_column + text[self.last_offset..offset].chars().count()
        } else {
            1 + text[line_span.start..offset].chars().count()
        };
        self.last_offset = offset;
        self.last_column = column;

        Position {
            line,
            column,
            offset,
            line_span,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn offsets_may_come_in_any_order() {
        let text = "一二三\r\nab\n";
        let mut positions = Positions::new(text);

        for (offset, expected) in [
            (3, (1, 2)),
            (6, (1, 3)),
            (12, (2, 2)),
            (0, (1, 1)),
            (99, (2, 3)),
        ] {
            let found = positions.find(text, offset);
            assert_eq!((found.line, found.column), expected, "{offset}");
        }
    }
}
