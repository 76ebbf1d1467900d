//! The inverted index as a cache file, laid out so that a query reads only what it needs.
//!
//! The sections are: the fields' lengths, the names' hashes, the skills in chunks, then the
//! postings in shards. A skill's number is its position in the first three.

use std::collections::HashMap;
use std::sync::Mutex;

use anyhow::Result;
use rayon::prelude::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{postings, profile};
use crate::model::catalog::Catalog;
use crate::model::skill::{Layer, Skill};
use crate::project::cache::{self, CacheFile};
use crate::project::snapshot::Snapshot;
use crate::project::tree::Tree;
use crate::text::rank::{Analysed, Depth, Lengths, Posting};
use crate::text::terms::Analyser;

const CACHE_NAME: &str = "recall";
const LENGTHS_SECTION: usize = 0;
const NAMES_SECTION: usize = 1;
const FIRST_CHUNK_SECTION: usize = 2;
const SKILLS_PER_CHUNK: usize = 64;
/// Bodies are analysed this many at a time, and then dropped.
const SKILLS_PER_BATCH: usize = 2048;

/// Its methods return `None` where the cache file is damaged.
pub(super) struct RecallIndex {
    sections: IndexSections,
    skill_count: usize,
}

/// What a match tells about its skill.
#[derive(Serialize, Deserialize)]
pub(super) struct IndexedSkill<Text = String> {
    pub name: Text,
    pub path: Text,
    pub layer: Layer,
}

enum IndexSections {
    Cached(CacheFile),
    JustBuilt(Vec<Vec<u8>>),
}

/// What the skills' texts contribute to the index.
struct AnalysedLibrary {
    lengths: Vec<Lengths>,
    shards: Vec<Vec<u8>>,
}

/// An analyser for each of rayon's threads, kept from one batch to the next.
struct ThreadAnalysers(Vec<Mutex<Analyser>>);

impl RecallIndex {
    /// The cached index if no skill has changed since, and else a new one.
    pub(super) fn open(snapshot: &Snapshot<'_>) -> Result<Self> {
        match Self::from_cache(snapshot, snapshot.namespaces_key()?) {
            Some(index) => Ok(index),
            None => Self::build(snapshot),
        }
    }

    /// Reads every skill, and fills the cache if there is one.
    pub(super) fn build(snapshot: &Snapshot<'_>) -> Result<Self> {
        let namespaces = snapshot.namespaces()?;
        let skills = searchable_skills(&namespaces.catalog);
        log::debug!("building the recall index from {} skills", skills.len());

        let library = AnalysedLibrary::new(snapshot.tree, &skills);
        let names: Vec<u64> = skills
            .iter()
            .map(|skill| cache::key_of(&skill.name))
            .collect();

        let mut sections = vec![cache::section(&library.lengths), cache::section(&names)];
        sections.extend(skills.chunks(SKILLS_PER_CHUNK).map(chunk_section));
        sections.extend(library.shards);

        if let Some(cache) = &snapshot.cache {
            cache.store(CACHE_NAME, snapshot.namespaces_key()?, &sections);
        }
        Ok(Self {
            sections: IndexSections::JustBuilt(sections),
            skill_count: skills.len(),
        })
    }

    /// The lengths of each skill's fields.
    pub(super) fn lengths(&mut self) -> Option<Vec<Lengths>> {
        self.sections.value(LENGTHS_SECTION)
    }

    /// Each skill's number, by the hash of its name.
    pub(super) fn numbers_by_name(&mut self) -> Option<HashMap<u64, u32>> {
        let names: Vec<u64> = self.sections.value(NAMES_SECTION)?;
        Some(names.into_iter().zip(0..).collect())
    }

    pub(super) fn skill(&mut self, number: usize) -> Option<IndexedSkill> {
        let section = FIRST_CHUNK_SECTION + number / SKILLS_PER_CHUNK;
        let chunk: Vec<IndexedSkill> = self.sections.value(section)?;
        chunk.into_iter().nth(number % SKILLS_PER_CHUNK)
    }

