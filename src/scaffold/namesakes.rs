//! The records that are filed under a skill's name, when that skill goes or gets another.
//!
//! Two skills can have one name, in two categories or with one of them put away. Then a record
//! may be the other's.

use std::collections::HashSet;

use anyhow::Result;

use crate::change::plan::Plan;
use crate::model::layers::{Layers, Placement};
use crate::model::{layout, name};
use crate::project::snapshot::Snapshot;
use crate::project::tree::Tree;
use crate::text::paths;

/// A skill that gives up its name.
pub(super) struct Leaving<'s> {
    pub name: &'s str,
    /// Of its SKILL.md.
    pub path: &'s str,
    /// `None` if it is removed.
    pub new_name: Option<&'s str>,
}

/// Moves or drops the skill's own records, and leaves those of a namesake.
pub(super) fn refile(
    snapshot: &Snapshot<'_>,
    plan: &mut Plan<'_>,
    skill: &Leaving<'_>,
) -> Result<()> {
    if skill.new_name == Some(skill.name) {
        return Ok(());
    }

    let namesakes = snapshot.catalog()?.namesakes(skill.name, skill.path);
    refile_origin(snapshot.tree, plan, skill, &namesakes)?;
    refile_placement(plan, skill, &namesakes)
}

fn refile_origin(
    tree: &dyn Tree,
    plan: &mut Plan<'_>,
    skill: &Leaving<'_>,
    namesakes: &[&str],
) -> Result<()> {
    let source = layout::source_of(skill.name);
    if name::unusable(skill.name).is_some() || !plan.tree().exists(&source) {
        return Ok(());
    }

    if let Some(heir) = likelier_import(tree, skill, namesakes)? {
        plan.note(format!(
            "{heir}: it keeps the recorded origin of `{}`",
            skill.name
        ));
        return Ok(());
    }
    match skill.new_name {
        Some(new) => plan.rename(&source, &layout::source_of(new)),
        None => plan
            .remove(&source)
            .and_then(|()| plan.prune(layout::SOURCES, layout::RECORDS)),
    }
}

/// A namesake that is at least as close as `skill` to the SKILL.md that was installed.
/// The record can't name a folder: people move skills by hand.
fn likelier_import<'n>(
    tree: &dyn Tree,
    skill: &Leaving<'_>,
    namesakes: &[&'n str],
) -> Result<Option<&'n str>> {
    if namesakes.is_empty() {
        return Ok(None);
    }
    let installed = tree
        .text(&layout::source_base_of(skill.name, layout::SKILL_FILE))?
        .unwrap_or_default();
    let installed: HashSet<&str> = installed.lines().collect();

    // A file that can't be read has nothing in common with it.
    let likeness = |path: &str| {
        let text = tree.text(path).ok().flatten().unwrap_or_default();
        text.lines()
            .collect::<HashSet<_>>()
            .intersection(&installed)
            .count()
    };
    let closest = namesakes.iter().copied().max_by_key(|path| likeness(path));
    Ok(closest.filter(|path| likeness(path) >= likeness(skill.path)))
}

fn refile_placement(plan: &mut Plan<'_>, skill: &Leaving<'_>, namesakes: &[&str]) -> Result<()> {
    let mut layers: Layers = plan.tree().toml(layout::LAYERS)?.unwrap_or_default();
    let Some(placement) = layers.skills.get(skill.name).cloned() else {
        return Ok(());
    };
    let heir = namesakes
        .iter()
        .find(|path| layers.describes(skill.name, path));

    // What is put away must stay so under its new name, but a pin is one skill's.
    let follows =
        heir.is_none() || !placement.layer.is_indexed() && layers.describes(skill.name, skill.path);
    if let Some(new) = skill.new_name.filter(|_| follows) {
        let from = placement
            .from
            .as_ref()
            .map(|from| paths::child(paths::parent(from), new));
        layers.skills.insert(
            new.to_owned(),
            Placement {
                from,
                ..placement.clone()
            },
        );
    }

    match heir {
        Some(path) => plan.note(format!(
            "{path}: it keeps the layer `{}`, recorded for its name",
            placement.layer.name()
        )),
        None => drop(layers.skills.remove(skill.name)),
    }
    plan.write_toml(layout::LAYERS, &layers)
}
