//! Which commits git is merging. It doesn't tell a driver, but its labels and variables name them.

use anyhow::{Context, Result, ensure};

use crate::model::environment::Environment;
use crate::model::layout;
use crate::process::git::Git;
use crate::text::chunks::Versions;

/// `git merge` sets a variable with this name and the id of the other commit.
const MERGE_HEAD_PREFIX: &str = "GITHEAD_";

/// The ids of the commits in a merge.
pub(super) struct Commits {
    git: Git,
    /// `None` where git finds it from the history.
    pub base: Option<String>,
    pub ours: String,
    pub theirs: String,
}

/// Fails for a stash, whose labels name no commit.
pub(super) fn find(
    environment: &Environment,
    labels: Option<&Versions<String>>,
) -> Result<Commits> {
    let git = Git::at(&environment.cwd);

    let (base, theirs) = match environment.names_after(MERGE_HEAD_PREFIX)[..] {
        [other] => (None, commit_called(&git, other)?),
        _ => {
            let labels = labels.context("this git doesn't name the commits")?;
            let base = commit_called(&git, &labels.base)?;
            (Some(base), commit_called(&git, &labels.theirs)?)
        }
    };

    Ok(Commits {
        ours: commit_called(&git, "HEAD")?,
        git,
        base,
        theirs,
    })
}

impl Commits {
    /// Fails unless they have these very versions of the file. Git also merges what is only staged,
    /// and merges several bases into one.
    pub(super) fn holding(self, path: &str, contents: &Versions<Vec<u8>>) -> Result<Self> {
        let mut expected = vec![
            (&self.ours, &contents.ours),
            (&self.theirs, &contents.theirs),
        ];
        expected.extend(self.base.iter().map(|base| (base, &contents.base)));

        for (commit, content) in expected {
            let blobs = self
                .git
                .blobs(&[&format!("{commit}:{path}")], layout::MIB)?;
            let is_same = blobs.first().is_some_and(|(_, bytes)| bytes == content);
            ensure!(is_same, "{commit} has another version of {path}");
        }
        Ok(self)
    }
}

/// A label is a revision, `1a2b3c4 (Subject)`, or `parent of 1a2b3c4 (Subject)`.
fn commit_called(git: &Git, label: &str) -> Result<String> {
    let (name, step) = match label.strip_prefix("parent of ") {
        Some(child) => (child, "^"),
        None => (label, ""),
    };
    let name = name.split_once(" (").map_or(name, |(id, _)| id);

    let revision = format!("{name}{step}^{{commit}}");
    git.line(&["rev-parse", "--verify", "--end-of-options", &revision])
}
