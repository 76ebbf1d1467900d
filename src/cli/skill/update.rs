//! `harness skill update`

use std::collections::BTreeMap;

use anyhow::{Context as _, Result};
use serde_json::json;

use crate::change::plan::Plan;
use crate::cli::context::Context;
use crate::cli::exit::Status;
use crate::cli::upgrade;
use crate::model::layout;
use crate::model::skill::Layer;
use crate::project::snapshot::Snapshot;
use crate::sources::import::{self, Provenance};
use crate::sources::three_way::MergeReport;
use crate::sources::{Opened, Source};

#[derive(clap::Args)]
pub(in crate::cli) struct Arguments {
    /// [default: every skill that was installed with `--from`]
    names: Vec<String>,
    /// Write nothing; exit 1 if a source has changed
    #[arg(long)]
    check: bool,
}

pub(super) fn run(context: &Context<'_>, arguments: &Arguments) -> Result<Status> {
    let disk = context.project()?;
    let wanted = installed(&context.read(&disk)?, &arguments.names)?;
    let progress = context.printer.progress("Fetching the sources");
    let mut sources: BTreeMap<&str, Result<Opened>> = BTreeMap::new();
    for (_, old) in &wanted {
        sources
            .entry(&old.source)
            .or_insert_with(|| Source::parse(&old.source, disk.root())?.open());
    }
    drop(progress);
    let build = |snapshot: &Snapshot<'_>, plan: &mut Plan<'_>| {
        let (mut tally, mut changed, mut failures) =
            (MergeReport::default(), Vec::new(), Vec::new());
        for (name, old) in &wanted {
            let (skill, mut attempt) = (snapshot.catalog()?.find(name)?, plan.clone());
            let opened = sources[old.source.as_str()]
                .as_ref()
                .map_err(|cause| anyhow::anyhow!("{}: {cause:#}", old.source));
            match opened.and_then(|opened| {
                import::update(snapshot, &mut attempt, skill, old, opened, &mut tally)
            }) {
                Ok(has_changed) => {
                    *plan = attempt;
                    changed.extend(has_changed.then(|| name.clone()));
                }
                Err(cause) => failures.push(cause.context(format!("`{name}` is not updated"))),
            }
        }
        Ok((tally, changed, failures))
    };
    let change = if arguments.check {
        context.preview(&disk, &build)?
    } else {
        context.change(&disk, "skill update", build)?
    };
    let (tally, changed, failures) = &change.value;
    let headline = match (&changed[..], arguments.check) {
        _ if wanted.is_empty() => {
            "No readable, unisolated skill here was installed with `add-skill --from`.".to_owned()
        }
        ([], _) if !failures.is_empty() => String::new(),
        ([], _) => "Every skill is up to date.".to_owned(),
        (names, true) => format!("Updates are available for {}.", names.join(", ")),
        (names, false) => format!("Updated {}.", names.join(", ")),
    };
    let status = if arguments.check {
        context
            .printer
            .result(&json!({ "outdated": changed }), || headline);
        Status::findings_if(!changed.is_empty())
    } else {
        upgrade::tell_merge(
            context,
            &change,
            tally,
            &headline,
            json!({ "updated": changed }),
        )
    };
    failures
        .iter()
        .for_each(|failure| context.printer.error(failure));
    Ok(if failures.is_empty() {
        status
    } else {
        Status::REFUSED
    })
}

fn installed(snapshot: &Snapshot<'_>, names: &[String]) -> Result<Vec<(String, Provenance)>> {
    let catalog = snapshot.catalog()?;
    let mut all = snapshot.tree.names(layout::SOURCES)?;
    all.retain(|name| {
        catalog
            .find(name)
            .is_ok_and(|skill| skill.layer != Layer::Isolation)
    });
    let with_record = |name: &String| {
        let name = &catalog.find(name)?.name;
        let record = import::provenance(snapshot.tree, name)?;
        Ok((name.clone(), record.with_context(|| format!("`{name}` was not installed with `--from`; a pack's skills follow `harness upgrade`"))?))
    };
    if names.is_empty() { &all } else { names }
        .iter()
        .map(with_record)
        .collect()
}
