//! Ranking the skills for a task.

use anyhow::{Context, Result};
use serde::Serialize;

use super::explanation::Explanation;
use super::glossary::Glossary;
use super::index::RecallIndex;
use super::learned::LearnedTriggers;

use super::ranking::{Candidate, Lookup, Ranking, Reading};
use super::surroundings::Surroundings;
use super::{pasted_error, remarks};
use crate::model::skill::Layer;
use crate::project::snapshot::Snapshot;
use crate::text::rank::Query;

/// In bytes. A query has its fill of terms long before this.
const LONGEST_TASK: usize = 16 * 1024;
const DEFAULT_RANKING_LIMIT: usize = 20;
const DEFAULT_CONFIDENT_LIMIT: usize = 3;

/// A skill that fits a task.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct SkillMatch {
    pub name: String,
    pub path: String,
    pub score: f64,
    /// It fits well enough to be offered unasked.
    pub confident: bool,
    pub layer: Layer,
    /// The task's words that matched.
    pub words: Vec<String>,
}

/// Which matches a search returns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Breadth {
    Confident,
    All,
}

/// The skills of a project, ready to be searched. Isolated skills are never among them.
pub(crate) struct Recall<'s> {
    pub(super) snapshot: &'s Snapshot<'s>,
    index: RecallIndex,
    learned: LearnedTriggers,
    glossary: Glossary,
    surroundings: Surroundings,
}

impl<'s> Recall<'s> {
    /// Builds the index unless the cache has it.
    pub(crate) fn open(snapshot: &'s Snapshot<'s>) -> Result<Self> {
        Ok(Self {
            snapshot,
            learned: LearnedTriggers::load(snapshot.root),
            index: RecallIndex::open(snapshot)?,
            glossary: Glossary::load(snapshot.tree),
            surroundings: Surroundings::default(),
        })
    }

    pub(crate) fn amid(self, surroundings: Surroundings) -> Self {
        Self {
            surroundings,
            ..self
        }
    }

    /// What can't be used of the project's terms.
    pub(crate) fn problems(&self) -> &[String] {
        &self.glossary.problems
    }

    /// How the best matches came by their scores, whether they are offered or not.
    pub(crate) fn explain(&mut self, task: &str, limit: Option<usize>) -> Result<Explanation> {
        let most = limit.unwrap_or(self.confident_limit());

        self.healing(|recall| {
            let ranking = recall.ranking(task, most)?;
            let mut matches = Vec::new();
            for candidate in &ranking.candidates {
                let skill = recall.index.skill(candidate.hit.document)?;
                matches.push(ranking.explain(candidate, skill.name));
            }

            Some(Explanation {
                readings: ranking.terms(),
                remarks: ranking.remarks,
                matches,
            })
        })
    }

    /// A search that the user asked for, with a default for `limit`.
    pub(crate) fn search(
        &mut self,
        task: &str,
        breadth: Breadth,
        limit: Option<usize>,
    ) -> Result<Vec<SkillMatch>> {
        match breadth {
            Breadth::All => self.ranked(task, limit.unwrap_or(DEFAULT_RANKING_LIMIT)),
            Breadth::Confident => self.confident(task, limit.unwrap_or(self.confident_limit())),
        }
    }

    /// The confident ones among the best `most` matches.
    pub(crate) fn confident(&mut self, task: &str, most: usize) -> Result<Vec<SkillMatch>> {
        let mut matches = self.ranked(task, most)?;
        matches.retain(|found| found.confident);
        Ok(matches)
    }

    /// The best `most` matches, confident or not.
    pub(super) fn ranked(&mut self, task: &str, most: usize) -> Result<Vec<SkillMatch>> {
        self.healing(|recall| {
            let candidates = recall.ranking(task, most)?.candidates.into_iter();
            candidates
                .map(|candidate| recall.match_of(candidate))
                .collect()
        })
    }

    /// `search` gives `None` if the index is damaged, and then runs again on a new one.
    fn healing<T>(&mut self, search: impl Fn(&mut Self) -> Option<T>) -> Result<T> {
        if let Some(found) = search(self) {
            return Ok(found);
        }

        log::debug!("a part of the cached recall index is damaged");
        self.index = RecallIndex::build(self.snapshot)?;
        search(self).context("the recall index can't be built; report this as a bug")
    }

    /// A configured limit of 0 turns off only the hook's suggestions.
    fn confident_limit(&self) -> usize {
        match self.snapshot.config.recall.limit {
            0 => DEFAULT_CONFIDENT_LIMIT,
            limit => limit,
        }
    }

    /// `None` if the index is damaged.
    fn ranking(&mut self, task: &str, most: usize) -> Option<Ranking> {
        let task = &task[..task.floor_char_boundary(LONGEST_TASK)];
        let clauses = remarks::separate(task);
        let mut ranking = Ranking {
            lengths: self.index.lengths()?,
            remarks: clauses.remarks,
            ..Ranking::default()
        };

        for (reading, lookup) in self.readings(&clauses.request)? {
            ranking.add(reading, lookup, most);
        }

        if ranking.has_near_miss() {
            for text in self.surroundings.texts() {
                for (_, lookup) in self.readings(&text)? {
                    ranking.support(&lookup);
                }
            }
        }

        if !ranking.has_offer() && pasted_error::is_in(task) {
            log::debug!("the task looks like a pasted error");
            let lookup = self.look_up(Query::new(pasted_error::TASK))?;
            ranking.add(Reading::PastedError, lookup, most);
        }

        ranking.candidates.truncate(most);
        Some(ranking)
    }

    /// `text` as typed, and in English if it has Chinese terms.
    fn readings(&mut self, text: &str) -> Option<Vec<(Reading, Lookup)>> {
        let mut readings = vec![(Reading::Typed, self.look_up(self.glossary.query(text))?)];

        if let Some(query) = self.glossary.translated_query(text) {
            readings.push((Reading::Translated, self.look_up(query)?));
        }
        Some(readings)
    }

    fn look_up(&mut self, query: Query) -> Option<Lookup> {
        let mut postings = self.index.postings(query.hashes())?;
        if !self.learned.is_empty() {
            let numbers = self.index.numbers_by_name()?;
            self.learned.add_to(&mut postings, &numbers);
        }

        Some(Lookup { query, postings })
    }

    fn match_of(&mut self, candidate: Candidate) -> Option<SkillMatch> {
        let confident = candidate.is_confident();
        let hit = candidate.hit;
        let skill = self.index.skill(hit.document)?;
        let score = (f64::from(hit.score) * 1000.0).round() / 1000.0;
        log::debug!("`{}` scores {score}; confident: {confident}", skill.name);

        Some(SkillMatch {
            name: skill.name,
            path: skill.path,
            score,
            confident,
            layer: skill.layer,
            words: hit.words,
        })
    }
}
