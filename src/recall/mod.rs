//! The right skills for a task, out of thousands.

pub(crate) mod evaluate;
mod profile;
pub(crate) mod revive;
mod store;

use std::collections::HashMap;

use anyhow::{Context, Result};
use serde::Serialize;

use self::store::Store;
use crate::model::skill::Layer;
use crate::project::snapshot::Snapshot;
use crate::project::{cache, usage};
use crate::text::rank::{self, Depth, Posting, Query, SearchFields};
use crate::text::terms::Analyser;

/// A match this much weaker than the best is not offered unasked, however strong it is.
const SHARE_OF_BEST: f32 = 0.5;

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Match {
    pub name: String,
    pub path: String,
    pub score: f64,
    pub confident: bool,
    pub layer: Layer,
    /// The task's words that earned it.
    pub words: Vec<String>,
}

pub(crate) struct Recall<'s> {
    snapshot: &'s Snapshot<'s>,
    store: Store,
    /// The features of the triggers that were learned here, which the stored index lacks.
    learned: Vec<(u64, Vec<(u64, u16)>)>,
}

impl<'s> Recall<'s> {
    pub(crate) fn open(snapshot: &'s Snapshot<'s>) -> Result<Self> {
        let mut analyser = Analyser::default();
        // Recall works without what was learned here. The commands that count uses name the fault.
        let usage = usage::load(snapshot.root).unwrap_or_default();
        let taught = usage
            .skills
            .into_iter()
            .filter(|(_, it)| !it.triggers.is_empty());
        let learned = taught.map(|(name, it)| {
            let analysed = rank::analyse(
                &mut analyser,
                SearchFields {
                    triggers: &it.triggers.join("\n"),
                    ..SearchFields::default()
                },
                Depth {
                    words: 50,
                    phrasing: 0,
                },
            );
            (cache::key_of(&name), analysed.features)
        });
        Ok(Self {
            snapshot,
            learned: learned.collect(),
            store: Store::open(snapshot)?,
        })
    }

    /// The best `most` matches, confident or not. Isolated skills are never among them.
    pub(crate) fn ranked(&mut self, task: &str, most: usize) -> Result<Vec<Match>> {
        let query = Query::new(task);
        if let Some(matches) = self.try_ranking(&query, most) {
            return Ok(matches);
        }
        // A part of the cache is damaged.
        self.store = Store::build(self.snapshot)?;
        self.try_ranking(&query, most)
            .context("the recall index can't be built; report this as a bug")
    }

    pub(crate) fn confident(&mut self, task: &str, most: usize) -> Result<Vec<Match>> {
        Ok(self
            .ranked(task, most)?
            .into_iter()
            .filter(|found| found.confident)
            .collect())
    }

    fn try_ranking(&mut self, query: &Query, most: usize) -> Option<Vec<Match>> {
        let mut postings = self.store.postings(query.hashes())?;
        self.add_learned(&mut postings)?;
        let hits = query.rank(&self.store.lengths()?, &postings, most);
        let best = hits.first().map_or(0.0, |hit| hit.score);
        let describe = |hit: rank::Hit| {
            let (name, path, layer) = self.store.skill(hit.document)?;
            let (score, confident) = (
                (f64::from(hit.score) * 1000.0).round() / 1000.0,
                hit.confident && hit.score >= best * SHARE_OF_BEST,
            );
            Some(Match {
                name,
                path,
                score,
                confident,
                layer,
                words: hit.words,
            })
        };
        hits.into_iter().map(describe).collect()
    }

    fn add_learned(&mut self, postings: &mut HashMap<u64, Vec<Posting>>) -> Option<()> {
        let names = if self.learned.is_empty() {
            HashMap::new()
        } else {
            self.store.names()?
        };
        for (document, features) in self
            .learned
            .iter()
            .filter_map(|(name, it)| Some((*names.get(name)?, it)))
        {
            for (hash, counts) in features {
                let Some(list) = postings.get_mut(hash) else {
                    continue;
                };
                match list.iter_mut().find(|posting| posting.document == document) {
                    Some(posting) => posting.counts = rank::add_counts(posting.counts, *counts),
                    None => list.push(Posting {
                        document,
                        counts: *counts,
                    }),
                }
            }
        }
        Some(())
    }
}
