//! Where `connect git` has put each project, so that `doctor` misses a hook that is gone.
//!
//! It lies in git's folder, which neither a hook manager nor `git clean` touches.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::repository::Repository;
use crate::change::plan::Plan;
use crate::project::tree::Tree;
use crate::text::paths;

const FILE: &str = "harness-hooks.toml";

#[derive(Default, Serialize, Deserialize)]
pub(super) struct HookRecord {
    /// The files, by project. Both start at the top of the work tree.
    #[serde(default)]
    pub projects: BTreeMap<String, BTreeSet<String>>,
}

impl HookRecord {
    pub(super) fn load(tree: &dyn Tree, repository: &Repository) -> Result<Self> {
        let record = tree.toml(&paths::child(&repository.common, FILE))?;

        Ok(record.unwrap_or_default())
    }

    pub(super) fn change(
        plan: &mut Plan<'_>,
        repository: &Repository,
        change: impl FnOnce(&mut Self),
    ) -> Result<()> {
        let mut record = Self::load(plan.tree(), repository)?;
        change(&mut record);

        let path = paths::child(&repository.common, FILE);
        if record.projects.is_empty() {
            plan.remove(&path)
        } else {
            plan.write_toml(&path, &record)
        }
    }
}
