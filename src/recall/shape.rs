//! What the size of a library decides about its index.

use serde::{Deserialize, Serialize};

use crate::text::rank::Depth;

const MOST_SHARDS: usize = 2048;
/// The sizes that have a shape of their own, from nothing up to a power of two.
const STEPS: usize = 8;

/// Postings can be kept only while this stays the same, so it changes in steps, not with each skill.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Shape {
    pub shard_count: usize,
    words: usize,
    phrasing: usize,
}

impl Shape {
    /// A large library indexes less of each body, so that the index stays within bounds.
    pub(super) fn of(skill_count: usize) -> Self {
        let power = skill_count.next_power_of_two();
        let rounded = skill_count.max(1).next_multiple_of(power.div_ceil(STEPS));

        Self {
            shard_count: power.min(MOST_SHARDS),
            words: (2_500_000 / rounded).clamp(200, 20_000),
            phrasing: (600_000 / rounded).clamp(50, 600),
        }
    }

    pub(super) fn depth(self) -> Depth {
        Depth {
            words: self.words,
            phrasing: self.phrasing,
        }
    }
}
