//! `harness uninstall`

use anyhow::Result;
use serde_json::json;

use super::connect;
use super::context::Context;
use super::exit::Status;
use crate::change::journal::Journal;
use crate::change::plan::Plan;
use crate::memory::proposal;
use crate::policy::handoff;
use crate::project::disk::Disk;
use crate::project::root;
use crate::project::snapshot::Snapshot;
use crate::scaffold::uninstall;
use crate::text::prose::counted;

const MOST_NAMED: usize = 200;

pub(super) fn run(context: &Context<'_>) -> Result<Status> {
    // Run twice, it must not go on to a harness around this repository.
    let Some(root) = root::find_in_repository(&context.environment.cwd) else {
        context
            .printer
            .summary(&json!({ "changes": [], "kept": [] }), || {
                "There is no harness here to remove.".into()
            });
        return Ok(Status::FINE);
    };
    let disk = Disk::new(&root);
    context.read(&disk)?;
    let history = Journal::new(disk.local()).ids().len();
    let (waiting, unreadable) = proposal::waiting(&disk);
    for error in unreadable {
        context
            .printer
            .warn(&format!("this waiting proposal would be lost: {error:#}"));
    }
    for proposal in &waiting {
        context.printer.warn(&format!(
            "this waiting proposal would be lost: {}",
            proposal.describe()
        ));
    }
    if let Some(brief) = disk.tree().text(handoff::SAVED)? {
        context
            .printer
            .warn(&format!("this saved brief would be lost:\n{brief}"));
    }
    if history > 0 {
        context.printer.warn(&format!(
            "the undo history of {} would be lost, with any removed files that it holds",
            counted(history, "change")
        ));
    }
    context.consent(&format!(
        "remove the harness from {}, for good",
        root.display()
    ))?;
    let build = |snapshot: &Snapshot<'_>, plan: &mut Plan<'_>| {
        connect::plan_disconnecting(snapshot, plan, &connect::NAMES)?;
        uninstall::plan(snapshot, plan)
    };
    let change = context.change_without_undo(&disk, "uninstall", build)?;
    let kept = &change.value;
    Ok(context.report_with(&change, json!({ "kept": kept }), || {
        let removed = change
            .steps
            .iter()
            .filter(|step| step.action() == "remove" && !step.is_folder())
            .count();
        let mut text = format!(
            "Removed the harness: {}, and our lines in your own files.\n",
            counted(removed, "file")
        );
        text.extend((!kept.is_empty()).then_some("Kept, because you wrote or changed them:\n"));
        text.extend(
            kept.iter()
                .take(MOST_NAMED)
                .map(|path| format!("  {path}\n")),
        );
        text.extend(
            (kept.len() > MOST_NAMED).then(|| format!("  and {} more", kept.len() - MOST_NAMED)),
        );
        text
    }))
}
