//! Finding the edits that a claim does not allow.

use std::collections::BTreeSet;

use anyhow::Result;
use serde::Serialize;

use super::claim::{Claim, Fingerprints, fingerprint};
use crate::project::disk::Disk;
use crate::project::tree::Tree;
use crate::text::globs::Globs;

/// A file that changed although it should not have.
#[derive(Debug, Serialize)]
pub(crate) struct Violation {
    pub path: String,
    pub kind: ViolationKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum ViolationKind {
    /// No claim holds the file.
    Outside,
    Protected,
    /// It held uncommitted edits when the claim was made.
    AlreadyDirty,
    /// It is in the scope, and changed after the checkpoint.
    Drift,
}

/// Whether a change since the checkpoint is a violation.
#[derive(Clone, Copy)]
pub(super) enum Drift {
    Reported,
    Accepted,
}

/// All that a changed file is compared with.
struct ScopeCheck<'a> {
    tree: &'a dyn Tree,
    allowed: Globs,
    protected: Globs,
    baseline: &'a Fingerprints,
    checkpoint: Option<&'a Fingerprints>,
    changed: Fingerprints,
}

/// What the `neighbours` have claimed is theirs to edit, so it is passed over.
pub(super) fn find(
    code: &Disk,
    claim: &Claim,
    neighbours: &Globs,
    drift: Drift,
) -> Result<Vec<Violation>> {
    let check = ScopeCheck {
        tree: code,
        allowed: Globs::new(&claim.allow)?,
        protected: claim.protected()?,
        baseline: &claim.baseline,
        checkpoint: match drift {
            Drift::Reported => claim.checkpoint.as_ref(),
            Drift::Accepted => None,
        },
        changed: claim.changed_files(code)?,
    };

    let mut violations = Vec::new();
    for path in check.paths() {
        if neighbours.matches(path) {
            log::debug!("{path} is in a neighbour's claim, so it is passed over");
        } else if let Some(kind) = check.judge(path) {
            let path = path.clone();
            violations.push(Violation { path, kind });
        }
    }

    Ok(violations)
}

impl ScopeCheck<'_> {
    /// Those that were changed earlier count too, since an edit may have been reverted.
    fn paths(&self) -> BTreeSet<&String> {
        let mut paths: BTreeSet<&String> = self.changed.keys().collect();

        paths.extend(self.baseline.keys());
        if let Some(checkpoint) = self.checkpoint {
            paths.extend(checkpoint.keys());
        }

        paths
    }

    fn judge(&self, path: &str) -> Option<ViolationKind> {
        let at_baseline = self.baseline.get(path);
        if let Some(earlier) = at_baseline
            && *earlier == fingerprint(self.tree, path, &self.protected)
        {
            return None;
        }

        if self.protected.matches(path) {
            Some(ViolationKind::Protected)
        } else if at_baseline.is_some() {
            Some(ViolationKind::AlreadyDirty)
        } else if !self.allowed.matches(path) {
            Some(ViolationKind::Outside)
        } else if self.has_drifted(path) {
            Some(ViolationKind::Drift)
        } else {
            None
        }
    }

    fn has_drifted(&self, path: &str) -> bool {
        self.checkpoint
            .is_some_and(|checkpoint| checkpoint.get(path) != self.changed.get(path))
    }
}
