//! A request as weighted features.

use super::bm25::{Posting, Postings};
use super::field::SearchField;
use super::hashes;
use crate::text::script;
use crate::text::terms::{Analyser, Term};

const WORD_WEIGHT: f32 = 1.0;
const ROOT_WEIGHT: f32 = 0.4;
const PAIR_WEIGHT: f32 = 0.4;
const PHRASE_WEIGHT: f32 = 1.2;
/// As much as a request's first word, since shorthand is rarely beside the point.
const IMPLIED_WEIGHT: f32 = 2.0;
/// An implied word says again what a typed one said, so it makes a query only this much longer,
/// and not at all if no document has it.
const IMPLIED_SHARE: f32 = 0.3;
/// Most pairs of Han characters straddle two words, so a pair makes a query only this much
/// longer, and less still if no document has it.
const PAIR_SHARE: f32 = 0.5;
const STRAY_PAIR_SHARE: f32 = 0.15;
const LONGEST_PHRASE: usize = 4;
const LONGEST_QUERY: usize = 200;

/// The words, roots, pairs and phrases of a request.
pub(crate) struct Query {
    pub(super) features: Vec<Feature>,
    /// No word was left out as too common, so it is no sentence.
    pub(super) is_bare: bool,
}

pub(super) struct Feature {
    pub hash: u64,
    pub weight: f32,
    pub kind: FeatureKind,
    occurrences: f32,
}

#[derive(Clone, PartialEq, Eq)]
pub(super) enum FeatureKind {
    Typed(String),
    /// A word that the request's shorthand stands for.
    Implied(String),
    /// The beginning of a word, or two words in a row.
    Phrasing,
    /// Words in a row that may be a whole trigger phrase.
    Trigger,
}

impl Query {
    pub(crate) fn new(text: &str) -> Self {
        Self::of_words(text, |_| true)
    }

    /// For a prompt, which is full of small numbers and stray letters. `implied` are the phrases
    /// that its shorthand stands for.
    pub(crate) fn of_prompt(text: &str, implied: &[&str]) -> Self {
        let mut query = Self::of_words(text, |word| !is_scrap(word));

        let mut analyser = Analyser::default();
        for phrase in implied.iter().take(LONGEST_QUERY) {
            query.imply(&words_of(&mut analyser, phrase));
        }
        query
    }

    fn of_words(text: &str, is_wanted: impl Fn(&str) -> bool) -> Self {
        let mut words = words_of(&mut Analyser::default(), text);
        words.retain(|(_, word)| is_wanted(word));
        let terms: Vec<Term> = words.iter().map(|(term, _)| *term).collect();

        let typed = words
            .iter()
            .map(|(term, word)| (term.stem, FeatureKind::Typed(word.to_lowercase())));
        let roots = terms
            .iter()
            .filter_map(|term| Some((term.root?, FeatureKind::Phrasing)));
        let pairs = terms
            .windows(2)
            .map(|pair| (hashes::pair(pair), FeatureKind::Phrasing));

        let mut features = weighted(typed, WORD_WEIGHT);
        features.extend(weighted(roots, ROOT_WEIGHT));
        features.extend(weighted(pairs, PAIR_WEIGHT));
        for length in 1..=LONGEST_PHRASE {
            let phrases = terms
                .windows(length)
                .map(|run| (hashes::phrase(run), FeatureKind::Trigger));
            features.extend(weighted(phrases, PHRASE_WEIGHT));
        }

        Self {
            features,
            is_bare: text.split_whitespace().nth(terms.len()).is_none(),
        }
    }

    fn imply(&mut self, words: &[(Term, String)]) {
        for (term, word) in words {
            let kind = FeatureKind::Implied(word.to_lowercase());
            self.add_if_new(Feature::new(term.stem, IMPLIED_WEIGHT, kind));
        }

        for pair in words.windows(2) {
            let hash = hashes::pair(&[pair[0].0, pair[1].0]);
            let weight = IMPLIED_WEIGHT * PAIR_WEIGHT;
            self.add_if_new(Feature::new(hash, weight, FeatureKind::Phrasing));
        }
    }

    fn add_if_new(&mut self, feature: Feature) {
        if !self.hashes().any(|known| known == feature.hash) {
            self.features.push(feature);
        }
    }

