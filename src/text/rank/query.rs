//! A request as weighted features, and the scoring of documents against it.

use std::collections::HashMap;

use super::field::{Lengths, SearchField};
use super::hashes;
use crate::text::script;
use crate::text::terms::Analyser;

const SATURATION: f32 = 1.5;
/// A word that only a body uses makes it less common than one that describes a document.
const BODY_SHARE_OF_FREQUENCY: f32 = 0.4;
const WORD_WEIGHT: f32 = 1.0;
const ROOT_WEIGHT: f32 = 0.4;
const PAIR_WEIGHT: f32 = 0.4;
const PHRASE_WEIGHT: f32 = 1.2;
/// Most pairs of Han characters straddle two words, so a pair makes a query only this much
/// longer, and less still if no document has it.
const PAIR_SHARE: f32 = 0.5;
const STRAY_PAIR_SHARE: f32 = 0.15;
const LONGEST_PHRASE: usize = 4;
const LONGEST_QUERY: usize = 200;
const MOST_WORDS_OF_A_HIT: usize = 5;
/// The strength from which a match is offered unasked.
const CONFIDENT: f32 = 1.42;

/// One document's use of a feature.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Posting {
    pub document: u32,
    /// How often each field has the feature, packed into one number.
    pub counts: u16,
}

/// A document that shares a word with the query.
#[derive(Clone, Debug)]
pub(crate) struct Hit {
    pub document: usize,
    pub score: f32,
    pub confident: bool,
    /// The query's words that earned it, the weightiest first.
    pub words: Vec<String>,
}

/// The words, roots, pairs and phrases of a request.
pub(crate) struct Query {
    features: Vec<Feature>,
}

struct Feature {
    hash: u64,
    weight: f32,
    occurrences: f32,
    /// Only for a whole word.
    word: Option<String>,
}

/// What one whole word of the query adds to one document's score.
struct WordGain {
    document: u32,
    gain: f32,
    /// Its place in the query's features.
    feature: usize,
}

impl Query {
    pub(crate) fn new(text: &str) -> Self {
        let mut terms = Vec::new();
        let mut words = Vec::new();
        Analyser::default().visit_terms(text, LONGEST_QUERY, |term, word| {
            terms.push(term);
            words.push((term.stem, Some(word.to_lowercase())));
        });

        let roots = terms.iter().filter_map(|term| Some((term.root?, None)));
        let pairs = terms.windows(2).map(|pair| (hashes::pair(pair), None));

        let mut features = weighted(words.into_iter(), WORD_WEIGHT);
        features.extend(weighted(roots, ROOT_WEIGHT));
        features.extend(weighted(pairs, PAIR_WEIGHT));
        for length in 1..=LONGEST_PHRASE {
            let phrases = terms.windows(length).map(|run| (hashes::phrase(run), None));
            features.extend(weighted(phrases, PHRASE_WEIGHT));
        }

        Self { features }
    }

    pub(crate) fn hashes(&self) -> impl Iterator<Item = u64> {
        self.features.iter().map(|feature| feature.hash)
    }

    /// The best `most` documents. `postings` holds the lists for [`Self::hashes`].
    pub(crate) fn rank(
        &self,
        lengths: &[Lengths],
        postings: &HashMap<u64, Vec<Posting>>,
        most: usize,
    ) -> Vec<Hit> {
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

        // About the rarity of a word that one document has. Among few, that proves less.
        let scale = (1.6 + lengths.len() as f32 / 1.5).ln() * self.norm(postings);

        matched
            .iter()
            .take(most)
            .map(|gains| self.hit(gains, score_of(gains) / scale))
            .collect()
    }

    /// Adds every feature's gain to `scores`, and returns those of the whole words.
    fn add_scores(
        &self,
        lengths: &[Lengths],
        postings: &HashMap<u64, Vec<Posting>>,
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

                let gain = feature.weight * rarity * saturated(counts, length, &averages);
                scores[document as usize] += gain;
                if feature.word.is_some() {
                    gains.push(WordGain {
                        document,
                        gain,
                        feature: index,
                    });
                }
            }
        }

        gains
    }

    /// `gains` are those of one document, the largest first.
    fn hit(&self, gains: &[WordGain], score: f32) -> Hit {
        let best = &gains[0];
        let words = gains
            .iter()
            .filter(|word| word.gain * 5.0 >= best.gain)
            .take(MOST_WORDS_OF_A_HIT)
            .filter_map(|word| self.features[word.feature].word.clone());

        Hit {
            document: best.document as usize,
            score,
            confident: score >= CONFIDENT,
            words: words.collect(),
        }
    }

    /// Puts scores on one scale, whatever the query's length.
    fn norm(&self, postings: &HashMap<u64, Vec<Posting>>) -> f32 {
        let mut weight = 0.0;
        let mut length = 0.0;

        for feature in &self.features {
            let Some(word) = &feature.word else { continue };
            let is_known = postings
                .get(&feature.hash)
                .is_some_and(|list| !list.is_empty());
            let share = match (word.starts_with(script::is_han), is_known) {
                (false, _) => 1.0,
                (true, true) => PAIR_SHARE,
                (true, false) => STRAY_PAIR_SHARE,
            };

            weight += share * feature.weight;
            length += share;
        }

        f32::max(weight, 1.0) / f32::max(length, 1.0).sqrt()
    }
}

/// Each hash once. A request tends to say what it wants first, and to repeat what matters.
fn weighted(found: impl Iterator<Item = (u64, Option<String>)>, weight: f32) -> Vec<Feature> {
    let mut features: Vec<Feature> = Vec::new();
    for (position, (hash, word)) in found.enumerate() {
        match features.iter_mut().find(|known| known.hash == hash) {
            Some(known) => known.occurrences += 1.0,
            None => features.push(Feature {
                hash,
                weight: weight * (1.0 + 6.0 / (6.0 + position as f32)),
                occurrences: 1.0,
                word,
            }),
        }
    }

    for feature in &mut features {
        feature.weight *= 1.0 + 0.5 * feature.occurrences.ln();
    }

    features
}

/// Among the documents that have the field.
fn average_length(documents: &[Lengths], field: SearchField) -> f32 {
    let mut sum = 0.0;
    let mut count = 0.0;

    for lengths in documents {
        if lengths[field as usize] > 0 {
            sum += f32::from(lengths[field as usize]);
            count += 1.0;
        }
    }

    sum / f32::max(count, 1.0)
}

/// The inverse document frequency of a feature among `total` documents.
fn rarity(postings: &[Posting], total: f32) -> f32 {
    let mut frequency: f32 = 0.0;
    for posting in postings {
        let is_in_body_only = SearchField::Body.unpack(posting.counts) == posting.counts;
        frequency += if is_in_body_only {
            BODY_SHARE_OF_FREQUENCY
        } else {
            1.0
        };
    }

    (1.0 + (total - frequency + 0.5) / (frequency + 0.5)).ln()
}

/// How often a document has a feature, weighted by field. Each further use adds less.
fn saturated(counts: u16, lengths: &Lengths, averages: &[f32; 4]) -> f32 {
    let mut frequency = 0.0;

    for field in SearchField::ALL {
        let average = averages[field as usize];
        let relative_length = if average > 0.0 {
            f32::from(lengths[field as usize]) / average
        } else {
            1.0
        };
        let penalty = (1.0 + field.length_bias() * (relative_length - 1.0)).max(f32::EPSILON);

        frequency += field.weight() * f32::from(field.unpack(counts)) / penalty;
    }

    frequency * (SATURATION + 1.0) / (frequency + SATURATION)
}
