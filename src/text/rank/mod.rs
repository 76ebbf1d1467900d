//! BM25F ranking, shared by skill recall, memory search and the choice of persona.
//!
//! Only whole words make a document a match. Word beginnings, word pairs and whole trigger
//! phrases then help to order the matches.

mod document;

use std::collections::HashMap;

pub(crate) use self::document::{Analysed, Depth, SearchFields, analyse};
use super::terms::{Analyser, Term};
use super::tokens;

/// The number of terms in the name, the triggers, the description and the body.
pub(crate) type Lengths = [u16; 4];

const FIELD_WEIGHTS: [f32; 4] = [3.0, 2.5, 1.0, 0.1];
/// The shift and mask of each field's count within [`Posting::counts`].
const PACKING: [(u16, u16); 4] = [(14, 3), (11, 7), (8, 7), (0, 255)];
const NAME: usize = 0;
const TRIGGERS: usize = 1;
const DESCRIPTION: usize = 2;
const BODY: usize = 3;
const SATURATION: f32 = 1.5;
/// How far each field's length counts against it. A long description is mostly a thorough one.
const LENGTH_BIASES: [f32; 4] = [1.0, 0.5, 0.5, 0.75];
/// A word that only a body uses makes it less common than one that describes a document.
const BODY_SHARE_OF_FREQUENCY: f32 = 0.4;
const ROOT_WEIGHT: f32 = 0.4;
const PAIR_WEIGHT: f32 = 0.4;
const PHRASE_WEIGHT: f32 = 1.2;
/// Most pairs of Han characters straddle two words, so a pair makes a query only this much
/// longer, and less still if no document has it.
const PAIR_SHARE: f32 = 0.5;
const STRAY_PAIR_SHARE: f32 = 0.15;
const LONGEST_PHRASE: usize = 4;
const LONGEST_QUERY: usize = 200;
/// The strength from which a match is offered unasked.
const CONFIDENT: f32 = 1.42;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Posting {
    pub document: u32,
    pub counts: u16,
}

#[derive(Clone, Debug)]
pub(crate) struct Hit {
    pub document: usize,
    pub score: f32,
    pub confident: bool,
    /// The query's words that earned it, the weightiest first.
    pub words: Vec<String>,
}

pub(crate) struct Query {
    features: Vec<Feature>,
}

struct Feature {
    hash: u64,
    weight: f32,
    /// Only for a whole word.
    word: Option<String>,
}

pub(crate) fn add_counts(one: u16, other: u16) -> u16 {
    PACKING
        .iter()
        .map(|(shift, most)| ((one >> shift & most) + (other >> shift & most)).min(*most) << shift)
        .sum()
}

