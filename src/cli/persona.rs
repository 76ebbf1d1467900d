//! `harness persona`

use anyhow::Result;
use serde_json::json;

use super::context::Context;
use super::exit::Status;
use super::printer;
use crate::memory::proposal;
use crate::model::persona::Persona;
use crate::project::disk::Disk;
use crate::scaffold::persona;
use crate::text::prose;

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// List the personas, and mark the one in use
    List,
    /// Boot this persona on this machine from now on
    Use { name: String },
    /// Rename a persona: its folder, its field and the links to it
    Rename { name: String, new_name: String },
    /// Remove a persona and its memory; `undo` brings them back
    Remove { name: String },
}

pub(super) fn run(context: &Context<'_>, command: &Command) -> Result<Status> {
    let disk = context.project()?;
    let (change, headline) = match command {
        Command::List => return list(context, &disk),
        Command::Use { name } => {
            let change = context.change_without_sync(
                &disk,
                &format!("persona use {name}"),
                |snapshot, plan| {
                    let name = &snapshot.persona(Some(name))?.name;
                    persona::choose(plan, name).map(|()| name.clone())
                },
            )?;
            (change, "This machine now boots the persona")
        }
        Command::Rename { name, new_name } => {
            let change = context.change(
                &disk,
                &format!("persona rename {name} {new_name}"),
                |snapshot, plan| {
                    let old = snapshot.persona(Some(name))?;
                    persona::rename(snapshot, plan, old, new_name)?;
                    proposal::readdress(plan, &old.name, new_name).map(|()| new_name.clone())
                },
            )?;
            (change, "The persona is now called")
        }
        Command::Remove { name } => {
            let folder = context.read(&disk)?.persona(Some(name))?.folder();
            context.consent(&format!("remove {folder} with all its memory"))?;
            let change = context.change(
                &disk,
                &format!("persona remove {name}"),
                |snapshot, plan| {
                    let found = snapshot.persona(Some(name))?;
                    persona::remove(snapshot, plan, found).map(|()| found.name.clone())
                },
            )?;
            (change, "`harness undo` brings back the persona")
        }
    };
    Ok(context.report(
        &change,
        &format!("{headline} `{}`.", change.value),
        json!({ "name": change.value }),
    ))
}

fn list(context: &Context<'_>, disk: &Disk) -> Result<Status> {
    let snapshot = context.read(disk)?;
    let in_use = snapshot.persona(None).ok().map(|persona| &persona.name);
    context.printer.result(
        &json!({ "personas": snapshot.personas(), "in_use": in_use }),
        || {
            let row = |it: &Persona| {
                let mark = if in_use == Some(&it.name) { '*' } else { ' ' };
                vec![
                    format!("{mark} {}", it.name),
                    prose::one_line(&it.description),
                ]
            };
            printer::table(&snapshot.personas().iter().map(row).collect::<Vec<_>>())
        },
    );
    Ok(Status::FINE)
}
