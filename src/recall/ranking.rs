//! The skills that fit one reading of a task.

use std::collections::HashSet;

use serde::Serialize;

use super::confidence::{self, Confidence, TaskTraits};
use crate::text::rank::{Hit, Lengths, Postings, Query};

/// The most strength that surroundings add. The prompt's own words must bring the rest.
const MOST_SUPPORT: f32 = 0.5;

/// A way to read a task. A skill is judged by the one that suits it best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Reading {
    Typed,
    /// With English for its Chinese terms.
    Translated,
    /// As a call for debugging.
    PastedError,
}

/// A query, with all that the index knows of it.
pub(super) struct Lookup {
    pub query: Query,
    pub postings: Postings,
}

/// A skill as one reading sees it.
pub(super) struct Candidate {
    pub reading: Reading,
    pub hit: Hit,
    pub confidence: Confidence,
    /// What the conversation's surroundings add to its strength.
    pub support: f32,
}

/// Every reading of a task, and the skills that they found.
#[derive(Default)]
pub(super) struct Ranking {
    pub lengths: Vec<Lengths>,
    /// The clauses of the task that ask for nothing, and were left out.
    pub remarks: Vec<String>,
    pub readings: Vec<(Reading, Lookup)>,
    /// Each skill once, the best first.
    pub candidates: Vec<Candidate>,
}

impl Candidate {
    pub(super) fn strength(&self) -> f32 {
        self.confidence.strength(self.hit.score) + self.support
    }

    pub(super) fn is_confident(&self) -> bool {
        self.strength() >= self.confidence.needed
    }
}

impl Ranking {
    /// Takes in the best `most` skills of another reading.
    pub(super) fn add(&mut self, reading: Reading, lookup: Lookup, most: usize) {
        let most = most.max(confidence::MATCHES_SEEN);
        let hits = lookup.query.rank(&self.lengths, &lookup.postings, most);
        let task = self.traits(reading, &lookup);

        let found = hits.iter().map(|hit| Candidate {
            reading,
            hit: hit.clone(),
            confidence: Confidence::of(hit, &hits, task),
            support: 0.0,
        });
        // A weak match for words that the user never typed tells nothing.
        let found = found.filter(|found| reading != Reading::PastedError || found.is_confident());
        self.candidates.extend(found);
        self.readings.push((reading, lookup));

        self.sort();
    }

    /// Strengthens the skills that fit the surroundings too. It brings in no other skill.
    pub(super) fn support(&mut self, lookup: &Lookup) {
        let hits = lookup
            .query
            .rank(&self.lengths, &lookup.postings, confidence::MATCHES_SEEN);

        for candidate in &mut self.candidates {
            if let Some(hit) = hits
                .iter()
                .find(|hit| hit.document == candidate.hit.document)
            {
                let support = MOST_SUPPORT * hit.score.min(1.0);
                candidate.support = candidate.support.max(support);
            }
        }

        self.sort();
    }

    fn traits(&self, reading: Reading, lookup: &Lookup) -> TaskTraits {
        let fullness = match reading {
            Reading::Typed | Reading::Translated => {
                confidence::fullness(lookup.query.word_count(), self.lengths.len())
            }
            // These words are ours, and few by choice.
            Reading::PastedError => 1.0,
        };

        TaskTraits {
            fullness,
            words_from_names: lookup.query.words_from_names(&lookup.postings),
        }
    }

    pub(super) fn has_offer(&self) -> bool {
        self.candidates.iter().any(Candidate::is_confident)
    }

    /// Whether the surroundings could change what is offered.
    pub(super) fn has_near_miss(&self) -> bool {
        self.candidates.iter().any(|candidate| {
            !candidate.is_confident()
                && candidate.strength() + MOST_SUPPORT >= candidate.confidence.needed
        })
    }

    fn sort(&mut self) {
        self.candidates.sort_by(|left, right| {
            let by_offer = right.is_confident().cmp(&left.is_confident());
            by_offer.then(right.hit.score.total_cmp(&left.hit.score))
        });

        let mut seen = HashSet::new();
        self.candidates
            .retain(|candidate| seen.insert(candidate.hit.document));
    }
}
