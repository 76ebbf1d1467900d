//! Ranking the skills for a task.

use anyhow::{Context, Result};
use serde::Serialize;

use super::index::RecallIndex;
use super::learned::LearnedTriggers;
use crate::model::skill::Layer;
use crate::project::snapshot::Snapshot;
use crate::text::rank::{Hit, Query};

/// A match that scores less than this share of the best one is never confident.
const SHARE_OF_BEST: f32 = 0.5;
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
}

impl<'s> Recall<'s> {
    /// Builds the index unless the cache has it.
    pub(crate) fn open(snapshot: &'s Snapshot<'s>) -> Result<Self> {
        Ok(Self {
            snapshot,
            learned: LearnedTriggers::load(snapshot.root),
            index: RecallIndex::open(snapshot)?,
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
        let query = Query::new(task);
        if let Some(matches) = self.try_ranking(&query, most) {
            return Ok(matches);
        }

        log::debug!("a part of the cached recall index is damaged");
        self.index = RecallIndex::build(self.snapshot)?;
        self.try_ranking(&query, most)
            .context("the recall index can't be built; report this as a bug")
    }

    /// A configured limit of 0 turns off only the hook's suggestions.
    fn confident_limit(&self) -> usize {
        match self.snapshot.config.recall.limit {
            0 => DEFAULT_CONFIDENT_LIMIT,
            limit => limit,
        }
    }

    /// `None` if the index is damaged.
    fn try_ranking(&mut self, query: &Query, most: usize) -> Option<Vec<SkillMatch>> {
        let mut postings = self.index.postings(query.hashes())?;
        if !self.learned.is_empty() {
            let numbers = self.index.numbers_by_name()?;
            self.learned.add_to(&mut postings, &numbers);
        }

        let hits = query.rank(&self.index.lengths()?, &postings, most);
        let best_score = hits.first().map_or(0.0, |hit| hit.score);

        hits.into_iter()
            .map(|hit| self.match_of(hit, best_score))
            .collect()
    }

    fn match_of(&mut self, hit: Hit, best_score: f32) -> Option<SkillMatch> {
        let skill = self.index.skill(hit.document)?;
        let score = (f64::from(hit.score) * 1000.0).round() / 1000.0;
        let confident = hit.confident && hit.score >= best_score * SHARE_OF_BEST;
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
