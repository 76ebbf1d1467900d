//! The git program.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use anyhow::{Context, Result, bail};
use bstr::ByteSlice;

/// Git sets these for its hooks, relative to a folder that need not be ours.
const INHERITED: [&str; 5] = [
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_PREFIX",
    "GIT_COMMON_DIR",
];

#[derive(Clone, Debug)]
pub(crate) struct Git {
    folder: PathBuf,
    index: Option<PathBuf>,
}

impl Git {
    pub(crate) fn at(folder: &Path) -> Self {
        Self {
            folder: folder.to_owned(),
            index: None,
        }
    }

    pub(crate) fn with_index(&self, index: Option<PathBuf>) -> Self {
        Self {
            folder: self.folder.clone(),
            index,
        }
    }

    /// The way from the top of the work tree to our folder, ending in `/` unless it is empty.
    pub(crate) fn prefix(&self) -> String {
        self.line(&["rev-parse", "--show-prefix"])
            .unwrap_or_default()
    }

    /// The size of each object, and its bytes if it is a blob within `limit`.
    pub(crate) fn blobs(&self, names: &[&str], limit: u64) -> Result<Vec<(u64, Vec<u8>)>> {
        let ask = |mode: &str, names: &[&str]| match names {
            [] => Ok(Vec::new()),
            _ => self.feed(&["cat-file", mode], (names.join("\n") + "\n").as_bytes()),
        };
        let facts = String::from_utf8(ask("--batch-check=%(objecttype) %(objectsize)", names)?)?;
        let sizes: Vec<u64> = facts
            .lines()
            .map(|it| {
                it.strip_prefix("blob ")
                    .and_then(|size| size.parse().ok())
                    .unwrap_or(0)
            })
            .collect();
        let is_read = |size: u64| (1..=limit).contains(&size);
        let small: Vec<&str> = names
            .iter()
            .zip(&sizes)
            .filter(|(_, size)| is_read(**size))
            .map(|(name, _)| *name)
            .collect();
        // With this format each blob comes after a line that holds a dash, and before a newline.
        let output = ask("--batch=-", &small)?;
        let mut at = 0;
        let next = |size: u64| {
            let length = if is_read(size) {
                size as usize
            } else {
                return Ok((size, Vec::new()));
            };
            let bytes = output
                .get(at + 2..at + 2 + length)
                .context("git's output ended early")?;
            at += length + 3;
            Ok((size, bytes.to_vec()))
        };
        sizes.into_iter().map(next).collect()
    }

    /// The top of the work tree, or `None` outside a repository. Where there is one and git will
    /// not answer, as for another user's, that is an error: it must not pass for "no repository".
    pub(crate) fn top(&self) -> Result<Option<PathBuf>> {
        match self.line(&["rev-parse", "--show-toplevel"]) {
            Ok(top) => Ok(Some(top.into())),
            Err(refusal) if self.folder.ancestors().any(holds_repository) => Err(refusal),
            Err(_) => Ok(None),
        }
    }

    pub(crate) fn is_repository(&self) -> Result<bool> {
        Ok(self.top()?.is_some())
    }

    pub(crate) fn succeeds(&self, args: &[&str]) -> bool {
        self.output(args, &[])
            .is_ok_and(|output| output.status.success())
    }

    pub(crate) fn line(&self, args: &[&str]) -> Result<String> {
        Ok(String::from_utf8_lossy(&self.feed(args, &[])?)
            .trim_end_matches(['\n', '\r'])
            .to_owned())
    }

    /// The records of a command that was given `-z`.
    pub(crate) fn records(&self, args: &[&str]) -> Result<Vec<String>> {
        let records = self.paths(args)?;
        Ok(records
            .iter()
            .map(|record| record.to_string_lossy().into_owned())
            .collect())
    }

    /// Like [`Self::records`], but a name that is not UTF-8 still leads to its file.
    pub(crate) fn paths(&self, args: &[&str]) -> Result<Vec<PathBuf>> {
        let output = self.feed(args, &[])?;
        let records = output.split_str(b"\0").filter(|record| !record.is_empty());
        Ok(records
            .map(|record| record.to_path_lossy().into_owned())
            .collect())
    }

    pub(crate) fn feed(&self, args: &[&str], input: &[u8]) -> Result<Vec<u8>> {
        let output = self.output(args, input)?;
        if !output.status.success() {
            let command = args
                .iter()
                .find(|arg| !arg.contains('=') && !arg.starts_with('-'));
            let said = String::from_utf8_lossy(&output.stderr);
            bail!("`git {}` failed: {}", command.unwrap_or(&""), said.trim());
        }
        Ok(output.stdout)
    }

    fn output(&self, args: &[&str], input: &[u8]) -> Result<Output> {
        let mut command = Command::new("git");
        command.current_dir(&self.folder).args(args);
        for variable in INHERITED {
            command.env_remove(variable);
        }
        command.envs(self.index.iter().map(|index| ("GIT_INDEX_FILE", index)));
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let mut child = command
            .spawn()
            .context("cannot run git; install it and put it on PATH")?;
        let stdin = child.stdin.take();
        std::thread::scope(|scope| {
            // Git answers while it reads, so writing first could fill both pipes.
            scope.spawn(move || stdin.map(|mut pipe| pipe.write_all(input)));
            child.wait_with_output().context("git ended unexpectedly")
        })
    }
}

/// In a linked worktree or a submodule, `.git` is a file.
fn holds_repository(folder: &Path) -> bool {
    let marker = folder.join(".git");
    marker.is_file() || marker.join("HEAD").exists()
}
