//! The plan that takes a journal entry back.

use anyhow::{Result, bail};

use super::files;
use super::journal::{Entry, Journal};
use super::plan::{self, Plan};
use super::step::{Content, Step};
use crate::project::tree::Tree;

pub(crate) struct Undoing<'a> {
    pub plan: Plan<'a>,
    /// An index was left as a hook has rewritten it since, so it needs a sync.
    pub needs_sync: bool,
}

/// The entry to undo: the one asked for, else the newest that the user made.
pub(crate) fn choose(journal: &Journal, asked: Option<u64>) -> Result<u64> {
    let ids = journal.ids();
    match asked {
        Some(id) if ids.contains(&id) => return Ok(id),
        Some(id) => bail!("there is no change {id}; `harness undo --list` shows them"),
        None => {}
    }
    for id in ids {
        if !journal.header(id)?.by_hook {
            return Ok(id);
        }
    }
    bail!("there is nothing to undo")
}

pub(crate) fn plan<'a>(
    tree: &'a dyn Tree,
    journal: &Journal,
    id: u64,
    is_index: impl Fn(&str) -> bool,
) -> Result<Undoing<'a>> {
    let entry = journal.entry(id)?;
    if entry.reaches_outside() && !journal.is_own(&entry) {
        bail!(
            "change {id} reaches outside the project and was made before it was moved or copied; mend it by hand"
        );
    }
    let later = journal.ids().into_iter().take_while(|later| *later > id);
    let hooked: Vec<Entry> =
        later.filter_map(|id| journal.entry(id).ok()).filter(|it| it.by_hook).collect();
    let mut undoing = Undoing { plan: Plan::new(tree), needs_sync: false };
    for step in entry.steps.iter().rev().map(Step::reversed) {
        let follow = files::follows_links(&step);
        let changed = match step {
            Step::Move { from, to } if undoing.plan.tree().exists(&from) => {
                undoing.plan.rename(&from, &to)?;
                continue;
            }
            Step::Move { from, .. } => from,
            Step::Put { path, before, after } => {
                let current = plan::content(undoing.plan.tree(), &path, follow)?;
                if current == Content::Folder && !undoing.plan.tree().names(&path)?.is_empty() {
                    if after == Content::Absent {
                        undoing.plan.note(format!("{path}: kept, since it holds other files now"));
                    }
                    continue;
                } else if current.matches(&before) || current.matches(&after) {
                    undoing.plan.put(&path, current, after)?;
                    continue;
                } else if is_index(&path) && is_hooks_work(&hooked, &path, &before, &current) {
                    undoing.needs_sync = true;
                    continue;
                }
                path
            }
        };
        bail!(
            "{changed}: it has changed since `harness {}`, so undoing that would lose the change; \
             put the file back as it was, or mend things by hand",
            entry.label
        );
    }
    Ok(undoing)
}

/// Whether hooks alone took the file from `then` to `now`. `hooked` is newest first.
fn is_hooks_work(hooked: &[Entry], file: &str, then: &Content, now: &Content) -> bool {
    let mut expected = now;
    for step in hooked.iter().flat_map(|entry| &entry.steps) {
        if let Step::Put { path, before, after } = step
            && path == file
            && after.matches(expected)
        {
            expected = before;
        }
    }
    expected.matches(then)
}
