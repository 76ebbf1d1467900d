//! The inverted index, in two cache files, so that an edit costs little in a large library.
//!
//! The main segment has the postings of all skills as they once were. The recent one has those of
//! the skills that have changed since. Together they answer exactly as a new index would.

use std::collections::HashMap;

use anyhow::Result;

use super::indexing::{Draft, Library};
use super::postings;
use super::segment::{IndexedSkill, Segment};
use crate::model::catalog::Catalog;
use crate::model::skill::{Layer, Skill};
use crate::project::snapshot::Snapshot;
use crate::text::rank::{Lengths, Posting};

const MAIN_NAME: &str = "recall";
const RECENT_NAME: &str = "recall-recent";
/// Each change rewrites the recent segment, so past one skill in this many it joins the main one.
const SKILLS_PER_RECENT: usize = 32;
const FEWEST_WORTH_MERGING: usize = 16;

/// Its methods return `None` where a cache file is damaged.
pub(super) struct RecallIndex {
    main: Segment,
    recent: Option<Segment>,
}

impl RecallIndex {
    /// The cached index, brought up to date if a skill has changed since.
    pub(super) fn open(snapshot: &Snapshot<'_>) -> Result<Self> {
        let key = snapshot.namespaces_key()?;

        let mut cached = Self::from_cache(snapshot, key);
        if let Some(mut index) = cached.take_if(|index| index.newest().header.library_key == key) {
            let skill_count = index.newest().header.skill_count;
            log::debug!("the cached recall index has {skill_count} skills");
            return Ok(index);
        }

        let namespaces = snapshot.namespaces()?;
        let library = Library::new(key, searchable_skills(&namespaces.catalog));

        let updated = cached.and_then(|index| index.update(snapshot, &library));
        Ok(updated.unwrap_or_else(|| Self::from_library(snapshot, &library)))
    }

    /// Reads every skill, and fills the cache if there is one.
    pub(super) fn build(snapshot: &Snapshot<'_>) -> Result<Self> {
        let key = snapshot.namespaces_key()?;
        let namespaces = snapshot.namespaces()?;
        let library = Library::new(key, searchable_skills(&namespaces.catalog));

        Ok(Self::from_library(snapshot, &library))
    }

    /// The lengths of each skill's fields.
    pub(super) fn lengths(&mut self) -> Option<Vec<Lengths>> {
        self.newest().lengths()
    }

    /// Each skill's number, by the hash of its name.
    pub(super) fn numbers_by_name(&mut self) -> Option<HashMap<u64, u32>> {
        let names = self.newest().name_hashes()?;
        Some(names.into_iter().zip(0..).collect())
    }

    pub(super) fn skill(&mut self, number: usize) -> Option<IndexedSkill> {
        self.newest().skill(number)
    }

    /// The postings of each of these features.
    pub(super) fn postings(
        &mut self,
        features: impl Iterator<Item = u64>,
    ) -> Option<HashMap<u64, Vec<Posting>>> {
        features
            .map(|feature| Some((feature, self.postings_of(feature)?)))
            .collect()
    }

    fn postings_of(&mut self, feature: u64) -> Option<Vec<Posting>> {
        let shard = postings::shard_of(feature, self.main.header.shape.shard_count);
        let mut list = postings::decode(&self.main.shard(shard)?, feature);

        if let Some(recent) = &mut self.recent {
            let renumbering = &recent.header.renumbering;
            list = list
                .into_iter()
                .filter_map(|posting| {
                    let document = (*renumbering.get(posting.document as usize)?)?;
                    Some(Posting {
                        document,
                        ..posting
                    })
                })
                .collect();
            list.extend(postings::decode(&recent.shard(shard)?, feature));
        }

        // Sums of fractions depend on their order, which must not tell of the index's past.
        list.sort_by_key(|posting| posting.document);
        Some(list)
    }

    fn newest(&mut self) -> &mut Segment {
        self.recent.as_mut().unwrap_or(&mut self.main)
    }

    fn from_cache(snapshot: &Snapshot<'_>, key: u64) -> Option<Self> {
        let cache = snapshot.cache.as_ref()?;
        let main = Segment::open(cache, MAIN_NAME)?;
        if main.header.library_key == key {
            return Some(Self { main, recent: None });
        }

        // It may be left over from an earlier main segment.
        let recent = Segment::open(cache, RECENT_NAME)
            .filter(|recent| recent.header.main_id == main.header.main_id);
        Some(Self { main, recent })
    }

    fn from_library(snapshot: &Snapshot<'_>, library: &Library<'_>) -> Self {
        log::debug!("building the recall index from {} skills", library.len());

        Self {
            main: finish(snapshot, Draft::new(library), MAIN_NAME, Draft::into_main),
            recent: None,
        }
    }

    /// `None` if nothing of this index can be kept.
    fn update(mut self, snapshot: &Snapshot<'_>, library: &Library<'_>) -> Option<Self> {
        if self.main.header.shape != library.shape {
            return None;
        }

        let mut draft = Draft::new(library);
        let from_main = draft.claim(&mut self.main)?;
        if let Some(recent) = &mut self.recent {
            let from_recent = draft.claim(recent)?;
            draft.copy(recent, &from_recent)?;
        }

        let changed = library.len() - from_main.iter().flatten().count();
        if changed > FEWEST_WORTH_MERGING.max(library.len() / SKILLS_PER_RECENT) {
            log::debug!("merging {changed} changed skills into the main recall index");
            draft.copy(&mut self.main, &from_main)?;

            self.main = finish(snapshot, draft, MAIN_NAME, Draft::into_main);
            self.recent = None;
        } else {
            let main_id = self.main.header.main_id;
            let amend = |draft: Draft<'_>| draft.into_segment(main_id, from_main);

            self.recent = Some(finish(snapshot, draft, RECENT_NAME, amend));
        }
        Some(self)
    }
}

/// Analyses what `draft` still lacks, and keeps the segment in the cache under `name`.
fn finish<'a>(
    snapshot: &Snapshot<'_>,
    mut draft: Draft<'a>,
    name: &str,
    into_segment: impl FnOnce(Draft<'a>) -> Segment,
) -> Segment {
    draft.analyse_missing(snapshot.tree);
    let matches_scan = draft.matches_scan;

    let segment = into_segment(draft);
    if let Some(cache) = &snapshot.cache
        && matches_scan
    {
        segment.store(cache, name);
    }
    segment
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
