//! Writing a segment: postings are taken over from older ones, and only the rest is analysed.

use std::sync::Mutex;

use rayon::prelude::*;

use super::segment::{Contents, Header, Renumbering, Segment};
use super::shape::Shape;
use super::{postings, profile};
use crate::model::skill::Skill;
use crate::project::cache;
use crate::project::tree::Tree;
use crate::text::rank::{Analysed, Depth, Lengths};
use crate::text::terms::Analyser;

/// Bodies are analysed this many at a time, and then dropped.
const SKILLS_PER_BATCH: usize = 512;

/// The skills that are to be found now.
pub(super) struct Library<'a> {
    key: u64,
    pub shape: Shape,
    skills: Vec<&'a Skill>,
    /// For each skill, a hash of all that its postings depend on.
    keys: Vec<u64>,
}

/// A segment that is being written.
pub(super) struct Draft<'a> {
    library: &'a Library<'a>,
    /// `None` for a skill whose postings are still missing.
    lengths: Vec<Option<Lengths>>,
    shards: Vec<Vec<u8>>,
    /// False if a skill was saved between the scan and its analysis, and so belies its key.
    pub matches_scan: bool,
}

struct AnalysedSkill {
    analysed: Analysed,
    matches_scan: bool,
}

/// An analyser for each of rayon's threads, kept from one batch to the next.
struct ThreadAnalysers(Vec<Mutex<Analyser>>);

impl<'a> Library<'a> {
    pub(super) fn new(key: u64, skills: Vec<&'a Skill>) -> Self {
        let keys = skills
            .iter()
            .map(|skill| cache::key_of(&(&skill.path, skill.hash)))
            .collect();

        Self {
            key,
            shape: Shape::of(skills.len()),
            skills,
            keys,
        }
    }

    pub(super) fn len(&self) -> usize {
        self.skills.len()
    }
}

impl<'a> Draft<'a> {
    pub(super) fn new(library: &'a Library<'a>) -> Self {
        Self {
            library,
            lengths: vec![None; library.len()],
            shards: vec![Vec::new(); library.shape.shard_count],
            matches_scan: true,
        }
    }

    /// Leaves to `old` the missing skills that it has unchanged, and returns their new numbers.
    pub(super) fn claim(&mut self, old: &mut Segment) -> Option<Renumbering> {
        let keys = self.library.keys.iter().copied();
        let numbers: foldhash::HashMap<u64, u32> = keys.zip(0..).collect();

        let mut renumbering = Vec::new();
        for (key, lengths) in old.keys()?.into_iter().zip(old.lengths()?) {
            let number = numbers
                .get(&key)
                .copied()
                .filter(|number| self.lengths[*number as usize].is_none());
            if let Some(number) = number {
                self.lengths[number as usize] = Some(lengths);
            }
            renumbering.push(number);
        }
        Some(renumbering)
    }

    /// Copies the postings of the skills that [`Self::claim`] left to `old`.
    pub(super) fn copy(&mut self, old: &mut Segment, renumbering: &Renumbering) -> Option<()> {
        for (shard, mut old_shard) in self.shards.iter_mut().zip(old.shards()?) {
            postings::renumber(&mut old_shard, renumbering);
            old_shard.append(shard);
            *shard = old_shard;
        }
        Some(())
    }

    /// Reads the skills that no older segment had.
    pub(super) fn analyse_missing(&mut self, tree: &dyn Tree) {
        let library = self.library;
        let missing: Vec<usize> = (0..library.len())
            .filter(|number| self.lengths[*number].is_none())
            .collect();
        log::debug!(
            "the recall index is missing {} of {} skills",
            missing.len(),
            library.len()
        );

        let analysers = ThreadAnalysers::new();
        let depth = library.shape.depth();
        let analyse = |number: &usize| {
            let skill = analysers.analyse(tree, library.skills[*number], depth);
            (*number, skill)
        };

        // One batch is filed while the next is analysed.
        let mut waiting = Vec::new();
        for batch in missing.chunks(SKILLS_PER_BATCH) {
            ((), waiting) = rayon::join(
                || self.add(waiting),
                || batch.par_iter().map(analyse).collect(),
            );
        }
        self.add(waiting);
    }

    /// As a segment that holds all postings.
    pub(super) fn into_main(self) -> Segment {
        let id = cache::key_of(&self.library.keys);
        self.into_segment(id, Renumbering::new())
    }

    /// As a segment that holds what the main one with this id lacks.
    pub(super) fn into_segment(self, main_id: u64, renumbering: Renumbering) -> Segment {
        let library = self.library;
        let header = Header {
            library_key: library.key,
            shape: library.shape,
            skill_count: library.len(),
            main_id,
            renumbering,
        };

        let lengths = self.lengths.into_iter().map(Option::unwrap_or_default);
        let contents = Contents {
            skills: &library.skills,
            keys: &library.keys,
            lengths: lengths.collect(),
            shards: self.shards,
        };
        Segment::new(header, contents)
    }

    fn add(&mut self, skills: Vec<(usize, AnalysedSkill)>) {
        for (number, skill) in skills {
            for (feature, counts) in skill.analysed.features {
                let shard = postings::shard_of(feature, self.shards.len());
                self.shards[shard].extend_from_slice(&postings::encode(feature, number, counts));
            }

            self.lengths[number] = Some(skill.analysed.lengths);
            self.matches_scan &= skill.matches_scan;
        }
    }
}

impl ThreadAnalysers {
    fn new() -> Self {
        let threads = 0..rayon::current_num_threads();
        Self(threads.map(|_| Mutex::default()).collect())
    }

    fn analyse(&self, tree: &dyn Tree, skill: &Skill, depth: Depth) -> AnalysedSkill {
        let document = tree.load_regular(&skill.path).unwrap_or_default();
        let thread = rayon::current_thread_index().unwrap_or(0);

        let analysed = match self.0.get(thread).map(Mutex::lock) {
            Some(Ok(mut analyser)) => profile::analyse(&mut analyser, skill, &document, depth),
            _ => Analysed::default(),
        };
        AnalysedSkill {
            analysed,
            matches_scan: Skill::hash_of(&document.text) == skill.hash,
        }
    }
}