    /// The postings of each of these features.
    pub(super) fn postings(
        &mut self,
        features: impl Iterator<Item = u64>,
    ) -> Option<HashMap<u64, Vec<Posting>>> {
        let first_shard = FIRST_CHUNK_SECTION + self.skill_count.div_ceil(SKILLS_PER_CHUNK);
        let shard_count = postings::shard_count(self.skill_count);

        let mut lists = HashMap::new();
        for feature in features {
            let section = first_shard + postings::shard_of(feature, shard_count);
            let shard = self.sections.bytes(section)?;
            lists.insert(feature, postings::decode(&shard, feature));
        }
        Some(lists)
    }

    fn from_cache(snapshot: &Snapshot<'_>, key: u64) -> Option<Self> {
        let file = snapshot.cache.as_ref()?.open(CACHE_NAME, key)?;
        let mut sections = IndexSections::Cached(file);
        let lengths: Vec<Lengths> = sections.value(LENGTHS_SECTION)?;
        log::debug!("the cached recall index has {} skills", lengths.len());

        Some(Self {
            sections,
            skill_count: lengths.len(),
        })
    }
}

impl IndexSections {
    fn bytes(&mut self, section: usize) -> Option<Vec<u8>> {
        match self {
            Self::Cached(file) => file.bytes(section),
            Self::JustBuilt(sections) => sections.get(section).cloned(),
        }
    }

    fn value<T: DeserializeOwned>(&mut self, section: usize) -> Option<T> {
        postcard::from_bytes(&self.bytes(section)?).ok()
    }
}

impl AnalysedLibrary {
    fn new(tree: &dyn Tree, skills: &[&Skill]) -> Self {
        let depth = depth_for(skills.len());
        let analysers = ThreadAnalysers::new();
        let mut library = Self {
            lengths: Vec::new(),
            shards: vec![Vec::new(); postings::shard_count(skills.len())],
        };

        for batch in skills.chunks(SKILLS_PER_BATCH) {
            let batch: Vec<Analysed> = batch
                .par_iter()
                .map(|skill| analysers.analyse(tree, skill, depth))
                .collect();
            for analysed in batch {
                library.push(analysed);
            }
        }
        library
    }

    fn push(&mut self, analysed: Analysed) {
        let skill_number = self.lengths.len();

        for (feature, counts) in analysed.features {
            let shard = postings::shard_of(feature, self.shards.len());
            self.shards[shard].extend(postings::encode(feature, skill_number, counts));
        }
        self.lengths.push(analysed.lengths);
    }
}

impl ThreadAnalysers {
    fn new() -> Self {
        let threads = 0..rayon::current_num_threads();
        Self(threads.map(|_| Mutex::default()).collect())
    }

    fn analyse(&self, tree: &dyn Tree, skill: &Skill, depth: Depth) -> Analysed {
        let thread = rayon::current_thread_index().unwrap_or(0);

        match self.0.get(thread).map(Mutex::lock) {
            Some(Ok(mut analyser)) => profile::analyse(tree, &mut analyser, skill, depth),
            _ => Analysed::default(),
        }
    }
}

/// The skills that a model may choose: active ones, and archived ones with no active namesake.
fn searchable_skills(catalog: &Catalog) -> Vec<&Skill> {
    let archived = catalog
        .inactive
        .iter()
        .filter(|skill| skill.layer == Layer::Archive && !is_active(catalog, &skill.name));

    catalog
        .active
        .iter()
        .chain(archived)
        .filter(|skill| !skill.is_manual)
        .take(postings::MOST_SKILLS)
        .collect()
}

fn is_active(catalog: &Catalog, name: &str) -> bool {
    catalog
        .active
        .binary_search_by(|skill| skill.name.as_str().cmp(name))
        .is_ok()
}

/// A large library indexes less of each body, so that the index stays within bounds.
fn depth_for(skill_count: usize) -> Depth {
    let skill_count = skill_count.max(1);

    Depth {
        words: (4_000_000 / skill_count).clamp(200, 20_000),
        phrasing: (1_000_000 / skill_count).clamp(50, 600),
    }
}

fn chunk_section(skills: &[&Skill]) -> Vec<u8> {
    let chunk: Vec<IndexedSkill<&str>> = skills
        .iter()
        .map(|skill| IndexedSkill {
            name: skill.name.as_str(),
            path: skill.path.as_str(),
            layer: skill.layer,
        })
        .collect();

    cache::section(&chunk)
}
