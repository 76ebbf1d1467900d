//! Merging the order of a MEM.md: its own lines, with one piece standing for each entry.

use crate::text::chunks::{self, Chunk, Versions};
use crate::text::weave::weave;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Piece<'t> {
    Line(&'t str),
    /// By the position of its lineage.
    Entry(usize),
}

type Sides<'t> = Versions<Vec<Piece<'t>>>;

/// A conflict remains only where both sides changed the lines outside the entries.
pub(super) fn merge<'t>(outlines: &Sides<'t>) -> Vec<Chunk<Piece<'t>>> {
    let mut merged = Vec::new();

    for chunk in chunks::merge(outlines) {
        match chunk {
            Chunk::Conflict(sides) => merged.extend(settle(sides)),
            settled => merged.push(settled),
        }
    }
    merged
}

fn settle(mut sides: Sides<'_>) -> Vec<Chunk<Piece<'_>>> {
    // Lines below a new entry, such as a remark or a rule, go with it.
    let starts_with_entry = |side: &[Piece<'_>]| side.first().is_some_and(Piece::is_entry);
    if sides.base.is_empty() && starts_with_entry(&sides.ours) && starts_with_entry(&sides.theirs) {
        return vec![Chunk::Settled(sides.ours), Chunk::Settled(sides.theirs)];
    }

    let lines = sides.map(|side| {
        side.iter()
            .filter(|piece| !piece.is_entry())
            .collect::<Vec<_>>()
    });
    if lines.settled().is_some() {
        return vec![woven(&sides)];
    }

    let last_entries = Versions {
        base: split_off_last_entries(&mut sides.base),
        ours: split_off_last_entries(&mut sides.ours),
        theirs: split_off_last_entries(&mut sides.theirs),
    };
    vec![Chunk::Conflict(sides), woven(&last_entries)]
}

/// Our entries come before theirs, and a changed line stays above a new entry.
fn woven<'t>(sides: &Sides<'t>) -> Chunk<Piece<'t>> {
    Chunk::Settled(weave(sides, |our, their| {
        !our.is_entry() || their.is_entry()
    }))
}

fn split_off_last_entries<'t>(side: &mut Vec<Piece<'t>>) -> Vec<Piece<'t>> {
    let count = side
        .iter()
        .rev()
        .take_while(|piece| piece.is_entry())
        .count();
    side.split_off(side.len() - count)
}

impl Piece<'_> {
    fn is_entry(&self) -> bool {
        matches!(self, Self::Entry(_))
    }
}
