//! What the hooks remember about one conversation. Losing it costs a repeated hint at worst.

use std::fs::{self, DirEntry, File, TryLockError};
use std::path::Path;
use std::thread;
use std::time::{Duration, SystemTime};

use anyhow::Result;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::cache;
use super::local::LocalState;
use crate::model::event::ShellFolder;

const FOLDER: &str = "conversations";
const LOCK: &str = "conversations.lock";
/// A hook tries for the lock so many times, a millisecond apart, and then goes on without it.
const LOCK_TRIES: usize = 2000;
const MOST_KEPT: usize = 200;
const MOST_TOUCHED_FILES: usize = 5;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Conversation {
    /// Where it was last given the boot. A subagent gets the rules instead.
    pub boot: Option<BootPlace>,
    pub is_subagent: bool,
    /// For a subagent: the user's conversation that it works for, perhaps through other subagents.
    pub works_for: Option<String>,
    /// The last few events that a hook acted on.
    pub answered: Vec<AnsweredEvent>,
    /// The boot has been compacted away, and is due again at the next chance.
    pub lost_boot: bool,
    /// An event has told of a compaction, so the transcript would only tell of it again.
    pub hears_of_compactions: bool,
    /// It had no start event, and has been told where the rules are.
    pub sent_to_rules: bool,
    /// Words of ours that the client may pass through the prompt hook, as if a user had typed them.
    pub expected_echo: Option<String>,
    /// The turn began with such words. A client may forget that by the turn's end, after a tool call.
    pub is_in_asked_turn: bool,
    /// How many bytes of the transcript have been searched for a compaction.
    pub transcript_seen: u64,
    /// For a client whose shell keeps its folder without reporting it.
    pub shell_folder: ShellFolder,
    /// The process whose shell has moved there.
    pub shell_owner: Option<String>,
    /// Subagents at work whose events look like this conversation's own.
    pub hidden_subagents: usize,
    /// Paths of suggested skills that the agent has not loaded.
    pub suggested: Vec<String>,
    /// How often it has been reminded of suggested skills.
    pub reminders: usize,
    pub focus: Focus,
    /// The persona that fits its task. One that the user has chosen comes before it.
    pub persona: Option<String>,
    /// A prompt has decided the persona, so no later one does.
    pub persona_is_settled: bool,
    pub given_memory: GivenMemory,
    /// The boot had no room for the skills index, which is due with the next prompt.
    pub awaits_skills_index: bool,
    pub rules: RuleState,
    /// A summary of the latest prompt.
    pub task: String,
    /// Paths of the skills that it has loaded.
    pub loaded: Vec<String>,
    /// The last few files of the project that it has read or changed, the latest first.
    pub touched: Vec<String>,
    /// Ids of the memory entries that a prompt has brought up.
    pub recalled: Vec<String>,
    /// It has changed a file of the project, outside the tree.
    pub has_written: bool,
    pub reminded_to_evolve: bool,
}

/// Clients keep context from their start event apart from the rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum BootPlace {
    Start,
    /// With a prompt or a tool's result.
    History,
}

/// Whether a conversation works on the quest. A request is known by its hash.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Focus {
    #[default]
    Undecided,
    Quest {
        request: u64,
    },
    /// It began with a task of its own, while Quest.md held that request.
    OwnTask {
        beside: u64,
    },
}

/// Where a conversation stands with the user's rules.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct RuleState {
    /// The digests of the rules whose text it has.
    pub arrived: Vec<u64>,
    /// The same for the hidden subagents that are at work.
    pub arrived_below: Vec<u64>,
    /// Those for which a write was held though the refusal had no room. They hold up no other.
    pub crowded_out: Vec<u64>,
    /// Files that it has read where the client drops our context. Their rules come with a prompt.
    pub read_unheard: Vec<String>,
    /// For its own edits and those of its subagents.
    pub owed: Vec<OwedCommand>,
    /// The digest of the last summary that was seen in its history.
    pub summary: Option<u64>,
}

/// An entry of `require` that has not run since the last edit.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct OwedCommand {
    /// The rule's path.
    pub rule: String,
    pub command: String,
}

/// Whose memory a conversation has been given.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum GivenMemory {
    /// It has had no boot.
    #[default]
    Unknown,
    /// Its boot came without one, which is due with the first prompt.
    Held,
    Of(String),
}

/// An event, and the hook entries that have brought it, all as hashes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct AnsweredEvent {
    pub event: u64,
    pub time: Timestamp,
    pub routes: Vec<u64>,
}

/// Clients run hooks side by side. They take turns between `load` and `save` while this is held.
pub(crate) fn lock(root: &Path) -> Option<File> {
    let file = LocalState::of(root).lock_file(LOCK).ok()?;

    for _ in 0..LOCK_TRIES {
        match file.try_lock() {
            Ok(()) => return Some(file),
            Err(TryLockError::WouldBlock) => thread::sleep(Duration::from_millis(1)),
            Err(TryLockError::Error(_)) => break,
        }
    }
    None
}

/// A conversation that is not known, or whose record is damaged, starts afresh.
pub(crate) fn load(root: &Path, client: &str, id: &str) -> Conversation {
    LocalState::of(root).read_json(&file_name(client, id))
}

pub(crate) fn save(root: &Path, client: &str, id: &str, conversation: &Conversation) -> Result<()> {
    let local = LocalState::of(root);
    let name = file_name(client, id);
    let is_new = !local.path(&name).exists();

    local.overwrite_json(&name, conversation)?;
    if is_new {
        remove_oldest(&local.path(FOLDER));
    }

    Ok(())
}

impl Conversation {
    /// After a boot, skills and memories that came up earlier may come up again.
    pub(crate) fn note_boot(&mut self, place: BootPlace) {
        self.boot = Some(place);
        self.lost_boot = false;
        self.awaits_skills_index = false;
        self.recalled.clear();
        self.loaded.clear();
    }

    /// For a conversation that was cleared, and goes on under the same id.
    pub(crate) fn forget_task(&mut self) {
        self.focus = Focus::Undecided;
        self.persona = None;
        self.persona_is_settled = false;
        self.has_written = false;
        self.reminded_to_evolve = false;
        self.rules = RuleState::default();
        self.touched.clear();
    }

    /// A file that is known keeps its place, so that working on it does not rewrite the record.
    pub(crate) fn note_touched(&mut self, path: &str) {
        if !self.touched.iter().any(|known| known == path) {
            self.touched.insert(0, path.to_owned());
            self.touched.truncate(MOST_TOUCHED_FILES);
        }
    }

    /// The digests of the rules that whoever is at work has been given.
    pub(crate) fn arrived_rules(&mut self) -> &mut Vec<u64> {
        if self.hidden_subagents > 0 {
            &mut self.rules.arrived_below
        } else {
            &mut self.rules.arrived
        }
    }

    /// Its earlier text is gone, so the boot and the rules are due again.
    pub(crate) fn note_compaction(&mut self) {
        self.lost_boot = true;
        self.rules.arrived.clear();
        self.rules.crowded_out.clear();
    }

    /// Whether a tool's result should bring the boot. One that may be a subagent's should not.
    pub(crate) fn awaits_boot_with_result(&self) -> bool {
        self.lost_boot && self.hidden_subagents == 0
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
