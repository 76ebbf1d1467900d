//! A second opinion from gitleaks, where it is installed.
//!
//! It scans folders, so it gets copies of the changed files: one folder for each side, laid out
//! like the repository so that the paths in the team's own settings hold.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};
use serde::Deserialize;
use tempfile::TempDir;

use super::secrets::versions::{Side, Version};
use crate::process::git::Git;
use crate::project::snapshot::Snapshot;

const CONFIG: &str = ".gitleaks.toml";
const IGNORE: &str = ".gitleaksignore";

pub(super) struct Gitleaks {
    scratch: TempDir,
    /// The top of the work tree, where its settings are.
    top: PathBuf,
    /// The way from there to the project.
    prefix: String,
}

/// One item of its JSON report.
#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Leak {
    file: String,
    start_line: usize,
    #[serde(rename = "RuleID")]
    rule: String,
}

impl Gitleaks {
    pub(super) fn new(snapshot: &Snapshot<'_>) -> Result<Self> {
        let git = Git::at(snapshot.root);
        Ok(Self {
            scratch: tempfile::tempdir().context("cannot make a temporary folder; check TMPDIR")?,
            top: git.top()?.unwrap_or_else(|| snapshot.root.to_owned()),
            prefix: git.prefix(),
        })
    }

    pub(super) fn add(&self, version: &Version) -> Result<()> {
        // A path that was typed may lie outside the project, and its copy must not.
        let Some(text) = version
            .text
            .as_ref()
            .filter(|_| !version.path.starts_with(".."))
        else {
            return Ok(());
        };

        let copy = self
            .folder(version.side)
            .join(&self.prefix)
            .join(&version.path);
        copy.parent()
            .map_or(Ok(()), fs::create_dir_all)
            .and_then(|()| fs::write(&copy, text))
            .context("cannot write a temporary file; check TMPDIR")
    }

    /// The command that scans one side, unless no file was added to it.
    pub(super) fn command(&self, side: Side) -> Result<Option<Command>> {
        let folder = self.folder(side);
        if !folder.exists() {
            return Ok(None);
        }

        let mut command = Command::new("gitleaks");
        command.current_dir(&folder);
        command.args([
            "detect",
            "--no-git",
            "--redact",
            "--no-banner",
            "--source",
            ".",
        ]);
        command
            .args(["--report-format", "json", "--report-path"])
            .arg(self.report(side));

        if self.top.join(CONFIG).is_file() {
            command.arg("--config").arg(self.top.join(CONFIG));
        }
        // Older versions have no flag for this file.
        if self.top.join(IGNORE).is_file() {
            fs::copy(self.top.join(IGNORE), folder.join(IGNORE)).context(IGNORE)?;
        }
        Ok(Some(command))
    }

    /// A line for each leak in the report. A run that broke off has left none.
    pub(super) fn findings(&self, side: Side) -> Vec<String> {
        let report = fs::read(self.report(side)).unwrap_or_default();
        let leaks: Vec<Leak> = serde_json::from_slice(&report).unwrap_or_default();

        let mut lines: Vec<String> = leaks.iter().map(|leak| self.describe(leak, side)).collect();
        lines.sort();
        lines
    }

    fn describe(&self, leak: &Leak, side: Side) -> String {
        let path = leak.file.strip_prefix(&self.prefix).unwrap_or(&leak.file);
        format!(
            "{path}:{} ({}): {}, redacted",
            leak.start_line,
            side.name(),
            leak.rule
        )
    }

    fn folder(&self, side: Side) -> PathBuf {
        self.scratch.path().join(side.name())
    }

    fn report(&self, side: Side) -> PathBuf {
        self.folder(side).with_extension("json")
    }
}
