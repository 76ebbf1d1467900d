//! `harness status`

use anyhow::Result;
use serde_json::json;

use super::context::Context;
use super::exit::Status;
use super::printer;
use super::printer::{BAD, BOLD, DIM, GOOD};
use crate::change::plan::Plan;
use crate::index;
use crate::memory::proposal;
use crate::model::catalog::Catalog;
use crate::model::skill::Layer;
use crate::project::chain::Cost;
use crate::project::root::{self, Mode};
use crate::project::snapshot::Snapshot;
use crate::text::prose;

const BAR_WIDTH: usize = 24;

pub(super) fn run(context: &Context<'_>) -> Result<Status> {
    let disk = context.project()?;
    let snapshot = context.read(&disk)?;
    let catalog = snapshot.catalog()?;
    let mode = match root::mode(disk.root()) {
        Ok(mode) => mode,
        Err(refusal) => {
            context.printer.warn(&format!(
                "the mode is judged by .gitignore alone: {refusal:#}"
            ));
            if root::ignores_harness(&disk)? {
                Mode::Private
            } else {
                Mode::Tracked
            }
        }
    };
    let in_use = snapshot.persona(None).map_or("", |persona| &persona.name);
    let (costs, budget, drift) = (
        snapshot.costs(in_use),
        snapshot.config.budget.boot,
        drift(&snapshot),
    );
    let total: usize = costs.iter().map(|cost| cost.tokens).sum();
    let personas: Vec<&str> = snapshot
        .personas()
        .iter()
        .map(|persona| persona.name.as_str())
        .collect();
    let proposals = proposal::count(&disk)?;
    for error in snapshot.unreadable_boot_files(in_use) {
        context.printer.warn(&format!("not counted: {error:#}"));
    }
    let object = json!({
        "mode": mode,
        "language": snapshot.language(),
        "personas": personas,
        "persona": in_use,
        "skills": catalog.active.len(),
        "drift": drift,
        "proposals": proposals,
        "boot": { "tokens": total, "budget": budget, "files": costs },
    });
    context.printer.result(&object, || {
        let mode = match mode {
            Mode::Private => "private (git ignores it)",
            Mode::Tracked => "tracked by git",
            Mode::OutsideGit => "outside git",
        };
        let indexes = match &drift[..] {
            [] => format!("{GOOD}in sync{GOOD:#}"),
            stale => format!(
                "{BAD}stale{BAD:#}: {}; `harness sync` mends it or says how",
                prose::short_list(stale, 3)
            ),
        };
        let mut facts = vec![
            ("Mode", mode.to_owned()),
            (
                "Personas",
                format!("{} (booting {in_use})", prose::short_list(&personas, 6)),
            ),
            ("Skills", skills(catalog)),
            ("Indexes", indexes),
        ];
        facts.extend((proposals > 0).then(|| {
            (
                "Proposals",
                format!("{proposals} waiting; run `harness memory review`"),
            )
        }));
        let rows: Vec<_> = facts
            .into_iter()
            .map(|(name, fact)| vec![format!("{BOLD}{name}{BOLD:#}"), fact])
            .collect();
        let whole = Cost {
            path: "Boot, in tokens".into(),
            tokens: total,
        };
        let mut bars: Vec<_> = costs
            .iter()
            .chain([&whole])
            .map(|cost| bar(cost, budget))
            .collect();
        bars.last_mut()
            .into_iter()
            .for_each(|row| row.push(format!("of {budget}")));
        format!("{}\n{}", printer::table(&rows), printer::table(&bars))
    });
    Ok(Status::FINE)
}

/// The files that a sync would change, or what would stop it.
fn drift(snapshot: &Snapshot<'_>) -> Vec<String> {
    let mut plan = Plan::new(snapshot.tree);
    match index::update(snapshot, &mut plan) {
        Ok(report) => {
            let rows = report
                .dead_rows
                .iter()
                .map(|row| format!("your own row at {}:{}", row.path, row.line));
            plan.into_steps()
                .iter()
                .filter(|step| !step.is_folder())
                .map(|step| step.path().to_owned())
                .chain(rows)
                .collect()
        }
        Err(error) => vec![format!("{error:#}")],
    }
}

fn skills(catalog: &Catalog) -> String {
    let in_layer = |layer: Layer| catalog.all().filter(|skill| skill.layer == layer).count();
    let twins: usize = catalog
        .conflicts
        .iter()
        .map(|conflict| conflict.paths.len())
        .sum();
    let others = [
        (in_layer(Layer::Hot), "pinned"),
        (in_layer(Layer::Dormant), "dormant"),
        (in_layer(Layer::Archive), "archived"),
        (in_layer(Layer::Isolation), "isolated"),
        (
            catalog.skipped.len() + twins,
            "left out (see `harness lint`)",
        ),
    ];
    let others = others.iter().filter(|(count, _)| *count > 0);
    others.fold(
        format!("{} indexed", catalog.active.len()),
        |text, (count, what)| format!("{text}, {count} {what}"),
    )
}

fn bar(cost: &Cost, budget: usize) -> Vec<String> {
    let filled = (cost.tokens * BAR_WIDTH)
        .div_ceil(budget.max(1))
        .min(BAR_WIDTH);
    let colour = if cost.tokens > budget { BAD } else { GOOD };
    let bar = format!(
        "{colour}{}{colour:#}{DIM}{}{DIM:#}",
        "█".repeat(filled),
        "░".repeat(BAR_WIDTH - filled)
    );
    vec![cost.path.clone(), bar, format!("{:>5}", cost.tokens)]
}
