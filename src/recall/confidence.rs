//! Which matches are good enough to be offered unasked.

use serde::Serialize;

use crate::text::rank::Hit;

/// The strength from which a match is offered.
const NEEDED: f32 = 1.42;
/// A match that scores less than this share of the best one is never offered.
const SHARE_OF_BEST: f32 = 0.5;

/// The rule looks at this many matches.
pub(super) const MATCHES_SEEN: usize = 10;
/// The first ones may all be right. Those after them show what chance alone scores.
const LEADERS: usize = 2;
const SHARE_OF_RUNNERS_UP: f32 = 0.05;

/// No library asks for more words than these before a task counts in full.
const LONGEST_FULL_LENGTH: f32 = 5.0;
const GAIN_OF_AGREEMENT: f32 = 0.08;

/// What the rule knows of a task, whichever skill it judges.
#[derive(Clone, Copy)]
pub(super) struct TaskTraits {
    /// From 0 to 1: how near it comes to the length from which a task counts in full.
    pub fullness: f32,
    /// How many of its words stand in the name of any skill.
    pub words_from_names: usize,
}

/// How a match's score becomes its strength.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Confidence {
    /// This is taken off the score, for what the runners-up score.
    pub runners_up: f32,
    /// The rest is multiplied by this, which is less than 1 for a short task,
    pub brevity: f32,
    /// and by this, which is more than 1 where several words agree.
    pub agreement: f32,
    pub needed: f32,
}

/// The more skills there are, the likelier it is that one has a word of "wait, stop" by chance.
pub(super) fn fullness(word_count: f32, skill_count: usize) -> f32 {
    let full_length = (skill_count as f32).ln().clamp(1.0, LONGEST_FULL_LENGTH);

    (word_count.max(1.0) / full_length).min(1.0)
}

impl Confidence {
    /// For one of `hits`, which are the best matches in order.
    pub(super) fn of(hit: &Hit, hits: &[Hit], task: TaskTraits) -> Self {
        let mut confidence = Self {
            runners_up: SHARE_OF_RUNNERS_UP * mean_of_runners_up(hits),
            brevity: if hit.is_called {
                1.0
            } else {
                task.fullness.sqrt()
            },
            agreement: agreement(hit, task),
            needed: NEEDED,
        };

        let least_score = hits.first().map_or(0.0, |best| SHARE_OF_BEST * best.score);
        confidence.needed = NEEDED.max(confidence.strength(least_score));
        confidence
    }

    pub(super) fn strength(self, score: f32) -> f32 {
        (score - self.runners_up) * self.brevity * self.agreement
    }
}

/// Ranks that nothing fills count as 0, so that a small library is not held back.
fn mean_of_runners_up(hits: &[Hit]) -> f32 {
    let runners_up = hits.iter().take(MATCHES_SEEN).skip(LEADERS);
    let sum = runners_up.fold(0.0, |sum, hit| sum + hit.score);

    sum / (MATCHES_SEEN - LEADERS) as f32
}

/// A long request scores low, because most of it is background. It still shows what it is about
/// when it speaks the library's language, and one skill has many of its words. Either alone
/// happens by chance, and so do the first words of each kind.
fn agreement(hit: &Hit, task: TaskTraits) -> f32 {
    let from_names = task.words_from_names.saturating_sub(1).min(2);
    let shared = hit.shared_words.saturating_sub(2).min(2);

    1.0 + GAIN_OF_AGREEMENT * (from_names * shared) as f32
}
