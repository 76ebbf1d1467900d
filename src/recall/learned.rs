//! Triggers that skills have learned from their successes on this machine.
//!
//! They change often, so they are added to each query's postings and not stored in the index.

use std::collections::HashMap;
use std::path::Path;

use crate::model::usage::Usage;
use crate::project::{cache, usage};
use crate::text::rank::{self, Analysed, Depth, Posting, SearchFields};
use crate::text::terms::Analyser;

const DEPTH: Depth = Depth {
    words: 50,
    phrasing: 0,
};

/// The learned triggers of all skills.
pub(super) struct LearnedTriggers(Vec<SkillTriggers>);

struct SkillTriggers {
    name_hash: u64,
    analysed: Analysed,
}

impl LearnedTriggers {
    pub(super) fn load(root: &Path) -> Self {
        // Recall works without them. The commands that count uses report the error.
        let usage = usage::load(root).unwrap_or_else(|error| {
            log::debug!("recall goes without learned triggers: {error:#}");
            Usage::default()
        });

        let mut analyser = Analyser::default();
        let mut skills = Vec::new();
        for (name, used) in usage.skills {
            if used.triggers.is_empty() {
                continue;
            }

            let fields = SearchFields {
                triggers: &used.triggers.join("\n"),
                ..SearchFields::default()
            };
            skills.push(SkillTriggers {
                name_hash: cache::key_of(&name),
                analysed: rank::analyse(&mut analyser, fields, DEPTH),
            });
        }
        Self(skills)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Counts them into a query's postings. `numbers` has each skill's number by its name's hash.
    pub(super) fn add_to(
        &self,
        postings: &mut HashMap<u64, Vec<Posting>>,
        numbers: &HashMap<u64, u32>,
    ) {
        for skill in &self.0 {
            let Some(&document) = numbers.get(&skill.name_hash) else {
                continue;
            };

            for &(feature, counts) in &skill.analysed.features {
                if let Some(list) = postings.get_mut(&feature) {
                    add_posting(list, Posting { document, counts });
                }
            }
        }
    }
}

fn add_posting(list: &mut Vec<Posting>, new: Posting) {
    match list.iter_mut().find(|old| old.document == new.document) {
        Some(old) => old.counts = rank::add_counts(old.counts, new.counts),
        None => list.push(new),
    }
}
