//! What the hooks remember about one conversation. Losing it costs a repeated hint at worst.

use std::fs;
use std::path::Path;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::cache;
use super::local::Local;

const FOLDER: &str = "conversations";
const MOST_KEPT: usize = 200;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Conversation {
    /// When the boot was delivered, and under which client's name the hook was called.
    pub booted: Option<(Timestamp, String)>,
    /// The boot has been compacted away, and is due again at the next chance.
    pub lost_boot: bool,
    /// How many bytes of the transcript have been searched for a compaction.
    pub transcript_seen: u64,
    /// Paths of suggested skills that the agent has not loaded.
    pub suggested: Vec<String>,
    pub reminders: usize,
    /// The prompt that those were suggested for.
    pub task: String,
    /// Paths of the skills that it has loaded.
    pub loaded: Vec<String>,
    /// Ids of the memory entries that a prompt has brought up.
    pub recalled: Vec<String>,
    /// Grows with edits and commands, until it counts as real work.
    pub work: usize,
    pub reminded_to_evolve: bool,
}

pub(crate) fn load(root: &Path, client: &str, id: &str) -> Conversation {
    Local::of(root).read_json(&name_of(client, id))
}

/// Returns whether it was saved.
pub(crate) fn save(root: &Path, client: &str, id: &str, conversation: &Conversation) -> bool {
    let (local, name) = (Local::of(root), name_of(client, id));
    let is_new = !local.path(&name).exists();
    let is_saved = local.write_json(&name, conversation).is_ok();
    if is_saved && is_new {
        let entries = fs::read_dir(local.path(FOLDER))
            .into_iter()
            .flatten()
            .flatten();
        let mut kept: Vec<_> = entries
            .map(|it| (it.metadata().and_then(|it| it.modified()).ok(), it.path()))
            .collect();
        kept.sort();
        for (_, path) in kept.iter().rev().skip(MOST_KEPT) {
            let _ = fs::remove_file(path);
        }
    }
    is_saved
}

/// The id comes from outside, so it is never part of a path.
fn name_of(client: &str, id: &str) -> String {
    format!("{FOLDER}/{:016x}.json", cache::key_of(&(client, id)))
}
