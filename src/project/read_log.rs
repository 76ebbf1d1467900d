//! What each file held when a plan first looked at it.
//!
//! A plan is worked out from several reads. If someone saves a file between two of them, the new
//! text would come from the first while the writer's check trusts the second.

use std::collections::HashMap;
use std::sync::Mutex;

use xxhash_rust::xxh3::xxh3_64;

/// It records nothing until it is started, so commands that only read don't pay for it.
#[derive(Debug, Default)]
pub(crate) struct ReadLog(Mutex<Option<HashMap<String, Sighting>>>);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Sighting {
    Absent,
    Holding(u64),
    Changed,
}

impl ReadLog {
    /// Forgets all earlier reads.
    pub(crate) fn start(&self) {
        if let Ok(mut log) = self.0.lock() {
            *log = Some(HashMap::new());
        }
    }

    /// `bytes` is `None` where there is no such file.
    pub(super) fn record(&self, path: &str, bytes: Option<&[u8]>) {
        if !self.0.lock().is_ok_and(|log| log.is_some()) {
            return;
        }

        // Hashed outside the lock, since skills are read in parallel.
        let now = bytes.map_or(Sighting::Absent, |bytes| Sighting::Holding(xxh3_64(bytes)));
        if let Ok(Some(log)) = self.0.lock().as_deref_mut() {
            let first = log.entry(path.to_owned()).or_insert(now);
            if *first != now {
                *first = Sighting::Changed;
            }
        }
    }

    pub(super) fn has_changed(&self, path: &str) -> bool {
        matches!(self.0.lock().as_deref(), Ok(Some(log)) if log.get(path) == Some(&Sighting::Changed))
    }
}
