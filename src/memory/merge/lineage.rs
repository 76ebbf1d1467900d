//! Which entries of three versions are the same one, and which number each ends up with.
//!
//! The id alone can't tell. A rebase renumbers an entry in one commit, and then replays commits
//! that still know it by its old id.

use std::collections::{HashMap, HashSet};
use std::hash::Hash;

use super::version::{MemoryVersion, NewNumbers};
use crate::model::entry::{self, Field, MemoryEntry};
use crate::text::chunks::Versions;
use crate::text::edit::{self, Edit};

/// One entry through the versions.
pub(super) struct Lineage {
    /// Where it stands among the entries of each version that has it.
    pub positions: Versions<Option<usize>>,
    pub number: u64,
    /// The number that it had to leave to another entry.
    pub lost_number: Option<u64>,
    numbers: Versions<Option<u64>>,
}

/// What an entry is recognised by.
struct Features {
    position: usize,
    number: u64,
    wording: String,
}

/// Pairs the entries of two versions, from the surest likeness to the weakest.
struct Pairing<'f> {
    left: Vec<&'f Features>,
    right: Vec<&'f Features>,
    /// The position on the right, by the one on the left.
    pairs: HashMap<usize, usize>,
}

/// Every entry of any version. A number that is needed twice is replaced by one above `last_number`.
pub(super) fn trace(versions: &Versions<MemoryVersion<'_>>, last_number: u64) -> Vec<Lineage> {
    let features: Versions<Vec<Features>> =
        versions.map(|version| version.entries.iter().zip(0..).map(Features::of).collect());

    let mut lineages: Vec<Lineage> = matched_positions(&features)
        .into_iter()
        .map(|positions| Lineage::new(positions, &features))
        .collect();

    let numbers = features
        .all()
        .into_iter()
        .flatten()
        .map(|entry| entry.number);
    settle_numbers(&mut lineages, numbers.fold(last_number, u64::max));
    lineages
}

/// What has to change in each version, so that all three use the final numbers.
pub(super) fn new_numbers(lineages: &[Lineage]) -> Versions<NewNumbers> {
    let changes_in = |version: fn(&Versions<Option<u64>>) -> Option<u64>| {
        lineages
            .iter()
            .filter_map(|lineage| Some((version(&lineage.numbers)?, lineage.number)))
            .filter(|(old, new)| old != new)
            .collect()
    };

    Versions {
        base: changes_in(|numbers| numbers.base),
        ours: changes_in(|numbers| numbers.ours),
        theirs: changes_in(|numbers| numbers.theirs),
    }
}

fn matched_positions(features: &Versions<Vec<Features>>) -> Vec<Versions<Option<usize>>> {
    let in_ours = Pairing::with_base(&features.base, &features.ours);
    let in_theirs = Pairing::with_base(&features.base, &features.theirs);

    // Both sides have the same new entry after a cherry-pick.
    let mut added = Pairing::new(in_ours.right.clone(), in_theirs.right);
    added.pair_by_wording();

    let old = (0..features.base.len()).map(|base| Versions {
        base: Some(base),
        ours: in_ours.pairs.get(&base).copied(),
        theirs: in_theirs.pairs.get(&base).copied(),
    });
    let ours = in_ours.right.iter().map(|entry| Versions {
        base: None,
        ours: Some(entry.position),
        theirs: added.pairs.get(&entry.position).copied(),
    });
    let theirs = added.right.iter().map(|entry| Versions {
        theirs: Some(entry.position),
        ..Versions::default()
    });

    old.chain(ours).chain(theirs).collect()
}

/// An entry that both sides know keeps its number first, then one of ours.
fn settle_numbers(lineages: &mut [Lineage], mut last_number: u64) {
    let mut claimants: Vec<&mut Lineage> = lineages.iter_mut().collect();
    claimants.retain(|lineage| lineage.numbers.ours.or(lineage.numbers.theirs).is_some());
    claimants.sort_by_key(|lineage| {
        let Versions { ours, theirs, .. } = lineage.numbers;
        (ours.is_none(), theirs.is_none())
    });

    let mut taken = HashSet::new();
    for lineage in claimants {
        if !taken.insert(lineage.number) {
            last_number += 1;
            lineage.lost_number = Some(lineage.number);
            lineage.number = last_number;
        }
    }
}

impl Lineage {
    fn new(positions: Versions<Option<usize>>, features: &Versions<Vec<Features>>) -> Self {
        let numbers = Versions {
            base: positions.base.map(|at| features.base[at].number),
            ours: positions.ours.map(|at| features.ours[at].number),
            theirs: positions.theirs.map(|at| features.theirs[at].number),
        };
        let wanted = numbers.settled().flatten();
        let number = wanted.or(numbers.ours).or(numbers.theirs).or(numbers.base);

        Self {
            positions,
            number: number.unwrap_or_default(),
            lost_number: None,
            numbers,
        }
    }
}

impl Features {
    /// The wording leaves out what renumbering and formatters change.
    fn of((entry, position): (&MemoryEntry, usize)) -> Self {
        let fields = Field::REQUIRED.map(|field| entry.get(field)).join("\0");
        let ids = entry::ids_in(&fields).map(|(_, digits)| Edit::new(digits, ""));
        let without_ids = edit::apply(&fields, ids.collect());

        Self {
            position,
            number: entry.number,
            wording: without_ids.split_whitespace().collect(),
        }
    }
}

impl<'f> Pairing<'f> {
    fn new(left: Vec<&'f Features>, right: Vec<&'f Features>) -> Self {
        Self {
            left,
            right,
            pairs: HashMap::new(),
        }
    }

    /// An entry of the base whose wording is gone, but whose number is not, was edited.
    fn with_base(base: &'f [Features], side: &'f [Features]) -> Self {
        let mut pairing = Self::new(base.iter().collect(), side.iter().collect());
        pairing.pair_by_wording();
        pairing.pair_by(|entry| entry.number);
        pairing
    }

    fn pair_by_wording(&mut self) {
        self.pair_by(|entry| (entry.number, &entry.wording));
        self.pair_by(|entry| &entry.wording);
    }

    /// Moves those with equal keys from `left` and `right` to `pairs`.
    fn pair_by<K: Eq + Hash>(&mut self, key: impl Fn(&'f Features) -> K) {
        let mut waiting: HashMap<K, Vec<usize>> = HashMap::new();
        for &entry in self.right.iter().rev() {
            waiting.entry(key(entry)).or_default().push(entry.position);
        }

        for &entry in &self.left {
            if let Some(partner) = waiting.get_mut(&key(entry)).and_then(Vec::pop) {
                self.pairs.insert(entry.position, partner);
            }
        }

        let partners: HashSet<usize> = self.pairs.values().copied().collect();
        self.left
            .retain(|entry| !self.pairs.contains_key(&entry.position));
        self.right
            .retain(|entry| !partners.contains(&entry.position));
    }
}
