//! Claims on parts of one work tree, for agents that cooperate. They are advisory.

mod claim;
mod violation;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use self::claim::Claim;
use self::violation::Drift;
pub(crate) use self::violation::{Violation, ViolationKind};
use crate::change::plan::Plan;
use crate::model::layout::SCOPES;
use crate::model::toml_file::Table;
use crate::project::snapshot::Snapshot;
use crate::project::tree::Tree;
use crate::text::globs::Globs;

/// All the claims in a work tree, as they are stored.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Scopes {
    /// By owner.
    #[serde(default)]
    pub claims: Table<Claim>,
}

/// The glob of another owner that a new claim would overlap.
#[derive(Debug, Serialize)]
pub(crate) struct ClaimConflict {
    pub owner: String,
    pub glob: String,
}

impl Scopes {
    pub(crate) fn load(tree: &dyn Tree) -> Result<Self> {
        Ok(tree.toml(SCOPES)?.unwrap_or_default())
    }

    pub(crate) fn save(&self, plan: &mut Plan<'_>) -> Result<()> {
        if self.claims.is_empty() {
            plan.remove(SCOPES)
        } else {
            plan.write_toml(SCOPES, self)
        }
    }

    /// The owner, other than `me`, whose claim holds `path`.
    pub(crate) fn holder(&self, me: &str, path: &str) -> Option<&str> {
        self.claims
            .iter()
            .find(|(owner, claim)| *owner != me && claim.holds(path))
            .map(|(owner, _)| owner.as_str())
    }

    /// Adds or widens the owner's claim. If it would overlap another, nothing changes.
    pub(crate) fn claim(
        &mut self,
        snapshot: &Snapshot<'_>,
        owner: &str,
        allow: &[String],
        protect: &[String],
    ) -> Result<Option<ClaimConflict>> {
        let mut claim = Claim::new(allow, protect)?;

        if let Some(conflict) = self.conflict(owner, &claim) {
            return Ok(Some(conflict));
        }

        if let Some(held) = self.claims.get_mut(owner) {
            log::debug!("`{owner}` has a claim already, so it is widened");
            held.widen(claim);
        } else {
            claim.record_baseline(snapshot)?;
            self.claims.insert(owner.to_owned(), claim);
        }

        Ok(None)
    }

    /// The edits that the owner's claim does not allow, and those since its checkpoint.
    pub(crate) fn check(&self, snapshot: &Snapshot<'_>, owner: &str) -> Result<Vec<Violation>> {
        self.violations(snapshot, owner, Drift::Reported)
    }

    /// Accepts the scope's files as they are now, unless there are violations, which it returns.
    pub(crate) fn checkpoint(
        &mut self,
        snapshot: &Snapshot<'_>,
        owner: &str,
    ) -> Result<Vec<Violation>> {
        let violations = self.violations(snapshot, owner, Drift::Accepted)?;

        if violations.is_empty()
            && let Some(claim) = self.claims.get_mut(owner)
        {
            claim.checkpoint = Some(claim.own_edits(snapshot)?);
        }

        Ok(violations)
    }

    /// Removes the claim. Its edits stay acceptable to the neighbours until they change again.
    pub(crate) fn close(&mut self, snapshot: &Snapshot<'_>, owner: &str) -> Result<()> {
        // A claim can be given up even where git no longer tells its edits.
        let edits = self
            .claim_of(owner)?
            .own_edits(snapshot)
            .unwrap_or_default();
        self.claims.remove(owner);

        for neighbour in self.claims.values_mut() {
            neighbour.add_to_baseline(snapshot.tree, edits.keys())?;
        }

        Ok(())
    }

    fn violations(
        &self,
        snapshot: &Snapshot<'_>,
        owner: &str,
        drift: Drift,
    ) -> Result<Vec<Violation>> {
        let claim = self.claim_of(owner)?;
        let neighbours_globs: Vec<&String> = self
            .neighbours(owner)
            .flat_map(|(_, neighbour)| &neighbour.allow)
            .collect();

        violation::find(snapshot, claim, &Globs::new(&neighbours_globs)?, drift)
    }

    fn conflict(&self, owner: &str, claim: &Claim) -> Option<ClaimConflict> {
        for (other_owner, neighbour) in self.neighbours(owner) {
            if let Some(glob) = neighbour.allow.iter().find(|glob| claim.overlaps(glob)) {
                return Some(ClaimConflict {
                    owner: other_owner.clone(),
                    glob: glob.clone(),
                });
            }
        }

        None
    }

    /// Every other owner, with its claim.
    fn neighbours(&self, me: &str) -> impl Iterator<Item = (&String, &Claim)> {
        self.claims.iter().filter(move |(owner, _)| *owner != me)
    }

    fn claim_of(&self, owner: &str) -> Result<&Claim> {
        self.claims.get(owner).with_context(|| {
            format!("`{owner}` has no claim; `harness scope list` shows those that do")
        })
    }
}
