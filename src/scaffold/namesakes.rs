//! The records that are filed under a skill's name, when that skill goes or gets another.
//!
//! Two skills can have one name, in two categories or with one of them put away. Then a record
//! may be the other's.

use std::collections::HashSet;

use anyhow::Result;

use crate::change::plan::Plan;
use crate::model::layers::Layers;
use crate::model::{layout, name};
use crate::project::snapshot::Snapshot;
use crate::project::tree::Tree;
use crate::text::paths;

/// The name that a skill gives up, by being renamed or removed.
pub(super) struct FormerName<'s> {
    pub name: &'s str,
    /// Of the skill's SKILL.md.
    pub path: &'s str,
    /// `None` if the skill is removed.
    pub new_name: Option<&'s str>,
}

/// Moves or drops the skill's own records, and leaves those of a namesake.
pub(super) fn update_records(
    snapshot: &Snapshot<'_>,
    plan: &mut Plan<'_>,
    skill: &FormerName<'_>,
) -> Result<()> {
    if skill.new_name == Some(skill.name) {
        return Ok(());
    }

    let namesakes = snapshot.catalog()?.namesakes(skill.name, skill.path);
    update_provenance(snapshot.tree, plan, skill, &namesakes)?;
    update_placement(plan, skill, &namesakes)
}

fn update_provenance(
    tree: &dyn Tree,
    plan: &mut Plan<'_>,
    skill: &FormerName<'_>,
    namesakes: &[&str],
) -> Result<()> {
    let source = layout::source_of(skill.name);
    if name::unusable(skill.name).is_some() || !plan.tree().exists(&source) {
        return Ok(());
    }

    if let Some(owner) = installed_namesake(tree, skill, namesakes)? {
        plan.note(format!(
            "{owner}: it keeps the recorded origin of `{}`",
            skill.name
        ));
        return Ok(());
    }

    if let Some(new_name) = skill.new_name {
        return plan.rename(&source, &layout::source_of(new_name));
    }
    plan.remove(&source)?;
    plan.prune(layout::SOURCES, layout::RECORDS)
}

/// A namesake that is at least as close as `skill` to the SKILL.md that was installed.
/// The record can't name a folder: people move skills by hand.
fn installed_namesake<'n>(
    tree: &dyn Tree,
    skill: &FormerName<'_>,
    namesakes: &[&'n str],
) -> Result<Option<&'n str>> {
    if namesakes.is_empty() {
        return Ok(None);
    }

    let base = layout::source_base_of(skill.name, layout::SKILL_FILE);
    let installed = tree.text(&base)?.unwrap_or_default();
    let installed: HashSet<&str> = installed.lines().collect();

    let own_share = shared_lines(tree, skill.path, &installed);
    let closest = namesakes
        .iter()
        .copied()
        .max_by_key(|path| shared_lines(tree, path, &installed));
    Ok(closest.filter(|path| shared_lines(tree, path, &installed) >= own_share))
}

/// How many of `lines` the file has. One that can't be read has none.
fn shared_lines(tree: &dyn Tree, path: &str, lines: &HashSet<&str>) -> usize {
    let Ok(Some(text)) = tree.text(path) else {
        return 0;
    };

    let own: HashSet<&str> = text.lines().collect();
    own.intersection(lines).count()
}

fn update_placement(plan: &mut Plan<'_>, skill: &FormerName<'_>, namesakes: &[&str]) -> Result<()> {
    let mut layers: Layers = plan.tree().toml(layout::LAYERS)?.unwrap_or_default();
    let Some(mut placement) = layers.skills.get(skill.name).cloned() else {
        return Ok(());
    };
    let other_owner = namesakes
        .iter()
        .find(|path| layers.describes(skill.name, path));

    // What is put away must stay so under its new name, but a pin is one skill's.
    let follows_skill = other_owner.is_none()
        || !placement.layer.is_indexed() && layers.describes(skill.name, skill.path);

    if let Some(path) = other_owner {
        plan.note(format!(
            "{path}: it keeps the layer `{}`, recorded for its name",
            placement.layer.name()
        ));
    } else {
        layers.skills.remove(skill.name);
    }

    if follows_skill && let Some(new_name) = skill.new_name {
        placement.from = placement
            .from
            .map(|from| paths::child(paths::parent(&from), new_name));
        layers.skills.insert(new_name.to_owned(), placement);
    }

    plan.write_toml(layout::LAYERS, &layers)
}
