//! Moving a skill between layers.

use anyhow::{Result, bail};

use crate::change::plan::Plan;
use crate::model::layers::{Layers, Placement};
use crate::model::skill::{Layer, Skill};
use crate::model::usage::{Trial, Usage};
use crate::model::{layout, name};
use crate::project::scan;
use crate::project::snapshot::Snapshot;
use crate::text::paths;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum LayerMove {
    Pin,
    Unpin,
    Shelve,
    Archive,
    Restore,
    Isolate(Option<String>),
    Release,
}

#[derive(Clone, Debug, serde::Serialize)]
pub(crate) struct Moved {
    pub name: String,
    /// Of its SKILL.md afterwards.
    pub path: String,
    pub from: Layer,
    pub layer: Layer,
}

impl LayerMove {
    /// The layer that this leaves `skill` in, unless the move is not allowed from its own.
    fn target(&self, skill: &Skill) -> Result<Layer> {
        let Skill { name, layer, .. } = skill;
        Ok(match (self, layer) {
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
            (Self::Unpin | Self::Restore, _) => *layer,
        })
    }
}

/// Plans the moves together, so that the record is written once.
pub(crate) fn plan(
    snapshot: &Snapshot<'_>,
    plan: &mut Plan<'_>,
    moves: &[(&Skill, LayerMove)],
) -> Result<Vec<Moved>> {
    let mut layers = snapshot.layers()?.clone();
    let moved = moves
        .iter()
        .map(|(skill, how)| one(snapshot, plan, &mut layers, skill, how))
        .collect::<Result<_>>()?;
    if layers.skills.is_empty() {
        plan.remove(layout::LAYERS)?;
    } else if layers != *snapshot.layers()? {
        plan.write_toml(layout::LAYERS, &layers)?;
    }
    Ok(moved)
}

/// Restarts the idle clock of skills that came back. `on_trial` also puts them under observation.
pub(crate) fn record(usage: &mut Usage, moved: &[Moved], on_trial: bool, now: jiff::Timestamp) {
    for Moved {
        name, from, layer, ..
    } in moved.iter().filter(|it| it.from != it.layer)
    {
        let (used, is_back) = (
            usage.skill(name),
            matches!(layer, Layer::Normal | Layer::Hot),
        );
        used.trial = (is_back && on_trial).then_some(Trial {
            from: *from,
            failures: 0,
        });
        used.returned = is_back.then_some(now).or(used.returned);
    }
}

fn one(
    snapshot: &Snapshot<'_>,
    plan: &mut Plan<'_>,
    layers: &mut Layers,
    skill: &Skill,
    how: &LayerMove,
) -> Result<Moved> {
    let (layer, folder) = (how.target(skill)?, skill.folder());
    let heir = heir_of_record(snapshot, layers, skill)?;
    let old = match heir {
        Some(_) => Placement::default(),
        None => layers.skills.remove(&skill.name).unwrap_or_default(),
    };
    // The archive shows a skill's layer without a record, so a namesake's record can stay.
    let needs_record = layer != Layer::Normal && !(layer == Layer::Archive && heir.is_some());
    let lies_in = [layout::ARCHIVE, layout::ISOLATED]
        .into_iter()
        .find(|it| paths::is_within(folder, it));
    let belongs_in = match layer {
        Layer::Archive => Some(layout::ARCHIVE),
        Layer::Isolation => Some(layout::ISOLATED),
        _ => None,
    };
    let home = if lies_in.is_some() {
        home_of(snapshot, skill, old.from)
    } else {
        paths::relative(layout::SKILLS, folder)
    };
    let mut to = folder.to_owned();
    if lies_in != belongs_in {
        to = match belongs_in {
            Some(away) if needs_record => free_place(plan, away, paths::file_name(&home), snapshot),
            Some(away) => free_place(plan, away, &home, snapshot),
            None => paths::child(layout::SKILLS, &home),
        };
        check_movable(snapshot, skill, layer)?;
        plan.rename(folder, &to)?;
        plan.prune(paths::parent(folder), layout::SKILLS)?;
    }
    if needs_record {
        if let (Some(path), Some(theirs)) = (heir, layers.skills.get(&skill.name))
            && theirs.layer != layer
        {
            plan.note(format!(
"{path}: layers are recorded by name, so its record `{}` gives way to `{}`; rename one of the two",
theirs.layer.name(),
layer.name()
));
        }
        let given = if let LayerMove::Isolate(reason) = how {
            reason.clone().or(old.reason)
        } else {
            None
        };
        layers.skills.insert(
            skill.name.clone(),
            Placement {
                layer,
                from: belongs_in.map(|_| home),
                reason: given,
            },
        );
    }
    Ok(Moved {
        name: skill.name.clone(),
        path: paths::child(&to, paths::file_name(&skill.path)),
        from: skill.layer,
        layer,
    })
}

