//! Which skills to propose putting away.

use anyhow::Result;

use super::History;
use super::moves::LayerMove;
use crate::model::skill::{Layer, Skill};
use crate::project::snapshot::Snapshot;

const TRIAL_FAILURES: u32 = 2;
const TRIAL_DAYS: i64 = 7;

pub(crate) struct Suggestion<'s> {
    pub skill: &'s Skill,
    pub how: LayerMove,
    pub reason: String,
}

pub(crate) fn suggestions<'s>(
    snapshot: &'s Snapshot<'_>,
    history: &History,
) -> Result<Vec<Suggestion<'s>>> {
    let catalog = snapshot.catalog()?;
    let suggest = |skill: &'s Skill| {
        let (used, idle) = (history.of(&skill.name), history.idle(&skill.name));
        let back = |from: Layer| {
            if from == Layer::Dormant {
                LayerMove::Shelve
            } else {
                LayerMove::Archive
            }
        };
        let (how, reason) = match used.trial.filter(|_| skill.layer == Layer::Normal) {
            _ if skill.layer == Layer::Hot || used.is_pinned_elsewhere => return None,
            Some(trial) if trial.failures >= TRIAL_FAILURES => (
                back(trial.from),
                format!("failed {} times since it was revived", trial.failures),
            ),
            Some(trial) if idle >= TRIAL_DAYS => (
                back(trial.from),
                format!("revived, then unused for {idle} days"),
            ),
            _ if idle >= snapshot.config.recall.idle_days.into() => {
                (LayerMove::Archive, format!("unused for {idle} days"))
            }
            _ => return None,
        };
        // Archiving a folder would take the skills inside it along.
        catalog
            .nested_skill(skill)
            .is_none()
            .then_some(Suggestion { skill, how, reason })
    };
    Ok(catalog.active.iter().filter_map(suggest).collect())
}
