//! A second scan for secrets by gitleaks, where it is installed.
//!
//! It scans folders, so it gets copies of the changed files: one folder for each side, laid out
//! like the repository so that the paths in the team's own settings hold.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fs, io};

use anyhow::{Context, Result};
use serde::Deserialize;
use tempfile::TempDir;

use super::command;
use super::result::{CheckStatus, CheckVerdict};
use super::versions::{self, FileVersion, Side};
use crate::policy::changes::Changes;
use crate::process::git::Git;
use crate::process::program;
use crate::project::policy::DEFAULT_TIMEOUT_SECONDS;

const PROGRAM: &str = "gitleaks";
const CONFIG_FILE: &str = ".gitleaks.toml";
const IGNORE_FILE: &str = ".gitleaksignore";

/// The temporary copies of the changed files, and gitleaks' reports on them.
struct ScanFolder {
    scratch: TempDir,
    /// The top of the work tree, where gitleaks' settings are.
    top: PathBuf,
    /// The path from there to the project.
    prefix: String,
}

/// One item of gitleaks' JSON report.
#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Leak {
    file: String,
    start_line: usize,
    #[serde(rename = "RuleID")]
    rule: String,
}

pub(super) fn scan(root: &Path, changes: &Changes) -> Result<CheckVerdict> {
    let copies = ScanFolder::new(root)?;
    versions::visit_all(root, changes, |version| copies.add(&version))?;

    let mut findings = Vec::new();
    for side in Side::BOTH {
        if !copies.folder(side).exists() {
            log::debug!("gitleaks has no file to scan {}", side.name());
            continue;
        }

        let command = copies.command(side)?;
        let verdict = command::run(root, command, PROGRAM, DEFAULT_TIMEOUT_SECONDS)?;

        // It exits 1 both for leaks and for its own errors, so the report tells them apart.
        let leaks = copies.findings(side);
        if verdict.status != CheckStatus::Passed && leaks.is_empty() {
            return Ok(verdict);
        }
        findings.extend(leaks);
    }

    Ok(CheckVerdict::of_findings(&findings))
}

impl ScanFolder {
    fn new(root: &Path) -> Result<Self> {
        let git = Git::at(root);

        Ok(Self {
            scratch: tempfile::tempdir().context("cannot make a temporary folder; check TMPDIR")?,
            top: git.top()?.unwrap_or_else(|| root.to_owned()),
            prefix: git.prefix(),
        })
    }

    fn add(&self, version: &FileVersion) -> Result<()> {
        let Some(text) = &version.text else {
            return Ok(());
        };
        // A typed path may lie outside the project. Its copy would leave the temporary folder.
        if version.path.starts_with("..") {
            return Ok(());
        }

        let project = self.folder(version.side).join(&self.prefix);
        write_with_folders(&project.join(&version.path), text)
            .context("cannot write a temporary file; check TMPDIR")
    }

    /// The command that scans one side with the team's own settings.
    fn command(&self, side: Side) -> Result<Command> {
        let folder = self.folder(side);

        let mut command = program::command(PROGRAM, &folder);
        command
            .args(["detect", "--no-git", "--redact", "--no-banner"])
            .args(["--source", "."])
            .args(["--report-format", "json", "--report-path"])
            .arg(self.report(side));

        let config = self.top.join(CONFIG_FILE);
        if config.is_file() {
            command.arg("--config").arg(config);
        }

        // Older versions have no flag for this file.
        let ignore_list = self.top.join(IGNORE_FILE);
        if ignore_list.is_file() {
            fs::copy(ignore_list, folder.join(IGNORE_FILE)).context(IGNORE_FILE)?;
        }

        Ok(command)
    }

    /// A line for each leak in the report. A run that broke off has left none.
    fn findings(&self, side: Side) -> Vec<String> {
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

fn write_with_folders(file: &Path, text: &str) -> io::Result<()> {
    if let Some(folder) = file.parent() {
        fs::create_dir_all(folder)?;
    }

    fs::write(file, text)
}
