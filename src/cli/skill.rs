//! `harness skill`

mod list;
mod show;

use anyhow::Result;
use serde_json::json;

use super::Status;
use super::context::Context;
use crate::scaffold::skill;

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// List the active skills, and those that are shadowed, conflicting or unreadable
    List(list::Arguments),
    /// Show one skill; a file needs no project
    Show {
        #[arg(value_name = "NAME|FILE")]
        name: String,
    },
    /// Rename a skill: its folder, its field, and the links and flows that name it
    Rename { name: String, new_name: String },
    /// Remove a skill's folder; `undo` brings it back
    Remove { name: String },
}

pub(super) fn run(context: &Context<'_>, command: &Command) -> Result<Status> {
    match command {
        Command::List(arguments) => list::run(context, arguments),
        Command::Show { name } => show::run(context, name),
        Command::Rename { name, new_name } => rename(context, name, new_name),
        Command::Remove { name } => remove(context, name),
    }
}

fn rename(context: &Context<'_>, name: &str, typed: &str) -> Result<Status> {
    let change = context.change(
        &context.project()?,
        &format!("skill rename {name} {typed}"),
        |snapshot, plan| {
            let (found, new) = (snapshot.catalog()?.locate(name)?, skill::new_name(plan, typed)?);
            skill::rename(snapshot, plan, &found, &new).map(|folder| (new, folder))
        },
    )?;
    let (new, folder) = &change.value;
    Ok(context.tell(
        &change,
        &format!("The skill is now called `{new}`."),
        json!({ "name": new, "folder": folder }),
    ))
}

fn remove(context: &Context<'_>, name: &str) -> Result<Status> {
    let disk = context.project()?;
    let found = context.read(&disk)?.catalog()?.locate(name)?;
    context.consent(&format!("remove {}", found.folder()))?;
    let change = context.change(&disk, &format!("skill remove {name}"), |snapshot, plan| {
        skill::remove(snapshot, plan, &snapshot.catalog()?.locate(name)?)
    })?;
    let headline = format!("`harness undo` brings back the skill `{}`.", found.name);
    Ok(context.tell(&change, &headline, json!({ "name": found.name })))
}
