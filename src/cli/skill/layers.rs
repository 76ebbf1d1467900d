//! The commands that move a skill between layers, `skill outcome` and `skill tidy`.

use anyhow::Result;
use serde_json::json;

use crate::cli::context::Context;
use crate::cli::writing::Change;
use crate::cli::{Status, printer};
use crate::library::moves::{self, Move, Moved};
use crate::library::{History, tidy};
use crate::model::skill::Layer;
use crate::project::disk::Disk;
use crate::project::snapshot::Snapshot;
use crate::project::usage;
use crate::text::prose;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(in crate::cli) enum Outcome {
    Ok,
    Failed,
}

pub(super) fn shift(context: &Context<'_>, verb: &str, name: &str, how: &Move) -> Result<Status> {
    let disk = context.project()?;
    let snapshot = context.read(&disk)?;
    let found = snapshot.catalog()?.locate(name)?;
    if *how == Move::Release && found.layer == Layer::Isolation {
        let reason = snapshot.layers()?.skills.get(&found.name).and_then(|it| it.reason.as_ref());
        let reason = reason.map_or(String::new(), |reason| format!(", isolated as \"{reason}\""));
        context.consent(&format!("let agents use `{}` again{reason}", found.name))?;
    }
    let change = context.change(&disk, &format!("skill {verb} {name}"), |snapshot, plan| {
        moves::plan(snapshot, plan, &[(&snapshot.catalog()?.locate(name)?, how.clone())])
    })?;
    record(context, &disk, &change)?;
    let moved = &change.value[0];
    let state = match moved.layer {
        Layer::Hot => "pinned: always in the skills index itself, and never archived",
        Layer::Normal => "a normal, indexed skill",
        Layer::Dormant => "dormant: the index gives only its name",
        Layer::Archive => "archived: out of the index, but `recall` still finds it",
        Layer::Isolation => "isolated: never indexed, recalled or read until you release it",
    };
    Ok(context.tell(&change, &format!("`{}` is {state}.", moved.name), json!(moved)))
}

pub(super) fn outcome(
    context: &Context<'_>,
    name: &str,
    outcome: Outcome,
    task: Option<&str>,
) -> Result<Status> {
    let disk = context.project()?;
    let name = context.read(&disk)?.namespaces()?.catalog.find(name)?.name.clone();
    if !context.dry_run {
        usage::update(disk.root(), |usage| {
            usage.skill(&name).finished(outcome == Outcome::Ok, task, context.environment.now)
        })?;
    }
    let what = if outcome == Outcome::Ok { "success" } else { "failure" };
    let verb = if context.dry_run { "Would record" } else { "Recorded" };
    context.printer.summary(&json!({ "name": name, "outcome": what }), || {
        format!("{verb} a {what} for `{name}`.")
    });
    Ok(Status::FINE)
}

pub(super) fn tidy(context: &Context<'_>) -> Result<Status> {
    let disk = context.project()?;
    let snapshot = context.read(&disk)?;
    let suggestions = tidy::suggestions(&snapshot, &history(context, &snapshot)?)?;
    let verb = |how: &Move| if *how == Move::Shelve { "shelve" } else { "archive" };
    let listed: Vec<_> = suggestions
        .iter()
        .map(|it| json!({ "name": it.skill.name, "move": verb(&it.how), "reason": it.reason }))
        .collect();
    if suggestions.is_empty() {
        context.printer.summary(&json!({ "moves": listed }), || {
            "No skill has been idle long enough to put away.".into()
        });
        return Ok(Status::FINE);
    }
    let rows: Vec<_> = suggestions
        .iter()
        .map(|it| vec![verb(&it.how).into(), it.skill.name.clone(), it.reason.clone()])
        .collect();
    context.printer.aside(&printer::table(&rows));
    context.consent(&format!("put {} away", prose::counted(suggestions.len(), "skill")))?;
    let change = context.change(&disk, "skill tidy", |snapshot, plan| {
        let catalog = snapshot.catalog()?;
        let agreed =
            suggestions.iter().filter_map(|it| Some((catalog.at(&it.skill.path)?, it.how.clone())));
        moves::plan(snapshot, plan, &agreed.collect::<Vec<_>>())
    })?;
    record(context, &disk, &change)?;
    Ok(context.tell(
        &change,
        "`harness skill restore NAME` brings one back, and `harness undo` all.",
        json!({ "moves": listed }),
    ))
}

pub(super) fn history(context: &Context<'_>, snapshot: &Snapshot<'_>) -> Result<History> {
    let (names, now) =
        (snapshot.catalog()?.all().map(|skill| skill.name.as_str()), context.environment.now);
    Ok(History {
        usage: usage::load_all(snapshot),
        first_seen: usage::first_seen(snapshot.root, names, now, !context.dry_run),
        now,
    })
}

fn record(context: &Context<'_>, disk: &Disk, change: &Change<Vec<Moved>>) -> Result<()> {
    if context.dry_run {
        return Ok(());
    }
    usage::update(disk.root(), |usage| {
        moves::record(usage, &change.value, false, context.environment.now)
    })
}
