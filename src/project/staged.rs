//! The harness as git's index holds it: what the next commit will contain.

use std::collections::{BTreeMap, HashSet};
use std::io;

use anyhow::{Context, Result};
use log::debug;

use super::disk::Disk;
use super::tree::{FileKind, Meta, Tree};
use crate::model::layout;
use crate::process::git::Git;
use crate::text::paths;

/// Ends the arguments of a git command that is to look only at the harness.
const HARNESS_PATHSPEC: [&str; 3] = ["--", layout::AGENT, layout::QUEST];
const LARGEST_BLOB: u64 = 16 * layout::MIB;

const LINK_MODE: u32 = 0o120_000;
const SUBMODULE_MODE: u32 = 0o160_000;
/// The merge stage of a file that has no conflict.
const MERGED_STAGE: &str = "0";
/// The merge stage of our side of a conflict.
const OUR_STAGE: &str = "2";

/// A tree with `Agent/` and Quest.md from git's index, and everything else from the disk.
pub(crate) struct Staged<'a> {
    disk: &'a Disk,
    files: BTreeMap<String, StagedFile>,
}

enum StagedFile {
    /// The file on disk is the same, so it and its cached reading can be used.
    Clean,
    /// Git holds nothing below it, so the disk answers.
    LinkOrSubmodule,
    /// `bytes` is empty for a blob that is too large to be read.
    Blob { meta: Meta, bytes: Vec<u8> },
}

/// Where the answers about a path come from.
enum StagedLocation<'a> {
    Disk,
    Blob(Meta, &'a [u8]),
    /// A folder that exists because staged files lie below it.
    Folder,
    Absent,
}

/// One record of `git ls-files --stage -v`.
struct IndexRecord<'a> {
    path: &'a str,
    /// False if git was told not to look at the file on disk, as by `--assume-unchanged`.
    is_watched: bool,
    mode: u32,
    object_id: &'a str,
    stage: &'a str,
}

impl<'a> Staged<'a> {
    /// `git` must be at the project root. The bytes of `exact` files always come from git.
    pub(crate) fn load(disk: &'a Disk, git: &Git, exact: impl Fn(&str) -> bool) -> Result<Self> {
        let dirty = changed_paths(git, &["diff-files"])?;
        // After `git add --intent-to-add`, a file is in the index but not in the next commit.
        let only_intended = changed_paths(git, &["diff", "--diff-filter=A"])?;
        let listing = list_index(git)?;

        let mut files = BTreeMap::new();
        let mut to_fetch = Vec::new();
        for line in &listing {
            let record = IndexRecord::parse(line)?;
            if only_intended.contains(record.path) {
                continue;
            }

            let is_comparable = record.is_watched && record.stage == MERGED_STAGE;
            if record.is_link_or_submodule() {
                files.insert(record.path.to_owned(), StagedFile::LinkOrSubmodule);
            } else if is_comparable && !dirty.contains(record.path) && !exact(record.path) {
                files.insert(record.path.to_owned(), StagedFile::Clean);
            } else if record.stage == MERGED_STAGE || record.stage == OUR_STAGE {
                to_fetch.push(record);
            }
        }

        debug!(
            "staged files: {} are read from the disk, and {} from git",
            files.len(),
            to_fetch.len()
        );
        files.extend(fetch_blobs(git, to_fetch)?);

        Ok(Self { disk, files })
    }

    /// The files that git knows of, each as it is on the disk now.
    pub(crate) fn as_on_disk(disk: &'a Disk, git: &Git) -> Result<Self> {
        let listing = list_index(git)?;
        let mut files = BTreeMap::new();

        for line in &listing {
            let record = IndexRecord::parse(line)?;
            if record.is_link_or_submodule() {
                files.insert(record.path.to_owned(), StagedFile::LinkOrSubmodule);
            } else if disk.tree().exists(record.path) {
                files.insert(record.path.to_owned(), StagedFile::Clean);
            }
        }

        Ok(Self { disk, files })
    }

    pub(crate) fn has_harness(&self) -> bool {
        self.files.contains_key(layout::BOOT) || self.files.contains_key(layout::CONFIG)
    }

    /// Whether a file may be staged at `path`. Below a link or a submodule, it would replace that.
    pub(crate) fn can_hold(&self, path: &str) -> bool {
        paths::is_within(path, layout::AGENT)
            && !paths::ancestors(path)
                .any(|above| matches!(self.files.get(above), Some(StagedFile::LinkOrSubmodule)))
    }

    fn locate(&self, path: &str) -> StagedLocation<'_> {
        if path != layout::QUEST && !paths::is_within(path, layout::AGENT) {
            return StagedLocation::Disk;
        }

        for above in paths::ancestors(path) {
            match self.files.get(above) {
                Some(StagedFile::Clean | StagedFile::LinkOrSubmodule) => {
                    return StagedLocation::Disk;
                }
                Some(StagedFile::Blob { meta, bytes }) if above == path => {
                    return StagedLocation::Blob(*meta, bytes);
                }
                Some(StagedFile::Blob { .. }) => return StagedLocation::Absent,
                None => {}
            }
        }

