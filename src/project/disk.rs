//! The tree as it lies on the disk.

use std::fs::{self, File, FileType, Metadata};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::local::Local;
use super::read_log::ReadLog;
use super::tree::{FileKind, Meta, Stamp, Tree};
use crate::text::paths;

#[derive(Clone, Debug)]
pub(crate) struct Disk {
    root: PathBuf,
    is_project: bool,
    reads: Arc<ReadLog>,
}

impl Disk {
    pub(crate) fn new(root: &Path) -> Self {
        Self {
            root: root.to_owned(),
            is_project: true,
            reads: Arc::default(),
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

    pub(crate) fn local(&self) -> Local {
        if self.is_project {
            Local::of(&self.root)
        } else {
            Local::loose(&self.root)
        }
    }

    pub(crate) fn root(&self) -> &Path {
        &self.root
    }

    /// Any path as it is shown: relative to the root.
    pub(crate) fn relative(&self, path: &str) -> String {
        if paths::is_absolute(path) {
            paths::relative(&paths::from_native(&self.root), path)
        } else {
            path.to_owned()
        }
    }

    pub(crate) fn tree(&self) -> &dyn Tree {
        self
    }
}

impl Tree for Disk {
    fn meta(&self, path: &str) -> io::Result<Meta> {
        let found = fs::metadata(self.root.join(path)).inspect_err(|error| {
            if error.kind() == io::ErrorKind::NotFound {
                self.reads.record(path, None);
            }
        })?;
        let (mode, stamp) = details(&found);
        Ok(Meta {
            kind: kind_of(found.file_type()),
            size: found.len(),
            mode,
            stamp: Some(stamp),
        })
    }

    fn link_target(&self, path: &str) -> Option<String> {
        fs::read_link(self.root.join(path))
            .ok()
            .map(|target| paths::from_native(&target))
    }

    fn list(&self, folder: &str) -> io::Result<Vec<(String, FileKind)>> {
        let mut found = Vec::new();
        for entry in fs::read_dir(self.root.join(folder))? {
            let entry = entry?;
            let name = entry.file_name().into_string();
            let name = name.unwrap_or_else(|raw| raw.to_string_lossy().into_owned());
            found.push((name, kind_of(entry.file_type()?)));
        }
        found.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        Ok(found)
    }

    fn bytes(&self, path: &str, size: u64) -> io::Result<Vec<u8>> {
        // A file that grows while we read is cut at the size that was checked, plus some room.
        let mut bytes = Vec::with_capacity(size as usize + 1);
        File::open(self.root.join(path))?
            .take(size + (1 << 20))
            .read_to_end(&mut bytes)?;
        self.reads.record(path, Some(&bytes));
        Ok(bytes)
    }

    fn changed_between_reads(&self, path: &str) -> bool {
        self.reads.has_changed(path)
    }

    fn real_path(&self, path: &str) -> Option<String> {
        fs::canonicalize(self.root.join(path))
            .ok()
            .map(|real| paths::from_native(&real))
    }
}

fn kind_of(file_type: FileType) -> FileKind {
    if file_type.is_file() {
        FileKind::File
    } else if file_type.is_dir() {
        FileKind::Folder
    } else if file_type.is_symlink() {
        FileKind::Link
    } else {
        FileKind::Special
    }
}

#[cfg(unix)]
fn details(found: &Metadata) -> (u32, Stamp) {
    use std::os::unix::fs::MetadataExt;
    let nanos = |seconds: i64, rest: i64| seconds.wrapping_mul(1_000_000_000).wrapping_add(rest);
    let modified = nanos(found.mtime(), found.mtime_nsec());
    let changed = nanos(found.ctime(), found.ctime_nsec());
    (
        found.mode() & 0o7777,
        Stamp {
            size: found.len(),
            inode: found.ino(),
            modified,
            changed,
        },
    )
}

#[cfg(not(unix))]
fn details(found: &Metadata) -> (u32, Stamp) {
    let since = found
        .modified()
        .ok()
        .and_then(|at| at.duration_since(std::time::UNIX_EPOCH).ok());
    let modified = since.map_or(i64::MAX, |since| since.as_nanos() as i64);
    (
        0o644,
        Stamp {
            size: found.len(),
            inode: 0,
            modified,
            changed: modified,
        },
    )
}

/// Where a write to `path` would land: every link followed, also one that leads to nothing yet.
pub(crate) fn real_destination(path: &Path) -> io::Result<PathBuf> {
    const MOST_LINKS: usize = 40;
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

/// Like [`landing`], but a link at the very end is not followed.
pub(crate) fn beside_real_parent(path: &Path) -> io::Result<PathBuf> {
    let (Some(parent), Some(name)) = (path.parent(), path.file_name()) else {
        return fs::canonicalize(path);
    };
    match fs::canonicalize(parent) {
        Ok(real) => Ok(real.join(name)),
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            Ok(real_destination(parent)?.join(name))
        }
        Err(error) => Err(error),
    }
}
