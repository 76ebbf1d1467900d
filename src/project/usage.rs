//! Loading and saving this machine's usage, and when it first saw each skill.

use std::fs::File;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, bail};
use jiff::Timestamp;
use log::debug;
use serde_json::Value;

use super::local::LocalState;
use super::snapshot::Snapshot;
use crate::model::layout;
use crate::model::toml_file::Table;
use crate::model::usage::{SkillUse, Usage};

const USAGE: &str = "usage.json";
const USAGE_LOCK: &str = "usage.lock";
const FIRST_SEEN: &str = "seen.json";

const HERMES_USAGE: &str = "Agent/skills/.usage.json";
const LARGEST_HERMES_USAGE: u64 = 16 * layout::MIB;
/// The times in a Hermes record that count as a use.
const HERMES_TIMES: [&str; 3] = ["last_used_at", "last_viewed_at", "last_patched_at"];

/// For the usage lock, which each update holds for about a millisecond. Hooks do wait for this
/// one, unlike for the writer's.
const LONGEST_WAIT: Duration = Duration::from_secs(1);

/// Our own record of usage.
pub(crate) fn load(root: &Path) -> Result<Usage> {
    LocalState::of(root).load_json(USAGE)
}

/// Our usage together with that of Hermes Agent, whose file we only read. Without it, a skill that
/// only Hermes uses would look idle.
pub(crate) fn load_all(snapshot: &Snapshot<'_>) -> Result<Usage> {
    let mut usage = load(snapshot.root)?;

    let tree = snapshot.tree;
    let Some(bytes) = tree.read_if_present(HERMES_USAGE, LARGEST_HERMES_USAGE)? else {
        return Ok(usage);
    };
    let records: Table<Value> = serde_json::from_slice(&bytes).map_err(|error| {
        anyhow!("{HERMES_USAGE}: it is damaged ({error}); correct or delete it")
    })?;

    debug!(
        "read the usage of {} skills from {HERMES_USAGE}",
        records.len()
    );
    for (name, record) in &records {
        add_hermes_record(usage.skill(name), record);
    }

    Ok(usage)
}

/// Loads, changes and saves our usage under a lock, so that parallel hooks lose no update.
pub(crate) fn update(root: &Path, change: impl FnOnce(&mut Usage)) -> Result<()> {
    let local = LocalState::of(root);
    let _lock = wait_for_lock(&local)?;

    let mut usage = load(root)?;
    change(&mut usage);
    usage.trim();

    local.write_json(USAGE, &usage)
}

/// When this machine first saw each of these skills: `now` for a new one. With `record`, the
/// answer is saved for next time.
pub(crate) fn first_seen<'n>(
    root: &Path,
    names: impl Iterator<Item = &'n str>,
    now: Timestamp,
    record: bool,
) -> Table<Timestamp> {
    let local = LocalState::of(root);
    let known: Table<Timestamp> = local.read_json(FIRST_SEEN);
    let seen: Table<Timestamp> = names
        .map(|name| (name.to_owned(), known.get(name).copied().unwrap_or(now)))
        .collect();

    // If saving fails, the skills only look newer than they are.
    if record
        && seen != known
        && let Err(error) = local.write_json(FIRST_SEEN, &seen)
    {
        debug!("did not record when skills were first seen: {error:#}");
    }

    seen
}

/// The lock is held until the file is dropped.
fn wait_for_lock(local: &LocalState) -> Result<File> {
    let began = Instant::now();
    let lock = local.lock_file(USAGE_LOCK)?;

    while lock.try_lock().is_err() {
        if began.elapsed() > LONGEST_WAIT {
            bail!(
                "{}/{USAGE_LOCK}: another command holds it; try again",
                layout::LOCAL
            );
        }
        std::thread::sleep(Duration::from_millis(1));
    }

    Ok(lock)
}

/// The record is another program's, so a field that is missing or of another type is ignored.
fn add_hermes_record(skill: &mut SkillUse, record: &Value) {
    let uses = record["use_count"].as_u64().unwrap_or(0);
    skill.uses = skill.uses.saturating_add(uses);
    skill.is_pinned_elsewhere = record["pinned"] == true;

    for key in HERMES_TIMES {
        let time = record[key].as_str().and_then(parse_hermes_time);
        skill.last_used = skill.last_used.max(time);
    }
}

/// A time without an offset is taken as UTC.
fn parse_hermes_time(text: &str) -> Option<Timestamp> {
    text.parse().or_else(|_| format!("{text}Z").parse()).ok()
}
