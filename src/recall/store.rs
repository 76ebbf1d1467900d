//! The inverted index as a cache file, laid out so that a query reads only what it needs.
//!
//! The sections are: the fields' lengths, the names' hashes, the skills in chunks, then the
//! postings in shards. A posting is 28 bits of its feature, 20 of its skill and 16 of counts.

use std::collections::HashMap;

use anyhow::Result;
use rayon::prelude::*;

use super::profile;
use crate::model::skill::{Layer, Skill};
use crate::project::cache::{self, Sections};
use crate::project::snapshot::Snapshot;
use crate::text::rank::{Analysed, Depth, Lengths, Posting};
use crate::text::terms::Analyser;

const NAME: &str = "recall";
const LENGTHS: usize = 0;
const NAMES: usize = 1;
const FIRST_CHUNK: usize = 2;
const CHUNK: usize = 64;
const MOST_SKILLS: usize = 1 << 20;
/// Bodies are analysed this many at a time, and then dropped.
const BATCH: usize = 2048;

pub(super) struct Store {
    source: Source,
    skills: usize,
}

enum Source {
    File(Sections),
    Memory(Vec<Vec<u8>>),
}

impl Store {
    pub(super) fn open(snapshot: &Snapshot<'_>) -> Result<Self> {
        let key = snapshot.namespaces_key()?;
        let stored = snapshot
            .cache
            .as_ref()
            .and_then(|cache| cache.open(NAME, key))
            .and_then(|sections| {
                let mut store = Self {
                    source: Source::File(sections),
                    skills: 0,
                };
                store.skills = store.lengths()?.len();
                Some(store)
            });
        stored.map_or_else(|| Self::build(snapshot), Ok)
    }

    pub(super) fn build(snapshot: &Snapshot<'_>) -> Result<Self> {
        let catalog = snapshot.namespaces()?.catalog;
        let is_replaced = |skill: &Skill| {
            catalog
                .active
                .binary_search_by(|it| it.name.cmp(&skill.name))
                .is_ok()
        };
        let archived = catalog
            .inactive
            .iter()
            .filter(|it| it.layer == Layer::Archive && !is_replaced(it));
        let skills: Vec<&Skill> = catalog
            .active
            .iter()
            .chain(archived)
            .filter(|skill| !skill.is_manual)
            .take(MOST_SKILLS)
            .collect();
        // A large library indexes less of each body, so that the index stays within bounds.
        let share =
            |all: usize, least: usize, most: usize| (all / skills.len().max(1)).clamp(least, most);
        let depth = Depth {
            words: share(4_000_000, 200, 20_000),
            phrasing: share(1_000_000, 50, 600),
        };
        let (mut lengths, mut shards) = (Vec::new(), vec![Vec::new(); shard_count(skills.len())]);
        let threads: Vec<std::sync::Mutex<Analyser>> = (0..rayon::current_num_threads())
            .map(|_| Default::default())
            .collect();
        for batch in skills.chunks(BATCH) {
            let analyse = |skill: &&Skill| {
                let analyser = threads
                    .get(rayon::current_thread_index().unwrap_or(0))
                    .and_then(|it| it.lock().ok());
                analyser.map_or_else(Analysed::default, |mut analyser| {
                    profile::analyse(snapshot.tree, &mut analyser, skill, depth)
                })
            };
            for analysed in batch.par_iter().map(analyse).collect::<Vec<_>>() {
                for (hash, counts) in analysed.features {
                    let posting =
                        hash >> 36 << 36 | (lengths.len() as u64) << 16 | u64::from(counts);
                    let shard = hash as usize % shards.len();
                    shards[shard].extend(posting.to_le_bytes());
                }
                lengths.push(analysed.lengths);
            }
        }
        let names: Vec<u64> = skills
            .iter()
            .map(|skill| cache::key_of(&skill.name))
            .collect();
        let chunk = |chunk: &[&Skill]| {
            cache::section(
                &chunk
                    .iter()
                    .map(|it| (&it.name, &it.path, it.layer))
                    .collect::<Vec<_>>(),
            )
        };
        let mut sections = vec![cache::section(&lengths), cache::section(&names)];
        sections.extend(skills.chunks(CHUNK).map(chunk).chain(shards));
        if let Some(cache) = &snapshot.cache {
            cache.store(NAME, snapshot.namespaces_key()?, &sections);
        }
        Ok(Self {
            source: Source::Memory(sections),
            skills: skills.len(),
        })
    }

    /// Here and below, `None` means that the file is damaged.
    pub(super) fn lengths(&mut self) -> Option<Vec<Lengths>> {
        postcard::from_bytes(&self.section(LENGTHS)?).ok()
    }

    /// Each skill's number, by the hash of its name.
    pub(super) fn names(&mut self) -> Option<HashMap<u64, u32>> {
        Some(
            postcard::from_bytes::<Vec<u64>>(&self.section(NAMES)?)
                .ok()?
                .into_iter()
                .zip(0..)
                .collect(),
        )
    }

    pub(super) fn skill(&mut self, number: usize) -> Option<(String, String, Layer)> {
        let chunk: Vec<_> =
            postcard::from_bytes(&self.section(FIRST_CHUNK + number / CHUNK)?).ok()?;
        chunk.into_iter().nth(number % CHUNK)
    }

    pub(super) fn postings(
        &mut self,
        hashes: impl Iterator<Item = u64>,
    ) -> Option<HashMap<u64, Vec<Posting>>> {
        let (first_shard, shards) = (
            FIRST_CHUNK + self.skills.div_ceil(CHUNK),
            shard_count(self.skills),
        );
        let list = |hash: u64| {
            let shard = self.section(first_shard + hash as usize % shards)?;
            let all = shard
                .as_chunks::<8>()
                .0
                .iter()
                .map(|bytes| u64::from_le_bytes(*bytes));
            let own = all.filter(|posting| posting >> 36 == hash >> 36);
            Some((
                hash,
                own.map(|it| Posting {
                    document: (it >> 16) as u32 & 0xF_FFFF,
                    counts: it as u16,
                })
                .collect(),
            ))
        };
        hashes.map(list).collect()
    }

    fn section(&mut self, index: usize) -> Option<Vec<u8>> {
        match &mut self.source {
            Source::File(sections) => sections.bytes(index),
            Source::Memory(sections) => sections.get(index).cloned(),
        }
    }
}

fn shard_count(skills: usize) -> usize {
    skills.clamp(1, 2048)
}
