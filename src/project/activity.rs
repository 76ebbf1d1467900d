//! When each client's hook last ran and last failed, for `doctor`.

use std::path::Path;

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use super::local::Local;

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Activity {
    pub last_ran: Option<Timestamp>,
    pub last_failure: Option<(Timestamp, String)>,
}

pub(crate) fn of(root: &Path, client: &str) -> Activity {
    Local::of(root).read_json(&name_of(client))
}

/// Writes at most once a minute unless there is a failure, since tool calls come thick and fast.
pub(crate) fn record(root: &Path, client: &str, now: Timestamp, failure: Option<String>) {
    let seen = of(root, client);
    if failure.is_some()
        || seen
            .last_ran
            .is_none_or(|last| now.duration_since(last).abs() > SignedDuration::from_mins(1))
    {
        let recent = seen
            .last_failure
            .filter(|(time, _)| now.duration_since(*time) < SignedDuration::from_hours(7 * 24));
        let activity = Activity {
            last_ran: Some(now),
            last_failure: failure.map(|cause| (now, cause)).or(recent),
        };
        // There is nowhere left to report that this failed.
        let _ = Local::of(root).write_json(&name_of(client), &activity);
    }
}

fn name_of(client: &str) -> String {
    format!("hooks/{client}.json")
}
