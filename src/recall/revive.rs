//! Bringing back a dormant or archived skill that fits a task.

use anyhow::Result;

use super::Match;
use crate::change::plan::Plan;
use crate::library::moves::{self, LayerMove, Moved};
use crate::model::skill::Layer;
use crate::project::snapshot::Snapshot;

pub(crate) fn is_revivable(found: &Match) -> bool {
    found.confident && matches!(found.layer, Layer::Dormant | Layer::Archive)
}

pub(crate) fn plan_reviving(
    snapshot: &Snapshot<'_>,
    plan: &mut Plan<'_>,
    matches: &[Match],
) -> Result<Vec<Moved>> {
    let catalog = snapshot.catalog()?;
    let wanted = matches
        .iter()
        .filter(|it| is_revivable(it))
        .map(|it| Ok((catalog.find(&it.path)?, LayerMove::Restore)));
    moves::plan(snapshot, plan, &wanted.collect::<Result<Vec<_>>>()?)
}

/// Gives the matches that were revived their new places.
pub(crate) fn relocate(matches: &mut [Match], revived: &[Moved]) {
    for found in matches {
        if let Some(moved) = revived.iter().find(|moved| moved.name == found.name) {
            (found.path, found.layer) = (moved.path.clone(), moved.layer);
        }
    }
}
