//! The unstaged changes that lefthook takes out of half-staged files while its hooks run.
//!
//! It brings them back with a patch, which fails if a hook has changed the same lines on the disk.

use std::collections::HashSet;
use std::path::Path;

use anyhow::Result;

use crate::process::git::Git;
use crate::project::checkout::Checkout;
use crate::text::paths;

/// In git's folder, for as long as anything is hidden.
const PATCH: &str = "info/lefthook-unstaged.patch";

/// The project's files that have such changes, from its root.
pub(super) fn files(root: &Path) -> Result<HashSet<String>> {
    let Some(checkout) = Checkout::find(root) else {
        return Ok(HashSet::new());
    };
    let mut patches = [&checkout.git_dir, &checkout.common_dir]
        .map(|folder| folder.join(PATCH))
        .into_iter();
    let Some(patch) = patches.find(|patch| patch.metadata().is_ok_and(|meta| meta.len() > 0))
    else {
        return Ok(HashSet::new());
    };

    let patch = paths::from_native(&patch);
    let command = ["apply", "--numstat", "-z", &patch];
    let records = Git::at(&checkout.top).records(&command)?;

    // Each record has two counts before its path.
    let project = root.strip_prefix(&checkout.top)?;
    let inside = records.iter().filter_map(|record| {
        let path = Path::new(record.splitn(3, '\t').nth(2)?);
        path.strip_prefix(project).ok().map(paths::from_native)
    });
    Ok(inside.collect())
}
