//! How postings are stored: in shards, by their feature's hash, at eight bytes each.
//!
//! From the top, a posting has 28 bits of that hash, 20 of its skill's number and 16 of counts.

use crate::text::rank::Posting;

const COUNT_BITS: u32 = 16;
const SKILL_BITS: u32 = 20;
const FEATURE_SHIFT: u32 = COUNT_BITS + SKILL_BITS;
const SKILL_MASK: u64 = (MOST_SKILLS as u64 - 1) << COUNT_BITS;

/// How many skills a posting can tell apart.
pub(super) const MOST_SKILLS: usize = 1 << SKILL_BITS;

/// The number of the shard that holds a feature's postings. `shard_count` is a power of two.
pub(super) fn shard_of(feature: u64, shard_count: usize) -> usize {
    feature as usize & (shard_count - 1)
}

pub(super) fn encode(feature: u64, skill_number: usize, counts: u16) -> [u8; 8] {
    let feature_bits = feature >> FEATURE_SHIFT << FEATURE_SHIFT;
    let skill_bits = (skill_number as u64) << COUNT_BITS;

    (feature_bits | skill_bits | u64::from(counts)).to_le_bytes()
}

/// The postings of one feature, out of a shard that holds those of many.
pub(super) fn decode(shard: &[u8], feature: u64) -> Vec<Posting> {
    let encoded = shard.as_chunks::<8>().0;

    encoded
        .iter()
        .map(|bytes| u64::from_le_bytes(*bytes))
        .filter(|bits| bits >> FEATURE_SHIFT == feature >> FEATURE_SHIFT)
        .map(|bits| Posting {
            document: skill_of(bits),
            counts: bits as u16,
        })
        .collect()
}

/// Gives each posting its skill's new number, and drops those of skills that have none.
pub(super) fn renumber(shard: &mut Vec<u8>, numbers: &[Option<u32>]) {
    let encoded = shard.as_chunks_mut::<8>().0;

    let mut kept = 0;
    for index in 0..encoded.len() {
        let bits = u64::from_le_bytes(encoded[index]);
        if let Some(Some(number)) = numbers.get(skill_of(bits) as usize) {
            let skill_bits = u64::from(*number) << COUNT_BITS;
            encoded[kept] = (bits & !SKILL_MASK | skill_bits).to_le_bytes();
            kept += 1;
        }
    }

    shard.truncate(kept * size_of::<u64>());
}

fn skill_of(bits: u64) -> u32 {
    ((bits & SKILL_MASK) >> COUNT_BITS) as u32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_largest_values_read_back() {
        let shard = encode(u64::MAX, MOST_SKILLS - 1, u16::MAX);

        let postings = decode(&shard, u64::MAX);

        assert_eq!(postings[0].document as usize, MOST_SKILLS - 1);
        assert_eq!(postings[0].counts, u16::MAX);
    }

    #[test]
    fn the_postings_of_other_features_are_passed_over() {
        let shard = [encode(1 << 40, 7, 1), encode(1 << 50, 8, 1)].concat();

        let postings = decode(&shard, 1 << 50);

        assert_eq!(postings.len(), 1);
        assert_eq!(postings[0].document, 8);
    }
}
