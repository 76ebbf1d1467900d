//! Files that we have replaced, kept for a while in case a program is still writing to them.
//!
//! A program that opened a file before our rename goes on writing to the old one, which no name
//! leads to any more. So the old file moves into this machine's folder, and each writer looks
//! there for such text.

use std::fs;
use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::plan::Plan;
use crate::model::layout;
use crate::project::local::LocalState;
use crate::project::metadata;
use crate::text::paths;

const FOLDER: &str = "replaced";
const RECORD: &str = "replaced.json";
const MOST_KEPT: usize = 32;
const LONGEST_KEPT: SignedDuration = SignedDuration::from_hours(24);
/// A file that changed as recently as this may be in someone's hands.
const BUSY: Duration = Duration::from_secs(2);

pub(crate) struct ReplacedFiles {
    local: LocalState,
    record: ReplacedList,
    is_saved: bool,
    /// One that was taken in just now had changed shortly before.
    has_busy_file: bool,
}

#[derive(Default, Serialize, Deserialize)]
struct ReplacedList {
    /// The oldest first.
    files: Vec<ReplacedFile>,
}

#[derive(Clone, Serialize, Deserialize)]
struct ReplacedFile {
    /// Its name in our folder.
    number: u64,
    /// Where it stood in the project.
    path: String,
    time: Timestamp,
    /// Of the bytes that are accounted for.
    length: usize,
    hash: u64,
}

/// What has been written to one replaced file since we last looked.
pub(crate) struct LateText {
    file: ReplacedFile,
    bytes: Vec<u8>,
}

impl ReplacedFiles {
    pub(crate) fn load(local: LocalState) -> Self {
        let record = local.read_json(RECORD);
        Self {
            local,
            record,
            is_saved: true,
            has_busy_file: false,
        }
    }

    /// Takes `old` away, which held `bytes` when it stood at `path`.
    pub(super) fn keep(&mut self, old: &Path, path: &str, bytes: &[u8], now: Timestamp) {
        let number = self
            .record
            .files
            .last()
            .map_or(0, |last| last.number.wrapping_add(1));
        let is_busy = changed_within(old, BUSY);

        // With another name, the old file is still somebody's, and what they write is no loss.
        let is_wanted = !paths::is_absolute(path)
            && !paths::is_within(path, layout::RECORDS)
            && !metadata::has_other_name(old);
        let is_kept = is_wanted
            && self
                .local
                .prepare(&name_of(number))
                .is_ok_and(|place| fs::rename(old, place).is_ok());
        if !is_kept {
            let _ = fs::remove_file(old);
            return;
        }

        let file = ReplacedFile {
            number,
            path: path.to_owned(),
            time: now,
            length: bytes.len(),
            hash: xxh3_64(bytes),
        };
        self.record.files.push(file);
        self.has_busy_file |= is_busy;
        self.is_saved = false;
    }

    pub(super) fn take_busy(&mut self) -> bool {
        std::mem::take(&mut self.has_busy_file)
    }

    pub(crate) fn late_texts(&self) -> Vec<LateText> {
        let files = self.record.files.iter();
        files.filter_map(|file| self.late_text_in(file)).collect()
    }

    fn late_text_in(&self, file: &ReplacedFile) -> Option<LateText> {
        let bytes = self
            .local
            .read(&name_of(file.number), layout::size_limit(&file.path))?;

        // The record may have come with a clone, so its path is checked.
        if paths::escapes(&file.path) || xxh3_64(&bytes) == file.hash {
            return None;
        }
        Some(LateText {
            file: file.clone(),
            bytes,
        })
    }

    /// Notes that `late` is in the project now. Its writer may go on, so the file stays.
    pub(super) fn account_for(&mut self, late: &LateText, now: Timestamp) {
        for file in self
            .record
            .files
            .iter_mut()
            .filter(|file| file.number == late.file.number)
        {
            file.length = late.bytes.len();
            file.hash = xxh3_64(&late.bytes);
            file.time = now;
        }
        self.is_saved = false;
    }

    /// Drops the files that are too old or too many, so call it when no late text is waiting.
    pub(super) fn drop_old(&mut self, now: Timestamp) {
        let surplus = self.record.files.len().saturating_sub(MOST_KEPT);
        for (index, file) in std::mem::take(&mut self.record.files)
            .into_iter()
            .enumerate()
        {
            if index < surplus || now.duration_since(file.time) > LONGEST_KEPT {
                let _ = fs::remove_file(self.local.path(&name_of(file.number)));
                self.is_saved = false;
            } else {
                self.record.files.push(file);
            }
        }
    }

    pub(super) fn save(&mut self) -> Result<()> {
        if !self.is_saved {
            self.local.write_json(RECORD, &self.record)?;
            self.is_saved = true;
        }
        Ok(())
    }
}

impl LateText {
    pub(crate) fn path(&self) -> &str {
        &self.file.path
    }

    /// Text that was appended joins the present file. Any other change is put beside that.
    pub(super) fn restore(&self, plan: &mut Plan<'_>) -> Result<()> {
        let path = self.path();
        let appended = self
            .bytes
            .split_at_checked(self.file.length)
            .filter(|(known, _)| xxh3_64(known) == self.file.hash);

        if let Some((_, tail)) = appended
            && let Ok(present) = plan.tree().read(path, layout::size_limit(path))
        {
            plan.note(format!(
                "{path}: another program wrote to it as we replaced it; \
                 its text is added at the end"
            ));
            return plan.write(path, [&present, tail].concat());
        }

        let beside = (1..)
            .map(|count| format!("{path}.rescued-{count}"))
            .find(|name| !plan.tree().exists(name))
            .unwrap_or_default();
        plan.note(format!(
            "{path}: another program wrote to it as we replaced it; \
             take what you want from {beside}, then delete that"
        ));
        plan.write(&beside, self.bytes.clone())
    }
}

pub(super) fn changed_within(file: &Path, span: Duration) -> bool {
    let modified = fs::metadata(file).and_then(|meta| meta.modified());
    modified.is_ok_and(|time| time.elapsed().is_ok_and(|age| age < span))
}

fn name_of(number: u64) -> String {
    format!("{FOLDER}/{number}")
}
