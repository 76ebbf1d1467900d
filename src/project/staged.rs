//! The harness as git's index holds it: what the next commit will contain.

use std::collections::{BTreeMap, HashSet};
use std::io;

use anyhow::{Context, Result};

use super::disk::Disk;
use super::tree::{FileKind, Meta, Tree};
use crate::model::layout;
use crate::process::git::Git;
use crate::text::paths;

const OURS: [&str; 3] = ["--", layout::AGENT, layout::QUEST];

pub(crate) struct Staged<'a> {
    disk: &'a Disk,
    entries: BTreeMap<String, StagedFile>,
}

enum StagedFile {
    /// The file on disk is the same, so it and its cached reading can be used.
    Clean,
    /// A link or a submodule. Git holds nothing below it, so the disk answers.
    Elsewhere,
    Blob {
        size: u64,
        mode: u32,
        bytes: Vec<u8>,
    },
}

enum Place<'e> {
    Disk,
    Blob(Meta, &'e [u8]),
    Folder,
    Absent,
}

impl<'a> Staged<'a> {
    /// `git` must be at the project root. The bytes of `exact` files always come from git.
    pub(crate) fn load(disk: &'a Disk, git: &Git, exact: impl Fn(&str) -> bool) -> Result<Self> {
        let names = |command: &[&str]| -> Result<HashSet<String>> {
            let flags = ["--name-only", "-z", "--relative", "--no-renames"];
            Ok(git
                .records(&[command, &flags, &OURS].concat())?
                .into_iter()
                .collect())
        };
        let (dirty, intended) = (
            names(&["diff-files"])?,
            names(&["diff", "--diff-filter=A"])?,
        );
        let (mut entries, mut wanted) = (BTreeMap::new(), Vec::new());
        for record in git.records(&[&["ls-files", "--stage", "-v", "-z"][..], &OURS].concat())? {
            let (facts, path) = record.split_once('\t').context("git listed a file oddly")?;
            match facts.split(' ').collect::<Vec<_>>()[..] {
                _ if intended.contains(path) => {}
                [_, "120000" | "160000", ..] => {
                    drop(entries.insert(path.to_owned(), StagedFile::Elsewhere))
                }
                ["H", _, _, "0"] if !dirty.contains(path) && !exact(path) => {
                    drop(entries.insert(path.to_owned(), StagedFile::Clean))
                }
                [_, mode, id, "0" | "2"] => wanted.push((
                    path.to_owned(),
                    id.to_owned(),
                    u32::from_str_radix(mode, 8)? & 0o777,
                )),
                _ => {}
            }
        }
        let ids: Vec<&str> = wanted.iter().map(|(_, id, _)| id.as_str()).collect();
        for ((path, _, mode), (size, bytes)) in
            wanted.iter().zip(git.blobs(&ids, 16 * layout::MIB)?)
        {
            entries.insert(
                path.clone(),
                StagedFile::Blob {
                    size,
                    mode: *mode,
                    bytes,
                },
            );
        }
        Ok(Self { disk, entries })
    }

    /// The files that git knows of, each as it is on the disk now.
    pub(crate) fn as_on_disk(disk: &'a Disk, git: &Git) -> Result<Self> {
        let mut entries = BTreeMap::new();

        for record in git.records(&[&["ls-files", "--stage", "-z"][..], &OURS].concat())? {
            let (facts, path) = record.split_once('\t').context("git listed a file oddly")?;
            if facts.starts_with("120000") || facts.starts_with("160000") {
                entries.insert(path.to_owned(), StagedFile::Elsewhere);
            } else if disk.tree().exists(path) {
                entries.insert(path.to_owned(), StagedFile::Clean);
            }
        }

        Ok(Self { disk, entries })
    }

    pub(crate) fn has_harness(&self) -> bool {
        [layout::BOOT, layout::CONFIG]
            .iter()
            .any(|path| self.entries.contains_key(*path))
    }

    /// False below a link or a submodule, where staging a file would replace that.
    pub(crate) fn can_hold(&self, path: &str) -> bool {
        let is_elsewhere =
            |above: &str| matches!(self.entries.get(above), Some(StagedFile::Elsewhere));
        paths::is_within(path, layout::AGENT) && !paths::ancestors(path).any(is_elsewhere)
    }

    fn place(&self, path: &str) -> Place<'_> {
        let is_ours = path == layout::QUEST || paths::is_within(path, layout::AGENT);
        match paths::ancestors(path).find_map(|above| Some((above, self.entries.get(above)?))) {
            _ if !is_ours => Place::Disk,
            Some((_, StagedFile::Clean | StagedFile::Elsewhere)) => Place::Disk,
            Some((found, StagedFile::Blob { size, mode, bytes })) if found == path => Place::Blob(
                Meta {
                    kind: FileKind::File,
                    size: *size,
                    mode: *mode,
                    stamp: None,
                },
                bytes,
            ),
            None if paths::below_in(&self.entries, path).next().is_some() => Place::Folder,
            _ => Place::Absent,
        }
    }
}

impl Tree for Staged<'_> {
    fn meta(&self, path: &str) -> io::Result<Meta> {
        match self.place(path) {
            Place::Disk => self.disk.meta(path),
            Place::Blob(meta, _) => Ok(meta),
            Place::Folder => Ok(Meta {
                kind: FileKind::Folder,
                size: 0,
                mode: 0,
                stamp: None,
            }),
            Place::Absent => Err(io::ErrorKind::NotFound.into()),
        }
    }

    fn link_target(&self, path: &str) -> Option<String> {
        matches!(self.place(path), Place::Disk)
            .then(|| self.disk.link_target(path))
            .flatten()
    }

    fn list(&self, folder: &str) -> io::Result<Vec<(String, FileKind)>> {
        match self.place(folder) {
            Place::Disk => self.disk.list(folder),
            Place::Folder => {
                let child = |(path, entry): (&String, &StagedFile)| match (
                    path[folder.len() + 1..].split_once('/'),
                    entry,
                ) {
                    (Some((name, _)), _) => (name.to_owned(), FileKind::Folder),
                    (None, StagedFile::Elsewhere) => (
                        paths::file_name(path).to_owned(),
                        self.disk
                            .link_target(path)
                            .map_or(FileKind::Folder, |_| FileKind::Link),
                    ),
                    (None, _) => (paths::file_name(path).to_owned(), FileKind::File),
                };
                let children: BTreeMap<String, FileKind> =
                    paths::below_in(&self.entries, folder).map(child).collect();
                Ok(children.into_iter().collect())
            }
            _ => Err(io::ErrorKind::NotFound.into()),
        }
    }

    fn bytes(&self, path: &str, size: u64) -> io::Result<Vec<u8>> {
        match self.place(path) {
            Place::Disk => self.disk.bytes(path, size),
            Place::Blob(_, bytes) => Ok(bytes.to_vec()),
            _ => Err(io::ErrorKind::NotFound.into()),
        }
    }

    fn changed_between_reads(&self, path: &str) -> bool {
        matches!(self.place(path), Place::Disk) && self.disk.changed_between_reads(path)
    }

    fn real_path(&self, path: &str) -> Option<String> {
        match self.place(path) {
            Place::Disk => self.disk.real_path(path),
            Place::Absent => None,
            _ => Some(paths::child(&paths::from_native(self.disk.root()), path)),
        }
    }
}
