//! `harness boot`

use anyhow::Result;

use super::context::Context;
use super::exit::Status;
use crate::model::event::SizeLimit;
use crate::{boot, index};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The persona to boot [default: the best match for --task, else the one in use]
    #[arg(long)]
    persona: Option<String>,
    /// The task, to choose a persona by
    #[arg(long, allow_hyphen_values = true)]
    task: Option<String>,
}

pub(super) fn run(context: &Context<'_>, arguments: &Arguments) -> Result<Status> {
    let disk = context.project()?;
    let snapshot = context.read(&disk)?;
    let persona = boot::choose(
        &snapshot,
        arguments.persona.as_deref(),
        arguments.task.as_deref(),
    )?;
    let fresh = index::fresh(&snapshot).inspect_err(|error| {
        context
            .printer
            .warn(&format!("the indexes may be stale: {error:#}"))
    });
    let mut boot = boot::load(&snapshot, Some(persona), fresh.as_ref().ok());
    for path in snapshot
        .chain(&persona.name)
        .iter()
        .filter(|path| !boot.files.iter().any(|part| part.path == **path))
    {
        context.printer.warn(&format!(
            "{path}: it is missing from the boot; `harness lint` says more"
        ));
    }
    for error in snapshot.unreadable_boot_files(&persona.name) {
        context.printer.warn(&format!("{error:#}"));
    }
    if boot.has_stale_pages {
        context
            .printer
            .warn("the pages of an index are stale; run `harness sync`");
    }
    let text = boot.text(
        &snapshot,
        snapshot.language().word("boot-closing"),
        SizeLimit::None,
    );
    let mut object = serde_json::to_value(&boot)?;
    object["text"] = text.as_str().into();
    context.printer.result(&object, || text);
    Ok(Status::FINE)
}
