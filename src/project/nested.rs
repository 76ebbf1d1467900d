//! The harnesses below a folder of a monorepo.

use std::path::{Path, PathBuf};

use ignore::{DirEntry, WalkBuilder};
use log::debug;

use super::checkout::Checkout;
use super::worktree::LinkedWorktree;
use crate::model::layout;

const PACK_MANIFEST: &str = "pack.toml";

/// The roots of the harnesses that a command run in `folder` covers besides its own, in order.
///
/// There are none inside a project, unless that is the top of its repository, and none outside git,
/// where the search could take in a whole disk. For a private harness that is lent to a linked
/// worktree, its folder in that worktree stands.
pub(crate) fn below(folder: &Path, has_project: bool) -> Vec<PathBuf> {
    let Some(checkout) = Checkout::find(folder) else {
        return Vec::new();
    };
    if has_project && checkout.top != folder {
        return Vec::new();
    }

    let mut roots = search(folder);
    if let Some(linked) = LinkedWorktree::around(folder) {
        let in_main = linked.in_main(folder).map(|twin| search(&twin));
        let lent = in_main.iter().flatten();
        roots.extend(lent.filter_map(|root| linked.borrower_of(root)));
    }

    roots.sort();
    roots.dedup();
    debug!("harnesses below {}: {roots:?}", folder.display());
    roots
}

fn search(folder: &Path) -> Vec<PathBuf> {
    // A folder that can't be listed shows no harness.
    let walk = WalkBuilder::new(folder)
        .hidden(false)
        .ignore(false)
        .filter_entry(may_hold_projects)
        .build();
    walk.flatten()
        .filter(|entry| entry.depth() > 0 && entry.path().join(layout::CONFIG).is_file())
        .map(DirEntry::into_path)
        .collect()
}

/// Another repository has its own harnesses, and a pack holds only the templates for one.
fn may_hold_projects(entry: &DirEntry) -> bool {
    let path = entry.path();
    let is_folder = entry.file_type().is_some_and(|kind| kind.is_dir());
    let is_own = entry.file_name() == ".git" || entry.file_name() == layout::AGENT;

    is_folder && !is_own && !path.join(".git").exists() && !is_in_pack(entry)
}

fn is_in_pack(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    (name == "files" || name.starts_with("files."))
        && entry.path().with_file_name(PACK_MANIFEST).is_file()
}
