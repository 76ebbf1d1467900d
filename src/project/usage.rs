//! Loading and saving this machine's usage, and when it first saw each skill.

use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, bail};
use jiff::Timestamp;
use serde_json::Value;

use super::local::Local;
use super::snapshot::Snapshot;
use super::tree::Unreadable;
use crate::model::layout;
use crate::model::toml_file::Table;
use crate::model::usage::Usage;

const USAGE: &str = "usage.json";
const SEEN: &str = "seen.json";
const HERMES: &str = "Agent/skills/.usage.json";
/// Each update takes about a millisecond. This is not the writer's lock, which hooks never wait for.
const LONGEST_WAIT: Duration = Duration::from_secs(1);

pub(crate) fn load(root: &Path) -> Result<Usage> {
    Local::of(root).load_json(USAGE)
}

/// Our usage together with that of Hermes Agent, whose file we only read.
pub(crate) fn load_all(snapshot: &Snapshot<'_>) -> Result<Usage> {
    let mut usage = load(snapshot.root)?;

    // Without its record, a skill that only Hermes uses would look idle.
    let record = match snapshot.tree.read(HERMES, 16 * layout::MIB) {
        Err(Unreadable::Absent) => return Ok(usage),
        other => other.map_err(|cause| cause.at(HERMES))?,
    };
    let record: Table<Value> = serde_json::from_slice(&record)
        .map_err(|error| anyhow!("{HERMES}: it is damaged ({error}); correct or delete it"))?;
    for (name, theirs) in record {
        let time = |key: &str| {
            let text = theirs[key].as_str()?;
            text.parse()
                .or_else(|_| format!("{text}Z").parse::<Timestamp>())
                .ok()
        };
        let ours = usage.skill(&name);
        ours.uses = ours
            .uses
            .saturating_add(theirs["use_count"].as_u64().unwrap_or(0));
        ours.last_used = ["last_used_at", "last_viewed_at", "last_patched_at"]
            .map(time)
            .into_iter()
            .fold(ours.last_used, Option::max);
        ours.is_pinned_elsewhere = theirs["pinned"] == true;
    }
    Ok(usage)
}

pub(crate) fn update(root: &Path, change: impl FnOnce(&mut Usage)) -> Result<()> {
    let (local, began) = (Local::of(root), Instant::now());
    let lock = local.lock_file("usage.lock")?;
    while lock.try_lock().is_err() {
        if began.elapsed() > LONGEST_WAIT {
            bail!(
                "{}/usage.lock: another command holds it; try again",
                layout::LOCAL
            );
        }
        std::thread::sleep(Duration::from_millis(1));
    }
    let mut usage = load(root)?;
    change(&mut usage);
    usage.trim();
    local.write_json(USAGE, &usage)
}

/// When this machine first saw each of these skills. With `record`, new ones are noted as seen now.
pub(crate) fn first_seen<'n>(
    root: &Path,
    names: impl Iterator<Item = &'n str>,
    now: Timestamp,
    record: bool,
) -> Table<Timestamp> {
    let local = Local::of(root);
    let known: Table<Timestamp> = local.read_json(SEEN);
    let seen: Table<Timestamp> = names
        .map(|name| (name.to_owned(), known.get(name).copied().unwrap_or(now)))
        .collect();
    if record && seen != known {
        // If this fails, the skills only look newer than they are.
        let _ = local.write_json(SEEN, &seen);
    }
    seen
}
