//! The rules that a call breaks.

use super::evidence::Evidence;
use super::forbid::AddedText;
use super::protect::Sweep;
use crate::guard::Effect;
use crate::model::rule::Rule;
use crate::project::snapshot::Snapshot;

/// One rule that a call breaks, with the first offence against it.
pub(crate) struct Breach<'r> {
    pub rule: &'r Rule,
    pub offence: Offence,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Offence {
    /// It runs what this entry of `deny` names.
    Runs(String),
    /// It changes this protected path.
    Changes(String),
    /// It adds `text`, which is forbidden, to the file at `path`.
    Adds { path: String, text: String },
}

/// For a call that is yet to run.
pub(crate) fn find<'r>(snapshot: &'r Snapshot<'_>, effects: &[Effect]) -> Vec<Breach<'r>> {
    find_by(snapshot, effects, Evidence::Disk)
}

pub(crate) fn find_by<'r>(
    snapshot: &'r Snapshot<'_>,
    effects: &[Effect],
    evidence: Evidence<'_>,
) -> Vec<Breach<'r>> {
    let can_offend = |effect: &Effect| effect.is_change() || matches!(effect, Effect::Runs { .. });
    if !effects.iter().any(can_offend) {
        return Vec::new();
    }

    let added = AddedText::of(snapshot, effects, evidence);
    let breach_of = |rule: &'r Rule| {
        let by_effect = effects
            .iter()
            .find_map(|effect| offence(snapshot, rule, effect, evidence));
        let offence = by_effect.or_else(|| {
            let (path, text) = added.forbidden_by(rule)?;
            Some(Offence::Adds { path, text })
        })?;

        Some(Breach { rule, offence })
    };

    snapshot.rules().filter_map(breach_of).collect()
}

fn offence(
    snapshot: &Snapshot<'_>,
    rule: &Rule,
    effect: &Effect,
    evidence: Evidence<'_>,
) -> Option<Offence> {
    match effect {
        Effect::Runs {
            program,
            arguments,
            case,
        } => {
            let denied = rule
                .deny
                .iter()
                .find(|denied| denied.matches(program, arguments, *case))?;
            Some(Offence::Runs(denied.written.clone()))
        }
        Effect::Writes(path) => rule
            .protecting(path)
            .map(|_| Offence::Changes(path.clone())),
        Effect::Sweeps { folder, names } => Sweep { folder, names }
            .reaches(snapshot, rule, evidence)
            .map(Offence::Changes),
        _ => None,
    }
}
