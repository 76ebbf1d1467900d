//! Which skills to propose putting away.

use anyhow::Result;

use super::history::History;
use super::moves::{self, LayerMove, MovedSkill};
use crate::change::plan::Plan;
use crate::model::skill::{Layer, Skill};
use crate::model::usage::Trial;
use crate::project::snapshot::Snapshot;

/// A revived skill goes back after this many failures, or this many idle days.
const TRIAL_FAILURES: u32 = 2;
const TRIAL_DAYS: i64 = 7;

/// A skill that could be put away, and why.
pub(crate) struct TidySuggestion<'s> {
    pub skill: &'s Skill,
    pub how: PutAway,
    pub reason: String,
}

/// The moves that tidying makes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PutAway {
    Shelve,
    Archive,
}

/// The active skills that have been idle too long, or have failed their trial.
pub(crate) fn suggestions<'s>(
    snapshot: &'s Snapshot<'_>,
    history: &History,
) -> Result<Vec<TidySuggestion<'s>>> {
    let catalog = snapshot.catalog()?;
    let idle_limit = snapshot.config.recall.idle_days.into();

    let mut suggestions = Vec::new();
    for skill in &catalog.active {
        let Some(suggestion) = suggest(skill, history, idle_limit) else {
            continue;
        };

        // Archiving a folder would take the skills inside it along.
        match catalog.nested_skill(skill) {
            Some(inner) => log::debug!("{}: it stays, since it holds {inner}", skill.path),
            None => suggestions.push(suggestion),
        }
    }
    Ok(suggestions)
}

/// Plans the moves. A skill that has gone since it was suggested is skipped.
pub(crate) fn plan(
    snapshot: &Snapshot<'_>,
    plan: &mut Plan<'_>,
    agreed: &[TidySuggestion<'_>],
) -> Result<Vec<MovedSkill>> {
    let catalog = snapshot.catalog()?;

    let mut wanted = Vec::new();
    for suggestion in agreed {
        if let Some(skill) = catalog.at(&suggestion.skill.path) {
            wanted.push((skill, suggestion.how.layer_move()));
        }
    }

    moves::plan(snapshot, plan, &wanted)
}

impl PutAway {
    /// The name of the command that does the same.
    pub(crate) fn verb(self) -> &'static str {
        match self {
            Self::Shelve => "shelve",
            Self::Archive => "archive",
        }
    }

    fn back_to(layer: Layer) -> Self {
        match layer {
            Layer::Dormant => Self::Shelve,
            _ => Self::Archive,
        }
    }

    fn layer_move(self) -> LayerMove {
        match self {
            Self::Shelve => LayerMove::Shelve,
            Self::Archive => LayerMove::Archive,
        }
    }
}

fn suggest<'s>(skill: &'s Skill, history: &History, idle_limit: i64) -> Option<TidySuggestion<'s>> {
    let used = history.use_of(&skill.name);
    if skill.layer == Layer::Hot || used.is_pinned_elsewhere {
        return None;
    }

    let idle_days = history.idle_days(&skill.name);
    if skill.layer == Layer::Normal
        && let Some(trial) = used.trial
        && let Some(reason) = why_trial_failed(trial, idle_days)
    {
        let how = PutAway::back_to(trial.from);
        return Some(TidySuggestion { skill, how, reason });
    }

    (idle_days >= idle_limit).then(|| TidySuggestion {
        skill,
        how: PutAway::Archive,
        reason: format!("unused for {idle_days} days"),
    })
}

fn why_trial_failed(trial: Trial, idle_days: i64) -> Option<String> {
    let failures = trial.failures;

    if failures >= TRIAL_FAILURES {
        Some(format!("failed {failures} times since it was revived"))
    } else if idle_days >= TRIAL_DAYS {
        Some(format!("revived, then unused for {idle_days} days"))
    } else {
        None
    }
}
