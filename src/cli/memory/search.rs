//! `harness memory search`

use anyhow::Result;

use super::entry_json::EntriesJson;
use super::target::Target;
use crate::cli::context::Context;
use crate::cli::exit::Status;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The words to look for
    #[arg(required = true)]
    words: Vec<String>,
    /// The most entries to show
    #[arg(long, default_value_t = 5)]
    limit: usize,
}

pub(super) fn run(
    context: &Context<'_>,
    target: &Target<'_>,
    arguments: &Arguments,
) -> Result<Status> {
    let snapshot = context.read(target.disk())?;
    let memory = target.load(&snapshot)?;
    let found = memory.look_up(&arguments.words.join(" "), arguments.limit);

    if let (Some(best), Target::Project { disk, .. }) = (found.first(), target) {
        context.note_usage(disk, |usage| {
            usage.recalled(&memory.persona.name, &best.id(), context.environment.now);
        });
    }

    let json = EntriesJson::new(&memory, found.iter().copied());
    context.printer.result(&json, || {
        let texts: Vec<&str> = found.iter().map(|entry| memory.text_of(entry)).collect();
        texts.join("\n\n")
    });

    if found.is_empty() {
        let path = &memory.persona.path;
        let note = format!("no entry in {path} has any of those words");
        context.printer.note(&note);
    }
    Ok(Status::FINE)
}
