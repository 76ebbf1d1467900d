//! A tree of files that can be read. Paths are relative to the project root, or absolute.

use std::{fmt, io};

use anyhow::{Result, anyhow};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::model::{layout, toml_file};
use crate::text::case::Case;
use crate::text::document::{Document, Undecodable};
use crate::text::paths;

/// The limit for a file that is read as bytes, whatever it holds.
const LARGEST_FILE: u64 = 64 * layout::MIB;

/// Few Markdown files are longer.
const USUAL_SIZE: u64 = 32 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum FileKind {
    File,
    Folder,
    Link,
    /// A FIFO, a socket or a device. Never opened.
    Special,
}

/// What is known of a file or folder without opening it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Meta {
    pub kind: FileKind,
    pub size: u64,
    /// The Unix permission bits.
    pub mode: u32,
    /// Only for what lies on the disk unchanged.
    pub stamp: Option<FileStamp>,
}

/// What tells a cache that a file or folder is still the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct FileStamp {
    pub size: u64,
    pub inode: u64,
    /// When its content last changed, in nanoseconds since 1970.
    pub modified: i64,
    /// When its content or metadata last changed. Unlike `modified`, programs can't set it.
    pub changed: i64,
}

/// The disk, git's index, or either one as a plan would leave it. Callers mostly use the methods
/// of `dyn Tree`, which are built on these.
pub(crate) trait Tree: Sync {
    /// Follows symbolic links.
    fn meta(&self, path: &str) -> io::Result<Meta>;

    /// Where a symbolic link points, as it is written. `None` for anything else.
    fn link_target(&self, path: &str) -> Option<String>;

    /// Sorted by name; links are not followed.
    fn list(&self, folder: &str) -> io::Result<Vec<(String, FileKind)>>;

    /// What `meta` says of each entry of a folder, in no order. Links to nothing are left out.
    fn list_meta(&self, folder: &str) -> io::Result<Vec<(String, Meta)>> {
        let names = self.list(folder)?.into_iter().map(|(name, _)| name);
        let with_meta = |name: String| {
            let meta = self.meta(&paths::child(folder, &name)).ok()?;
            Some((name, meta))
        };

        Ok(names.filter_map(with_meta).collect())
    }

    /// The bytes of a regular file that is expected to be `size` long. One that is longer by more
    /// than a MiB may be cut there.
    fn bytes(&self, path: &str, size: u64) -> io::Result<Vec<u8>>;

    /// Absolute, with every link resolved.
    fn real_path(&self, path: &str) -> Option<String>;

    /// Whether two reads of this file, for one plan, gave different answers.
    fn changed_between_reads(&self, path: &str) -> bool;
}

/// Why a file can't be read. It displays as a cause and a remedy.
#[derive(Debug)]
pub(crate) enum Unreadable {
    Absent,
    NotAFile,
    TooLarge { limit: u64 },
    Undecodable(Undecodable),
    Io(io::Error),
}

