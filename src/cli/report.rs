//! Printing what a command changed, as text or as JSON.

use serde::Serialize;

use super::context::Context;
use super::exit::Status;
use super::printer::{self, DIM};
use crate::change::diff;
use crate::change::result::Change;
use crate::change::step::{Step, StepAction};
use crate::model::layout;
use crate::text::{paths, prose, visible};

const MOST_LINES: usize = 12;

/// What `--json` prints for every command that writes.
#[derive(Serialize)]
pub(super) struct ChangeJson<'a, F> {
    /// The command's own fields.
    #[serde(flatten)]
    fields: F,
    changes: Vec<StepJson<'a>>,
    notes: &'a [String],
    written: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    diff: Option<String>,
}

#[derive(Serialize)]
struct StepJson<'a> {
    action: StepAction,
    path: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    from: Option<&'a str>,
}

impl Context<'_> {
    /// Lists what changed, then `headline`. Under `--json`, `fields` join the list of changes.
    pub(super) fn report<T>(
        &self,
        change: &Change<T>,
        headline: &str,
        fields: impl Serialize,
    ) -> Status {
        self.report_with(change, fields, || listing(change) + headline)
    }

    /// Like [`Self::report`], for a command that writes its own account.
    pub(super) fn report_with<T>(
        &self,
        change: &Change<T>,
        fields: impl Serialize,
        text: impl FnOnce() -> String,
    ) -> Status {
        for note in &change.notes {
            self.printer.note(note);
        }

        let json = as_json(change, fields, self.dry_run);
        if self.dry_run {
            self.printer.result(&json, || {
                printer::coloured_diff(&diff::render(&change.steps))
            });
            self.printer
                .note("this was a dry run, so nothing was written");
        } else {
            self.printer.summary(&json, text);
        }

        Status::FINE
    }
}

/// A preview carries the diff, since nothing of it is on the disk.
pub(super) fn as_json<T, F>(change: &Change<T>, fields: F, is_preview: bool) -> ChangeJson<'_, F> {
    let files = change.steps.iter().filter(|step| !step.is_folder());

    ChangeJson {
        fields,
        changes: files.map(|step| step_json(change, step)).collect(),
        notes: &change.notes,
        written: !is_preview && !change.steps.is_empty(),
        diff: is_preview.then(|| diff::render(&change.steps)),
    }
}

fn step_json<'a, T>(change: &Change<T>, step: &'a Step) -> StepJson<'a> {
    let from = match step {
        Step::Move { from, .. } => Some(from.as_str()),
        Step::Put { .. } => None,
    };

    StepJson {
        action: step.action(),
        path: change.disk.openable(step.path()),
        from,
    }
}

/// One line for each file of the user's that changed, and one for all the pages of an index.
pub(super) fn listing<T>(change: &Change<T>) -> String {
    let (pages, files): (Vec<&Step>, Vec<&Step>) = change
        .steps
        .iter()
        .filter(|step| !step.is_folder() && !paths::is_within(step.path(), layout::RECORDS))
        .partition(|step| layout::is_page(step.path()));

    let mut text = String::new();
    for step in files.iter().take(MOST_LINES) {
        text += &step_line(change, step);
    }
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

fn step_line<T>(change: &Change<T>, step: &Step) -> String {
    if let Step::Move { from, to } = step {
        return line("moved", &format!("{from} to {to}"));
    }

    // A file outside the project is easier to find by its whole path.
    let openable = change.disk.openable(step.path());
    let shown = if paths::escapes(&openable) && !change.disk.is_lent() {
        step.path()
    } else {
        &openable
    };

    line(&format!("{}d", step.action()), shown)
}

fn line(verb: &str, subject: &str) -> String {
    format!("{DIM}{verb:>8}{DIM:#} {}\n", visible::line(subject))
}
