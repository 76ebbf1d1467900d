//! Generating an index from the tree that a merge will leave.
//!
//! A driver runs before that tree exists. So `git merge-tree` previews the same merge, touching
//! neither the work tree nor git's index, and the preview is synced in memory.

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::commits::Commits;
use crate::change::plan::Plan;
use crate::index;
use crate::model::environment::Environment;
use crate::model::layout;
use crate::process::git::Git;
use crate::project::disk::Disk;
use crate::project::snapshot::Snapshot;
use crate::project::staged::Staged;
use crate::text::paths;

/// It reports a conflict every time, so that the preview lists the files that come to the driver.
const PREVIEW_DRIVER: &str =
    "merge.harness.driver=harness merge-file --preview -- %O %A %B %L %P 2>/dev/null; exit 1";

/// The modes of a symbolic link and of a submodule.
const INDIRECT_MODES: [&str; 2] = ["120000", "160000"];

pub(super) enum Regeneration {
    Text {
        text: String,
        /// What `sync` would have said about this file, such as that it moved a line out of a region.
        notes: Vec<String>,
    },
    /// Pages would come, go or change that git gives to no driver. With only some of the files
    /// generated, a skill could be on no page.
    NeedsOtherPages,
}

/// The result of `git merge-tree`.
struct Preview {
    tree: String,
    /// The files that both sides changed, from the project's root.
    contested: HashSet<String>,
}

/// `path` is an index or a page, from `root`.
pub(super) fn run(
    environment: &Environment,
    commits: &Commits,
    root: &Path,
    path: &str,
) -> Result<Regeneration> {
    let git = Git::at(root);
    let preview = Preview::of(&git, commits)?;
    check_that_git_holds_all(&git, commits, &preview)?;

    let scratch = tempfile::tempdir().context("cannot make a temporary folder")?;
    let git = git.with_index(Some(scratch.path().join("index")));
    git.line(&["-c", "core.splitIndex=false", "read-tree", &preview.tree])?;

    let disk = Disk::new(root);
    let files = Staged::load(&disk, &git, |_| true)?;
    let project = Snapshot::load_leniently(&disk, environment)?;
    let mut plan = Plan::new(&files);
    index::update(&project.after(&files)?, &mut plan)?;

    let text = plan.tree().text(path)?;
    let mut notes = plan.take_notes();
    notes.retain(|note| note.starts_with(path));

    let steps = plan.into_steps();
    let needs_other_pages = steps.iter().filter(|step| !step.is_folder()).any(|step| {
        let is_related = layout::is_index(step.path()) && family(step.path()) == family(path);
        is_related && !preview.contested.contains(step.path())
    });

    Ok(match text {
        Some(text) if !needs_other_pages => Regeneration::Text { text, notes },
        _ => Regeneration::NeedsOtherPages,
    })
}

impl Preview {
    fn of(git: &Git, commits: &Commits) -> Result<Self> {
        let base = commits
            .base
            .as_ref()
            .map(|base| format!("--merge-base={base}"));
        // Other drivers must not run twice: one may install packages or open a window.
        let listing = [
            "config",
            "-z",
            "--name-only",
            "--get-regexp",
            r"^merge\..*\.driver$",
        ];
        let drivers = git.records_despite_findings(&listing)?;
        let turned_off: Vec<String> = drivers.iter().map(|key| format!("{key}=false")).collect();

        let mut arguments: Vec<&str> = turned_off
            .iter()
            .flat_map(|setting| ["-c", setting])
            .collect();
        arguments.extend(["-c", PREVIEW_DRIVER, "merge-tree", "--write-tree"]);
        arguments.extend(["--name-only", "--no-messages", "-z"]);
        arguments.extend(base.as_deref());
        arguments.extend([commits.ours.as_str(), commits.theirs.as_str()]);

        let mut records = git.records_despite_findings(&arguments)?.into_iter();
        Ok(Self {
            tree: records.next().context("git printed no tree")?,
            contested: records.collect(),
        })
    }
}

/// What lies behind a link, in a submodule or outside a sparse checkout is read from the present
/// work tree, which the merge has not reached yet.
fn check_that_git_holds_all(git: &Git, commits: &Commits, preview: &Preview) -> Result<()> {
    let sparse = git.line(&["config", "--bool", "--default=false", "core.sparseCheckout"])?;
    ensure!(sparse == "false", "this checkout is sparse");

    let command = [
        "diff-tree",
        "-r",
        &commits.ours,
        &preview.tree,
        "--",
        layout::AGENT,
    ];
    let changes = git.line(&command)?;
    let mut new_modes = changes.lines().filter_map(|line| line.split(' ').nth(1));
    ensure!(
        !new_modes.any(|mode| INDIRECT_MODES.contains(&mode)),
        "the merge brings a link or a submodule"
    );
    Ok(())
}

/// The folder of an index, which it shares with the folder of its pages.
fn family(path: &str) -> &str {
    let folder = paths::parent(path);
    if layout::is_page(path) {
        paths::parent(folder)
    } else {
        folder
    }
}
