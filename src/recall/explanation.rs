//! Why a task found what it did, so that a user can mend a skill that was missed.

use serde::Serialize;

use super::confidence::Confidence;
use super::ranking::{Candidate, Ranking, Reading};
use crate::text::rank::{QueryTerm, ScorePart};

#[derive(Debug, Serialize)]
pub(crate) struct Explanation {
    pub readings: Vec<ReadingTerms>,
    /// The clauses that ask for nothing, and were left out.
    pub remarks: Vec<String>,
    /// The best matches, offered or not.
    pub matches: Vec<ExplainedMatch>,
}

#[derive(Debug, Serialize)]
pub(crate) struct ReadingTerms {
    pub reading: Reading,
    pub terms: Vec<QueryTerm>,
}

#[derive(Debug, Serialize)]
pub(crate) struct ExplainedMatch {
    pub name: String,
    pub reading: Reading,
    pub score: f32,
    /// They add up to the score.
    pub parts: Vec<ScorePart>,
    #[serde(flatten)]
    pub confidence: Confidence,
    pub strength: f32,
    /// The strength less what is needed. Below 0, the skill is not offered.
    pub margin: f32,
}

impl Ranking {
    pub(super) fn terms(&self) -> Vec<ReadingTerms> {
        self.readings
            .iter()
            .map(|(reading, lookup)| ReadingTerms {
                reading: *reading,
                terms: lookup.query.terms(&lookup.postings),
            })
            .collect()
    }

    pub(super) fn explain(&self, candidate: &Candidate, name: String) -> ExplainedMatch {
        let parts = self
            .readings
            .iter()
            .filter(|(reading, _)| *reading == candidate.reading)
            .flat_map(|(_, lookup)| {
                lookup
                    .query
                    .parts(&self.lengths, &lookup.postings, candidate.hit.document)
            });

        ExplainedMatch {
            name,
            reading: candidate.reading,
            score: candidate.hit.score,
            parts: parts.collect(),
            confidence: candidate.confidence,
            strength: candidate.strength(),
            margin: candidate.strength() - candidate.confidence.needed,
        }
    }
}
