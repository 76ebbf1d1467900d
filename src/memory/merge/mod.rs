//! Merging two branches' versions of a MEM.md, entry by entry.
//!
//! First all three versions are given the same numbers, each by what its own ids meant. Then each
//! entry is merged by itself, and put where the merged outline has it.

mod lineage;
mod outline;
mod version;

use std::collections::{HashMap, HashSet};

use anyhow::Result;

use self::lineage::Lineage;
use self::outline::Piece;
use self::version::{MemoryVersion, Part};
use crate::text::chunks::{Chunk, ConflictMarkers, MarkedText, Versions};

pub(crate) struct MergedMemory {
    pub merged: MarkedText,
    pub renumbered: Vec<Renumbering>,
}

/// An entry whose number the other side had used too.
pub(crate) struct Renumbering {
    pub from: u64,
    pub to: u64,
    pub is_ours: bool,
}

/// One version, with its entries known by the position of their lineage.
struct Outlined<'t> {
    pieces: Vec<Piece<'t>>,
    entries: HashMap<usize, &'t str>,
}

/// The lines of `texts` all end in LF. New numbers start above `last_number`.
pub(crate) fn merge(
    texts: Versions<&str>,
    last_number: u64,
    markers: &ConflictMarkers,
) -> Result<MergedMemory> {
    let versions = texts.try_map(|text| MemoryVersion::parse(text))?;
    let lineages = lineage::trace(&versions, last_number);

    let numbers = lineage::new_numbers(&lineages);
    let old_prose = versions.base.prose();
    let renumbered = Versions {
        base: versions.base.renumbered(&numbers.base, &old_prose),
        ours: versions.ours.renumbered(&numbers.ours, &old_prose),
        theirs: versions.theirs.renumbered(&numbers.theirs, &old_prose),
    };
    let outlined = Versions {
        base: Outlined::new(
            &renumbered.base,
            lineages.iter().map(|lineage| lineage.positions.base),
        )?,
        ours: Outlined::new(
            &renumbered.ours,
            lineages.iter().map(|lineage| lineage.positions.ours),
        )?,
        theirs: Outlined::new(
            &renumbered.theirs,
            lineages.iter().map(|lineage| lineage.positions.theirs),
        )?,
    };

    let entries: Vec<Option<MarkedText>> = (0..lineages.len())
        .map(|lineage| merge_entry(outlined.map(|version| version.entry(lineage)), markers))
        .collect();
    let survivors = lineages
        .iter()
        .zip(&entries)
        .filter(|(_, entry)| entry.is_some());
    let renumbered = survivors
        .filter_map(|(lineage, _)| Renumbering::of(lineage))
        .collect();

    Ok(MergedMemory {
        merged: assemble(&outlined, entries, markers),
        renumbered,
    })
}

/// A version that lacks the entry has an empty text. `None` if the entry is removed.
fn merge_entry(texts: Versions<&str>, markers: &ConflictMarkers) -> Option<MarkedText> {
    if let Some(text) = texts.settled() {
        return (!text.is_empty()).then(|| MarkedText::settled(text));
    }

    // Both added the same entry, and one has superseded it since.
    if texts.base.is_empty() {
        for (longer, shorter) in [(texts.ours, texts.theirs), (texts.theirs, texts.ours)] {
            if longer.trim_start().starts_with(shorter.trim_start()) {
                return Some(MarkedText::settled(longer));
            }
        }
    }

    // What a formatter did to the spacing is no edit.
    let words = texts.map(|text| text.split_whitespace().collect::<String>());
    Some(match words.settled() {
        Some(_) => MarkedText::merge(texts, markers),
        None => MarkedText::conflict(&texts.map(|text| (*text).to_owned()), markers),
    })
}

fn assemble(
    outlined: &Versions<Outlined<'_>>,
    mut entries: Vec<Option<MarkedText>>,
    markers: &ConflictMarkers,
) -> MarkedText {
    let mut merged = MarkedText::default();

    for chunk in outline::merge(&outlined.map(|version| version.pieces.clone())) {
        match chunk {
            Chunk::Settled(pieces) => {
                for piece in pieces {
                    match piece {
                        Piece::Line(line) => merged.text += line,
                        Piece::Entry(lineage) => {
                            // An entry that both sides placed is written once.
                            if let Some(entry) = entries[lineage].take() {
                                merged.append(&entry);
                            }
                        }
                    }
                }
            }
            Chunk::Conflict(sides) => {
                let texts = Versions {
                    base: outlined.base.text_of(&sides.base),
                    ours: outlined.ours.text_of(&sides.ours),
                    theirs: outlined.theirs.text_of(&sides.theirs),
                };
                merged.append(&MarkedText::conflict(&texts, markers));
                forget_shown(&mut entries, &sides, outlined);
            }
        }
    }

    // What is left has no place in the outline: one side removed it, and the other edited it.
    for entry in entries.iter().flatten() {
        merged.append(entry);
    }
    merged
}

