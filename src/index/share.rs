//! How much of the boot budget the skills index gets.

use std::collections::BTreeSet;

use serde::Serialize;

use super::merged::{self, PresentList};
use crate::model::skill::Skill;
use crate::text::tokens;

const LEAST_SHARE: usize = 300;
/// Only names may take more, since an agent overlooks a skill that it has to look up.
const MOST_SHARE: usize = 1000;
/// Wrapping and escapes change the tokens of a text by about one part in this many, at most.
const FORMATTING_DRIFT: usize = 12;
/// No row costs fewer tokens.
const CHEAPEST_ROW: usize = 8;

/// What the boot may cost, and what it costs besides the region.
#[derive(Clone, Copy)]
pub(super) struct BootCosts {
    pub budget: usize,
    /// Of the other files.
    pub others: usize,
    /// Of the rest of the index.
    pub frame: usize,
}

/// Tokens for the region.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub(super) struct Share {
    /// If it holds descriptions, or titles.
    pub room: usize,
    /// If it holds bare names. It is 0 where too few of them could fit.
    pub room_for_names: usize,
}

impl Share {
    pub(super) fn of(costs: BootCosts, skills: &[&Skill]) -> Self {
        // In steps, so that a small edit elsewhere rarely rewrites the index.
        let left = costs.budget.saturating_sub(costs.others);
        let share = (left / 100 * 100).clamp(LEAST_SHARE, MOST_SHARE);
        // The estimate can be low, so a tenth is held back.
        let room = (share * 9 / 10)
            .saturating_sub(costs.frame / 20 * 20)
            .max(LEAST_SHARE * 2 / 3);

        let room_for_names = room + left.saturating_sub(MOST_SHARE) / 20 * 20;

        Self {
            room,
            room_for_names: if may_name_half(skills, room_for_names) {
                room_for_names
            } else {
                0
            },
        }
    }

    /// The other shares that the region may have had, before a formatter changed the costs.
    pub(super) fn before_formatting(costs: BootCosts, skills: &[&Skill]) -> BTreeSet<Self> {
        let around = |cost: usize| {
            let drift = cost.div_ceil(FORMATTING_DRIFT);
            [cost - drift, cost, cost + drift]
        };

        let mut shares = BTreeSet::new();
        for others in around(costs.others) {
            for frame in around(costs.frame) {
                let earlier = BootCosts {
                    others,
                    frame,
                    ..costs
                };
                shares.insert(Self::of(earlier, skills));
            }
        }

        shares.remove(&Self::of(costs, skills));
        shares
    }

    /// The shares that `present` may fit, if a merge has left it a little off this one.
    pub(super) fn after_merging(self, present: &PresentList<'_>, skills: &[&Skill]) -> Vec<Self> {
        let mut shares = Vec::new();

        if may_describe(skills, merged::most_room(self.room)) {
            let rooms = present.rooms_around(self.room);
            shares.extend(rooms.map(|room| Self { room, ..self }));
        } else if present.has_pages() {
            shares.push(self);
        }

        if self.room_for_names > 0 && present.has_pages() {
            let slack = self.room - merged::least_room(self.room);
            let least = self.room_for_names - slack;
            let most = self.room_for_names + slack;

            let rooms = [present.taken().clamp(least, most), least, most];
            shares.extend(rooms.map(|room_for_names| Self {
                room_for_names,
                ..self
            }));
        }
        shares
    }
}

/// False where no shortening could get a row for each of `skills` into `room`.
pub(super) fn may_describe(skills: &[&Skill], room: usize) -> bool {
    offered(skills).count() * CHEAPEST_ROW <= room
}

/// A generous guess, which saves a long list from being rendered for each share in vain.
fn may_name_half(skills: &[&Skill], room: usize) -> bool {
    let mut spent = 0;

    offered(skills).all(|skill| {
        spent += tokens::estimate(&skill.name);
        spent <= 3 * room
    })
}

fn offered<'s>(skills: &[&'s Skill]) -> impl Iterator<Item = &'s Skill> {
    skills.iter().copied().filter(|skill| !skill.is_manual)
}
