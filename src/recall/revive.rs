//! Bringing back a dormant or archived skill that fits a task.

use anyhow::Result;

use super::search::Match;
use crate::change::plan::Plan;
use crate::library::moves::{self, LayerMove, Moved};
use crate::model::skill::Layer;
use crate::project::snapshot::Snapshot;

/// Whether it is put away, and fits well enough to be brought back.
pub(crate) fn is_revivable(found: &Match) -> bool {
    found.confident && matches!(found.layer, Layer::Dormant | Layer::Archive)
}

/// Plans restoring each match that is revivable.
pub(crate) fn plan_reviving(
    snapshot: &Snapshot<'_>,
    plan: &mut Plan<'_>,
    matches: &[Match],
) -> Result<Vec<Moved>> {
    let catalog = snapshot.catalog()?;

    let mut wanted = Vec::new();
    for found in matches.iter().filter(|found| is_revivable(found)) {
        wanted.push((catalog.find(&found.path)?, LayerMove::Restore));
    }

    moves::plan(snapshot, plan, &wanted)
}

/// Gives the matches that were revived their new places.
pub(crate) fn relocate(matches: &mut [Match], revived: &[Moved]) {
    for found in matches {
        if let Some(moved) = revived.iter().find(|moved| moved.name == found.name) {
            found.path.clone_from(&moved.path);
            found.layer = moved.layer;
        }
    }
}
