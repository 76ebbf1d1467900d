//! How skills and memories are used on this machine. It never changes an index.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::skill::Layer;
use super::toml_file::Table;
use crate::text::prose;

const MOST_RECORDS: usize = 2000;
const MOST_TRIGGERS: usize = 8;
const RECENT_OUTCOMES: usize = 10;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Usage {
    pub skills: Table<SkillUse>,
    /// By `persona/MEM-001`.
    pub entries: Table<EntryUse>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct SkillUse {
    pub uses: u64,
    pub last_used: Option<Timestamp>,
    pub successes: u64,
    pub failures: u64,
    /// The last few outcomes, the newest last.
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

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct EntryUse {
    pub recalls: u64,
    pub last_recalled: Option<Timestamp>,
    /// Read from older records only. A mark that `undo` can take back says it now.
    pub distilled: bool,
}

impl Usage {
    pub(crate) fn skill(&mut self, name: &str) -> &mut SkillUse {
        self.skills.entry(name.to_owned()).or_default()
    }

    pub(crate) fn entry(&mut self, persona: &str, id: &str) -> &mut EntryUse {
        self.entries.entry(format!("{persona}/{id}")).or_default()
    }

    pub(crate) fn recalled(&mut self, persona: &str, id: &str, now: Timestamp) {
        let entry = self.entry(persona, id);
        (entry.recalls, entry.last_recalled) = (entry.recalls.saturating_add(1), Some(now));
    }

    /// Forgets the records that have been idle longest, so that the file stays small.
    pub(crate) fn trim(&mut self) {
        keep_newest(&mut self.skills, |it| it.last_used.max(it.returned));
        keep_newest(&mut self.entries, |it| it.last_recalled);
    }
}

impl SkillUse {
    pub(crate) fn loaded(&mut self, task: &str, now: Timestamp) {
        (self.uses, self.last_used) = (self.uses.saturating_add(1), Some(now));
        self.last_task = task_summary(task);
    }

    /// A success ends a trial, and teaches recall the words of its task.
    pub(crate) fn finished(&mut self, succeeded: bool, task: Option<&str>, now: Timestamp) {
        let task = task.map_or(std::mem::take(&mut self.last_task), task_summary);
        push_bounded(&mut self.recent, succeeded, RECENT_OUTCOMES);
        if succeeded {
            (self.successes, self.trial) = (self.successes.saturating_add(1), None);
            if !task.is_empty() && !self.triggers.contains(&task) {
                push_bounded(&mut self.triggers, task, MOST_TRIGGERS);
            }
        } else {
            self.failures = self.failures.saturating_add(1);
            self.trial
                .iter_mut()
                .for_each(|trial| trial.failures = trial.failures.saturating_add(1));
        }
        (self.uses, self.last_used) = (
            self.uses.max(self.successes.saturating_add(self.failures)),
            Some(now),
        );
    }
}

/// The start of a task, on one line.
pub(crate) fn task_summary(task: &str) -> String {
    prose::shorten(&prose::one_line(&task[..task.floor_char_boundary(400)]), 24)
}

fn push_bounded<T>(list: &mut Vec<T>, item: T, most: usize) {
    list.push(item);
    list.drain(..list.len().saturating_sub(most));
}

fn keep_newest<T>(table: &mut Table<T>, time: impl Fn(&T) -> Option<Timestamp>) {
    let mut ages: Vec<_> = table
        .iter()
        .map(|(key, record)| (time(record), key.clone()))
        .collect();
    ages.sort();
    for (_, key) in ages.iter().rev().skip(MOST_RECORDS) {
        table.remove(key);
    }
}