impl dyn Tree + '_ {
    pub(crate) fn kind(&self, path: &str) -> Option<FileKind> {
        self.meta(path).ok().map(|meta| meta.kind)
    }

    /// The file in this tree that `path` is a link to, or else `path`. Several names may lead to
    /// one file, which a plan must read and change under only one of them.
    pub(crate) fn behind_link(&self, path: &str) -> String {
        let Some(target) = self.link_target(path) else {
            return path.to_owned();
        };

        // The plan at hand may be about to make the file that the link waits for.
        let root = self.real_path("").unwrap_or_default();
        let awaited = || paths::join(&paths::child(&root, paths::parent(path)), &target);
        let real = self.real_path(path).unwrap_or_else(awaited);

        // The writer has to see a link into git's folder as a link.
        let inside = paths::below(&real, &root).filter(|inside| {
            !inside
                .split('/')
                .any(|name| name.eq_ignore_ascii_case(".git"))
        });
        inside.unwrap_or(path).to_owned()
    }

    pub(crate) fn is_file(&self, path: &str) -> bool {
        self.kind(path) == Some(FileKind::File)
    }

    pub(crate) fn is_folder(&self, path: &str) -> bool {
        self.kind(path) == Some(FileKind::Folder)
    }

    pub(crate) fn stamp(&self, path: &str) -> Option<FileStamp> {
        self.meta(path).ok()?.stamp
    }

    /// Whether the name is taken, if only by a link to nothing.
    pub(crate) fn exists(&self, path: &str) -> bool {
        self.meta(path).is_ok() || self.link_target(path).is_some()
    }

    /// The names in a folder: none if there is no such folder, and an error if it can't be listed.
    pub(crate) fn names(&self, folder: &str) -> Result<Vec<String>> {
        let entries = self.entries(folder)?;
        Ok(entries.into_iter().map(|(name, _)| name).collect())
    }

    /// A neighbour whose name differs from that of `path` only in letter case.
    pub(crate) fn in_another_case(&self, path: &str) -> Option<String> {
        let folder = paths::parent(path);
        let name = paths::file_name(path);

        // This only sharpens a message, so a folder that can't be listed has no such neighbour.
        let neighbours = self.names(folder).unwrap_or_default();
        neighbours
            .iter()
            .find(|neighbour| *neighbour != name && neighbour.eq_ignore_ascii_case(name))
            .map(|neighbour| paths::child(folder, neighbour))
    }

    /// The neighbour that opens under the name of `path`, on a file system that ignores case.
    pub(crate) fn stands_in_for(&self, path: &str) -> Option<String> {
        let names = self.names(paths::parent(path)).unwrap_or_default();
        let name = paths::file_name(path);
        if !self.exists(path) || names.iter().any(|listed| listed == name) {
            return None;
        }

        let listed = names
            .iter()
            .find(|listed| Case::Ignored.is_same(listed, name))?;
        Some(paths::child(paths::parent(path), listed))
    }

    /// Everything below a folder, if there is one: parents first, and without following links.
    pub(crate) fn descendants(&self, folder: &str) -> Result<Vec<(String, FileKind)>> {
        let mut found = Vec::new();

        let mut waiting = vec![folder.to_owned()];
        while let Some(parent) = waiting.pop() {
            for (name, kind) in self.entries(&parent)? {
                let path = paths::child(&parent, &name);
                if kind == FileKind::Folder {
                    waiting.push(path.clone());
                }
                found.push((path, kind));
            }
        }

        found.sort_by(|(left, _), (right, _)| left.cmp(right));
        Ok(found)
    }

    /// Whether `path` is a folder with only folders below it, as git leaves one on another branch.
    pub(crate) fn is_hollow(&self, path: &str) -> bool {
        self.is_folder(path)
            && self
                .descendants(path)
                .is_ok_and(|below| below.iter().all(|(_, kind)| *kind == FileKind::Folder))
    }

    /// The bytes of a regular file of at most `limit` bytes.
    pub(crate) fn read(&self, path: &str, limit: u64) -> Result<Vec<u8>, Unreadable> {
        self.read_as(path, self.meta(path)?, limit)
    }

    /// Like `read`, for a caller that has the file's metadata already. Size and kind are
    /// checked before the file is opened.
    pub(crate) fn read_as(
        &self,
        path: &str,
        meta: Meta,
        limit: u64,
    ) -> Result<Vec<u8>, Unreadable> {
        if meta.kind != FileKind::File {
            return Err(Unreadable::NotAFile);
        }
        if meta.size > limit {
            return Err(Unreadable::TooLarge { limit });
        }

        Ok(self.bytes(path, meta.size)?)
    }

    /// Like `read`, but `None` if there is no such file.
    pub(crate) fn read_if_present(&self, path: &str, limit: u64) -> Result<Option<Vec<u8>>> {
        if_present(path, self.read(path, limit))
    }

    /// Any regular file of up to 64 MiB. `None` if there is no such file.
    pub(crate) fn bytes_at(&self, path: &str) -> Result<Option<Vec<u8>>> {
        self.read_if_present(path, LARGEST_FILE)
    }

    /// The text of a file, or where it is missing, the text that the project's pack gave it.
    pub(crate) fn text_or_base(&self, path: &str) -> Result<Option<String>> {
        match self.text(path)? {
            Some(text) => Ok(Some(text)),
            None => self.text(&layout::base_of(path)),
        }
    }

    /// Reads and decodes a text file.
    pub(crate) fn load(&self, path: &str) -> Result<Document, Unreadable> {
        let bytes = self.read(path, layout::size_limit(path))?;
        Document::decode(bytes).map_err(Unreadable::Undecodable)
    }

    /// Like `load`, for a file that was just seen to be a regular one, which spares a `stat`.
    pub(crate) fn load_regular(&self, path: &str) -> Result<Document, Unreadable> {
        match self.bytes(path, USUAL_SIZE) {
            Ok(bytes) if bytes.len() as u64 <= layout::MIB => {
                Document::decode(bytes).map_err(Unreadable::Undecodable)
            }
            _ => self.load(path),
        }
    }

    /// `None` if there is no such file; an error if there is one that can't be read.
    pub(crate) fn document(&self, path: &str) -> Result<Option<Document>> {
        if_present(path, self.load(path))
    }

    /// Like `document`, for callers that need only the text.
    pub(crate) fn text(&self, path: &str) -> Result<Option<String>> {
        Ok(self.document(path)?.map(|document| document.text))
    }

    /// One of our TOML files. `None` if there is no such file.
    pub(crate) fn toml<T: DeserializeOwned>(&self, path: &str) -> Result<Option<T>> {
        let Some(bytes) = self.bytes_at(path)? else {
            return Ok(None);
        };

        let document = Document::decode(bytes).map_err(|cause| anyhow!("{path}: {cause}"))?;
        toml_file::from_toml(path, &document.text).map(Some)
    }

    fn entries(&self, folder: &str) -> Result<Vec<(String, FileKind)>> {
        let listed = self.list(folder).map_err(Unreadable::from);
        Ok(if_present(folder, listed)?.unwrap_or_default())
    }
}

impl Unreadable {
    /// The error to show for the file at `path`.
    pub(crate) fn at(self, path: &str) -> anyhow::Error {
        anyhow!("{path}: {self}")
    }
}

impl From<io::Error> for Unreadable {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => Self::Absent,
            // No file there can have `*` or `<` in its name.
            io::ErrorKind::InvalidFilename if cfg!(windows) => Self::Absent,
            _ => Self::Io(error),
        }
    }
}

impl fmt::Display for Unreadable {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Absent => {
                write!(
                    out,
                    "there is no such file, or it links to none; check the path"
                )
            }
            Self::NotAFile => write!(out, "it is not a regular file; replace it with one"),
            Self::TooLarge { limit } => {
                let limit = limit / layout::MIB;
                write!(
                    out,
                    "it is over the limit of {limit} MiB; move the bulk to another file"
                )
            }
            Self::Undecodable(cause) => cause.fmt(out),
            Self::Io(error) => {
                write!(
                    out,
                    "it can't be read ({error}); check its permissions and links"
                )
            }
        }
    }
}

/// Turns an absent file into `None`, and every other cause into an error that names `path`.
fn if_present<T>(path: &str, read: Result<T, Unreadable>) -> Result<Option<T>> {
    match read {
        Ok(value) => Ok(Some(value)),
        Err(Unreadable::Absent) => Ok(None),
        Err(cause) => Err(cause.at(path)),
    }
}
