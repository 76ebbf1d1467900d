//! A query and a score taken apart, for showing to a user.

use serde::Serialize;

use super::bm25::{Postings, average_length, frequencies, rarity, saturated};
use super::field::{Lengths, SearchField};
use super::query::Query;

/// A word that a query looks for.
#[derive(Debug, Serialize)]
pub(crate) struct QueryTerm {
    pub word: String,
    /// It was not typed, but shorthand stands for it.
    pub implied: bool,
    /// How many documents have it.
    pub found_in: usize,
}

/// What one word adds to a score in each field.
#[derive(Debug, Serialize)]
pub(crate) struct ScorePart {
    /// `None` stands for all word beginnings, pairs and trigger phrases together.
    pub word: Option<String>,
    pub name: f32,
    pub triggers: f32,
    pub description: f32,
    /// With its headings.
    pub body: f32,
}

impl Query {
    pub(crate) fn terms(&self, postings: &Postings) -> Vec<QueryTerm> {
        let terms = self.features.iter().filter_map(|feature| {
            Some(QueryTerm {
                word: feature.word()?.to_owned(),
                implied: !feature.is_typed(),
                found_in: feature.postings(postings).len(),
            })
        });
        terms.collect()
    }

    /// What the score of one document is made of.
    pub(crate) fn parts(
        &self,
        lengths: &[Lengths],
        postings: &Postings,
        document: usize,
    ) -> Vec<ScorePart> {
        let averages = SearchField::ALL.map(|field| average_length(lengths, field));
        let scale = self.scale(lengths.len(), postings);
        let mut parts = Vec::new();
        let mut phrasing = [0.0; 4];

        for feature in &self.features {
            let list = feature.postings(postings);
            let Some(posting) = list
                .iter()
                .find(|posting| posting.document as usize == document)
            else {
                continue;
            };

            let worth = feature.weight * rarity(list, lengths.len() as f32) / scale;
            let frequencies = frequencies(posting.counts, &lengths[document], &averages);
            let total: f32 = frequencies.iter().sum();
            let gains = frequencies.map(|part| worth * saturated(total) * part / total);

            match feature.word() {
                Some(word) => parts.push(ScorePart::new(Some(word.to_owned()), gains)),
                None => phrasing = std::array::from_fn(|field| phrasing[field] + gains[field]),
            }
        }

        parts.push(ScorePart::new(None, phrasing));
        parts
    }
}

impl ScorePart {
    fn new(word: Option<String>, [name, triggers, description, body]: [f32; 4]) -> Self {
        Self {
            word,
            name,
            triggers,
            description,
            body,
        }
    }

    pub(crate) fn by_field(&self) -> [f32; 4] {
        [self.name, self.triggers, self.description, self.body]
    }
}
