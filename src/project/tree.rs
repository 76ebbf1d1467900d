//! A tree of files that can be read. Paths are relative to the project root, or absolute.

use std::{fmt, io};

use anyhow::{Result, anyhow};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::model::{layout, toml_file};
use crate::text::document::{Document, Undecodable};
use crate::text::paths;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FileKind {
    File,
    Folder,
    Link,
    /// A FIFO, a socket or a device. Never opened.
    Special,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Meta {
    pub kind: FileKind,
    pub size: u64,
    pub mode: u32,
    /// Only for what lies on the disk unchanged.
    pub stamp: Option<Stamp>,
}

/// What tells a cache that a file or folder is still the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Stamp {
    pub size: u64,
    pub inode: u64,
    /// Nanoseconds since 1970.
    pub modified: i64,
    pub changed: i64,
}

pub(crate) trait Tree: Sync {
    /// Follows symbolic links.
    fn meta(&self, path: &str) -> io::Result<Meta>;
    fn link_target(&self, path: &str) -> Option<String>;
    /// Sorted by name; links are not followed.
    fn list(&self, folder: &str) -> io::Result<Vec<(String, FileKind)>>;
    /// The bytes of a regular file that `meta` found to be `size` long.
    fn bytes(&self, path: &str, size: u64) -> io::Result<Vec<u8>>;
    /// Absolute, with every link resolved.
    fn real_path(&self, path: &str) -> Option<String>;
    /// Whether two reads of this file, for one plan, gave different answers.
    fn changed_between_reads(&self, path: &str) -> bool;
}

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

    pub(crate) fn is_file(&self, path: &str) -> bool {
        self.kind(path) == Some(FileKind::File)
    }

    pub(crate) fn is_folder(&self, path: &str) -> bool {
        self.kind(path) == Some(FileKind::Folder)
    }

    /// Whether the name is taken, if only by a link to nothing.
    pub(crate) fn exists(&self, path: &str) -> bool {
        self.meta(path).is_ok() || self.link_target(path).is_some()
    }

    /// The names in a folder: none if there is no such folder, and an error if it can't be listed.
    pub(crate) fn names(&self, folder: &str) -> Result<Vec<String>> {
        Ok(self
            .entries(folder)?
            .into_iter()
            .map(|(name, _)| name)
            .collect())
    }

    fn entries(&self, folder: &str) -> Result<Vec<(String, FileKind)>> {
        match self.list(folder).map_err(Unreadable::from) {
            Err(Unreadable::Absent) => Ok(Vec::new()),
            listed => listed.map_err(|cause| cause.at(folder)),
        }
    }

    /// A neighbour whose name differs from that of `path` only in letter case.
    pub(crate) fn in_another_case(&self, path: &str) -> Option<String> {
        let (folder, name) = (paths::parent(path), paths::file_name(path));
        // This only sharpens a message, so a folder that can't be listed has no such neighbour.
        let neighbours = self.names(folder).unwrap_or_default();
        let twin = neighbours
            .into_iter()
            .find(|other| other != name && other.eq_ignore_ascii_case(name));
        twin.map(|twin| paths::child(folder, &twin))
    }

    /// Everything below a folder, if there is one: parents first, and without following links.
    pub(crate) fn descendants(&self, folder: &str) -> Result<Vec<(String, FileKind)>> {
        let (mut found, mut waiting) = (Vec::new(), vec![folder.to_owned()]);
        while let Some(next) = waiting.pop() {
            for (name, kind) in self.entries(&next)? {
                let path = paths::child(&next, &name);
                waiting.extend((kind == FileKind::Folder).then(|| path.clone()));
                found.push((path, kind));
            }
        }
        found.sort_by(|a, b| a.0.cmp(&b.0));
        Ok(found)
    }

    /// Size and kind are checked before the file is opened.
    pub(crate) fn read_as(
        &self,
        path: &str,
        meta: Meta,
        limit: u64,
    ) -> Result<Vec<u8>, Unreadable> {
        match meta {
            Meta {
                kind: FileKind::File,
                size,
                ..
            } if size <= limit => Ok(self.bytes(path, size)?),
            Meta {
                kind: FileKind::File,
                ..
            } => Err(Unreadable::TooLarge { limit }),
            _ => Err(Unreadable::NotAFile),
        }
    }

    pub(crate) fn read(&self, path: &str, limit: u64) -> Result<Vec<u8>, Unreadable> {
        self.read_as(path, self.meta(path)?, limit)
    }

    /// Any regular file of up to 64 MiB. `None` if there is no such file.
    pub(crate) fn bytes_at(&self, path: &str) -> Result<Option<Vec<u8>>> {
        match self.read(path, 64 * layout::MIB) {
            Err(Unreadable::Absent) => Ok(None),
            other => other.map(Some).map_err(|cause| cause.at(path)),
        }
    }

    /// The text of a file, or where it is missing, the text that the project's pack gave it.
    pub(crate) fn text_or_base(&self, path: &str) -> Result<Option<String>> {
        match self.text(path)? {
            Some(text) => Ok(Some(text)),
            None => self.text(&layout::base_of(path)),
        }
    }

    pub(crate) fn load(&self, path: &str) -> Result<Document, Unreadable> {
        Document::decode(self.read(path, layout::size_limit(path))?)
            .map_err(Unreadable::Undecodable)
    }

    /// `None` if there is no such file; an error if there is one that can't be read.
    pub(crate) fn document(&self, path: &str) -> Result<Option<Document>> {
        match self.load(path) {
            Ok(document) => Ok(Some(document)),
            Err(Unreadable::Absent) => Ok(None),
            Err(cause) => Err(cause.at(path)),
        }
    }

    /// Like [`Self::document`], for callers that need only the text.
    pub(crate) fn text(&self, path: &str) -> Result<Option<String>> {
        Ok(self.document(path)?.map(|document| document.text))
    }

    pub(crate) fn toml<T: DeserializeOwned>(&self, path: &str) -> Result<Option<T>> {
        let Some(bytes) = self.bytes_at(path)? else {
            return Ok(None);
        };
        let document = Document::decode(bytes).map_err(|cause| anyhow!("{path}: {cause}"))?;
        toml_file::from_toml(path, &document.text).map(Some)
    }
}

impl Unreadable {
    pub(crate) fn at(self, path: &str) -> anyhow::Error {
        anyhow!("{path}: {self}")
    }
}

impl From<io::Error> for Unreadable {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => Self::Absent,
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