/// Ranks a few documents without an index.
pub(crate) fn among(documents: &[SearchFields<'_>], text: &str) -> Vec<Hit> {
    let (query, mut analyser) = (Query::new(text), Analyser::default());
    let mut postings: HashMap<u64, Vec<Posting>> =
        query.hashes().map(|hash| (hash, Vec::new())).collect();
    let mut lengths = Vec::with_capacity(documents.len());
    for (document, fields) in (0..).zip(documents) {
        let analysed = analyse(
            &mut analyser,
            *fields,
            Depth {
                words: 2000,
                phrasing: 200,
            },
        );
        lengths.push(analysed.lengths);
        for (hash, counts) in analysed.features {
            postings
                .entry(hash)
                .and_modify(|list| list.push(Posting { document, counts }));
        }
    }
    query.rank(&lengths, &postings, usize::MAX)
}

impl Query {
    pub(crate) fn new(text: &str) -> Self {
        let mut words: Vec<(Term, String)> = Vec::new();
        Analyser::default().each(text, LONGEST_QUERY, |term, word| {
            words.push((term, word.to_lowercase()))
        });
        let terms: Vec<Term> = words.iter().map(|(term, _)| *term).collect();
        let mut features = weighted(
            words
                .into_iter()
                .map(|(term, word)| (term.stem, Some(word))),
            1.0,
        );
        features.extend(weighted(
            terms.iter().filter_map(|term| Some((term.root?, None))),
            ROOT_WEIGHT,
        ));
        features.extend(weighted(
            terms.windows(2).map(|pair| (combined(PAIR, pair), None)),
            PAIR_WEIGHT,
        ));
        for length in 1..=LONGEST_PHRASE {
            features.extend(weighted(
                terms
                    .windows(length)
                    .map(|run| (combined(PHRASE, run), None)),
                PHRASE_WEIGHT,
            ));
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
        let total = lengths.len() as f32;
        let average = [0, 1, 2, 3].map(|field| {
            let present = lengths
                .iter()
                .map(|it| f32::from(it[field]))
                .filter(|length| *length > 0.0);
            let (sum, count) = present.fold((0.0, 0.0), |(sum, count), length| {
                (sum + length, count + 1.0)
            });
            sum / f32::max(count, 1.0)
        });
        let mut scores = vec![0.0; lengths.len()];
        let mut earned: Vec<(u32, f32, usize)> = Vec::new();
        for (index, feature) in self.features.iter().enumerate() {
            let list = postings.get(&feature.hash).map_or(&[][..], Vec::as_slice);
            let in_body_only = |posting: &Posting| posting.counts <= PACKING[BODY].1;
            let frequency: f32 = list
                .iter()
                .map(|it| {
                    if in_body_only(it) {
                        BODY_SHARE_OF_FREQUENCY
                    } else {
                        1.0
                    }
                })
                .sum();
            let rarity = (1.0 + (total - frequency + 0.5) / (frequency + 0.5)).ln();
            for posting in list {
                let Some(length) = lengths.get(posting.document as usize) else {
                    continue;
                };
                let gain = feature.weight * rarity * saturated(posting.counts, length, &average);
                scores[posting.document as usize] += gain;
                earned.extend(
                    feature
                        .word
                        .as_ref()
                        .map(|_| (posting.document, gain, index)),
                );
            }
        }
        earned.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)).then(a.2.cmp(&b.2)));
        let mut matched: Vec<&[(u32, f32, usize)]> = earned.chunk_by(|a, b| a.0 == b.0).collect();
        matched.sort_by(|a, b| scores[b[0].0 as usize].total_cmp(&scores[a[0].0 as usize]));
        // About the rarity of a word that one document has. Among few, that proves less.
        let scale = (1.6 + total / 1.5).ln() * self.norm(postings);
        let hit = |gains: &&[(u32, f32, usize)]| {
            let (document, best) = (gains[0].0 as usize, gains[0].1);
            let telling = gains
                .iter()
                .filter(|(_, gain, _)| *gain * 5.0 >= best)
                .take(5);
            let words = telling
                .filter_map(|(.., index)| self.features[*index].word.clone())
                .collect();
            let score = scores[document] / scale;
            Hit {
                document,
                score,
                confident: score >= CONFIDENT,
                words,
            }
        };
        matched.iter().take(most).map(hit).collect()
    }

    /// Puts scores on one scale, whatever the query's length.
    fn norm(&self, postings: &HashMap<u64, Vec<Posting>>) -> f32 {
        let (mut weight, mut length) = (0.0, 0.0);
        for feature in &self.features {
            let Some(word) = &feature.word else { continue };
            let is_known = postings
                .get(&feature.hash)
                .is_some_and(|list| !list.is_empty());
            let share = match (word.starts_with(tokens::is_han), is_known) {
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

fn saturated(counts: u16, length: &Lengths, average: &[f32; 4]) -> f32 {
    let weighted = |field: usize| {
        let (shift, most) = PACKING[field];
        let relative_length = if average[field] > 0.0 {
            f32::from(length[field]) / average[field]
        } else {
            1.0
        };
        FIELD_WEIGHTS[field] * f32::from(counts >> shift & most)
            / (1.0 + LENGTH_BIASES[field] * (relative_length - 1.0)).max(f32::EPSILON)
    };
    let frequency: f32 = (0..4).map(weighted).sum();
    frequency * (SATURATION + 1.0) / (frequency + SATURATION)
}

/// A request tends to say what it wants first, and to repeat what matters.
fn weighted(features: impl Iterator<Item = (u64, Option<String>)>, weight: f32) -> Vec<Feature> {
    let mut distinct: Vec<(Feature, f32)> = Vec::new();
    for (position, (hash, word)) in features.enumerate() {
        match distinct.iter_mut().find(|(known, _)| known.hash == hash) {
            Some((_, count)) => *count += 1.0,
            None => distinct.push((
                Feature {
                    hash,
                    weight: weight * (1.0 + 6.0 / (6.0 + position as f32)),
                    word,
                },
                1.0,
            )),
        }
    }
    distinct
        .into_iter()
        .map(|(it, count)| Feature {
            weight: it.weight * (1.0 + 0.5 * count.ln()),
            ..it
        })
        .collect()
}

/// Seeds that keep a pair and a phrase of the same words apart.
const PAIR: u64 = 1;
const PHRASE: u64 = 2;

fn combined(seed: u64, terms: &[Term]) -> u64 {
    terms.iter().fold(seed, |hash, term| {
        xxhash_rust::xxh3::xxh3_64_with_seed(&term.stem.to_le_bytes(), hash)
    })
}
