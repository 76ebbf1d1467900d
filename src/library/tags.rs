//! The words that sum up a skill in the report.

use serde::{Serialize, Serializer};

use super::history::History;
use super::score::Dimensions;

/// A skill that this many others lead to is a core skill.
const CORE_DEPENDANTS: usize = 5;

/// One fact about a skill's activity, worth, health or age.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SkillTag {
    Hot,
    Warm,
    Cold,
    Dormant,

    Unique,
    Potential,
    Core,

    Untried,
    Healthy,
    Degraded,
    Broken,

    Incubating,
    Mature,
    Legacy,
    OnTrial,
}

/// The tags of the skill `name`, which `dependants` other skills lead to.
pub(super) fn of(
    history: &History,
    name: &str,
    dimensions: &Dimensions,
    dependants: usize,
) -> Vec<SkillTag> {
    let used = history.use_of(name);
    let idle_days = history.idle_days(name);
    let days_since_use = used
        .last_used
        .map_or(idle_days, |time| history.days_since(time));

    let mut tags = vec![activity(days_since_use, used.uses)];
    match dimensions.uniqueness {
        80.. => tags.push(SkillTag::Unique),
        70.. => tags.push(SkillTag::Potential),
        _ => {}
    }
    if dependants >= CORE_DEPENDANTS {
        tags.push(SkillTag::Core);
    }

    tags.push(health(dimensions.robustness));
    tags.push(maturity(history.age_in_days(name), idle_days));
    if used.trial.is_some() {
        tags.push(SkillTag::OnTrial);
    }
    tags
}

impl SkillTag {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Hot => "hot",
            Self::Warm => "warm",
            Self::Cold => "cold",
            Self::Dormant => "dormant",
            Self::Unique => "unique",
            Self::Potential => "potential",
            Self::Core => "core",
            Self::Untried => "untried",
            Self::Healthy => "healthy",
            Self::Degraded => "degraded",
            Self::Broken => "broken",
            Self::Incubating => "incubating",
            Self::Mature => "mature",
            Self::Legacy => "legacy",
            Self::OnTrial => "on-trial",
        }
    }
}

impl Serialize for SkillTag {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

fn activity(days_since_use: i64, uses: u64) -> SkillTag {
    match (days_since_use, uses) {
        (..=7, 10..) => SkillTag::Hot,
        (..=30, 3..) => SkillTag::Warm,
        (..=90, _) => SkillTag::Cold,
        _ => SkillTag::Dormant,
    }
}

fn health(robustness: Option<u32>) -> SkillTag {
    match robustness {
        None => SkillTag::Untried,
        Some(90..) => SkillTag::Healthy,
        Some(70..) => SkillTag::Degraded,
        Some(_) => SkillTag::Broken,
    }
}

fn maturity(age_in_days: i64, idle_days: i64) -> SkillTag {
    match (age_in_days, idle_days) {
        (..30, _) => SkillTag::Incubating,
        (181.., 61..) => SkillTag::Legacy,
        _ => SkillTag::Mature,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hot_skill_is_used_both_often_and_lately() {
        assert_eq!(activity(7, 10), SkillTag::Hot);
        assert_eq!(activity(8, 10), SkillTag::Warm);
        assert_eq!(activity(7, 9), SkillTag::Warm);
    }

    #[test]
    fn an_old_skill_is_legacy_only_while_it_is_idle() {
        assert_eq!(maturity(181, 61), SkillTag::Legacy);
        assert_eq!(maturity(181, 60), SkillTag::Mature);
    }
}
