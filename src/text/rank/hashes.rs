//! One hash for several terms in a row. The seeds keep a pair and a phrase of the same words apart.

use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::text::terms::Term;

/// For two neighbours anywhere in a text.
pub(super) fn pair(terms: &[Term]) -> u64 {
    combined(1, terms)
}

/// For a whole trigger phrase.
pub(super) fn phrase(terms: &[Term]) -> u64 {
    combined(2, terms)
}

fn combined(seed: u64, terms: &[Term]) -> u64 {
    terms.iter().fold(seed, |hash, term| {
        xxh3_64_with_seed(&term.stem.to_le_bytes(), hash)
    })
}
