//! The scoring of documents against a query.

use super::bm25::{
    Posting, Postings, average_length, frequencies, is_in_body_only, rarity, saturated,
};
use super::field::{Lengths, SearchField};
use super::query::{FeatureKind, Query};

const MOST_WORDS_OF_A_HIT: usize = 5;
/// The score from which a match is offered unasked. Skills have a rule of their own.
const CONFIDENT: f32 = 1.42;

/// A document that shares a word with the query.
#[derive(Clone, Debug)]
pub(crate) struct Hit {
    pub document: usize,
    pub score: f32,
    pub confident: bool,
    /// The query has one of its triggers whole, or is bare keywords that all describe it.
    pub is_called: bool,
    /// How many of the query's words it has.
    pub shared_words: usize,
    /// The query's words that earned it, the weightiest first.
    pub words: Vec<String>,
}

/// What one whole word of the query adds to one document's score.
struct WordGain {
    document: u32,
    gain: f32,
    /// Its place in the query's features.
    feature: usize,
    is_in_body_only: bool,
}

impl Query {
    /// The best `most` documents. `postings` holds the lists for [`Self::hashes`].
    pub(crate) fn rank(&self, lengths: &[Lengths], postings: &Postings, most: usize) -> Vec<Hit> {
        let mut scores = vec![0.0; lengths.len()];
        let mut gains = self.add_scores(lengths, postings, &mut scores);
        gains.sort_unstable_by(|left, right| {
            let by_document = left.document.cmp(&right.document);
            by_document
                .then(right.gain.total_cmp(&left.gain))
                .then(left.feature.cmp(&right.feature))
        });

        let score_of = |gains: &[WordGain]| scores[gains[0].document as usize];
        let mut matched: Vec<&[WordGain]> = gains
            .chunk_by(|left, right| left.document == right.document)
            .collect();
        matched.sort_by(|left, right| score_of(right).total_cmp(&score_of(left)));

        let scale = self.scale(lengths.len(), postings);

        matched
            .iter()
            .take(most)
            .map(|gains| self.hit(gains, score_of(gains) / scale, postings))
            .collect()
    }

    /// Adds every feature's gain to `scores`, and returns those of the whole words.
    fn add_scores(
        &self,
        lengths: &[Lengths],
        postings: &Postings,
        scores: &mut [f32],
    ) -> Vec<WordGain> {
        let averages = SearchField::ALL.map(|field| average_length(lengths, field));
        let mut gains = Vec::new();

        for (index, feature) in self.features.iter().enumerate() {
            let Some(list) = postings.get(&feature.hash) else {
                continue;
            };
            let rarity = rarity(list, lengths.len() as f32);

            for &Posting { document, counts } in list {
                let Some(length) = lengths.get(document as usize) else {
                    continue;
                };

                let frequency = frequencies(counts, length, &averages).iter().sum();
                let gain = feature.weight * rarity * saturated(frequency);
                scores[document as usize] += gain;
                if feature.word().is_some() {
                    gains.push(WordGain {
                        document,
                        gain,
                        feature: index,
                        is_in_body_only: is_in_body_only(counts),
                    });
                }
            }
        }

        gains
    }

    /// `gains` are those of one document, the largest first.
    fn hit(&self, gains: &[WordGain], score: f32, postings: &Postings) -> Hit {
        let best = &gains[0];
        let words = gains
            .iter()
            .filter(|word| word.gain * 5.0 >= best.gain)
            .take(MOST_WORDS_OF_A_HIT)
            .filter_map(|word| self.features[word.feature].word());

        Hit {
            document: best.document as usize,
            score,
            confident: score >= CONFIDENT,
            is_called: self.is_keywords_of(gains) || self.has_trigger_of(best.document, postings),
            shared_words: gains.len(),
            words: words.map(str::to_owned).collect(),
        }
    }

    fn is_keywords_of(&self, gains: &[WordGain]) -> bool {
        let describing = gains
            .iter()
            .filter(|word| !word.is_in_body_only && self.features[word.feature].is_typed());

        self.is_bare && describing.count() == self.typed().count()
    }

    fn has_trigger_of(&self, document: u32, postings: &Postings) -> bool {
        self.features
            .iter()
            .filter(|feature| feature.kind == FeatureKind::Trigger)
            .flat_map(|feature| feature.postings(postings))
            .any(|posting| posting.document == document)
    }
}
