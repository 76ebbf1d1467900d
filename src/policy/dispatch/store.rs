//! What the stages of one task leave for each other, among this machine's state.
//!
//! It is kept by the task and not by the commit, since a stage may commit its work.

use std::fs::File;
use std::io::Read;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use crate::model::layout::{LOCAL, MIB};
use crate::project::local::LocalState;
use crate::project::policy::Role;
use crate::project::snapshot::Snapshot;
use crate::project::{cache, owner};

pub(super) const ANSWER: &str = "answer.md";
const LAST_RUN: &str = "run.json";
const LONGEST_ANSWER: u64 = 16 * MIB;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum AttemptOutcome {
    /// It is still running, or it was interrupted.
    Started,
    Completed,
    Failed,
    TimedOut,
}

/// The newest run of a stage.
#[derive(Serialize, Deserialize)]
pub(super) struct LastRun {
    /// The commit that was checked out when it began.
    pub commit: Option<String>,
    pub outcome: AttemptOutcome,
}

/// The folder of one role in one task.
pub(super) struct StageStore {
    local: LocalState,
    /// Among the local state.
    folder: String,
    /// The same folder, as a stage can open it.
    pub path: String,
}

impl StageStore {
    pub(super) fn of(snapshot: &Snapshot<'_>, task: &str, role: Role) -> Self {
        // Worktrees that borrow one tree share its local state, but not their work.
        let worktree = snapshot
            .is_lent()
            .then(|| snapshot.work_root.to_string_lossy());
        let key = cache::key_of(&(task, worktree));
        let folder = format!("stages/{key:016x}/{}", role.name());

        Self {
            local: LocalState::of(snapshot.root),
            path: snapshot.openable(&format!("{LOCAL}/{folder}")),
            folder,
        }
    }

    /// A file in the folder, as a stage can open it.
    pub(super) fn path_of(&self, name: &str) -> String {
        format!("{}/{name}", self.path)
    }

    pub(super) fn last_run(&self) -> Result<Option<LastRun>> {
        self.local.load_json(&self.local_name(LAST_RUN))
    }

    pub(super) fn record(&self, run: &LastRun) -> Result<()> {
        self.local.write_json(&self.local_name(LAST_RUN), run)
    }

    /// What the stage printed, without colours. It is empty if the file is gone.
    pub(super) fn answer(&self) -> Result<String> {
        let mut bytes = Vec::new();
        if let Some(file) = self.local.open(&self.local_name(ANSWER)) {
            file.take(LONGEST_ANSWER)
                .read_to_end(&mut bytes)
                .with_context(|| format!("{}: cannot read it", self.path_of(ANSWER)))?;
        }

        let text = String::from_utf8_lossy(&bytes);
        let plain = anstream::adapter::strip_str(&text).to_string();
        Ok(plain.trim().to_owned())
    }

    /// An empty file in the place of the last answer.
    pub(super) fn new_answer(&self) -> Result<File> {
        let name = self.local_name(ANSWER);
        self.local.write(&name, &[])?;

        let path = self.local.path(&name);
        owner::inherit(&path);
        Ok(File::options().append(true).open(path)?)
    }

    /// `path` is one that [`Self::path_of`] gave.
    pub(super) fn write(&self, path: &str, text: &str) -> Result<()> {
        self.local.write(&self.local_name(path), &[text.as_bytes()])
    }

    pub(super) fn open(&self, path: &str) -> Result<File> {
        self.local
            .open(&self.local_name(path))
            .with_context(|| format!("{path}: it was removed; run the stage again"))
    }

    /// Takes a file's name or its path.
    fn local_name(&self, file: &str) -> String {
        let name = file.rsplit('/').next().unwrap_or(file);

        format!("{}/{name}", self.folder)
    }
}