    pub(crate) fn hashes(&self) -> impl Iterator<Item = u64> {
        self.features.iter().map(|feature| feature.hash)
    }

    pub(super) fn typed(&self) -> impl Iterator<Item = &Feature> {
        self.features.iter().filter(|feature| feature.is_typed())
    }

    /// How many words were typed, whether or not a document knows them.
    pub(crate) fn word_count(&self) -> f32 {
        self.typed()
            .map(|feature| if feature.is_han() { PAIR_SHARE } else { 1.0 })
            .sum()
    }

    /// How many of the typed words stand in the name of any document.
    pub(crate) fn words_from_names(&self, postings: &Postings) -> usize {
        let is_in_name = |posting: &Posting| SearchField::Name.unpack(posting.counts) > 0;

        self.typed()
            .filter(|feature| feature.postings(postings).iter().any(is_in_name))
            .count()
    }

    /// What scores are divided by, so that neither the query's length nor `documents` matters.
    pub(super) fn scale(&self, documents: usize, postings: &Postings) -> f32 {
        let mut weight = 0.0;
        let mut length = 0.0;
        for feature in &self.features {
            let share = feature.share_of_length(postings);
            weight += share * feature.weight;
            length += share;
        }
        let norm = f32::max(weight, 1.0) / f32::max(length, 1.0).sqrt();

        // About the rarity of a word that one document has. Among few, that proves less.
        (1.6 + documents as f32 / 1.5).ln() * norm
    }
}

impl Feature {
    fn new(hash: u64, weight: f32, kind: FeatureKind) -> Self {
        Self {
            hash,
            weight,
            kind,
            occurrences: 1.0,
        }
    }

    /// Only for a whole word.
    pub(super) fn word(&self) -> Option<&str> {
        match &self.kind {
            FeatureKind::Typed(word) | FeatureKind::Implied(word) => Some(word),
            FeatureKind::Phrasing | FeatureKind::Trigger => None,
        }
    }

    pub(super) fn is_typed(&self) -> bool {
        matches!(self.kind, FeatureKind::Typed(_))
    }

    pub(super) fn postings<'p>(&self, all: &'p Postings) -> &'p [Posting] {
        all.get(&self.hash).map_or(&[], Vec::as_slice)
    }

    fn is_han(&self) -> bool {
        self.word()
            .is_some_and(|word| word.starts_with(script::is_han))
    }

    fn share_of_length(&self, postings: &Postings) -> f32 {
        let is_known = !self.postings(postings).is_empty();

        match self.kind {
            FeatureKind::Typed(_) if !self.is_han() => 1.0,
            FeatureKind::Typed(_) if is_known => PAIR_SHARE,
            FeatureKind::Typed(_) => STRAY_PAIR_SHARE,
            FeatureKind::Implied(_) if is_known => IMPLIED_SHARE,
            FeatureKind::Implied(_) | FeatureKind::Phrasing | FeatureKind::Trigger => 0.0,
        }
    }
}

/// The terms of `text`, each with the word that it came from.
fn words_of(analyser: &mut Analyser, text: &str) -> Vec<(Term, String)> {
    let mut words = Vec::new();
    analyser.visit_terms(text, LONGEST_QUERY, |term, word| {
        words.push((term, word.to_owned()));
    });
    words
}

/// A small number or a stray letter says nothing of a task's topic. `404` and `C` do.
fn is_scrap(word: &str) -> bool {
    matches!(word.as_bytes(), [b'a'..=b'z' | b'0'..=b'9'] | [b'0'..=b'9', b'0'..=b'9'])
}

/// Each hash once. A request tends to say what it wants first, and to repeat what matters.
fn weighted(found: impl Iterator<Item = (u64, FeatureKind)>, weight: f32) -> Vec<Feature> {
    let mut features: Vec<Feature> = Vec::new();
    for (position, (hash, kind)) in found.enumerate() {
        match features.iter_mut().find(|known| known.hash == hash) {
            Some(known) => known.occurrences += 1.0,
            None => {
                let earliness = 1.0 + 6.0 / (6.0 + position as f32);
                features.push(Feature::new(hash, weight * earliness, kind));
            }
        }
    }

    for feature in &mut features {
        feature.weight *= 1.0 + 0.5 * feature.occurrences.ln();
    }

    features
}