        match paths::below_in(&self.files, path).next() {
            Some(_) => StagedLocation::Folder,
            None => StagedLocation::Absent,
        }
    }

    fn list_staged(&self, folder: &str) -> Vec<(String, FileKind)> {
        let mut children = BTreeMap::new();

        for (path, file) in paths::below_in(&self.files, folder) {
            let below = &path[folder.len() + 1..];
            match below.split_once('/') {
                Some((subfolder, _)) => children.insert(subfolder.to_owned(), FileKind::Folder),
                None => children.insert(below.to_owned(), self.kind_of(path, file)),
            };
        }

        children.into_iter().collect()
    }

    fn kind_of(&self, path: &str, file: &StagedFile) -> FileKind {
        match file {
            StagedFile::Clean | StagedFile::Blob { .. } => FileKind::File,
            StagedFile::LinkOrSubmodule if self.disk.link_target(path).is_some() => FileKind::Link,
            StagedFile::LinkOrSubmodule => FileKind::Folder,
        }
    }
}

impl Tree for Staged<'_> {
    fn meta(&self, path: &str) -> io::Result<Meta> {
        match self.locate(path) {
            StagedLocation::Disk => self.disk.meta(path),
            StagedLocation::Blob(meta, _) => Ok(meta),
            StagedLocation::Folder => Ok(Meta {
                kind: FileKind::Folder,
                size: 0,
                mode: 0,
                stamp: None,
            }),
            StagedLocation::Absent => Err(io::ErrorKind::NotFound.into()),
        }
    }

    fn link_target(&self, path: &str) -> Option<String> {
        match self.locate(path) {
            StagedLocation::Disk => self.disk.link_target(path),
            _ => None,
        }
    }

    fn list(&self, folder: &str) -> io::Result<Vec<(String, FileKind)>> {
        match self.locate(folder) {
            StagedLocation::Disk => self.disk.list(folder),
            StagedLocation::Folder => Ok(self.list_staged(folder)),
            _ => Err(io::ErrorKind::NotFound.into()),
        }
    }

    fn bytes(&self, path: &str, size: u64) -> io::Result<Vec<u8>> {
        match self.locate(path) {
            StagedLocation::Disk => self.disk.bytes(path, size),
            StagedLocation::Blob(_, bytes) => Ok(bytes.to_vec()),
            _ => Err(io::ErrorKind::NotFound.into()),
        }
    }

    fn changed_between_reads(&self, path: &str) -> bool {
        matches!(self.locate(path), StagedLocation::Disk) && self.disk.changed_between_reads(path)
    }

    fn real_path(&self, path: &str) -> Option<String> {
        match self.locate(path) {
            StagedLocation::Disk => self.disk.real_path(path),
            StagedLocation::Absent => None,
            _ => Some(paths::child(&paths::from_native(self.disk.root()), path)),
        }
    }
}

impl<'a> IndexRecord<'a> {
    fn parse(line: &'a str) -> Result<Self> {
        Self::split(line).context("git listed a file oddly")
    }

    /// A line is `TAG MODE OBJECT STAGE`, a tab, and the path.
    fn split(line: &'a str) -> Option<Self> {
        let (facts, path) = line.split_once('\t')?;
        let mut facts = facts.split(' ');

        Some(Self {
            path,
            is_watched: facts.next()? == "H",
            mode: u32::from_str_radix(facts.next()?, 8).ok()?,
            object_id: facts.next()?,
            stage: facts.next()?,
        })
    }

    fn is_link_or_submodule(&self) -> bool {
        matches!(self.mode, LINK_MODE | SUBMODULE_MODE)
    }
}

fn list_index(git: &Git) -> Result<Vec<String>> {
    let command = ["ls-files", "--stage", "-v", "-z"];
    git.records(&[&command[..], &HARNESS_PATHSPEC].concat())
}

/// The files of the harness that one of git's diff commands names.
fn changed_paths(git: &Git, command: &[&str]) -> Result<HashSet<String>> {
    let flags = ["--name-only", "-z", "--relative", "--no-renames"];
    let paths = git.records(&[command, &flags, &HARNESS_PATHSPEC].concat())?;

    Ok(paths.into_iter().collect())
}

fn fetch_blobs(git: &Git, records: Vec<IndexRecord<'_>>) -> Result<Vec<(String, StagedFile)>> {
    let ids: Vec<&str> = records.iter().map(|record| record.object_id).collect();
    let blobs = git.blobs(&ids, LARGEST_BLOB)?;

    let mut files = Vec::new();
    for (record, (size, bytes)) in records.into_iter().zip(blobs) {
        let meta = Meta {
            kind: FileKind::File,
            size,
            mode: record.mode & 0o777,
            stamp: None,
        };
        files.push((record.path.to_owned(), StagedFile::Blob { meta, bytes }));
    }

    Ok(files)
}
