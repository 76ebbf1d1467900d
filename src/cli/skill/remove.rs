//! `harness skill remove`

use anyhow::Result;
use serde::Serialize;

use crate::cli::context::Context;
use crate::cli::exit::Status;
use crate::scaffold::skill;

#[derive(Serialize)]
struct RemovedSkillJson<'a> {
    name: &'a str,
}

pub(super) fn run(context: &Context<'_>, name: &str) -> Result<Status> {
    let disk = context.project()?;
    let found = context.read(&disk)?.catalog()?.locate(name)?;
    context.consent(&format!("remove {}", found.folder()))?;

    let label = format!("skill remove {name}");
    let change = context.change(&disk, &label, |snapshot, plan| {
        skill::remove(snapshot, plan, &snapshot.catalog()?.locate(name)?)
    })?;

    let name = &found.name;
    let headline = format!("`harness undo` brings back the skill `{name}`.");
    Ok(context.report(&change, &headline, RemovedSkillJson { name }))
}