/// The namesake that the record under this skill's name is about, if it isn't about the skill alone.
fn heir_of_record<'s>(
    snapshot: &'s Snapshot<'_>,
    layers: &Layers,
    skill: &Skill,
) -> Result<Option<&'s str>> {
    // Isolation holds for a name, and so ends for all who have it.
    if layers
        .skills
        .get(&skill.name)
        .is_none_or(|placement| placement.layer == Layer::Isolation)
    {
        return Ok(None);
    }
    let namesakes = snapshot.catalog()?.namesakes(&skill.name, &skill.path);
    Ok(namesakes
        .into_iter()
        .find(|path| layers.describes(&skill.name, path)))
}

fn check_movable(snapshot: &Snapshot<'_>, skill: &Skill, layer: Layer) -> Result<()> {
    let catalog = snapshot.catalog()?;
    if layer.is_indexed()
        && let Some(twin) = catalog
            .active
            .iter()
            .find(|it| name::fold(&it.name) == name::fold(&skill.name))
    {
        bail!(
            "{}: it has the name `{}` now; rename one of the two first",
            twin.path,
            twin.name
        );
    }
    match catalog
        .nested_skill(skill)
        .filter(|_| layer == Layer::Archive)
    {
        Some(inner) => {
            bail!(
                "{}: it holds another skill, {inner}; move that one out first",
                skill.folder()
            )
        }
        None => Ok(()),
    }
}

/// The folder that it left, else one in its frontmatter's category. Relative to `Agent/skills`.
fn home_of(snapshot: &Snapshot<'_>, skill: &Skill, recorded: Option<String>) -> String {
    let is_safe = |path: &String| {
        path.split('/')
            .all(|part| !matches!(part, "" | "." | ".." | ".archive" | ".isolated"))
    };
    recorded.filter(is_safe).unwrap_or_else(|| {
        let folder = paths::file_name(skill.folder());
        // Hermes Agent adds the time, as 14 digits, to a name that the archive has already.
        let is_time = |(_, digits): &(&str, &str)| {
            digits.len() == 14 && digits.bytes().all(|it| it.is_ascii_digit())
        };
        let folder = folder
            .rsplit_once('-')
            .filter(is_time)
            .map_or(folder, |(name, _)| name);
        let declared = scan::read_skill(snapshot.tree, &skill.path)
            .ok()
            .and_then(|file| file.listed("category").into_iter().next());
        let kept = skill
            .category()
            .split_once('/')
            .map(|(_, category)| category.to_owned());
        let category = declared
            .or(kept)
            .filter(|category| name::check_category(category).is_ok());
        paths::child(&category.unwrap_or_default(), folder)
    })
}

fn free_place(plan: &Plan<'_>, away: &str, folder: &str, snapshot: &Snapshot<'_>) -> String {
    let plain = paths::child(away, folder);
    if plan.tree().exists(&plain) {
        format!(
            "{plain}-{}",
            snapshot.environment.now.strftime("%Y%m%d%H%M%S")
        )
    } else {
        plain
    }
}
