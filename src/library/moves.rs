//! Moving a skill between layers.

use anyhow::{Result, bail};
use jiff::Timestamp;
use serde::Serialize;

use super::folders;
use crate::change::plan::Plan;
use crate::model::catalog::Catalog;
use crate::model::layers::{Layers, Placement};
use crate::model::skill::{Layer, Skill};
use crate::model::usage::{Trial, Usage};
use crate::model::{layout, name};
use crate::project::snapshot::Snapshot;
use crate::text::paths;

/// What can be asked of a skill's layer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum LayerMove {
    Pin,
    Unpin,
    Shelve,
    Archive,
    Restore,
    /// With the user's reason.
    Isolate(Option<String>),
    Release,
}

/// A skill after a move, which may have left it where it was.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct MovedSkill {
    pub name: String,
    /// Of its SKILL.md afterwards.
    pub path: String,
    pub from: Layer,
    pub layer: Layer,
}

/// Why skills were moved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum MoveCause {
    /// The user named them, or agreed to them.
    Request,
    /// They fit a task. That may be a mistake, so they come back on trial.
    Revival,
}

/// Plans one move after another against the same record of layers.
struct MovePlanner<'a, 'p> {
    snapshot: &'a Snapshot<'a>,
    plan: &'a mut Plan<'p>,
    layers: Layers,
}

/// Plans the moves together, so that the record is written once.
pub(crate) fn plan(
    snapshot: &Snapshot<'_>,
    plan: &mut Plan<'_>,
    moves: &[(&Skill, LayerMove)],
) -> Result<Vec<MovedSkill>> {
    let mut planner = MovePlanner {
        snapshot,
        plan,
        layers: snapshot.layers()?.clone(),
    };

    let mut moved = Vec::new();
    for (skill, how) in moves {
        moved.push(planner.move_skill(skill, how)?);
    }

    planner.write_record()?;
    Ok(moved)
}

/// Ends the trials of skills that changed layers, and the idleness of those that came back.
pub(crate) fn note_in_usage(
    usage: &mut Usage,
    moved: &[MovedSkill],
    cause: MoveCause,
    now: Timestamp,
) {
    for skill in moved.iter().filter(|skill| skill.from != skill.layer) {
        let used = usage.skill(&skill.name);
        used.trial = None;
        if !matches!(skill.layer, Layer::Normal | Layer::Hot) {
            continue;
        }

        used.returned = Some(now);
        if cause == MoveCause::Revival {
            used.trial = Some(Trial {
                from: skill.from,
                failures: 0,
            });
        }
    }
}

/// What the user gave as the reason when they isolated the skill.
pub(crate) fn isolation_reason<'s>(
    snapshot: &'s Snapshot<'_>,
    skill: &Skill,
) -> Result<Option<&'s str>> {
    let placement = snapshot.layers()?.skills.get(&skill.name);
    Ok(placement.and_then(|placement| placement.reason.as_deref()))
}

impl LayerMove {
    /// Whether this would let agents use an isolated skill again, which needs consent.
    pub(crate) fn ends_isolation_of(&self, skill: &Skill) -> bool {
        *self == Self::Release && skill.layer == Layer::Isolation
    }

    /// The layer that this leaves `skill` in, unless the move is not allowed from its own.
    fn target(&self, skill: &Skill) -> Result<Layer> {
        let name = &skill.name;

        Ok(match (self, skill.layer) {
            (Self::Isolate(_), _) => Layer::Isolation,
            (Self::Release, Layer::Isolation) => Layer::Normal,
            (Self::Release, _) => bail!("`{name}` is not isolated, so there is nothing to release"),
            (_, Layer::Isolation) => {
                bail!("`{name}` is isolated; only `harness skill release {name}` ends that")
            }
            (Self::Archive | Self::Shelve, Layer::Hot) => {
                bail!("`{name}` is pinned; run `harness skill unpin {name}` first")
            }
            (Self::Pin, _) => Layer::Hot,
            (Self::Shelve, _) => Layer::Dormant,
            (Self::Archive, _) => Layer::Archive,
            (Self::Unpin, Layer::Hot) | (Self::Restore, Layer::Archive | Layer::Dormant) => {
                Layer::Normal
            }
            (Self::Unpin | Self::Restore, unchanged) => unchanged,
        })
    }

    /// Isolating a skill again without a reason keeps the earlier one.
    fn reason(&self, earlier: Option<String>) -> Option<String> {
        match self {
            Self::Isolate(reason) => reason.clone().or(earlier),
            _ => None,
        }
    }
}