/// Drops the entries of which a conflict shows every version already.
fn forget_shown(
    entries: &mut [Option<MarkedText>],
    sides: &Versions<Vec<Piece<'_>>>,
    outlined: &Versions<Outlined<'_>>,
) {
    let shown: Versions<HashSet<&Piece<'_>>> = sides.map(|side| side.iter().collect());

    for &piece in shown.ours.union(&shown.theirs) {
        let Piece::Entry(lineage) = *piece else {
            continue;
        };

        let shows_ours = shown.ours.contains(piece) || outlined.ours.entry(lineage).is_empty();
        let shows_theirs =
            shown.theirs.contains(piece) || outlined.theirs.entry(lineage).is_empty();
        if shows_ours && shows_theirs {
            entries[lineage] = None;
        }
    }
}

impl<'t> Outlined<'t> {
    /// `positions` says for each lineage where its entry stands in `text`.
    fn new(text: &'t str, positions: impl Iterator<Item = Option<usize>>) -> Result<Self> {
        let lineage_at: HashMap<usize, usize> = positions
            .enumerate()
            .filter_map(|(lineage, position)| Some((position?, lineage)))
            .collect();

        let mut pieces = Vec::new();
        let mut entries = HashMap::new();
        for part in MemoryVersion::parse(text)?.parts() {
            pieces.push(match part {
                Part::Line(line) => Piece::Line(line),
                Part::Entry(position, entry) => {
                    entries.insert(lineage_at[&position], entry);
                    Piece::Entry(lineage_at[&position])
                }
            });
        }
        Ok(Self { pieces, entries })
    }

    fn entry(&self, lineage: usize) -> &'t str {
        self.entries.get(&lineage).copied().unwrap_or_default()
    }

    fn text_of(&self, pieces: &[Piece<'t>]) -> String {
        let texts = pieces.iter().map(|piece| match *piece {
            Piece::Line(line) => line,
            Piece::Entry(lineage) => self.entry(lineage),
        });
        texts.collect()
    }
}

impl Renumbering {
    fn of(lineage: &Lineage) -> Option<Self> {
        Some(Self {
            from: lineage.lost_number?,
            to: lineage.number,
            is_ours: lineage.positions.theirs.is_none(),
        })
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::prelude::*;

    use super::*;
    use crate::model::entry::{self, Field};

    /// A memory with those of four old entries that are `kept`, and then `added` new ones, each of
    /// which names the one before it.
    fn side(name: &str, kept: [bool; 4], added: u64) -> String {
        let mut text = "# Memory\n".to_owned();
        for number in (1..=4).filter(|number| kept[number - 1]) {
            text += &format!("\n### MEM-00{number}\n- Content: old {number}\n");
        }
        for number in 5..5 + added {
            text += &format!("\n### MEM-00{number}\n- Content: {name} {number}\n");
            if number > 5 {
                text += &format!("- Supersedes: MEM-00{}\n", number - 1);
            }
        }
        text
    }

    proptest! {
        #![proptest_config(crate::seeded(256))]

        #[test]
        fn additions_and_removals_merge_with_their_links(
            kept in any::<[[bool; 4]; 2]>(),
            added in [0..4_u64, 0..4_u64],
        ) {
            let texts = Versions {
                base: side("", [true; 4], 0),
                ours: side("ours", kept[0], added[0]),
                theirs: side("theirs", kept[1], added[1]),
            };
            let markers = ConflictMarkers { size: 7, labels: Versions::default(), shows_base: false };

            let merged = merge(texts.map(String::as_str), 0, &markers).unwrap().merged;

            let entries = entry::parse(&merged.text);
            let numbers: BTreeSet<u64> = entries.iter().map(|entry| entry.number).collect();
            let old = (0..4).filter(|&at| kept[0][at] && kept[1][at]).count();
            prop_assert!(!merged.has_conflicts, "{}", merged.text);
            prop_assert_eq!(entries.len(), old + (added[0] + added[1]) as usize);
            prop_assert_eq!(numbers.len(), entries.len());
            for pair in entries.windows(2).filter(|pair| !pair[1].get(Field::Supersedes).is_empty()) {
                prop_assert_eq!(pair[1].get(Field::Supersedes), pair[0].id());
            }
        }
    }
}
