//! The tree as it lies on the disk.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use log::trace;

use super::metadata::{self, kind_of};
use super::read_log::ReadLog;
use super::tree::{FileKind, Meta, Tree};
use super::worktree;
use crate::model::layout;
use crate::text::paths;

/// How much a file may grow while it is read. Past that it is cut, as its size was checked before.
const ROOM_TO_GROW: u64 = layout::MIB;
/// Linux too gives up on a path after this many symbolic links.
const MOST_LINKS: usize = 40;

/// The files below one folder, which is usually the root of a project.
#[derive(Clone, Debug)]
pub(crate) struct Disk {
    root: PathBuf,
    /// The project's folder in the linked worktree that this tree is lent to.
    borrower: Option<PathBuf>,
    is_project: bool,
    reads: Arc<ReadLog>,
}

impl Disk {
    /// The project whose root is `root`.
    pub(crate) fn new(root: &Path) -> Self {
        Self {
            root: root.to_owned(),
            borrower: None,
            is_project: true,
            reads: Arc::default(),
        }
    }

    /// The project at `root`, for someone who works in `start`, which may be in a linked worktree.
    pub(crate) fn seen_from(root: &Path, start: &Path) -> Self {
        Self {
            borrower: worktree::borrower(root, start),
            ..Self::new(root)
        }
    }

    /// A folder with no harness, such as one that holds only skills.
    pub(crate) fn loose(root: &Path) -> Self {
        Self {
            is_project: false,
            ..Self::new(root)
        }
    }

    pub(crate) fn reads(&self) -> &ReadLog {
        &self.reads
    }

    pub(crate) fn is_project(&self) -> bool {
        self.is_project
    }

    pub(crate) fn root(&self) -> &Path {
        &self.root
    }

    /// Where the code lies that is being worked on. It is the root unless the tree is lent.
    pub(crate) fn work_root(&self) -> &Path {
        self.borrower.as_deref().unwrap_or(&self.root)
    }

    pub(crate) fn is_lent(&self) -> bool {
        self.borrower.is_some()
    }

    /// Any path as it is shown: from the root, or whole in a worktree that the tree is lent to.
    pub(crate) fn openable(&self, path: &str) -> String {
        if self.is_lent() {
            paths::join(&paths::from_native(&self.root), path)
        } else {
            self.relative(path)
        }
    }

    /// Any path, relative to the root.
    pub(crate) fn relative(&self, path: &str) -> String {
        if paths::is_absolute(path) {
            paths::relative(&paths::from_native(&self.root), path)
        } else {
            path.to_owned()
        }
    }

    /// Gives access to the methods of `dyn Tree`.
    pub(crate) fn tree(&self) -> &dyn Tree {
        self
    }
}

impl Tree for Disk {
    fn meta(&self, path: &str) -> io::Result<Meta> {
        metadata::of_path(&self.root.join(path)).inspect_err(|error| {
            if error.kind() == io::ErrorKind::NotFound {
                self.reads.record(path, None);
            }
        })
    }

    fn link_target(&self, path: &str) -> Option<String> {
        fs::read_link(self.root.join(path))
            .ok()
            .map(|target| paths::from_native(&target))
    }

    fn list(&self, folder: &str) -> io::Result<Vec<(String, FileKind)>> {
        let mut entries = Vec::new();
        for entry in fs::read_dir(self.root.join(folder))? {
            let entry = entry?;
            let name = entry
                .file_name()
                .into_string()
                .unwrap_or_else(|raw| raw.to_string_lossy().into_owned());
            entries.push((name, kind_of(entry.file_type()?)));
        }

        entries.sort_unstable_by(|(left, _), (right, _)| left.cmp(right));
        Ok(entries)
    }

    fn list_meta(&self, folder: &str) -> io::Result<Vec<(String, Meta)>> {
        let mut entries = Vec::new();

        for entry in fs::read_dir(self.root.join(folder))? {
            let entry = entry?;
            if let Ok(name) = entry.file_name().into_string()
                && let Ok(meta) = metadata::of_entry(&entry)
            {
                entries.push((name, meta));
            }
        }

        Ok(entries)
    }

    fn bytes(&self, path: &str, size: u64) -> io::Result<Vec<u8>> {
        // The spare byte lets `read_to_end` find the end without growing the buffer.
        let mut bytes = Vec::with_capacity(size as usize + 1);
        File::open(self.root.join(path))?
            .take(size + ROOM_TO_GROW)
            .read_to_end(&mut bytes)?;

        trace!("read {path}: {} bytes", bytes.len());
        self.reads.record(path, Some(&bytes));
        Ok(bytes)
    }

    fn changed_between_reads(&self, path: &str) -> bool {
        self.reads.has_changed(path)
    }

    fn real_path(&self, path: &str) -> Option<String> {
        dunce::canonicalize(self.root.join(path))
            .ok()
            .map(|real| paths::from_native(&real))
    }
}

/// Where a write to `path` would land: every link followed, also one that leads to nothing yet.
pub(crate) fn real_destination(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_owned();

    for _ in 0..MOST_LINKS {
        let located = beside_real_parent(&path)?;
        match fs::read_link(&located) {
            Ok(target) => path = located.with_file_name("").join(target),
            Err(_) => return Ok(located),
        }
    }

    Err(io::Error::other("its symbolic links form a loop"))
}

/// Like [`real_destination`], but a link at the very end is not followed.
pub(crate) fn beside_real_parent(path: &Path) -> io::Result<PathBuf> {
    let (Some(parent), Some(name)) = (path.parent(), path.file_name()) else {
        return dunce::canonicalize(path);
    };

    let real_parent = match dunce::canonicalize(parent) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => real_destination(parent)?,
        other => other?,
    };
    Ok(real_parent.join(name))
}
