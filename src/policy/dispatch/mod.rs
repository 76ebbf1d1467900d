//! What a stage is told, and the record that it was attempted.

use std::collections::BTreeSet;
use std::fs::File;

use anyhow::{Result, bail};
use jiff::Timestamp;
use serde::Serialize;

use super::capture::Capture;
use super::config::Risk;
use super::route::{Chosen, Stage};
use crate::model::words::Language;
use crate::process::git::Git;
use crate::project::cache;
use crate::project::local::Local;
use crate::project::snapshot::Snapshot;
use crate::text::prose;

const MOST_LISTED: usize = 40;

/// What every stage of one task is told.
pub(crate) struct Briefing<'a> {
    pub task: &'a str,
    pub risk: Risk,
    pub skills: &'a [Chosen],
    pub changed: &'a BTreeSet<String>,
}

#[derive(Serialize)]
pub(crate) struct Attempt<'a> {
    task: &'a str,
    stage: &'a str,
    argv: &'a [String],
    started: Timestamp,
    capture: String,
    outcome: &'static str,
    #[serde(skip)]
    local: Local,
    #[serde(skip)]
    record: String,
}

impl Briefing<'_> {
    pub(crate) fn prompt(&self, stage: &Stage, language: Language) -> String {
        let duty = language.word(match stage.role {
            "scout" => "duty-scout",
            "architect" => "duty-architect",
            _ if stage.writes => "duty-worker",
            _ => "duty-reviewer",
        });
        let skills = listed(self.skills.iter().map(|skill| &skill.path).collect());
        let changed = listed(self.changed.iter().collect());
        let values = [
            ("duty", duty),
            ("task", self.task),
            ("risk", self.risk.name()),
            ("skills", &skills),
            ("changed", &changed),
        ];
        language
            .format("stage-prompt", &values)
            .trim_end()
            .to_owned()
    }
}

impl<'a> Attempt<'a> {
    /// It is on record before anything starts, so a crash can't lead to a second run.
    pub(crate) fn begin(
        snapshot: &Snapshot<'_>,
        task: &'a str,
        stage: &'a str,
        argv: &'a [String],
        again: bool,
    ) -> Result<(Self, Capture)> {
        let local = Local::of(snapshot.root);
        let head = Git::at(snapshot.root)
            .line(&["rev-parse", "HEAD"])
            .unwrap_or_default();
        let record = format!(
            "attempts/{stage}-{:016x}.json",
            cache::key_of(&(task, head))
        );
        if File::create_new(local.prepare(&record)?).is_err() && !again {
            bail!(
                "the stage `{stage}` was attempted for this task already; add `--again` to run it once more"
            );
        }
        let capture = Capture::begin(&local)?;
        let started = snapshot.environment.now;
        let mut attempt = Self {
            task,
            stage,
            argv,
            started,
            capture: capture.id.clone(),
            outcome: "",
            local,
            record,
        };
        attempt.record("started").map(|()| (attempt, capture))
    }

    pub(crate) fn record(&mut self, outcome: &'static str) -> Result<()> {
        self.outcome = outcome;
        self.local.write_json(&self.record, self)
    }
}

fn listed(paths: Vec<&String>) -> String {
    if paths.is_empty() {
        "-".to_owned()
    } else {
        prose::short_list(&paths, MOST_LISTED)
    }
}
