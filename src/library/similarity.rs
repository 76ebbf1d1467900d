//! Finding the skill whose description is most like each one's.

use std::collections::HashMap;

use rayon::prelude::*;

use crate::model::skill::Skill;
use crate::text::terms::Analyser;

const MOST_TERMS: usize = 200;
/// Comparing each skill with all that share a term with it would take quadratic time.
const MOST_CANDIDATES: usize = 200;

/// The most similar other skill. One that shares no term with another is its own, at 0.
#[derive(Clone, Copy)]
pub(super) struct NearestSkill {
    pub position: usize,
    /// The cosine between the weighted terms of the two, from 0 to 1.
    pub likeness: f32,
}

/// The terms of all descriptions. A skill is known by its position.
#[derive(Default)]
struct Descriptions {
    /// Each skill's stems, sorted.
    stems: Vec<Vec<u64>>,
    /// The skills that have each stem.
    holders: HashMap<u64, Vec<usize>>,
    /// The length of each skill's vector of weights.
    norms: Vec<f32>,
}

/// One for each of `skills`, in their order.
pub(super) fn nearest(skills: &[&Skill]) -> Vec<NearestSkill> {
    let descriptions = Descriptions::new(skills);

    (0..skills.len())
        .into_par_iter()
        .map(|position| descriptions.nearest_to(position))
        .collect()
}

impl Descriptions {
    fn new(skills: &[&Skill]) -> Self {
        let mut analyser = Analyser::default();
        let mut descriptions = Self::default();

        for (position, skill) in skills.iter().enumerate() {
            let stems = distinct_stems(&mut analyser, &skill.description);
            for stem in &stems {
                descriptions
                    .holders
                    .entry(*stem)
                    .or_default()
                    .push(position);
            }
            descriptions.stems.push(stems);
        }

        descriptions.norms = descriptions
            .stems
            .iter()
            .map(|stems| descriptions.sum_of_squares(stems.iter()).sqrt())
            .collect();
        descriptions
    }

    fn nearest_to(&self, position: usize) -> NearestSkill {
        let itself = NearestSkill {
            position,
            likeness: 0.0,
        };

        self.candidates_for(position)
            .map(|other| NearestSkill {
                position: other,
                likeness: self.cosine(position, other),
            })
            .max_by(|one, other| one.likeness.total_cmp(&other.likeness))
            .unwrap_or(itself)
    }

    /// The other skills that share a term with this one, starting with its rarest terms.
    fn candidates_for(&self, position: usize) -> impl Iterator<Item = usize> {
        let mut groups: Vec<&Vec<usize>> = self.stems[position]
            .iter()
            .map(|stem| &self.holders[stem])
            .filter(|holders| holders.len() > 1)
            .collect();
        groups.sort_by_key(|holders| holders.len());

        groups
            .into_iter()
            .flatten()
            .copied()
            .filter(move |other| *other != position)
            .take(MOST_CANDIDATES)
    }

    fn cosine(&self, one: usize, other: usize) -> f32 {
        let shared = self.stems[one]
            .iter()
            .filter(|stem| self.stems[other].binary_search(stem).is_ok());

        (self.sum_of_squares(shared) / (self.norms[one] * self.norms[other])).min(1.0)
    }

    fn sum_of_squares<'s>(&self, stems: impl Iterator<Item = &'s u64>) -> f32 {
        stems.map(|stem| self.weight(*stem).powi(2)).sum()
    }

    /// The fewer skills have a stem, the more it weighs.
    fn weight(&self, stem: u64) -> f32 {
        (1.0 + self.stems.len() as f32 / self.holders[&stem].len() as f32).ln()
    }
}

fn distinct_stems(analyser: &mut Analyser, text: &str) -> Vec<u64> {
    let terms = analyser.terms(text, MOST_TERMS);
    let mut stems: Vec<u64> = terms.iter().map(|term| term.stem).collect();

    stems.sort_unstable();
    stems.dedup();
    stems
}

#[cfg(test)]
mod tests {
    use super::*;

    fn nearest_among(descriptions: [&str; 3]) -> Vec<NearestSkill> {
        let skills = descriptions.map(|description| Skill {
            description: description.to_owned(),
            ..Skill::default()
        });
        nearest(&skills.each_ref())
    }

    #[test]
    fn the_nearest_skill_shares_the_most_terms() {
        let found = nearest_among(["Draw pixel sprites", "Draw charts", "Pixel sprites"]);

        assert_eq!(found[0].position, 2);
    }

    #[test]
    fn a_skill_that_shares_no_term_is_like_no_other() {
        let found = nearest_among(["Refund invoices", "Draw charts", "Draw sprites"]);

        assert_eq!(found[0].likeness, 0.0);
    }
}
