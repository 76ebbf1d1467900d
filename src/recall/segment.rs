//! One file of the recall index, laid out so that a query reads only what it needs.
//!
//! A segment lists all the skills that the library had when it was written, and a skill's number
//! is its position there. The sections are: the header, the skills' keys, their fields' lengths,
//! their names' hashes, the skills in chunks, then the postings in shards.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::shape::Shape;
use crate::model::skill::{Layer, Skill};
use crate::project::cache::{self, Cache, CacheFile};
use crate::text::rank::Lengths;

const HEADER_SECTION: usize = 0;
const KEYS_SECTION: usize = 1;
const LENGTHS_SECTION: usize = 2;
const NAMES_SECTION: usize = 3;
const FIRST_CHUNK_SECTION: usize = 4;
const SKILLS_PER_CHUNK: usize = 64;
/// The header tells whether a segment is current, so its key never changes.
const CACHE_KEY: u64 = 0;

/// Its methods return `None` where the cache file is damaged.
pub(super) struct Segment {
    pub header: Header,
    sections: Sections,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Header {
    /// The snapshot's key for the skills that it lists.
    pub library_key: u64,
    pub shape: Shape,
    pub skill_count: usize,
    /// The hash of the keys in the main segment: its own, or those of the one that it amends.
    pub main_id: u64,
    /// The number here of each skill of the main segment, unless that skill has changed or gone.
    /// It is empty in the main segment itself.
    pub renumbering: Renumbering,
}

/// The new number for each old one.
pub(super) type Renumbering = Vec<Option<u32>>;

/// What a new segment is made of.
pub(super) struct Contents<'a> {
    pub skills: &'a [&'a Skill],
    pub keys: &'a [u64],
    pub lengths: Vec<Lengths>,
    pub shards: Vec<Vec<u8>>,
}

/// What a match tells about its skill.
#[derive(Serialize, Deserialize)]
pub(super) struct IndexedSkill<Text = String> {
    pub name: Text,
    pub path: Text,
    pub layer: Layer,
}

enum Sections {
    Cached(CacheFile),
    JustBuilt(Vec<Vec<u8>>),
}

impl Segment {
    pub(super) fn new(header: Header, contents: Contents<'_>) -> Self {
        let skills = contents.skills;
        let names: Vec<u64> = skills
            .iter()
            .map(|skill| cache::key_of(&skill.name))
            .collect();

        let mut sections = vec![
            cache::section(&header),
            cache::section(contents.keys),
            cache::section(&contents.lengths),
            cache::section(&names),
        ];
        sections.extend(skills.chunks(SKILLS_PER_CHUNK).map(chunk_section));
        sections.extend(contents.shards);

        Self {
            header,
            sections: Sections::JustBuilt(sections),
        }
    }

    pub(super) fn open(cache: &Cache, name: &str) -> Option<Self> {
        let mut file = cache.open(name, CACHE_KEY)?;

        Some(Self {
            header: file.value(HEADER_SECTION)?,
            sections: Sections::Cached(file),
        })
    }

    pub(super) fn store(&self, cache: &Cache, name: &str) {
        if let Sections::JustBuilt(sections) = &self.sections {
            cache.store(name, CACHE_KEY, sections);
        }
    }

    pub(super) fn keys(&mut self) -> Option<Vec<u64>> {
        self.value(KEYS_SECTION)
    }

    pub(super) fn lengths(&mut self) -> Option<Vec<Lengths>> {
        self.value(LENGTHS_SECTION)
    }

    pub(super) fn name_hashes(&mut self) -> Option<Vec<u64>> {
        self.value(NAMES_SECTION)
    }

    pub(super) fn skill(&mut self, number: usize) -> Option<IndexedSkill> {
        let chunk: Vec<IndexedSkill> =
            self.value(FIRST_CHUNK_SECTION + number / SKILLS_PER_CHUNK)?;
        chunk.into_iter().nth(number % SKILLS_PER_CHUNK)
    }

    pub(super) fn shard(&mut self, number: usize) -> Option<Vec<u8>> {
        self.bytes(self.first_shard() + number)
    }

    pub(super) fn shards(&mut self) -> Option<Vec<Vec<u8>>> {
        let first = self.first_shard();
        let all = first..first + self.header.shape.shard_count;

        match &mut self.sections {
            Sections::Cached(file) => file.all_bytes(all),
            Sections::JustBuilt(sections) => sections.get(all).map(<[_]>::to_vec),
        }
    }

    fn first_shard(&self) -> usize {
        FIRST_CHUNK_SECTION + self.header.skill_count.div_ceil(SKILLS_PER_CHUNK)
    }

    fn bytes(&mut self, section: usize) -> Option<Vec<u8>> {
        match &mut self.sections {
            Sections::Cached(file) => file.bytes(section),
            Sections::JustBuilt(sections) => sections.get(section).cloned(),
        }
    }

    fn value<T: DeserializeOwned>(&mut self, section: usize) -> Option<T> {
        postcard::from_bytes(&self.bytes(section)?).ok()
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
