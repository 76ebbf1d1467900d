//! Which files make a commit run us, and which one should.

use anyhow::Result;

use super::manager::{Manager, Tool};
use super::place::Place;
use super::record::HookRecord;
use super::repository::{HOOK, Repository};
use super::script;
use crate::project::tree::Tree;
use crate::text::paths;

/// What pre-commit and prek rename a hook to when they install theirs. They go on running it.
const LEGACY: &str = ".legacy";
/// What lefthook renames it to. It runs no more.
const OLD: &str = ".old";

/// The hooks and hook managers of a repository, as they are now.
pub(super) struct Survey<'r> {
    pub repository: &'r Repository,
    /// The manager in charge. With none, the hook is a plain script.
    pub manager: Option<Manager>,
    /// The tool that wrote the hook which git runs.
    pub generator: Option<Tool>,
    configured: Vec<Manager>,
}

impl<'r> Survey<'r> {
    pub(super) fn of(tree: &dyn Tree, repository: &'r Repository) -> Result<Self> {
        let hook = script::text_of(tree, &repository.hook())?;
        let configured = Manager::all(tree, repository)?;

        // A hooks folder that the user chose counts for more than a manager that is not installed.
        let is_default = repository.destination(&repository.default_hooks())? == repository.hooks;
        let is_chosen = !is_default && !repository.shares_hooks();
        let manager = configured
            .first()
            .filter(|manager| !is_chosen || manager.owns_hooks(repository, &hook));

        Ok(Self {
            repository,
            manager: manager.cloned(),
            generator: Tool::that_generated(&hook),
            configured,
        })
    }

    /// Where a project belongs. `None` if that would be a hook which other repositories share.
    pub(super) fn target(&self) -> Option<Place> {
        match &self.manager {
            Some(manager) => Some(manager.place.clone()),
            None => self.own_hook(),
        }
    }

    /// Where a stealth project belongs. `None` if each file that would do is tracked.
    pub(super) fn untracked_target(&self, tree: &dyn Tree) -> Result<Option<Place>> {
        let hook = script::text_of(tree, &self.repository.hook())?;

        let candidate = match &self.manager {
            Some(manager) if manager.tool == Tool::Lefthook => manager.local.clone(),
            Some(manager) if manager.owns_hooks(self.repository, &hook) => match manager.tool {
                Tool::Husky => Some(manager.place.clone()),
                _ => self.legacy_hook(),
            },
            _ => self.own_hook(),
        };

        match candidate {
            Some(place) if !self.repository.tracks(place.path())? => Ok(Some(place)),
            _ => Ok(None),
        }
    }

    /// The hook that pre-commit or prek runs before its own, if one of them is installed.
    pub(super) fn legacy_hook(&self) -> Option<Place> {
        let runs = self.generator.is_some_and(Tool::is_framework);
        let hook = self.own_hook().filter(|_| runs)?;

        Some(Place::hook(format!("{}{LEGACY}", hook.path())))
    }

    /// The scripts that belong to git or that a manager generates or has moved, and no team's.
    pub(super) fn local_hooks(&self) -> Vec<Place> {
        let repository = self.repository;
        let mut folders = vec![repository.default_hooks()];
        if !repository.shares_hooks() {
            folders.push(repository.hooks.clone());
        }

        let mut hooks = Vec::new();
        for folder in folders {
            for ending in ["", LEGACY, OLD] {
                let name = format!("{HOOK}{ending}");
                hooks.push(Place::hook(repository.path(&paths::child(&folder, &name))));
            }
        }
        hooks
    }

    /// Every file that may hold the project, each once.
    pub(super) fn places(&self, record: &HookRecord, project: &str) -> Vec<Place> {
        let managed = self.configured.iter().flat_map(Manager::places).cloned();
        let recorded = record.projects.get(project).into_iter().flatten();
        let recorded = recorded.map(|file| Place::hook(self.repository.path(file)));

        let mut places: Vec<Place> = Vec::new();
        for place in managed.chain(self.local_hooks()).chain(recorded) {
            if !places.iter().any(|known| known.path() == place.path()) {
                places.push(place);
            }
        }
        places
    }

    fn own_hook(&self) -> Option<Place> {
        let is_own = !self.repository.shares_hooks();

        is_own.then(|| Place::hook(self.repository.hook()))
    }
}
