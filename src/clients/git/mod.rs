//! Git's pre-commit hook.

mod block;
mod kept;

use std::path::Path;

use anyhow::{Context, Result, bail};
use log::debug;

use self::kept::KeptHook;
use super::shared::diagnosis::Diagnosis;
use crate::change::plan::Plan;
use crate::model::layout;
use crate::process::git::Git;
use crate::project::disk;
use crate::project::snapshot::Snapshot;
use crate::project::tree::{Meta, Tree, Unreadable};
use crate::text::{lines, paths};

/// What it is called among the clients on our command line.
pub(super) const NAME: &str = "git";

const SHEBANG: &str = "#!/bin/sh\n";
const SHELLS: [&str; 4] = ["sh", "bash", "dash", "zsh"];

/// The pre-commit hook of a project's repository, whether it exists yet or not.
pub(super) struct GitHook {
    /// Absolute.
    path: String,
    /// The top of the work tree.
    top: String,
    /// The project's folder, from the top of the work tree.
    project: String,
    /// Other repositories use the same hooks folder.
    pub is_shared: bool,
}

impl GitHook {
    /// `None` outside a repository.
    pub(super) fn find(snapshot: &Snapshot<'_>) -> Result<Option<Self>> {
        // `init DIR` asks before the folder exists.
        let root = snapshot.root;
        let existing = root.ancestors().find(|folder| folder.is_dir());
        let existing = existing.unwrap_or(root);
        if !Git::at(existing).is_repository()? {
            return Ok(None);
        }

        let top = ask_for_path(existing, &["rev-parse", "--show-toplevel"])?;
        let hooks = ask_for_path(existing, &["rev-parse", "--git-path", "hooks"])?;
        let common = ask_for_path(existing, &["rev-parse", "--git-common-dir"])?;
        debug!("git's hooks are in {hooks}");

        let mut project = paths::relative(&top, &paths::from_native(root));
        if project.is_empty() {
            project.push('.');
        }

        Ok(Some(Self {
            is_shared: !paths::is_within(&hooks, &top) && !paths::is_within(&hooks, &common),
            path: paths::child(&hooks, "pre-commit"),
            project,
            top,
        }))
    }

    pub(super) fn is_connected(&self, snapshot: &Snapshot<'_>) -> Result<bool> {
        Ok(self.projects(snapshot.tree)?.contains(&self.project))
    }

    /// For a hook that is connected.
    pub(super) fn diagnose(&self, tree: &dyn Tree) -> Diagnosis {
        match tree.meta(&self.path) {
            Ok(meta) if !is_executable(&meta) => Diagnosis::broken(
                "the pre-commit hook is not executable",
                "run `harness connect git`",
            ),
            _ => Diagnosis::fine("the pre-commit hook syncs the indexes"),
        }
    }

    pub(super) fn connect(&self, plan: &mut Plan<'_>) -> Result<()> {
        if self.is_shared {
            bail!(
                "{}: other repositories share this hooks folder, so it is left alone; \
                 add `harness sync --staged` to it yourself, \
                 or run `git config core.hooksPath .git/hooks`",
                paths::parent(&self.path)
            );
        }
        self.prepare_script(plan)?;

        let mut projects = self.projects(plan.tree())?;
        projects.retain(|project| Path::new(&self.top).join(project).is_dir());
        if !projects.contains(&self.project) {
            projects.push(self.project.clone());
        }

        block::put(plan, &self.path, &projects)
    }

    pub(super) fn disconnect(&self, plan: &mut Plan<'_>) -> Result<()> {
        let mut projects = self.projects(plan.tree())?;
        if self.is_shared || !projects.contains(&self.project) {
            return Ok(());
        }

        projects.retain(|project| *project != self.project);
        block::put(plan, &self.path, &projects)?;

        // A script that we made goes if nothing else has been put into it.
        let script = self.script(plan.tree())?;
        let Some(body) = script.strip_prefix(SHEBANG) else {
            return Ok(());
        };
        if body.is_empty() {
            plan.remove(&self.path)?;
        } else if let Some(kept) = KeptHook::run_by(body) {
            kept.restore(plan, &self.path)?;
        }

        Ok(())
    }

    /// Makes the hook an executable shell script that our block can go into.
    fn prepare_script(&self, plan: &mut Plan<'_>) -> Result<()> {
        let tree = plan.tree();
        let script = self.script(tree)?;
        let runs = tree.meta(&self.path).is_ok_and(|meta| is_executable(&meta));

        let block = block::REGION.find(&script);
        let has_block = block.with_context(|| self.path.clone())?.is_some();
        let takes_our_lines = has_block || (runs && is_shell_script(&script));

        if tree.link_target(&self.path).is_some() || !takes_our_lines {
            return self.start_new_script(plan);
        }

        if !runs {
            let bytes = tree.read(&self.path, layout::MIB);
            let bytes = bytes.map_err(|cause| cause.at(&self.path))?;
            plan.write_file(&self.path, bytes, true)?;
        }

        Ok(())
    }

    fn start_new_script(&self, plan: &mut Plan<'_>) -> Result<()> {
        let mut script = SHEBANG.to_owned();
        if plan.tree().exists(&self.path) {
            script += &KeptHook::move_aside(plan, &self.path)?.line_that_runs_it();
        }

        plan.write_file(&self.path, script.into(), true)
    }

    fn projects(&self, tree: &dyn Tree) -> Result<Vec<String>> {
        Ok(block::projects_in(&self.script(tree)?))
    }

    /// The hook's text. A compiled program has none, and so none of our lines.
    fn script(&self, tree: &dyn Tree) -> Result<String> {
        match tree.load(&self.path) {
            Ok(document) => Ok(document.text),
            Err(Unreadable::Absent | Unreadable::Undecodable(_) | Unreadable::TooLarge { .. }) => {
                Ok(String::new())
            }
            Err(cause) => Err(cause.at(&self.path)),
        }
    }
}

/// The path that git prints, made absolute and free of links.
fn ask_for_path(folder: &Path, arguments: &[&str]) -> Result<String> {
    let printed = Git::at(folder).line(arguments)?;
    let real = disk::real_destination(&folder.join(printed))?;

    Ok(paths::from_native(&real))
}

fn is_executable(meta: &Meta) -> bool {
    meta.mode & 0o100 != 0 || cfg!(not(unix))
}

/// Whether a shell runs it, and there is something after its first line.
fn is_shell_script(script: &str) -> bool {
    let Some(first) = lines::lines(script).next() else {
        return false;
    };
    let mut words = first.text.split([' ', '/']);

    first.text.starts_with("#!")
        && first.end < script.len()
        && words.any(|word| SHELLS.contains(&word))
}
