//! `harness persona`

use anyhow::Result;
use serde::Serialize;

use super::context::Context;
use super::exit::Status;
use super::printer;
use crate::memory::proposal;
use crate::model::layout;
use crate::model::persona::Persona;
use crate::project::disk::Disk;
use crate::scaffold::persona;
use crate::text::prose;

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// List the personas, and mark the one in use
    List,
    /// Boot this persona on this machine from now on, whatever the task
    Use {
        /// The persona's name
        #[arg(required_unless_present = "auto")]
        name: Option<String>,
        /// Let the task choose the persona again
        #[arg(long, conflicts_with = "name")]
        auto: bool,
    },
    /// Rename a persona: its folder, its field and the links to it
    Rename {
        /// Its present name
        name: String,
        /// The name that it gets
        new_name: String,
    },
    /// Remove a persona and its memory; `undo` brings them back
    Remove {
        /// The persona's name
        name: String,
    },
}

#[derive(Serialize)]
struct PersonaListJson<'a> {
    personas: &'a [Persona],
    in_use: Option<&'a str>,
}

#[derive(Serialize)]
struct ChangedPersonaJson<'a> {
    name: &'a str,
}

pub(super) fn run(context: &Context<'_>, command: &Command) -> Result<Status> {
    let disk = context.project()?;

    match command {
        Command::List => list(context, &disk),
        Command::Use {
            name: Some(name), ..
        } => choose(context, &disk, name),
        Command::Use { name: None, .. } => follow_the_task(context, &disk),
        Command::Rename { name, new_name } => rename(context, &disk, name, new_name),
        Command::Remove { name } => remove(context, &disk, name),
    }
}

fn list(context: &Context<'_>, disk: &Disk) -> Result<Status> {
    let snapshot = context.read(disk)?;
    let mut personas = snapshot.personas().to_vec();
    for persona in &mut personas {
        persona.path = disk.openable(&persona.path);
    }

    let list = PersonaListJson {
        in_use: snapshot
            .persona(None)
            .ok()
            .map(|persona| persona.name.as_str()),
        personas: &personas,
    };

    context.printer.result(&list, || table(&list));
    Ok(Status::FINE)
}

fn table(list: &PersonaListJson<'_>) -> String {
    let mut rows = Vec::new();
    for Persona {
        name, description, ..
    } in list.personas
    {
        let mark = if list.in_use == Some(name) { '*' } else { ' ' };
        rows.push(vec![format!("{mark} {name}"), prose::one_line(description)]);
    }

    printer::table(&rows)
}

fn choose(context: &Context<'_>, disk: &Disk, name: &str) -> Result<Status> {
    let label = format!("persona use {name}");
    let change = context.change_without_sync(disk, &label, |snapshot, plan| {
        let found = snapshot.persona(Some(name))?;
        persona::choose(plan, &found.name)?;
        Ok(found.name.clone())
    })?;

    let name = &change.value;
    let headline = format!(
        "This machine now boots the persona `{name}`. `harness persona use --auto` lets the task choose again."
    );
    Ok(context.report(&change, &headline, ChangedPersonaJson { name }))
}

fn follow_the_task(context: &Context<'_>, disk: &Disk) -> Result<Status> {
    let change = context.change_without_sync(disk, "persona use --auto", |_, plan| {
        plan.remove(layout::CHOSEN_PERSONA)
    })?;

    Ok(context.report(&change, "The task chooses the persona on this machine.", ()))
}

fn rename(context: &Context<'_>, disk: &Disk, name: &str, new_name: &str) -> Result<Status> {
    let label = format!("persona rename {name} {new_name}");
    let change = context.change(disk, &label, |snapshot, plan| {
        let found = snapshot.persona(Some(name))?;
        persona::rename(snapshot, plan, found, new_name)?;
        proposal::readdress(plan, &found.name, new_name)
    })?;

    let headline = format!("The persona is now called `{new_name}`.");
    Ok(context.report(&change, &headline, ChangedPersonaJson { name: new_name }))
}

fn remove(context: &Context<'_>, disk: &Disk, name: &str) -> Result<Status> {
    let folder = context.read(disk)?.persona(Some(name))?.folder();
    context.consent(&format!("remove {folder} with all its memory"))?;

    let label = format!("persona remove {name}");
    let change = context.change(disk, &label, |snapshot, plan| {
        let found = snapshot.persona(Some(name))?;
        persona::remove(snapshot, plan, found)?;
        Ok(found.name.clone())
    })?;

    let name = &change.value;
    let headline = format!("`harness undo` brings back the persona `{name}`.");
    Ok(context.report(&change, &headline, ChangedPersonaJson { name }))
}
