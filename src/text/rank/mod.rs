//! BM25F ranking, shared by skill recall, memory search and the choice of persona.
//!
//! Only whole words make a document a match. Word beginnings, word pairs and whole trigger
//! phrases then help to order the matches.

mod bm25;
mod document;
mod field;
mod hashes;
mod parts;
mod query;
mod scoring;

pub(crate) use self::bm25::{Posting, Postings};
pub(crate) use self::document::{Analysed, Depth, SearchFields, analyse};
pub(crate) use self::field::{Lengths, add_counts};
pub(crate) use self::parts::{QueryTerm, ScorePart};
pub(crate) use self::query::Query;
pub(crate) use self::scoring::Hit;
use super::terms::Analyser;

const DEPTH_WITHOUT_INDEX: Depth = Depth {
    words: 2000,
    phrasing: 200,
};

/// Ranks a few documents without an index.
pub(crate) fn among(documents: &[SearchFields<'_>], text: &str) -> Vec<Hit> {
    let query = Query::new(text);
    let mut analyser = Analyser::default();
    let mut postings: Postings = query.hashes().map(|hash| (hash, Vec::new())).collect();
    let mut lengths = Vec::with_capacity(documents.len());

    for (document, fields) in (0..).zip(documents) {
        let analysed = analyse(&mut analyser, *fields, DEPTH_WITHOUT_INDEX);
        lengths.push(analysed.lengths);

        for (hash, counts) in analysed.features {
            if let Some(list) = postings.get_mut(&hash) {
                list.push(Posting { document, counts });
            }
        }
    }

    query.rank(&lengths, &postings, usize::MAX)
}
