//! From many offsets in one text to their lines and columns, without reading it again for each.

use std::ops::Range;

use super::lines;

pub(crate) struct Positions {
    /// Each line without its ending.
    lines: Vec<Range<usize>>,
    /// The last offset that was asked for, and the characters before it in its line.
    last: (usize, usize),
}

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
        Self {
            lines: lines::lines(text).map(|line| line.span()).collect(),
            last: (0, 0),
        }
    }

    /// `text` must be the one that this was made from.
    pub(crate) fn find(&mut self, text: &str, offset: usize) -> Position {
        let line = self
            .lines
            .partition_point(|line| line.start <= offset)
            .max(1);
        let line_span = self.lines.get(line - 1).cloned().unwrap_or_default();
        let offset = text.floor_char_boundary(offset.min(line_span.end));

        let (last_offset, last_count) = self.last;
        let before = if (line_span.start..=offset).contains(&last_offset) {
            last_count + text[last_offset..offset].chars().count()
        } else {
            text[line_span.start..offset].chars().count()
        };
        self.last = (offset, before);

        Position {
            line,
            column: before + 1,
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

        for (offset, due) in [
            (3, (1, 2)),
            (6, (1, 3)),
            (12, (2, 2)),
            (0, (1, 1)),
            (99, (2, 3)),
        ] {
            let found = positions.find(text, offset);
            assert_eq!((found.line, found.column), due, "{offset}");
        }
    }
}
