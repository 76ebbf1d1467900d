//! The paths that a change touches.

use std::collections::BTreeSet;

use anyhow::{Context, Result};

use crate::process::git::Git;

/// Changed since `base` (by default HEAD), staged, or untracked. Both sides of a rename count.
/// Outside git there are none.
pub(crate) fn since(git: &Git, base: Option<&str>) -> Result<BTreeSet<String>> {
    let mut paths = BTreeSet::new();
    if base.is_none() && !git.is_repository() {
        return Ok(paths);
    }
    let resolve = |name: &str| {
        git.line(&[
            "rev-parse",
            "--verify",
            "--quiet",
            "--end-of-options",
            &format!("{name}^{{commit}}"),
        ])
        .ok()
    };
    let commit = match base {
        // CI gives zeros for a branch's first push.
        Some(zeros) if zeros.len() >= 7 && zeros.bytes().all(|byte| byte == b'0') => None,
        Some(base) => {
            let commit = resolve(base).with_context(|| {
                format!("`{base}` is no commit here; fetch it, or give another `--base`")
            })?;
            Some(git.line(&["merge-base", &commit, "HEAD"]).unwrap_or(commit))
        }
        None => resolve("HEAD"),
    };
    let diff = ["diff", "--name-only", "-z", "--relative", "--no-renames"];
    match commit {
        Some(commit) => paths.extend(git.records(&[&diff[..], &[&commit, "--"]].concat())?),
        None => paths.extend(git.records(&["ls-files", "-z"])?),
    }
    paths.extend(git.records(&[&diff[..], &["--cached"]].concat())?);
    paths.extend(git.records(&["ls-files", "-z", "--others", "--exclude-standard"])?);
    Ok(paths)
}
