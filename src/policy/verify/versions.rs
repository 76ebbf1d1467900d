//! The text of each changed file, as it is on the disk and as it is staged.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::model::layout::MIB;
use crate::policy::changes::Changes;
use crate::process::git::Git;
use crate::text::document::Document;

const LARGEST_FILE: u64 = 32 * MIB;
/// Staged files are read this many at a time, to bound the memory.
const BATCH_SIZE: usize = 64;

/// Where a version of a file is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Side {
    Disk,
    Staged,
}

/// A changed file as it is on one side.
pub(super) struct FileVersion {
    pub path: PathBuf,
    pub side: Side,
    /// `None` if it is unreadable or too large to scan.
    pub text: Option<String>,
}

/// A file that is staged with a change.
struct StagedChange {
    path: PathBuf,
    object_id: String,
}

impl Side {
    pub(super) const BOTH: [Self; 2] = [Self::Disk, Self::Staged];

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Disk => "on disk",
            Self::Staged => "staged",
        }
    }
}

/// Shows each version to `visit`. A deleted file, a link and a submodule have none.
pub(super) fn visit_all(
    root: &Path,
    changes: &Changes,
    mut visit: impl FnMut(FileVersion) -> Result<()>,
) -> Result<()> {
    for path in changes.files_to_scan(root)? {
        if let Some(version) = version_on_disk(root, path) {
            visit(version)?;
        }
    }

    if changes.in_repository {
        visit_staged(&Git::at(root), visit)?;
    }

    Ok(())
}

fn version_on_disk(root: &Path, path: PathBuf) -> Option<FileVersion> {
    let file = root.join(&path);

    let bytes = match fs::symlink_metadata(&file) {
        Ok(metadata) if !metadata.is_file() => return None,
        Ok(metadata) if metadata.len() <= LARGEST_FILE => fs::read(&file).ok(),
        Ok(_) => None,
        Err(error) => match error.kind() {
            ErrorKind::NotFound | ErrorKind::NotADirectory => return None,
            _ => None,
        },
    };

    Some(FileVersion {
        path,
        side: Side::Disk,
        text: bytes.map(text_of),
    })
}

fn visit_staged(git: &Git, mut visit: impl FnMut(FileVersion) -> Result<()>) -> Result<()> {
    for batch in staged_files(git)?.chunks(BATCH_SIZE) {
        let ids: Vec<&str> = batch.iter().map(|file| file.object_id.as_str()).collect();
        let blobs = git.blobs(&ids, LARGEST_FILE)?;

        for (file, (size, bytes)) in batch.iter().zip(blobs) {
            visit(FileVersion {
                path: file.path.clone(),
                side: Side::Staged,
                text: (size <= LARGEST_FILE).then(|| text_of(bytes)),
            })?;
        }
    }

    Ok(())
}

fn staged_files(git: &Git) -> Result<Vec<StagedChange>> {
    let records = git.paths(&[
        "diff",
        "--cached",
        "--raw",
        "-z",
        "--no-abbrev",
        "--relative",
        "--no-renames",
        "--diff-filter=d",
    ])?;

    // Each path follows a record of two modes, the old id, the new id and a letter.
    let (pairs, _) = records.as_chunks();
    let files = pairs.iter().filter_map(|[header, path]| {
        let new_id = header.to_str()?.split(' ').nth(3)?;
        Some(StagedChange {
            path: path.clone(),
            object_id: new_id.to_owned(),
        })
    });

    Ok(files.collect())
}

/// A key can lie in a database or a build product too, so a binary file is decoded lossily.
fn text_of(bytes: Vec<u8>) -> String {
    match Document::decode(bytes.clone()) {
        Ok(document) => document.text,
        Err(_) => String::from_utf8_lossy(&bytes).into_owned(),
    }
}
