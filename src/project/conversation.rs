//! What the hooks remember about one conversation. Losing it costs a repeated hint at worst.

use std::fs::{self, DirEntry};
use std::path::Path;
use std::time::SystemTime;

use anyhow::Result;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::cache;
use super::local::LocalState;

const FOLDER: &str = "conversations";
const MOST_KEPT: usize = 200;
/// One edit of the project, or this many commands, count as real work.
const REAL_WORK: usize = 3;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Conversation {
    pub booted: Option<BootDelivery>,
    /// The boot has been compacted away, and is due again at the next chance.
    pub lost_boot: bool,
    /// How many bytes of the transcript have been searched for a compaction.
    pub transcript_seen: u64,
    /// Paths of suggested skills that the agent has not loaded.
    pub suggested: Vec<String>,
    /// How often it has been reminded of suggested skills.
    pub reminders: usize,
    /// A summary of the latest prompt.
    pub task: String,
    /// Paths of the skills that it has loaded.
    pub loaded: Vec<String>,
    /// Ids of the memory entries that a prompt has brought up.
    pub recalled: Vec<String>,
    /// Grows with edits and commands, up to [`REAL_WORK`].
    work: usize,
    pub reminded_to_evolve: bool,
}

/// When the boot was last delivered. It is stored as a pair.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "(Timestamp, String)", into = "(Timestamp, String)")]
pub(crate) struct BootDelivery {
    pub time: Timestamp,
    /// The client's name in the hook's command.
    pub called_as: String,
}

/// What one tool call does to the project, from the least to the most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Work {
    None,
    Command,
    Edit,
}

/// A conversation that is not known, or whose record is damaged, starts afresh.
pub(crate) fn load(root: &Path, client: &str, id: &str) -> Conversation {
    LocalState::of(root).read_json(&file_name(client, id))
}

pub(crate) fn save(root: &Path, client: &str, id: &str, conversation: &Conversation) -> Result<()> {
    let local = LocalState::of(root);
    let name = file_name(client, id);
    let is_new = !local.path(&name).exists();

    local.write_json(&name, conversation)?;
    if is_new {
        remove_oldest(&local.path(FOLDER));
    }

    Ok(())
}

impl Conversation {
    /// After a boot, skills and memories that came up earlier may come up again.
    pub(crate) fn note_boot(&mut self, delivery: BootDelivery) {
        self.booted = Some(delivery);
        self.lost_boot = false;
        self.recalled.clear();
        self.loaded.clear();
    }

    pub(crate) fn note_work(&mut self, work: Work) {
        let amount = match work {
            Work::None => 0,
            Work::Command => 1,
            Work::Edit => REAL_WORK,
        };

        // Capped, so that the record stops changing and later calls write nothing.
        self.work = (self.work + amount).min(REAL_WORK);
    }

    pub(crate) fn has_done_real_work(&self) -> bool {
        self.work >= REAL_WORK
    }
}

impl From<(Timestamp, String)> for BootDelivery {
    fn from((time, called_as): (Timestamp, String)) -> Self {
        Self { time, called_as }
    }
}

impl From<BootDelivery> for (Timestamp, String) {
    fn from(delivery: BootDelivery) -> Self {
        (delivery.time, delivery.called_as)
    }
}

/// The id comes from outside, so it is never part of a path.
fn file_name(client: &str, id: &str) -> String {
    format!("{FOLDER}/{:016x}.json", cache::key_of(&(client, id)))
}

fn remove_oldest(folder: &Path) {
    let Ok(entries) = fs::read_dir(folder) else {
        return;
    };

    let mut oldest_first: Vec<DirEntry> = entries.flatten().collect();
    oldest_first.sort_by_cached_key(|entry| (modified(entry), entry.path()));

    for entry in oldest_first.iter().rev().skip(MOST_KEPT) {
        // Another hook may have removed it first.
        let _ = fs::remove_file(entry.path());
    }
}

fn modified(entry: &DirEntry) -> Option<SystemTime> {
    entry.metadata().ok()?.modified().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_boot_delivery_is_stored_as_a_pair() {
        let stored = r#"["2030-01-31T12:00:00Z","codex"]"#;

        let delivery: BootDelivery = serde_json::from_str(stored).unwrap();

        assert_eq!(delivery.called_as, "codex");
        assert_eq!(serde_json::to_string(&delivery).unwrap(), stored);
    }

    #[test]
    fn the_record_stops_changing_once_the_work_is_real() {
        let mut conversation = Conversation::default();
        conversation.note_work(Work::Edit);
        let before = conversation.clone();

        conversation.note_work(Work::Command);

        assert!(conversation.has_done_real_work());
        assert_eq!(conversation, before);
    }
}
