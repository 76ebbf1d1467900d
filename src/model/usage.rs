//! How skills and memories are used on this machine. It never changes an index.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::skill::Layer;
use super::toml_file::Table;
use crate::text::prose;

const MOST_RECORDS: usize = 2000;
const MOST_TRIGGERS: usize = 8;
const RECENT_OUTCOMES: usize = 10;
/// How many bytes of a task are looked at for its summary.
const TASK_START: usize = 400;

/// The contents of `usage.json`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Usage {
    pub skills: Table<SkillUse>,
    /// By `persona/MEM-001`.
    pub entries: Table<EntryUse>,
}

/// How often one skill was loaded, and how well it did.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct SkillUse {
    pub uses: u64,
    pub last_used: Option<Timestamp>,
    pub successes: u64,
    pub failures: u64,
    /// Whether each of the last few tasks succeeded, the newest last.
    pub recent: Vec<bool>,
    /// What it was last loaded for.
    pub last_task: String,
    /// Tasks that it has done well, which recall matches as triggers.
    pub triggers: Vec<String>,
    /// When it last came back from the archive or the shelf.
    pub returned: Option<Timestamp>,
    pub trial: Option<Trial>,
    /// Pinned in a Hermes `.usage.json`.
    #[serde(skip)]
    pub is_pinned_elsewhere: bool,
}

/// A revived skill is under observation until it succeeds or `tidy` sends it back.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Trial {
    pub from: Layer,
    pub failures: u32,
}

/// How often one memory entry was recalled.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct EntryUse {
    pub recalls: u64,
    pub last_recalled: Option<Timestamp>,
    /// Read from older records only. Newer ones use a marker file, which `undo` can remove.
    pub distilled: bool,
}

impl Usage {
    /// The record of a skill, which is added if it is missing.
    pub(crate) fn skill(&mut self, name: &str) -> &mut SkillUse {
        self.skills.entry(name.to_owned()).or_default()
    }

    /// The record of a memory entry, which is added if it is missing.
    pub(crate) fn entry(&mut self, persona: &str, id: &str) -> &mut EntryUse {
        self.entries.entry(format!("{persona}/{id}")).or_default()
    }

    pub(crate) fn recalled(&mut self, persona: &str, id: &str, now: Timestamp) {
        let entry = self.entry(persona, id);
        entry.recalls = entry.recalls.saturating_add(1);
        entry.last_recalled = Some(now);
    }

    /// Forgets the records that have been idle longest, so that the file stays small.
    pub(crate) fn trim(&mut self) {
        keep_newest(&mut self.skills, |skill| {
            skill.last_used.max(skill.returned)
        });
        keep_newest(&mut self.entries, |entry| entry.last_recalled);
    }
}

impl SkillUse {
    /// Records that an agent has loaded the skill for `task`.
    pub(crate) fn loaded(&mut self, task: &str, now: Timestamp) {
        self.uses = self.uses.saturating_add(1);
        self.last_used = Some(now);
        self.last_task = task_summary(task);
    }

    /// Records how a task ended. Without `task`, it is the one that the skill was last loaded for.
    pub(crate) fn finished(&mut self, succeeded: bool, task: Option<&str>, now: Timestamp) {
        let last_task = std::mem::take(&mut self.last_task);
        let task = task.map_or(last_task, task_summary);

        if succeeded {
            self.record_success(task);
        } else {
            self.record_failure();
        }
        push_bounded(&mut self.recent, succeeded, RECENT_OUTCOMES);

        // An outcome implies a use, even if no hook saw the skill being loaded.
        self.uses = self.uses.max(self.successes.saturating_add(self.failures));
        self.last_used = Some(now);
    }

    /// A success ends a trial, and teaches recall the words of its task.
    fn record_success(&mut self, task: String) {
        self.successes = self.successes.saturating_add(1);
        self.trial = None;

        if !task.is_empty() && !self.triggers.contains(&task) {
            push_bounded(&mut self.triggers, task, MOST_TRIGGERS);
        }
    }

    fn record_failure(&mut self) {
        self.failures = self.failures.saturating_add(1);

        if let Some(trial) = &mut self.trial {
            trial.failures = trial.failures.saturating_add(1);
        }
    }
}

/// The start of a task, on one line.
pub(crate) fn task_summary(task: &str) -> String {
    let start = &task[..task.floor_char_boundary(TASK_START)];
    prose::shorten(&prose::one_line(start), 24)
}

/// Adds `item`, and drops the oldest items so that at most `most` are left.
fn push_bounded<T>(list: &mut Vec<T>, item: T, most: usize) {
    list.push(item);
    list.drain(..list.len().saturating_sub(most));
}

fn keep_newest<T>(table: &mut Table<T>, time_of: impl Fn(&T) -> Option<Timestamp>) {
    let mut oldest_first: Vec<_> = table
        .iter()
        .map(|(key, record)| (time_of(record), key.clone()))
        .collect();
    oldest_first.sort();

    for (_, key) in oldest_first.iter().rev().skip(MOST_RECORDS) {
        table.remove(key);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const NOW: Timestamp = Timestamp::UNIX_EPOCH;

    #[test]
    fn a_success_makes_a_trigger_of_the_task_that_the_skill_was_loaded_for() {
        let mut skill = SkillUse::default();
        skill.loaded("ship it", NOW);

        skill.finished(true, None, NOW);

        assert_eq!(skill.triggers, ["ship it"]);
    }

    #[test]
    fn an_outcome_without_a_load_counts_as_a_use() {
        let mut skill = SkillUse::default();

        skill.finished(false, None, NOW);

        assert_eq!(skill.uses, 1);
    }
}
