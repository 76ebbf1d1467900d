//! Git's pre-commit hook: a plain script, or an entry in a hook manager's configuration.

mod block;
mod command;
mod config;
pub(super) mod drivers;
mod health;
mod husky4;
mod kept;
mod manager;
mod place;
mod record;
mod repository;
mod script;
mod survey;

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Result, bail};

use self::config::Schema;
use self::place::Place;
use self::record::HookRecord;
use self::repository::Repository;
use self::survey::Survey;
use super::shared::diagnosis::Diagnosis;
use crate::change::plan::Plan;
use crate::project::exclude::Exclude;
use crate::project::snapshot::Snapshot;
use crate::project::tree::Tree;
use crate::text::visible;

/// What it is called among the clients on our command line.
pub(super) const NAME: &str = "git";

/// The pre-commit hook of a project's repository, whether it exists yet or not.
pub(super) struct GitHook {
    repository: Repository,
    /// The project's folder, from the top of the work tree.
    project: String,
}

impl GitHook {
    /// `None` outside a repository.
    pub(super) fn find(snapshot: &Snapshot<'_>) -> Result<Option<Self>> {
        let repository = Repository::find(snapshot.root)?;

        Ok(repository.map(|repository| Self {
            project: repository.project(),
            repository,
        }))
    }

    pub(super) fn can_connect(&self, tree: &dyn Tree) -> bool {
        Survey::of(tree, &self.repository).is_ok_and(|survey| survey.target().is_some())
    }

    /// `None` if the project was never connected.
    pub(super) fn diagnose(&self, tree: &dyn Tree) -> Result<Option<Diagnosis>> {
        let survey = Survey::of(tree, &self.repository)?;
        let target = self.target(tree, &survey)?;

        health::diagnose(tree, &survey, &self.project, target.as_ref())
    }

    pub(super) fn connect(&self, plan: &mut Plan<'_>) -> Result<()> {
        if self.project.contains(visible::is_control) {
            let folder = visible::line(&self.project);
            bail!("{folder}: a hook can't name a folder with a line break; rename it");
        }

        let survey = Survey::of(plan.tree(), &self.repository)?;
        let Some(usual) = survey.target() else {
            bail!(
                "{}: other repositories share this hooks folder, so it is left alone; \
                 add `harness sync --staged` to it yourself, \
                 or run `git config core.hooksPath .git/hooks`",
                self.repository.hooks
            );
        };
        let Some(target) = self.target(plan.tree(), &survey)? else {
            plan.note(format!(
                "the commit hook can't be wired in stealth: it belongs in {}, and git would show \
                 a change there; run `harness sync` after you change a skill",
                self.repository.seen_from_top(usual.path())
            ));
            return Ok(());
        };

        let is_new = !target.serves(plan.tree(), &self.project)?;
        for project in self.take_from_local_hooks(plan, &survey, &target)? {
            self.add(plan, &target, &project)?;
        }
        self.add(plan, &target, &self.project)?;

        if is_new && matches!(&target, Place::Config(file) if file.schema == Schema::Framework) {
            plan.note(format!(
                "commits stop while this change is unstaged; run `git add {}`",
                target.path()
            ));
        }
        note_what_is_left(plan, &survey, &target)
    }

    pub(super) fn disconnect(&self, plan: &mut Plan<'_>) -> Result<()> {
        let survey = Survey::of(plan.tree(), &self.repository)?;
        let record = HookRecord::load(plan.tree(), &self.repository)?;

        for place in self.each_once(survey.places(&record, &self.project))? {
            place.remove(plan, &self.repository, &self.project)?;
        }

        HookRecord::change(plan, &self.repository, |record| {
            record.projects.remove(&self.project);
        })
    }

    /// Where the project belongs, which may be a manager's file that has it already.
    fn target(&self, tree: &dyn Tree, survey: &Survey<'_>) -> Result<Option<Place>> {
        for place in survey.manager.iter().flat_map(|manager| manager.places()) {
            if place.serves(tree, &self.project)? {
                return Ok(Some(place.clone()));
            }
        }

        if self.is_stealth(tree, &self.project) {
            survey.untracked_target(tree)
        } else {
            Ok(survey.target())
        }
    }

    fn add(&self, plan: &mut Plan<'_>, target: &Place, project: &str) -> Result<()> {
        target.add(plan, &self.repository, project)?;

        let file = self.repository.seen_from_top(target.path());
        HookRecord::change(plan, &self.repository, |record| {
            let files = record.projects.entry(project.to_owned()).or_default();
            files.insert(file);
        })
    }

    /// Takes our block out of the hooks that `target` replaces. Returns the projects that it served.
    fn take_from_local_hooks(
        &self,
        plan: &mut Plan<'_>,
        survey: &Survey<'_>,
        target: &Place,
    ) -> Result<Vec<String>> {
        let mut hooks = survey.local_hooks();
        hooks.retain(|hook| plan.tree().link_target(hook.path()).is_none());
        hooks.insert(0, target.clone());

        let mut taken = Vec::new();
        for hook in self.each_once(hooks)?.iter().skip(1) {
            let Place::Script(script) = hook else {
                continue;
            };

            for project in script.projects(plan.tree())? {
                if project != self.project && !self.moves_along(plan.tree(), &project) {
                    continue;
                }

                hook.remove(plan, &self.repository, &project)?;
                plan.note(format!(
                    "our hook moves from {} to {}",
                    self.repository.seen_from_top(hook.path()),
                    self.repository.seen_from_top(target.path())
                ));
                taken.push(project);
            }
        }
        Ok(taken)
    }

    /// Whether another project belongs in the same file as this one.
    fn moves_along(&self, tree: &dyn Tree, other: &str) -> bool {
        let exists = tree.is_folder(&self.repository.absolute(other));

        exists && self.is_stealth(tree, other) == self.is_stealth(tree, &self.project)
    }

    fn is_stealth(&self, tree: &dyn Tree, project: &str) -> bool {
        let root = self.repository.absolute(project);

        Exclude::of_stealth(Path::new(&root), tree).is_some()
    }

    /// Leaves out a place that is an earlier one under another name.
    fn each_once(&self, places: Vec<Place>) -> Result<Vec<Place>> {
        let mut seen = HashSet::new();
        let mut distinct = Vec::new();

        for place in places {
            if seen.insert(self.repository.destination(place.path())?) {
                distinct.push(place);
            }
        }
        Ok(distinct)
    }
}

/// Says what the user must still do, or know, once the project is in `target`.
fn note_what_is_left(plan: &mut Plan<'_>, survey: &Survey<'_>, target: &Place) -> Result<()> {
    let file = survey.repository.seen_from_top(target.path());

    let Some(manager) = &survey.manager else {
        if let Some(tool) = survey.generator {
            plan.note(format!(
                "{} wrote {file}, but has no configuration at the top of the repository; \
                 its next install may erase our lines, and `harness doctor` will then say so",
                tool.name()
            ));
        }
        return Ok(());
    };
    let tool = manager.tool.name();

    if manager.places().any(|place| place == target) {
        if let Some(command) = manager.missing_step(plan.tree(), survey.repository)? {
            plan.note(format!(
                "git does not run {tool}'s hook yet; run `{command}`"
            ));
        }
    } else if !manager.tool.is_framework() {
        plan.note(format!(
            "installing {tool} will switch off our hook in {file}; `harness doctor` will then say so"
        ));
    }
    Ok(())
}
