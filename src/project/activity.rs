//! When each client's hook last ran and last failed, for `doctor`.

use std::path::Path;

use jiff::{SignedDuration, Timestamp};
use log::debug;
use serde::{Deserialize, Serialize};

use super::local::LocalState;

/// Tool calls are frequent, so a run without a failure is recorded only this often.
const RECORDED_EVERY: SignedDuration = SignedDuration::from_mins(1);
const FAILURE_KEPT_FOR: SignedDuration = SignedDuration::from_hours(7 * 24);

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct HookActivity {
    pub last_ran: Option<Timestamp>,
    pub last_failure: Option<HookFailure>,
}

/// It is stored as a pair.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(from = "(Timestamp, String)", into = "(Timestamp, String)")]
pub(crate) struct HookFailure {
    pub time: Timestamp,
    pub cause: String,
}

pub(crate) fn load(root: &Path, client: &str) -> HookActivity {
    LocalState::of(root).read_json(&file_name(client))
}

/// Records that a hook ran, and what went wrong if anything did.
pub(crate) fn record(root: &Path, client: &str, now: Timestamp, failure: Option<String>) {
    let earlier = load(root, client);
    let is_up_to_date = earlier
        .last_ran
        .is_some_and(|time| now.duration_since(time).abs() <= RECORDED_EVERY);
    if is_up_to_date && failure.is_none() {
        return;
    }

    let last_failure = match failure {
        Some(cause) => Some(HookFailure { time: now, cause }),
        None => earlier
            .last_failure
            .filter(|failure| now.duration_since(failure.time) < FAILURE_KEPT_FOR),
    };
    let activity = HookActivity {
        last_ran: Some(now),
        last_failure,
    };

    if let Err(error) = LocalState::of(root).write_json(&file_name(client), &activity) {
        debug!("this run of the hook is not recorded: {error:#}");
    }
}

impl From<(Timestamp, String)> for HookFailure {
    fn from((time, cause): (Timestamp, String)) -> Self {
        Self { time, cause }
    }
}

impl From<HookFailure> for (Timestamp, String) {
    fn from(failure: HookFailure) -> Self {
        (failure.time, failure.cause)
    }
}

fn file_name(client: &str) -> String {
    format!("hooks/{client}.json")
}
