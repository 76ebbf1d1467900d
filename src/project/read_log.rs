//! What each file held when a plan first looked at it.
//!
//! A plan is worked out from several reads. If someone saves a file between two of them, the new
//! text would come from the first while the writer's check trusts the second.

use std::collections::HashMap;
use std::sync::Mutex;

use xxhash_rust::xxh3::xxh3_64;

/// It records nothing until it is started, so commands that only read don't pay for it.
#[derive(Debug, Default)]
pub(crate) struct ReadLog {
    /// By path. `None` until the log is started.
    reads: Mutex<Option<HashMap<String, ReadContent>>>,
}

/// What all the reads of one path have found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum ReadContent {
    Absent,
    Hash(u64),
    /// Two reads differed.
    Changed,
}

impl ReadLog {
    /// Starts recording, and forgets all earlier reads.
    pub(crate) fn start(&self) {
        if let Ok(mut reads) = self.reads.lock() {
            *reads = Some(HashMap::new());
        }
    }

    /// `bytes` is `None` where there is no such file.
    pub(super) fn record(&self, path: &str, bytes: Option<&[u8]>) {
        if !self.is_started() {
            return;
        }

        // Hashed outside the lock, since skills are read in parallel.
        let content = match bytes {
            Some(bytes) => ReadContent::Hash(xxh3_64(bytes)),
            None => ReadContent::Absent,
        };

        if let Ok(Some(reads)) = self.reads.lock().as_deref_mut() {
            let first = reads.entry(path.to_owned()).or_insert(content);
            if *first != content {
                *first = ReadContent::Changed;
            }
        }
    }

    pub(super) fn has_changed(&self, path: &str) -> bool {
        match self.reads.lock().as_deref() {
            Ok(Some(reads)) => reads.get(path) == Some(&ReadContent::Changed),
            _ => false,
        }
    }

    fn is_started(&self) -> bool {
        self.reads.lock().is_ok_and(|reads| reads.is_some())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_appears_between_two_reads_has_changed() {
        let log = ReadLog::default();
        log.start();

        log.record("a.md", None);
        log.record("a.md", Some(b"new"));

        assert!(log.has_changed("a.md"));
    }

    #[test]
    fn a_read_before_the_start_does_not_count() {
        let log = ReadLog::default();
        log.record("a.md", Some(b"old"));

        log.start();
        log.record("a.md", Some(b"new"));

        assert!(!log.has_changed("a.md"));
    }
}
