//! Running one stage, and the record that it was attempted.

use std::fs::File;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use jiff::Timestamp;
use serde::Serialize;

use crate::policy::capture::Capture;
use crate::process::git::Git;
use crate::process::limited;
use crate::project::cache;
use crate::project::local::LocalState;
use crate::project::policy::Role;
use crate::project::snapshot::Snapshot;

const LONGEST_RUN: Duration = Duration::from_secs(15 * 60);

/// Whether a stage may run if it was attempted for the same task at the same commit.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Repeat {
    Allowed,
    Refused,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum AttemptOutcome {
    /// It is still running, or it was interrupted.
    Started,
    Completed,
    Failed,
    TimedOut,
}

/// A stage that is on record, and ready to run.
pub(crate) struct Attempt<'a> {
    record: AttemptRecord<'a>,
    local: LocalState,
    /// The record's file, among the local state.
    file: String,
    capture: Capture,
}

/// What is stored about an attempt.
#[derive(Serialize)]
pub(crate) struct AttemptRecord<'a> {
    task: &'a str,
    stage: Role,
    argv: &'a [String],
    started: Timestamp,
    /// The id of the capture that holds the whole output.
    capture: String,
    pub outcome: AttemptOutcome,
}

/// An attempt that has ended, with its shortened output.
#[derive(Serialize)]
pub(crate) struct StageRun<'a> {
    #[serde(flatten)]
    pub record: AttemptRecord<'a>,
    pub output: String,
}

impl<'a> Attempt<'a> {
    /// The record is written before anything starts, so a crash can't lead to a second run.
    pub(super) fn begin(
        snapshot: &Snapshot<'_>,
        task: &'a str,
        role: Role,
        argv: &'a [String],
        repeat: Repeat,
    ) -> Result<Self> {
        let local = LocalState::of(snapshot.root);
        let file = record_file(snapshot, task, role);

        let is_first = File::create_new(local.prepare(&file)?).is_ok();
        if !is_first && repeat == Repeat::Refused {
            bail!(
                "the stage `{}` was attempted for this task already; \
                 add `--again` to run it once more",
                role.name()
            );
        }

        let capture = Capture::begin(&local)?;
        let record = AttemptRecord {
            task,
            stage: role,
            argv,
            started: snapshot.environment.now,
            capture: capture.id.clone(),
            outcome: AttemptOutcome::Started,
        };
        local.write_json(&file, &record)?;
        log::debug!("the attempt is recorded in {file}");

        Ok(Self {
            record,
            local,
            file,
            capture,
        })
    }

    /// Runs the stage's command in `root`, and records how it ended.
    pub(crate) fn run(mut self, root: &Path) -> Result<StageRun<'a>> {
        let argv = self.record.argv;
        let program = &argv[0];

        let mut command = Command::new(program);
        command
            .args(&argv[1..])
            .current_dir(root)
            .stdin(Stdio::null());
        self.capture.attach(&mut command)?;

        let status = limited::run(&mut command, LONGEST_RUN)
            .with_context(|| format!("`{program}` can't be run"))?;

        self.record.outcome = match status {
            Some(status) if status.success() => AttemptOutcome::Completed,
            Some(_) => AttemptOutcome::Failed,
            None => AttemptOutcome::TimedOut,
        };
        self.local.write_json(&self.file, &self.record)?;

        Ok(StageRun {
            record: self.record,
            output: self.capture.shortened()?,
        })
    }
}

/// There is one file for each role, task and commit, in each worktree.
fn record_file(snapshot: &Snapshot<'_>, task: &str, role: Role) -> String {
    let git = Git::at(snapshot.work_root);
    let head = git.line(&["rev-parse", "HEAD"]).unwrap_or_default();
    let key = if snapshot.is_lent() {
        cache::key_of(&(task, head, snapshot.work_root.to_string_lossy()))
    } else {
        cache::key_of(&(task, head))
    };

    format!("attempts/{}-{key:016x}.json", role.name())
}
