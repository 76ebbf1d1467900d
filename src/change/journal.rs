//! The record of applied plans, for recovery after a kill and for `undo`.
//!
//! An entry is one file: a line of JSON, then the bytes of each file that it names, in order.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read};

use anyhow::{Context, Result, anyhow};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::step::{Content, Step};
use crate::model::{layout, toml_file};
use crate::project::disk::Disk;
use crate::project::local::Local;
use crate::project::namespaces::CLIENT_ROOTS;
use crate::project::tree::Tree;
use crate::text::paths;

const PENDING: &str = "journal/pending";
/// Both limits hold for routine changes and for the others apart, so that the first kind never
/// pushes out the second.
const MOST_ENTRIES: usize = 100;
const MOST_BYTES: u64 = 256 * layout::MIB;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct JournalEntry {
    pub format: u32,
    /// The command, as the user would type it.
    pub label: String,
    pub time: Timestamp,
    /// Made by a hook of an agent or of git, not asked for by the user.
    pub by_hook: bool,
    /// The entry that this one takes back.
    pub undoes: Option<u64>,
    /// Ties the entry to this copy of the journal. One that came with a clone is not obeyed.
    pub origin: u64,
    /// Where the journal lay then. Absolute paths mean nothing once the project has moved.
    #[serde(default)]
    place: String,
    pub steps: Vec<Step>,
    sizes: Vec<u64>,
}

pub(crate) struct Journal {
    local: Local,
}

impl JournalEntry {
    /// The writer fills in the steps.
    pub(crate) fn new(label: &str, time: Timestamp) -> Self {
        Self {
            format: layout::FORMAT,
            label: label.to_owned(),
            time,
            by_hook: false,
            undoes: None,
            origin: 0,
            place: String::new(),
            steps: Vec::new(),
            sizes: Vec::new(),
        }
    }

    /// For a change that the user did not ask for, and that a plain `undo` passes over.
    pub(crate) fn automatic(label: &str, time: Timestamp) -> Self {
        Self {
            by_hook: true,
            ..Self::new(label, time)
        }
    }

    /// Whether it changed only what a sync makes.
    pub(super) fn is_sync(&self) -> bool {
        let is_generated = |path: &str| {
            layout::is_index(path) || CLIENT_ROOTS.iter().any(|root| paths::is_within(path, root))
        };
        self.steps
            .iter()
            .all(|step| step.is_folder() || is_generated(step.path()))
    }

    /// Hooks and agents make these all day.
    fn is_routine(&self) -> bool {
        self.by_hook
            || self.is_sync()
            || self.steps.iter().all(|step| step.path() == layout::SCOPES)
    }

    /// Whether it may hold the only copy of a file of the user's.
    fn holds_removed_files(&self) -> bool {
        self.steps.iter().any(|step| match step {
            Step::Put {
                path,
                before: Content::File { .. },
                after: Content::Absent,
            } => !layout::is_index(path) && !paths::is_within(path, layout::RECORDS),
            _ => false,
        })
    }

    pub(super) fn reaches_outside(&self) -> bool {
        let is_absolute = |step: &Step| {
            paths::is_absolute(step.path())
                || matches!(step, Step::Move { from, .. } if paths::is_absolute(from))
        };
        self.steps.iter().any(is_absolute)
    }

    fn blobs(&mut self) -> impl Iterator<Item = &mut Vec<u8>> {
        let contents = self.steps.iter_mut().flat_map(|step| match step {
            Step::Put { before, after, .. } => vec![before, after],
            Step::Move { .. } => Vec::new(),
        });
        contents.filter_map(|content| match content {
            Content::File { bytes, .. } => Some(bytes),
            _ => None,
        })
    }
}

impl Journal {
    pub(crate) fn new(local: Local) -> Self {
        Self { local }
    }

    pub(crate) fn is_pending(&self) -> bool {
        self.local.path(PENDING).exists()
    }

    pub(crate) fn pending(&self) -> Result<JournalEntry> {
        self.read(PENDING, true)
    }

    /// Newest first.
    pub(crate) fn ids(&self) -> Vec<u64> {
        let entries = fs::read_dir(self.local.path("journal"))
            .into_iter()
            .flatten()
            .flatten();
        let mut ids: Vec<u64> = entries
            .filter_map(|it| it.file_name().to_str()?.parse().ok())
            .collect();
        ids.sort_unstable_by(|a, b| b.cmp(a));
        ids
    }

    /// Without the files' bytes.
    pub(crate) fn header(&self, id: u64) -> Result<JournalEntry> {
        self.read(&name_of(id), false)
    }

    pub(crate) fn entry(&self, id: u64) -> Result<JournalEntry> {
        self.read(&name_of(id), true)
    }

    /// Whether `entry` was written to this very journal.
    pub(super) fn is_own(&self, entry: &JournalEntry) -> bool {
        entry.origin == self.origin() && (entry.place == self.place() || !entry.reaches_outside())
    }

