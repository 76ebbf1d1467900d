//! When skills were first seen and last used on this machine.

use anyhow::Result;
use jiff::Timestamp;

use crate::model::toml_file::Table;
use crate::model::usage::{SkillUse, Usage};
use crate::project::snapshot::Snapshot;
use crate::project::usage;

/// What this machine knows of its skills' past.
pub(crate) struct History {
    usage: Usage,
    first_seen: Table<Timestamp>,
    now: Timestamp,
}

/// What to do about skills that this machine sees for the first time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum NewSkills {
    /// Their age counts from now on.
    Record,
    LeaveUnrecorded,
}

impl History {
    pub(crate) fn load(snapshot: &Snapshot<'_>, new_skills: NewSkills) -> Result<Self> {
        let names = snapshot.catalog()?.all().map(|skill| skill.name.as_str());
        let now = snapshot.environment.now;
        let records_new = new_skills == NewSkills::Record;

        Ok(Self {
            usage: usage::load_all(snapshot)?,
            first_seen: usage::first_seen(snapshot.root, names, now, records_new),
            now,
        })
    }

    pub(super) fn use_of(&self, name: &str) -> SkillUse {
        self.usage.skills.get(name).cloned().unwrap_or_default()
    }

    /// Days since the skill was first seen here.
    pub(super) fn age_in_days(&self, name: &str) -> i64 {
        self.first_seen
            .get(name)
            .map_or(0, |seen| self.days_since(*seen))
    }

    /// Days since it was used, came back, or was first seen here, whichever is latest.
    pub(super) fn idle_days(&self, name: &str) -> i64 {
        let age = self.age_in_days(name);
        let used = self.usage.skills.get(name);

        match used.and_then(|used| used.last_used.max(used.returned)) {
            Some(time) => self.days_since(time).min(age),
            None => age,
        }
    }

    /// Whole days. A time in the future is 0 days ago.
    pub(super) fn days_since(&self, time: Timestamp) -> i64 {
        (self.now.duration_since(time).as_hours() / 24).max(0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn day(number: i64) -> Timestamp {
        Timestamp::from_second(number * 86_400).unwrap()
    }

    /// On day 100, of a skill that was first seen on day 10.
    fn idle_days(last_used: Option<i64>, returned: Option<i64>) -> i64 {
        let mut history = History {
            usage: Usage::default(),
            first_seen: Table::default(),
            now: day(100),
        };
        history.first_seen.insert("art".to_owned(), day(10));
        history.usage.skill("art").last_used = last_used.map(day);
        history.usage.skill("art").returned = returned.map(day);

        history.idle_days("art")
    }

    #[test]
    fn a_skill_is_idle_for_no_longer_than_it_has_been_here() {
        assert_eq!(idle_days(None, None), 90);
        assert_eq!(idle_days(Some(1), None), 90);
    }

    #[test]
    fn coming_back_ends_idleness_as_a_use_does() {
        assert_eq!(idle_days(Some(20), Some(95)), 5);
    }
}
