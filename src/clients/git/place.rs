//! A file that can make a commit run us.

use std::path::Path;

use anyhow::Result;

use super::config::ConfigFile;
use super::husky4::Husky4Config;
use super::repository::Repository;
use super::script::{Runner, Script};
use crate::change::plan::Plan;
use crate::project::tree::Tree;
use crate::text::paths;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Place {
    Script(Script),
    Config(ConfigFile),
    Husky4(Husky4Config),
}

impl Place {
    pub(super) fn hook(path: String) -> Self {
        let runner = Runner::Git;

        Self::Script(Script { path, runner })
    }

    pub(super) fn path(&self) -> &str {
        match self {
            Self::Script(script) => &script.path,
            Self::Config(config) => &config.path,
            Self::Husky4(config) => &config.path,
        }
    }

    /// `project` is a folder, from the top of the work tree.
    pub(super) fn serves(&self, tree: &dyn Tree, project: &str) -> Result<bool> {
        match self {
            Self::Script(script) => Ok(script.projects(tree)?.iter().any(|name| name == project)),
            Self::Config(config) => config.serves(tree, project),
            Self::Husky4(config) => config.serves(tree, project),
        }
    }

    pub(super) fn add(
        &self,
        plan: &mut Plan<'_>,
        repository: &Repository,
        project: &str,
    ) -> Result<()> {
        // A link among git's hooks is moved aside, and not written through.
        if !matches!(self, Self::Script(script) if script.runner == Runner::Git) {
            repository.confine(self.path())?;
        }

        match self {
            Self::Script(script) => {
                let exists = |other: &str| Path::new(&repository.absolute(other)).is_dir();
                script.add(plan, project, exists)
            }
            Self::Config(config) => config.add(plan, project),
            Self::Husky4(config) => config.add(plan, project),
        }
    }

    pub(super) fn remove(
        &self,
        plan: &mut Plan<'_>,
        repository: &Repository,
        project: &str,
    ) -> Result<()> {
        if !self.serves(plan.tree(), project)? {
            return Ok(());
        }
        if let Err(refusal) = repository.confine(self.path()) {
            plan.note(format!("our lines stay in {refusal:#}"));
            return Ok(());
        }

        match self {
            Self::Script(script) => script.remove(plan, project)?,
            Self::Config(config) => config.remove(plan, project)?,
            Self::Husky4(config) => config.remove(plan, project)?,
        }

        // A folder in the work tree that we made for the script goes with it.
        let folder = paths::parent(self.path());
        if !folder.is_empty() && !paths::is_within(folder, &repository.common) {
            plan.prune(folder, paths::parent(folder))?;
        }
        Ok(())
    }
}
