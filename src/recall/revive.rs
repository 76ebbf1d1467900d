//! Bringing back a dormant or archived skill that fits a task.

use anyhow::Result;

use super::search::SkillMatch;
use crate::change::plan::Plan;
use crate::library::moves::{self, LayerMove, MovedSkill};
use crate::model::skill::Layer;
use crate::project::snapshot::Snapshot;

/// Whether it is put away, and fits well enough to be brought back.
pub(crate) fn is_revivable(found: &SkillMatch) -> bool {
    found.confident && matches!(found.layer, Layer::Dormant | Layer::Archive)
}

/// Plans restoring each match that is revivable.
pub(crate) fn plan_reviving(
    snapshot: &Snapshot<'_>,
    plan: &mut Plan<'_>,
    matches: &[SkillMatch],
) -> Result<Vec<MovedSkill>> {
    let catalog = snapshot.catalog()?;

    let mut wanted = Vec::new();
    for found in matches.iter().filter(|found| is_revivable(found)) {
        wanted.push((catalog.find(&found.path)?, LayerMove::Restore));
    }

    moves::plan(snapshot, plan, &wanted)
}

/// Gives the matches that were revived their new places.
pub(crate) fn relocate(matches: &mut [SkillMatch], revived: &[MovedSkill]) {
    for found in matches {
        if let Some(moved) = revived.iter().find(|moved| moved.name == found.name) {
            found.path.clone_from(&moved.path);
            found.layer = moved.layer;
        }
    }
}
