//! `harness upgrade`

use anyhow::{Context as _, Result};
use serde_json::json;

use super::context::Context;
use super::exit::Status;
use super::packs;
use super::writing::Change;
use crate::model::layout;
use crate::model::words::Language;
use crate::scaffold::init::InitOptions;
use crate::scaffold::record::PackRecord;
use crate::scaffold::upgrade;
use crate::sources::three_way::MergeReport;

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    pack: packs::Choice,
    /// Change to this language
    #[arg(long)]
    lang: Option<Language>,
}

pub(super) fn run(context: &Context<'_>, arguments: &Arguments) -> Result<Status> {
    let disk = context.project()?;
    let set_language = context.read(&disk)?.config.language;
    let record: Option<PackRecord> = disk.tree().toml(layout::TEMPLATE_RECORD)?;
    let record = record.with_context(|| {
        format!(
            "{}: it is missing, so there is no base to merge from; run `harness init` first",
            layout::TEMPLATE_RECORD
        )
    })?;
    let (pack, source) = arguments.pack.load(context, disk.root(), &record.source)?;
    let answers = arguments
        .pack
        .answers(&pack, &record.variables, context.may_ask())?;
    let language = arguments.lang.or(set_language).unwrap_or(record.language);
    let options = InitOptions {
        pack,
        source,
        language,
        answers,
        track: false,
    };
    let change = context.change(&disk, "upgrade", |snapshot, plan| {
        upgrade::plan(snapshot, plan, &record, &options)
    })?;
    let (name, version) = (
        &options.pack.manifest().name,
        &options.pack.manifest().version,
    );
    let headline = match change.steps.is_empty() {
        true => format!("Nothing to change for {name} {version}."),
        false => format!("Upgraded to {name} {version}; `harness undo` takes it back."),
    };
    Ok(tell_merge(
        context,
        &change,
        &change.value,
        &headline,
        json!({ "name": name, "version": version }),
    ))
}

/// Also for `skill update`.
pub(super) fn tell_merge<T>(
    context: &Context<'_>,
    change: &Change<T>,
    tally: &MergeReport,
    headline: &str,
    mut fields: serde_json::Value,
) -> Status {
    (fields["merged"], fields["conflicts"]) = (json!(tally.merged), json!(tally.conflicts));
    context.report(change, headline, fields);
    for path in &tally.merged {
        context.printer.note(&format!(
            "{path}: your edits are kept, with the update merged in"
        ));
    }
    for path in &tally.conflicts {
        context.printer.warn(&format!("{path}: your edits and the update conflict; `harness lint` shows what is left to settle"));
    }
    Status::findings_if(!tally.conflicts.is_empty())
}
