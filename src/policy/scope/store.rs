//! Where claims are kept: each work tree has its own file, which goes when the work tree does.

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::Result;
use log::debug;
use serde::{Deserialize, Serialize};

use super::claim::Claim;
use crate::change::plan::Plan;
use crate::model::layout::{self, SCOPES};
use crate::model::toml_file::Table;
use crate::project::checkout::Checkout;
use crate::project::snapshot::Snapshot;
use crate::project::worktree;
use crate::text::paths;

/// The claims that were made in one work tree.
pub(super) struct ClaimStore {
    /// The project's folder in that work tree.
    pub folder: PathBuf,
    pub is_in_main_checkout: bool,
    /// By owner.
    pub claims: Table<Claim>,
    pub has_changed: bool,
    file: String,
}

/// What the file holds.
#[derive(Default, Serialize, Deserialize)]
struct StoredClaims {
    #[serde(default)]
    claims: Table<Claim>,
}

impl ClaimStore {
    /// Those of all the work trees. The first is that of the one that we work in.
    pub(super) fn load_all(snapshot: &Snapshot<'_>) -> Result<Vec<Self>> {
        let here = snapshot.work_root;
        let mut stores = vec![Self::load(snapshot, here)?];

        for folder in worktree::twins(here) {
            if folder != here {
                stores.push(Self::load(snapshot, &folder)?);
            }
        }

        Ok(stores)
    }

    pub(super) fn save(self, plan: &mut Plan<'_>) -> Result<()> {
        if !self.has_changed {
            return Ok(());
        }

        let claims = self.claims;
        if claims.is_empty() {
            plan.remove(&self.file)
        } else {
            plan.write_toml(&self.file, &StoredClaims { claims })
        }
    }

    fn load(snapshot: &Snapshot<'_>, folder: &Path) -> Result<Self> {
        let file = match worktree::own_file(folder, SCOPES) {
            _ if folder == snapshot.root => SCOPES.to_owned(),
            Some(file) if !folder.join(layout::LOCAL).is_dir() => file,
            _ => paths::from_native(&folder.join(SCOPES)),
        };
        let stored: StoredClaims = snapshot.tree.toml(&file)?.unwrap_or_default();

        Ok(Self {
            folder: folder.to_owned(),
            is_in_main_checkout: !worktree::is_linked(folder),
            claims: stored.claims,
            has_changed: false,
            file,
        })
    }
}

/// Keeps other work trees from changing their claims until the file is dropped. The lock of a
/// tracked tree can't, as each of them has its own.
pub(crate) fn lock_repository(folder: &Path) -> Option<File> {
    // A folder of git's serves as the lock, so that no file of ours is left behind.
    let worktrees = Checkout::find(folder)?.common_dir.join("worktrees");

    File::open(worktrees)
        .and_then(|file| file.lock().map(|()| file))
        .inspect_err(|error| debug!("claiming without the repository's lock: {error}"))
        .ok()
}
