//! The text of each changed file, as it is on the disk and as it is staged.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::model::layout::MIB;
use crate::policy::changes::Changes;
use crate::process::git::Git;
use crate::text::document::Document;

const LARGEST: u64 = 32 * MIB;
/// Staged files are read this many at a time, to bound the memory.
const BATCH: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Side {
    Disk,
    Staged,
}

pub(crate) struct Version {
    pub path: PathBuf,
    pub side: Side,
    /// `None` if it is unreadable or too large to scan.
    pub text: Option<String>,
}

impl Side {
    pub(crate) const BOTH: [Self; 2] = [Self::Disk, Self::Staged];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Disk => "on disk",
            Self::Staged => "staged",
        }
    }
}

/// Shows each version to `visit`. A deleted file, a link and a submodule have none.
pub(crate) fn each(
    root: &Path,
    changes: &Changes,
    mut visit: impl FnMut(Version) -> Result<()>,
) -> Result<()> {
    for path in &changes.files_to_scan(root)? {
        let file = root.join(path);
        let bytes = match fs::symlink_metadata(&file) {
            Ok(meta) if !meta.is_file() => continue,
            Ok(meta) if meta.len() <= LARGEST => fs::read(&file).ok(),
            Err(error)
                if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
            {
                continue;
            }
            _ => None,
        };
        visit(Version {
            path: path.clone(),
            side: Side::Disk,
            text: bytes.map(text_of),
        })?;
    }

    if !changes.in_repository {
        return Ok(());
    }

    let git = Git::at(root);
    for batch in staged_blobs(&git)?.chunks(BATCH) {
        let ids: Vec<&str> = batch.iter().map(|(_, id)| id.as_str()).collect();
        for ((path, _), (size, bytes)) in batch.iter().zip(git.blobs(&ids, LARGEST)?) {
            let text = (size <= LARGEST).then(|| text_of(bytes));
            visit(Version {
                path: path.clone(),
                side: Side::Staged,
                text,
            })?;
        }
    }
    Ok(())
}

/// The path and the object id of each file that is staged with a change.
fn staged_blobs(git: &Git) -> Result<Vec<(PathBuf, String)>> {
    let flags = [
        "--raw",
        "-z",
        "--no-abbrev",
        "--relative",
        "--no-renames",
        "--diff-filter=d",
    ];
    let records = git.paths(&[&["diff", "--cached"][..], &flags].concat())?;

    // Each path follows a record of two modes, two ids and a letter.
    let blobs = records.as_chunks().0.iter().filter_map(|[facts, path]| {
        let id = facts.to_str()?.split(' ').nth(3)?;
        Some((path.clone(), id.to_owned()))
    });
    Ok(blobs.collect())
}

/// A key can lie in a database or a build product too, so what is not text is read as far as it is.
fn text_of(bytes: Vec<u8>) -> String {
    match Document::decode(bytes.clone()) {
        Ok(document) => document.text,
        Err(_) => String::from_utf8_lossy(&bytes).into_owned(),
    }
}
