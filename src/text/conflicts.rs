//! The conflicts that git leaves in a text, in any of its styles.

use std::ops::Range;

use super::lines::{Fences, Line, lines};

/// The attribute `conflict-marker-size` and nested merges make them longer.
const SHORTEST_MARKER: usize = 7;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ConflictMarker {
    Opening,
    /// The styles `diff3` and `zdiff3` show the common ancestor after it.
    Base,
    Divider,
    Closing,
}

/// One whole conflict, without the common ancestor.
pub(crate) struct Conflict<'t> {
    pub opening: Line<'t>,
    pub ours: Vec<Line<'t>>,
    pub divider: Line<'t>,
    pub theirs: Vec<Line<'t>>,
    pub closing: Line<'t>,
}

impl ConflictMarker {
    pub(crate) fn of(line: &str) -> Option<Self> {
        let (marker, sign) = match line.chars().next()? {
            '<' => (Self::Opening, '<'),
            '|' => (Self::Base, '|'),
            '=' => (Self::Divider, '='),
            '>' => (Self::Closing, '>'),
            _ => return None,
        };

        let label = line.trim_start_matches(sign);
        let may_follow =
            label.trim().is_empty() || marker != Self::Divider && label.starts_with(' ');
        (may_follow && line.len() - label.len() >= SHORTEST_MARKER).then_some(marker)
    }
}

impl<'t> Conflict<'t> {
    pub(crate) fn span(&self) -> Range<usize> {
        self.opening.start..self.closing.end
    }

    /// `rest` are the lines after `opening`. Markers of another length belong to a nested conflict.
    fn read(opening: Line<'t>, rest: &[Line<'t>]) -> Option<Self> {
        let position_in = |lines: &[Line<'_>], marker| {
            lines.iter().position(|line| {
                ConflictMarker::of(line.text) == Some(marker) && size(line) == size(&opening)
            })
        };

        let divider = position_in(rest, ConflictMarker::Divider)?;
        let closing = divider + position_in(&rest[divider..], ConflictMarker::Closing)?;
        let end_of_ours = position_in(&rest[..divider], ConflictMarker::Base).unwrap_or(divider);

        Some(Self {
            opening,
            ours: rest[..end_of_ours].to_vec(),
            divider: rest[divider],
            theirs: rest[divider + 1..closing].to_vec(),
            closing: rest[closing],
        })
    }
}

/// The conflicts in a Markdown text. One that starts inside a code fence is an example.
pub(crate) fn find(text: &str) -> Vec<Conflict<'_>> {
    if !text.contains("<<<<<<<") {
        return Vec::new();
    }

    let all: Vec<Line<'_>> = lines(text).collect();
    let mut found: Vec<Conflict<'_>> = Vec::new();
    let mut fences = Fences::default();

    for (index, line) in all.iter().enumerate() {
        let is_in_last = found
            .last()
            .is_some_and(|last| line.start < last.closing.end);
        if is_in_last || fences.covers(line.text) {
            continue;
        }

        if ConflictMarker::of(line.text) == Some(ConflictMarker::Opening) {
            let Some(conflict) = Conflict::read(*line, &all[index + 1..]) else {
                break;
            };
            found.push(conflict);
        }
    }
    found
}

fn size(marker: &Line<'_>) -> usize {
    marker.text.find(' ').unwrap_or(marker.text.len())
}
