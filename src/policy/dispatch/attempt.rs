//! Running one stage, and the record that it was attempted.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use jiff::Timestamp;
use serde::Serialize;

use super::launch::Launch;
use super::results::EarlierResult;
use super::store::{ANSWER, AttemptOutcome, LastRun, StageStore};
use crate::clients::Invocation;
use crate::model::access::Access;
use crate::policy::capture::Capture;
use crate::policy::changes;
use crate::process::git::Git;
use crate::process::{limited, program};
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

/// A stage that is on record, and ready to run.
pub(crate) struct Attempt<'a> {
    record: AttemptRecord<'a>,
    local: LocalState,
    /// The record's file, among the local state.
    file: String,
    capture: Capture,
    invocation: &'a Invocation,
    store: StageStore,
    commit: Option<String>,
}

/// What is stored about an attempt.
#[derive(Serialize)]
pub(crate) struct AttemptRecord<'a> {
    task: &'a str,
    stage: Role,
    argv: &'a [String],
    env: &'a BTreeMap<&'static str, String>,
    permissions: Access,
    earlier: &'a [EarlierResult],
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
        launch: &'a Launch,
        invocation: &'a Invocation,
        repeat: Repeat,
    ) -> Result<Self> {
        let role = launch.stage.role;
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
            argv: &invocation.argv,
            env: &invocation.env,
            permissions: launch.permissions,
            earlier: &launch.earlier,
            started: snapshot.environment.now,
            capture: capture.id.clone(),
            outcome: AttemptOutcome::Started,
        };
        let attempt = Self {
            record,
            local,
            file,
            capture,
            invocation,
            store: StageStore::of(snapshot, task, role),
            commit: changes::resolve(&Git::at(snapshot.work_root), "HEAD"),
        };

        attempt.save()?;
        log::debug!("the attempt is recorded in {}", attempt.file);
        Ok(attempt)
    }

    /// Runs the stage's command in `root`, and records how it ended.
    pub(crate) fn run(mut self, root: &Path) -> Result<StageRun<'a>> {
        for (path, text) in &self.invocation.files {
            self.store.write(path, text)?;
        }

        let program = &self.invocation.argv[0];
        let mut command = self.command(root)?;
        let status = limited::run(&mut command, LONGEST_RUN)
            .with_context(|| format!("`{program}` can't be run"))?;

        self.record.outcome = match status {
            Some(status) if status.success() => AttemptOutcome::Completed,
            Some(_) => AttemptOutcome::Failed,
            None => AttemptOutcome::TimedOut,
        };
        self.save()?;
        self.capture.append(&mut self.store.open(ANSWER)?)?;

        Ok(StageRun {
            record: self.record,
            output: self.capture.shortened()?,
        })
    }

    fn command(&self, root: &Path) -> Result<Command> {
        let invocation = self.invocation;
        let input = match &invocation.stdin {
            Some(path) => self.store.open(path)?.into(),
            None => Stdio::null(),
        };

        let mut command = program::command(&invocation.argv[0], root);
        command
            .args(&invocation.argv[1..])
            .envs(&invocation.env)
            .envs(&invocation.merged_env)
            // A client may take its folder from this, which is stale after `-C` or in a subfolder.
            .env("PWD", root)
            .stdin(input);

        // Clients answer on standard output. Their progress, with the prompt in it, is no result.
        self.capture.attach(&mut command)?;
        command.stdout(self.store.new_answer()?);

        Ok(command)
    }

    fn save(&self) -> Result<()> {
        self.local.write_json(&self.file, &self.record)?;

        self.store.record(&LastRun {
            commit: self.commit.clone(),
            outcome: self.record.outcome,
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
