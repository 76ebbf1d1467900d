//! A hook's shell script, which may be the user's, ours, or not there yet.

use anyhow::{Context, Result};

use super::block;
use super::kept::KeptHook;
use crate::change::plan::Plan;
use crate::model::layout;
use crate::project::tree::{Tree, Unreadable};
use crate::text::lines;

const SHELLS: [&str; 4] = ["sh", "bash", "dash", "zsh"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Script {
    pub path: String,
    pub runner: Runner,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Runner {
    /// It runs only an executable file.
    Git,
    /// It hands the file to `sh -e`, so that needs neither a mode nor a `#!` line.
    Husky,
}

impl Script {
    pub(super) fn projects(&self, tree: &dyn Tree) -> Result<Vec<String>> {
        Ok(block::projects_in(&text_of(tree, &self.path)?))
    }

    /// `exists` tells which of the other projects in the block are still there.
    pub(super) fn add(
        &self,
        plan: &mut Plan<'_>,
        project: &str,
        exists: impl Fn(&str) -> bool,
    ) -> Result<()> {
        self.prepare(plan)?;

        let mut projects = self.projects(plan.tree())?;
        projects.retain(|listed| listed == project || exists(listed));
        if !projects.iter().any(|listed| listed == project) {
            projects.push(project.to_owned());
        }

        block::put(plan, &self.path, &projects)
    }

    pub(super) fn remove(&self, plan: &mut Plan<'_>, project: &str) -> Result<()> {
        let mut projects = self.projects(plan.tree())?;
        projects.retain(|listed| listed != project);
        block::put(plan, &self.path, &projects)?;

        // A script that we made goes if nothing else has been put into it.
        let text = text_of(plan.tree(), &self.path)?;
        let Some(body) = text.strip_prefix(self.first_line()) else {
            return Ok(());
        };
        if body.is_empty() {
            plan.remove(&self.path)?;
        } else if let Some(kept) = KeptHook::run_by(body) {
            kept.restore(plan, &self.path)?;
        }

        Ok(())
    }

    /// Makes it a shell script that runs, and that our block can go into.
    fn prepare(&self, plan: &mut Plan<'_>) -> Result<()> {
        let tree = plan.tree();
        let text = text_of(tree, &self.path)?;
        let runs = is_executable(tree, &self.path);

        let is_for_a_shell = !text.starts_with("#!") || names_a_shell(&text);
        if self.runner == Runner::Husky && tree.is_file(&self.path) && is_for_a_shell {
            return Ok(());
        }

        let block = block::REGION.find(&text);
        let has_block = block.with_context(|| self.path.clone())?.is_some();
        let has_body = lines::lines(&text).nth(1).is_some();
        let takes_our_lines = has_block || (runs && names_a_shell(&text) && has_body);

        if tree.link_target(&self.path).is_some() || !takes_our_lines {
            return self.start_anew(plan);
        }

        if !runs {
            let bytes = tree.read(&self.path, layout::MIB);
            let bytes = bytes.map_err(|cause| cause.at(&self.path))?;
            plan.write_file(&self.path, bytes, true)?;
        }

        Ok(())
    }

    fn start_anew(&self, plan: &mut Plan<'_>) -> Result<()> {
        let mut text = self.first_line().to_owned();
        if plan.tree().exists(&self.path) {
            text += &KeptHook::move_aside(plan, &self.path)?.line_that_runs_it();
        }

        plan.write_file(&self.path, text.into(), true)
    }

    /// That of a script which we make. Before version 9, husky has git run it.
    fn first_line(&self) -> &'static str {
        match self.runner {
            Runner::Git => "#!/bin/sh\n",
            Runner::Husky => "#!/bin/sh -e\n",
        }
    }
}

/// A hook's text. A compiled program has none, and so none of our lines.
pub(super) fn text_of(tree: &dyn Tree, path: &str) -> Result<String> {
    match tree.load(path) {
        Ok(document) => Ok(document.text),
        Err(Unreadable::Absent | Unreadable::Undecodable(_) | Unreadable::TooLarge { .. }) => {
            Ok(String::new())
        }
        Err(cause) => Err(cause.at(path)),
    }
}

pub(super) fn is_executable(tree: &dyn Tree, path: &str) -> bool {
    tree.meta(path)
        .is_ok_and(|meta| meta.mode & 0o100 != 0 || cfg!(not(unix)))
}

fn names_a_shell(text: &str) -> bool {
    let first_line = lines::lines(text).next().map_or("", |line| line.text);
    let mut words = first_line.split([' ', '/']);

    first_line.starts_with("#!") && words.any(|word| SHELLS.contains(&word))
}
