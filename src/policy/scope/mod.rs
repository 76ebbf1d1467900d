//! Claims on parts of a project, for agents that cooperate. They are advisory, and hold across
//! all the work trees of a repository.

mod claim;
mod store;
mod violation;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Serialize;

use self::claim::Claim;
use self::store::ClaimStore;
pub(crate) use self::store::lock_repository;
use self::violation::Drift;
pub(crate) use self::violation::{Violation, ViolationKind};
use crate::change::plan::Plan;
use crate::project::disk::Disk;
use crate::project::snapshot::Snapshot;
use crate::text::globs::Globs;
use crate::text::paths;

/// All the claims on a project.
pub(crate) struct Scopes {
    /// Never empty: the first is that of the work tree that we are in.
    stores: Vec<ClaimStore>,
}

/// A claim, with whose it is and where it was made.
pub(crate) struct HeldClaim<'s> {
    pub owner: &'s str,
    pub claim: &'s Claim,
    /// The project's folder in that work tree, unless we are in it.
    pub elsewhere: Option<&'s Path>,
}

/// The glob of another owner that a new claim would overlap.
#[derive(Debug, Serialize)]
pub(crate) struct ClaimConflict {
    pub owner: String,
    pub glob: String,
    /// Only for a claim that was made in another work tree.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub worktree: Option<String>,
}

impl Scopes {
    pub(crate) fn load(snapshot: &Snapshot<'_>) -> Result<Self> {
        let stores = ClaimStore::load_all(snapshot)?;
        Ok(Self { stores })
    }

    pub(crate) fn save(self, plan: &mut Plan<'_>) -> Result<()> {
        self.stores
            .into_iter()
            .try_for_each(|store| store.save(plan))
    }

    pub(crate) fn all(&self) -> impl Iterator<Item = HeldClaim<'_>> {
        self.stores.iter().enumerate().flat_map(|(index, store)| {
            store.claims.iter().map(move |(owner, claim)| HeldClaim {
                owner,
                claim,
                elsewhere: (index > 0).then_some(&store.folder),
            })
        })
    }

    /// The owner, other than `me`, whose claim holds `path`.
    pub(crate) fn holder(&self, me: &str, path: &str) -> Option<&str> {
        self.all()
            .find(|held| held.owner != me && held.claim.holds(path))
            .map(|held| held.owner)
    }

    /// Adds or widens the owner's claim. If it would overlap another, nothing changes.
    pub(crate) fn claim(
        &mut self,
        owner: &str,
        allow: &[String],
        protect: &[String],
    ) -> Result<Option<ClaimConflict>> {
        let mut claim = Claim::new(allow, protect)?;

        if let Some(conflict) = self.conflict(owner, &claim) {
            return Ok(Some(conflict));
        }

        let here = &mut self.stores[0];
        here.has_changed = true;
        if let Some(held) = here.claims.get_mut(owner) {
            log::debug!("`{owner}` has a claim already, so it is widened");
            held.widen(claim);
        } else {
            claim.record_baseline(&Disk::loose(&here.folder))?;
            here.claims.insert(owner.to_owned(), claim);
        }

        Ok(None)
    }

    /// The edits that the owner's claim does not allow, and those since its checkpoint.
    pub(crate) fn check(&self, owner: &str) -> Result<Vec<Violation>> {
        self.violations(owner, Drift::Reported)
    }

    /// Accepts the scope's files as they are now, unless there are violations, which it returns.
    pub(crate) fn checkpoint(&mut self, owner: &str) -> Result<Vec<Violation>> {
        let violations = self.violations(owner, Drift::Accepted)?;
        if !violations.is_empty() {
            return Ok(violations);
        }

        let index = self.store_of(owner)?;
        let code = Disk::loose(&self.workplace(owner)?.folder);
        let store = &mut self.stores[index];
        if let Some(claim) = store.claims.get_mut(owner) {
            claim.checkpoint = Some(claim.own_edits(&code)?);
            store.has_changed = true;
        }

        Ok(violations)
    }

    /// Removes the owner's claims. Their edits stay acceptable to the neighbours until they change
    /// again.
    pub(crate) fn close(&mut self, owner: &str) -> Result<()> {
        self.store_of(owner)?;

        for store in &mut self.stores {
            let Some(claim) = store.claims.remove(owner) else {
                continue;
            };
            store.has_changed = true;

            // A claim can be given up even where git no longer tells its edits.
            let code = Disk::loose(&store.folder);
            let edits = claim.own_edits(&code).unwrap_or_default();
            for neighbour in store.claims.values_mut() {
                neighbour.add_to_baseline(&code, edits.keys())?;
            }
        }

        Ok(())
    }

    /// The folder whose files a check of the owner's claim looks at, unless we are in it.
    pub(crate) fn checked_elsewhere(&self, owner: &str) -> Option<PathBuf> {
        let folder = &self.workplace(owner).ok()?.folder;
        (*folder != self.stores[0].folder).then(|| folder.clone())
    }

    fn violations(&self, owner: &str, drift: Drift) -> Result<Vec<Violation>> {
        let store = &self.stores[self.store_of(owner)?];
        let workplace = self.workplace(owner)?;

        let mut claim = store.claims[owner].clone();
        if workplace.folder != store.folder {
            // What was dirty in the main checkout says nothing of the files here.
            claim.baseline.clear();
        }

        // Only a neighbour in the same work tree can have made an edit in it.
        let neighbours_globs: Vec<&String> = workplace
            .claims
            .iter()
            .filter(|(other, _)| *other != owner)
            .flat_map(|(_, neighbour)| &neighbour.allow)
            .collect();

        let code = Disk::loose(&workplace.folder);
        violation::find(&code, &claim, &Globs::new(&neighbours_globs)?, drift)
    }

    /// Where the owner works: where the claim was made, except that claims are often handed out in
    /// the main checkout, to agents that then work in worktrees.
    fn workplace(&self, owner: &str) -> Result<&ClaimStore> {
        let store = &self.stores[self.store_of(owner)?];

        Ok(if store.is_in_main_checkout {
            &self.stores[0]
        } else {
            store
        })
    }

    fn conflict(&self, owner: &str, claim: &Claim) -> Option<ClaimConflict> {
        for held in self.all().filter(|held| held.owner != owner) {
            if let Some(glob) = held.claim.allow.iter().find(|glob| claim.overlaps(glob)) {
                return Some(ClaimConflict {
                    owner: held.owner.to_owned(),
                    glob: glob.clone(),
                    worktree: held.elsewhere.map(paths::from_native),
                });
            }
        }

        None
    }

    /// The index of the first store that has a claim of this owner.
    fn store_of(&self, owner: &str) -> Result<usize> {
        let mut stores = self.stores.iter();

        stores
            .position(|store| store.claims.contains_key(owner))
            .with_context(|| {
                format!("`{owner}` has no claim; `harness scope list` shows those that do")
            })
    }
}
