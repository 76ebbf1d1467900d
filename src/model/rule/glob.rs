//! An entry of `paths` or `protect`.

use anyhow::{Result, anyhow, bail};

use crate::text::globs::Globs;

pub(super) fn checked_glob(glob: &str) -> Result<String> {
    let glob = &with_slashes(glob);
    if glob.starts_with('[') && !glob.contains(']') {
        bail!("starts with a `[` that is never closed; add the `]`");
    }
    if glob.contains(char::is_control) {
        bail!("has lost a backslash to YAML; write `/` between folders");
    }
    if glob.split('/').any(|part| part == "..") {
        bail!("has `..`; write it from the project's root");
    }
    if glob.starts_with('!') {
        bail!("leaves paths out, which a glob can't do; name those that are meant");
    }
    if glob.contains(['"', '`']) {
        bail!("has a stray quote");
    }

    Globs::new(&[glob]).map_err(|_| anyhow!("is no valid glob; check its brackets and braces"))?;
    Ok(glob.to_owned())
}

/// `src/**` for `src\**`, as it is typed on Windows. An escaped bracket or space stays.
fn with_slashes(glob: &str) -> String {
    let mut pieces = glob.split('\\');
    let mut slashed = pieces.next().unwrap_or_default().to_owned();

    for piece in pieces {
        let is_escape = piece.starts_with(['[', ']', '{', '}', '(', ')', ' ']);
        slashed.extend([if is_escape { "\\" } else { "/" }, piece]);
    }
    slashed
}
