//! Saying what a command changed, as text or as JSON.

use serde_json::{Value, json};

use super::Status;
use super::context::Context;
use super::printer::{self, DIM};
use super::writing::Change;
use crate::change::diff;
use crate::change::step::Step;
use crate::model::layout;
use crate::text::{paths, prose, visible};

const MOST_LINES: usize = 12;

impl Context<'_> {
    /// Says what changed, then `headline`. Under `--json`, `fields` join the list of changes.
    pub(super) fn report<T>(&self, change: &Change<T>, headline: &str, fields: Value) -> Status {
        self.report_with(change, fields, || listing(change) + headline)
    }

    pub(super) fn report_with<T>(
        &self,
        change: &Change<T>,
        fields: Value,
        text: impl FnOnce() -> String,
    ) -> Status {
        for note in &change.notes {
            self.printer.note(note);
        }
        let object = as_json(change, fields, self.dry_run);
        if self.dry_run {
            self.printer.result(&object, || {
                printer::coloured_diff(&diff::render(&change.steps))
            });
            self.printer
                .note("this was a dry run, so nothing was written");
        } else {
            self.printer.summary(&object, text);
        }
        Status::FINE
    }
}

pub(super) fn as_json<T>(change: &Change<T>, mut fields: Value, with_diff: bool) -> Value {
    let describe = |step: &Step| match step {
        Step::Move { from, to } => json!({ "action": "move", "path": to, "from": from }),
        _ => json!({ "action": step.action(), "path": change.root.relative(step.path()) }),
    };
    fields["changes"] = change
        .steps
        .iter()
        .filter(|step| !step.is_folder())
        .map(describe)
        .collect();
    fields["notes"] = json!(change.notes);
    fields["written"] = json!(!with_diff && !change.steps.is_empty());
    if with_diff {
        fields["diff"] = diff::render(&change.steps).into();
    }
    fields
}

/// One line for each file of the user's that changed.
pub(super) fn listing<T>(change: &Change<T>) -> String {
    let shown = |path: &str| {
        Some(change.root.relative(path))
            .filter(|it| !paths::escapes(it))
            .unwrap_or_else(|| path.to_owned())
    };
    let files = change
        .steps
        .iter()
        .filter(|step| !step.is_folder() && !paths::is_within(step.path(), layout::RECORDS));
    let (pages, files): (Vec<&Step>, Vec<&Step>) =
        files.partition(|step| layout::is_page(step.path()));
    let line = |verb: &str, what: &str| format!("{DIM}{verb:>8}{DIM:#} {}\n", visible::line(what));
    let describe = |step: &&Step| match step {
        Step::Move { from, to } => line("moved", &format!("{from} to {to}")),
        _ => line(&format!("{}d", step.action()), &shown(step.path())),
    };
    let mut text: String = files.iter().take(MOST_LINES).map(describe).collect();
    if files.len() > MOST_LINES {
        text += &line("and", &format!("{} more", files.len() - MOST_LINES));
    }
    for folder in layout::PAGE_FOLDERS {
        let count = pages
            .iter()
            .filter(|page| paths::parent(page.path()) == folder)
            .count();
        if count > 0 {
            text += &line(
                "updated",
                &format!("{} in {folder}", prose::counted(count, "page")),
            );
        }
    }
    text
}
