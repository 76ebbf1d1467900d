//! What `init` and `uninstall` do and say in a linked worktree.

use std::path::Path;

use anyhow::{Result, bail};

use super::context::Context;
use crate::project::disk::Disk;
use crate::project::removal::RemovalRisk;
use crate::project::root;

/// The project that `init` means by `folder`. Where the main checkout lends a tree to that folder,
/// a second one would hide it, and then go with the worktree.
pub(super) fn project_to_init(context: &Context<'_>, folder: &Path, track: bool) -> Result<Disk> {
    let lent = root::find(folder)
        .map(|root| Disk::seen_from(&root, folder))
        .filter(|disk| disk.is_lent() && disk.work_root() == folder);
    let Some(disk) = lent else {
        return Ok(Disk::new(folder));
    };

    if track {
        bail!(
            "{}: this worktree uses the private harness there; to share that, \
             run `harness init --track` in that folder, commit, and merge it here",
            disk.root().display()
        );
    }

    context.mention_lender(&disk);
    Ok(disk)
}

pub(super) fn warn_if_removable(context: &Context<'_>, disk: &Disk) {
    if let Some(risk) = RemovalRisk::of(disk.root()) {
        context.printer.warn(&risk.to_string());
    }
}

pub(super) fn warn_if_lent(context: &Context<'_>, disk: &Disk) {
    if disk.is_lent() {
        context.printer.warn(&format!(
            "this worktree has no harness of its own; this removes the main checkout's, in {}, \
             which serves every worktree",
            disk.root().display()
        ));
    }
}
