//! The arithmetic of BM25F: what one feature is worth in one document.

use std::collections::HashMap;

use super::field::{Lengths, SearchField};

const SATURATION: f32 = 1.5;
/// A word that only a body uses makes it less common than one that describes a document.
const BODY_SHARE_OF_FREQUENCY: f32 = 0.4;

/// One document's use of a feature.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Posting {
    pub document: u32,
    /// How often each field has the feature, packed into one number.
    pub counts: u16,
}

/// The documents that have each feature, by the feature's hash.
pub(crate) type Postings = HashMap<u64, Vec<Posting>>;

/// Among the documents that have the field.
pub(super) fn average_length(documents: &[Lengths], field: SearchField) -> f32 {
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

pub(super) fn is_in_body_only(counts: u16) -> bool {
    SearchField::Body.unpack(counts) == counts
}

/// The inverse document frequency of a feature among `total` documents.
pub(super) fn rarity(postings: &[Posting], total: f32) -> f32 {
    let mut frequency: f32 = 0.0;
    for posting in postings {
        frequency += if is_in_body_only(posting.counts) {
            BODY_SHARE_OF_FREQUENCY
        } else {
            1.0
        };
    }

    (1.0 + (total - frequency + 0.5) / (frequency + 0.5)).ln()
}

/// How often each field of a document has a feature, by the field's weight and length.
pub(super) fn frequencies(counts: u16, lengths: &Lengths, averages: &[f32; 4]) -> [f32; 4] {
    SearchField::ALL.map(|field| {
        let average = averages[field as usize];
        let relative_length = if average > 0.0 {
            f32::from(lengths[field as usize]) / average
        } else {
            1.0
        };
        let penalty = (1.0 + field.length_bias() * (relative_length - 1.0)).max(f32::EPSILON);

        field.weight() * f32::from(field.unpack(counts)) / penalty
    })
}

/// Each further use of a feature adds less.
pub(super) fn saturated(frequency: f32) -> f32 {
    frequency * (SATURATION + 1.0) / (frequency + SATURATION)
}
