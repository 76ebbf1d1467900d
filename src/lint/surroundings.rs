//! The repository around the files under check. Each part is read when a rule first asks for it.

use std::sync::{Mutex, OnceLock};

use super::locking::lock;

use super::references::{self, Coverage, History, SkillFilter};
use crate::clients::inventory::Inventory;
use crate::model::skill_file::SkillFile;
use crate::project::snapshot::Snapshot;

pub(super) struct Surroundings<'a> {
    snapshot: &'a Snapshot<'a>,
    pub coverage: Coverage<'a>,
    inventory: OnceLock<Inventory<'a>>,
    skill_filter: OnceLock<SkillFilter>,
    /// Kept from making the filter until the search takes it.
    history: Mutex<Option<History>>,
    noted_skills: Mutex<Vec<String>>,
}

impl<'a> Surroundings<'a> {
    pub(super) fn new(snapshot: &'a Snapshot<'a>, coverage: Coverage<'a>) -> Self {
        Self {
            snapshot,
            coverage,
            inventory: OnceLock::new(),
            skill_filter: OnceLock::new(),
            history: Mutex::default(),
            noted_skills: Mutex::default(),
        }
    }

    /// Call it before checks run in parallel. Reading uses the same threads, and one that takes up
    /// a check meanwhile would wait for itself.
    pub(super) fn inventory(&self) -> &Inventory<'a> {
        self.inventory.get_or_init(|| Inventory::of(self.snapshot))
    }

    /// The clients' files that are covered.
    pub(super) fn client_files(&self) -> Vec<String> {
        let documents =
            references::client_documents(self.snapshot, self.inventory(), self.coverage);
        documents
            .into_iter()
            .map(|document| document.path)
            .collect()
    }

    /// Remembers a skill if it may speak of this repository.
    pub(super) fn note_skill(&self, skill: &SkillFile) {
        let filter = self.skill_filter.get_or_init(|| {
            let history = self.take_history();
            let filter = SkillFilter::new(self.inventory(), &history);
            *lock(&self.history) = Some(history);
            filter
        });

        if filter.passes(&skill.path, skill.text()) {
            lock(&self.noted_skills).push(skill.path.clone());
        }
    }

    pub(super) fn noted_skills(&self) -> Vec<String> {
        lock(&self.noted_skills).clone()
    }

    pub(super) fn take_history(&self) -> History {
        let kept = lock(&self.history).take();
        kept.unwrap_or_else(|| History::of(self.inventory().repository.top()))
    }
}
