//! `harness upgrade`

use anyhow::Result;
use serde::Serialize;

use super::context::Context;
use super::exit::Status;
use super::packs::{self, PackFlags};
use crate::index;
use crate::model::words::Language;
use crate::scaffold::configured::ConfiguredPack;
use crate::scaffold::manifest::Manifest;
use crate::scaffold::pack::PackRequest;
use crate::scaffold::upgrade;
use crate::sources::three_way::MergeReport;

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    pack: PackFlags,
    /// Change to this language
    #[arg(long)]
    lang: Option<Language>,
}

#[derive(Serialize)]
struct UpgradeJson<'a> {
    name: &'a str,
    version: &'a str,
    #[serde(flatten)]
    merges: &'a MergeReport,
}

pub(super) fn run(context: &Context<'_>, arguments: &Arguments) -> Result<Status> {
    let disk = context.project()?;
    let snapshot = context.read(&disk)?;
    let record = upgrade::read_record(&disk)?;

    let request = PackRequest::typed_or(arguments.pack.template.as_deref(), &record.source);
    let loaded = packs::fetch(context, request, disk.root())?;
    let pack = ConfiguredPack {
        answers: arguments
            .pack
            .answers(context, &loaded.pack, &record.variables)?,
        language: upgrade::language(&snapshot, &record, arguments.lang),
        loaded,
    };

    let change = context.change(&disk, "upgrade", |snapshot, plan| {
        let merges = upgrade::plan(snapshot, plan, &record, &pack)?;
        index::upgrade(snapshot, plan)?;
        Ok(merges)
    })?;

    let Manifest { name, version, .. } = pack.loaded.pack.manifest();
    let headline = if change.steps.is_empty() {
        format!("Nothing to change for {name} {version}.")
    } else {
        format!("Upgraded to {name} {version}; `harness undo` takes it back.")
    };
    let merges = &change.value;
    context.report(
        &change,
        &headline,
        UpgradeJson {
            name,
            version,
            merges,
        },
    );
    Ok(print_merges(context, merges))
}

/// Says what became of the files that the user had edited. A conflict counts as a finding.
pub(super) fn print_merges(context: &Context<'_>, merges: &MergeReport) -> Status {
    for path in &merges.merged {
        context.printer.note(&format!(
            "{path}: your edits are kept, with the update merged in"
        ));
    }
    for path in &merges.conflicts {
        context.printer.warn(&format!(
            "{path}: your edits and the update conflict; \
             `harness lint` shows what is left to settle"
        ));
    }

    Status::findings_if(!merges.conflicts.is_empty())
}
