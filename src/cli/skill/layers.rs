//! The commands that move a skill between layers.

use anyhow::Result;
use serde_json::json;

use crate::cli::context::Context;
use crate::cli::exit::Status;
use crate::cli::writing::Change;
use crate::library::History;
use crate::library::moves::{self, LayerMove, Moved};
use crate::model::skill::Layer;
use crate::project::disk::Disk;
use crate::project::snapshot::Snapshot;
use crate::project::usage;

pub(super) fn shift(
    context: &Context<'_>,
    verb: &str,
    name: &str,
    how: &LayerMove,
) -> Result<Status> {
    let disk = context.project()?;
    let snapshot = context.read(&disk)?;
    let found = snapshot.catalog()?.locate(name)?;
    if *how == LayerMove::Release && found.layer == Layer::Isolation {
        let reason = snapshot
            .layers()?
            .skills
            .get(&found.name)
            .and_then(|it| it.reason.as_ref());
        let reason = reason.map_or(String::new(), |reason| {
            format!(", isolated as \"{reason}\"")
        });
        context.consent(&format!("let agents use `{}` again{reason}", found.name))?;
    }
    let change = context.change(&disk, &format!("skill {verb} {name}"), |snapshot, plan| {
        moves::plan(
            snapshot,
            plan,
            &[(&snapshot.catalog()?.locate(name)?, how.clone())],
        )
    })?;
    record(context, &disk, &change);
    let moved = &change.value[0];
    let state = match moved.layer {
        Layer::Hot if found.is_manual => {
            "pinned: never archived, though `disable-model-invocation` keeps it from being offered"
        }
        Layer::Hot => "pinned: always in the skills index itself, and never archived",
        Layer::Normal => "a normal, indexed skill",
        Layer::Dormant => "dormant: the index gives only its name",
        Layer::Archive => "archived: out of the index, but `recall` still finds it",
        Layer::Isolation => "isolated: never indexed, recalled or read until you release it",
    };
    Ok(context.report(
        &change,
        &format!("`{}` is {state}.", moved.name),
        json!(moved),
    ))
}

pub(super) fn history(context: &Context<'_>, snapshot: &Snapshot<'_>) -> Result<History> {
    let (names, now) = (
        snapshot.catalog()?.all().map(|skill| skill.name.as_str()),
        context.environment.now,
    );
    Ok(History {
        usage: usage::load_all(snapshot)?,
        first_seen: usage::first_seen(snapshot.root, names, now, !context.dry_run),
        now,
    })
}

pub(super) fn record(context: &Context<'_>, disk: &Disk, change: &Change<Vec<Moved>>) {
    context.note_usage(disk, |usage| {
        moves::record(usage, &change.value, false, context.environment.now)
    });
}
