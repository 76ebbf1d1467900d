//! One change, as the journal records it.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::step::{Content, Step, StepAction};
use crate::model::layout;
use crate::project::namespaces::CLIENT_ROOTS;
use crate::text::paths;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct JournalEntry {
    pub format: u32,
    /// The command, as the user would type it.
    pub label: String,
    pub time: Timestamp,
    /// Made by a hook of an agent or of git, not asked for by the user.
    pub by_hook: bool,
    /// The entry that this one takes back.
    pub undoes: Option<u64>,
    /// Ties the entry to this copy of the journal. One that came with a clone is not obeyed.
    pub origin: u64,
    /// Where the journal lay then. Absolute paths mean nothing once the project has moved.
    #[serde(default)]
    pub(super) place: String,
    pub steps: Vec<Step>,
    /// The length of each file's bytes, which follow the header in this order.
    pub(super) sizes: Vec<u64>,
}

impl JournalEntry {
    /// The writer fills in the steps.
    pub(crate) fn new(label: &str, time: Timestamp) -> Self {
        Self {
            format: layout::FORMAT,
            label: label.to_owned(),
            time,
            by_hook: false,
            undoes: None,
            origin: 0,
            place: String::new(),
            steps: Vec::new(),
            sizes: Vec::new(),
        }
    }

    /// For a change that the user did not ask for, and that a plain `undo` passes over.
    pub(crate) fn automatic(label: &str, time: Timestamp) -> Self {
        Self {
            by_hook: true,
            ..Self::new(label, time)
        }
    }

    pub(crate) fn undo_of(id: u64, time: Timestamp) -> Self {
        Self {
            undoes: Some(id),
            ..Self::new("undo", time)
        }
    }

    /// Whether it changed only what a sync makes.
    pub(super) fn is_sync(&self) -> bool {
        self.steps
            .iter()
            .all(|step| step.is_folder() || is_generated(step.path()))
    }

    /// Hooks and agents make these all day.
    pub(super) fn is_routine(&self) -> bool {
        self.by_hook
            || self.is_sync()
            || self
                .steps
                .iter()
                .all(|step| paths::file_name(step.path()) == paths::file_name(layout::SCOPES))
    }

    /// Whether it may hold the only copy of a file of the user's.
    pub(super) fn holds_removed_files(&self) -> bool {
        self.steps.iter().any(|step| match step {
            Step::Put {
                path,
                before: Content::File { .. },
                after: Content::Absent,
            } => !layout::is_index(path) && !paths::is_within(path, layout::RECORDS),
            _ => false,
        })
    }

    pub(super) fn reaches_outside(&self) -> bool {
        self.steps.iter().any(|step| match step {
            Step::Put { path, .. } => paths::is_absolute(path),
            Step::Move { from, to } => paths::is_absolute(from) || paths::is_absolute(to),
        })
    }

    /// Whether it put a skill into isolation. A linked skill gets a new link instead of moving.
    pub(crate) fn isolates_a_skill(&self) -> bool {
        self.steps.iter().any(|step| match step {
            Step::Move { from, to } => is_isolated(to) && !is_isolated(from),
            Step::Put { path, after, .. } => is_isolated(path) && matches!(after, Content::Link(_)),
        })
    }

    /// Whether it made the project a harness of ours, as the first `init` does.
    pub(super) fn makes_the_harness(&self) -> bool {
        self.steps.iter().any(|step| {
            step.path() == layout::TEMPLATE_RECORD && step.action() == StepAction::Create
        })
    }

    /// The bytes of each file, in the order in which the journal stores them.
    pub(super) fn blobs(&mut self) -> impl Iterator<Item = &mut Vec<u8>> {
        let contents = self.steps.iter_mut().flat_map(|step| match step {
            Step::Put { before, after, .. } => vec![before, after],
            Step::Move { .. } => Vec::new(),
        });
        contents.filter_map(|content| match content {
            Content::File { bytes, .. } => Some(bytes),
            _ => None,
        })
    }
}

fn is_generated(path: &str) -> bool {
    layout::is_index(path) || CLIENT_ROOTS.iter().any(|root| paths::is_within(path, root))
}

fn is_isolated(path: &str) -> bool {
    paths::is_within(path, layout::ISOLATED)
}