    pub(super) fn begin(&self, entry: &mut JournalEntry) -> Result<()> {
        self.local.prepare(PENDING)?;
        (entry.origin, entry.place) = (self.origin(), self.place());
        entry.sizes = entry.blobs().map(|bytes| bytes.len() as u64).collect();
        let header = serde_json::to_string(entry)? + "\n";
        let mut parts = vec![header.as_bytes()];
        parts.extend(entry.blobs().map(|bytes| bytes.as_slice()));
        self.local.write(PENDING, &parts)?;
        let synced = File::options()
            .append(true)
            .open(self.local.path(PENDING))
            .and_then(|it| it.sync_data());
        synced
            .inspect_err(|_| self.abandon())
            .context("cannot save the undo journal; free some space")
    }

    /// Files the pending entry under its id. An undo leaves neither itself nor what it undid.
    /// Returns what the user should hear about older entries that had to go.
    pub(super) fn finish(&self, entry: &JournalEntry) -> Result<Vec<String>> {
        if let Some(undone) = entry.undoes {
            let _ = fs::remove_file(self.local.path(&name_of(undone)));
            self.abandon();
            return Ok(Vec::new());
        }

        let id = self
            .ids()
            .first()
            .map_or(1, |newest| newest.saturating_add(1));
        fs::rename(self.local.path(PENDING), self.local.path(&name_of(id)))
            .context("cannot update the undo journal; check permissions and space")?;
        Ok(self.trim(entry.is_routine()))
    }

    /// Drops the oldest entries of one kind. The newest two stay, whatever their size.
    fn trim(&self, routine: bool) -> Vec<String> {
        let ids = self.ids();
        let size_of =
            |id: u64| fs::metadata(self.local.path(&name_of(id))).map_or(0, |meta| meta.len());
        if ids.len() <= MOST_ENTRIES && ids.iter().copied().map(size_of).sum::<u64>() <= MOST_BYTES
        {
            return Vec::new();
        }

        // One that can't be read stays: it may be of a newer format.
        let readable = ids
            .into_iter()
            .filter_map(|id| Some((id, self.header(id).ok()?)));
        let alike = readable.filter(|(_, entry)| entry.is_routine() == routine);

        let mut notes = Vec::new();
        let mut total = 0;
        for (age, (id, entry)) in alike.enumerate() {
            total += size_of(id);
            if age < MOST_ENTRIES && (total <= MOST_BYTES || age < 2) {
                continue;
            }
            let _ = fs::remove_file(self.local.path(&name_of(id)));
            if entry.holds_removed_files() {
                notes.push(format!(
                    "`harness {}` of {} has left the undo history, with the files that it removed",
                    entry.label,
                    entry.time.strftime("%F")
                ));
            }
        }
        notes
    }

    pub(super) fn abandon(&self) {
        let _ = fs::remove_file(self.local.path(PENDING));
    }

    /// Keeps a pending entry that can't be used, since it may hold the only copy of some text.
    pub(super) fn set_aside(&self, now: Timestamp) -> Result<String> {
        let name = format!("journal/unusable-{}", now.as_millisecond());
        fs::rename(self.local.path(PENDING), self.local.path(&name))
            .with_context(|| format!("{}/{PENDING}: cannot move it away", layout::LOCAL))?;
        Ok(format!("{}/{name}", layout::LOCAL))
    }

    fn place(&self) -> String {
        paths::from_native(&self.local.path("journal"))
    }

    fn origin(&self) -> u64 {
        let folder = Disk::new(&self.local.path("journal")).meta("");
        folder
            .ok()
            .and_then(|meta| meta.stamp)
            .map_or(0, |stamp| stamp.inode)
    }

    fn read(&self, name: &str, with_bytes: bool) -> Result<JournalEntry> {
        let path = format!("{}/{name}", layout::LOCAL);
        let damaged = || anyhow!("{path}: this journal entry is missing or damaged; delete it");
        let mut reader = BufReader::new(self.local.open(name).ok_or_else(damaged)?);
        let mut line = String::new();
        reader.read_line(&mut line).map_err(|_| damaged())?;
        toml_file::check_json_format(&path, &line)?;
        let mut entry: JournalEntry = serde_json::from_str(&line).map_err(|_| damaged())?;
        if with_bytes {
            let mut sizes = entry.sizes.clone().into_iter();
            for bytes in entry.blobs() {
                let size = sizes.next().ok_or_else(damaged)?;
                let read = reader.by_ref().take(size).read_to_end(bytes).ok();
                read.filter(|read| *read as u64 == size)
                    .ok_or_else(damaged)?;
            }
        }
        Ok(entry)
    }
}

fn name_of(id: u64) -> String {
    format!("journal/{id:06}")
}