impl<'a> MovePlanner<'a, '_> {
    fn move_skill(&mut self, skill: &Skill, how: &LayerMove) -> Result<MovedSkill> {
        let layer = how.target(skill)?;
        log::debug!("{}: from {:?} to {layer:?}", skill.path, skill.layer);

        let namesake = self.recorded_namesake(skill)?;
        let earlier = match namesake {
            Some(_) => Placement::default(),
            None => self.layers.skills.remove(&skill.name).unwrap_or_default(),
        };
        let needs_record = match layer {
            Layer::Normal => false,
            // The archive shows a skill's layer without a record, so a namesake's record can stay.
            Layer::Archive => namesake.is_none(),
            Layer::Hot | Layer::Dormant | Layer::Isolation => true,
        };

        let home = folders::home_of(self.snapshot.tree, skill, earlier.from);
        let storage = folders::storage_for(layer);
        // Without a record, only its path in the archive can tell where the skill came from.
        let stored_as = if needs_record {
            paths::file_name(&home)
        } else {
            &home
        };
        let folder = self.move_folder(skill, layer, &home, stored_as)?;

        if needs_record {
            let placement = Placement {
                layer,
                from: storage.map(|_| home),
                reason: how.reason(earlier.reason),
            };
            self.record(skill, placement, namesake);
        }

        Ok(MovedSkill {
            name: skill.name.clone(),
            path: paths::child(&folder, paths::file_name(&skill.path)),
            from: skill.layer,
            layer,
        })
    }

    /// The path of another skill of this name, if the record under the name describes that one.
    fn recorded_namesake(&self, skill: &Skill) -> Result<Option<&'a str>> {
        // Isolation holds for a name, and so ends for all skills that have it.
        let placement = self.layers.skills.get(&skill.name);
        if placement.is_none_or(|placement| placement.layer == Layer::Isolation) {
            return Ok(None);
        }

        let namesakes = self.snapshot.catalog()?.namesakes(&skill.name, &skill.path);
        Ok(namesakes
            .into_iter()
            .find(|path| self.layers.describes(&skill.name, path)))
    }

    /// Takes the folder to `home`, or to `stored_as` in a hidden folder. Returns where it is then.
    fn move_folder(
        &mut self,
        skill: &Skill,
        layer: Layer,
        home: &str,
        stored_as: &str,
    ) -> Result<String> {
        let folder = skill.folder();
        let storage = folders::storage_for(layer);
        if storage == folders::storage_of(skill) {
            return Ok(folder.to_owned());
        }

        let now = self.snapshot.environment.now;
        let destination = match storage {
            Some(storage) => folders::free_place(self.plan.tree(), storage, stored_as, now),
            None => paths::child(layout::SKILLS, home),
        };

        check_movable(self.snapshot.catalog()?, skill, layer)?;
        self.plan.rename(folder, &destination)?;
        self.plan.prune(paths::parent(folder), layout::SKILLS)?;
        Ok(destination)
    }

    /// Tells the user if that takes the record from a namesake.
    fn record(&mut self, skill: &Skill, placement: Placement, namesake: Option<&str>) {
        let layer = placement.layer;
        let replaced = self.layers.skills.insert(skill.name.clone(), placement);

        if let Some(path) = namesake
            && let Some(theirs) = replaced
            && theirs.layer != layer
        {
            self.plan.note(format!(
                "{path}: layers are recorded by name, so its record `{}` gives way to `{}`; \
                 rename one of the two",
                theirs.layer.name(),
                layer.name()
            ));
        }
    }

    fn write_record(self) -> Result<()> {
        if self.layers.skills.is_empty() {
            self.plan.remove(layout::LAYERS)?;
        } else if self.layers != *self.snapshot.layers()? {
            self.plan.write_toml(layout::LAYERS, &self.layers)?;
        }
        Ok(())
    }
}

fn check_movable(catalog: &Catalog, skill: &Skill, layer: Layer) -> Result<()> {
    if layer.is_indexed()
        && let Some(namesake) = active_namesake(catalog, skill)
    {
        bail!(
            "{}: it has the name `{}` now; rename one of the two first",
            namesake.path,
            namesake.name
        );
    }

    if layer == Layer::Archive
        && let Some(inner) = catalog.nested_skill(skill)
    {
        bail!(
            "{}: it holds another skill, {inner}; move that one out first",
            skill.folder()
        );
    }
    Ok(())
}

fn active_namesake<'c>(catalog: &'c Catalog, skill: &Skill) -> Option<&'c Skill> {
    let folded = name::fold(&skill.name);

    catalog
        .active
        .iter()
        .find(|other| name::fold(&other.name) == folded)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn target(how: LayerMove, layer: Layer) -> Option<Layer> {
        let skill = Skill {
            layer,
            ..Skill::default()
        };
        how.target(&skill).ok()
    }

    #[test]
    fn only_a_release_ends_isolation() {
        assert_eq!(target(LayerMove::Restore, Layer::Isolation), None);
        assert_eq!(target(LayerMove::Pin, Layer::Isolation), None);
        assert_eq!(
            target(LayerMove::Release, Layer::Isolation),
            Some(Layer::Normal)
        );
    }

    #[test]
    fn a_pinned_skill_is_not_put_away() {
        assert_eq!(target(LayerMove::Shelve, Layer::Hot), None);
        assert_eq!(target(LayerMove::Archive, Layer::Hot), None);
    }

    #[test]
    fn restoring_a_pinned_skill_leaves_it_pinned() {
        assert_eq!(target(LayerMove::Restore, Layer::Hot), Some(Layer::Hot));
    }
}
