//! The life of a skill: its layer, its idleness and its worth. Nothing here deletes one.

pub(crate) mod moves;
pub(crate) mod report;
mod score;
pub(crate) mod tidy;

use jiff::Timestamp;

use crate::model::toml_file::Table;
use crate::model::usage::{SkillUse, Usage};

/// What this machine knows of its skills' past.
pub(crate) struct History {
    pub usage: Usage,
    pub first_seen: Table<Timestamp>,
    pub now: Timestamp,
}

impl History {
    fn of(&self, name: &str) -> SkillUse {
        self.usage.skills.get(name).cloned().unwrap_or_default()
    }

    fn age(&self, name: &str) -> i64 {
        self.first_seen
            .get(name)
            .map_or(0, |seen| self.days_since(*seen))
    }

    /// Days since it was used, came back, or was first seen here, whichever is latest.
    fn idle(&self, name: &str) -> i64 {
        let used = self.of(name);
        used.last_used
            .max(used.returned)
            .map_or(i64::MAX, |time| self.days_since(time))
            .min(self.age(name))
    }

    fn days_since(&self, time: Timestamp) -> i64 {
        (self.now.duration_since(time).as_hours() / 24).max(0)
    }
}
