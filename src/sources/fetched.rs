//! Reading the files of a source, within limits, whether it is a folder or a git repository.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::files::{FileContent, FileSet};
use super::git::BareClone;
use super::listing::{ListedFile, ListedItem, Listing};
use super::location::SourceLocation;
use crate::model::layout::MIB;
use crate::project::disk::Disk;

pub(super) const MOST_BYTES: u64 = 64 * MIB;

/// A source whose names are known. Bytes are read when they are asked for.
pub(crate) struct FetchedSource {
    pub(super) location: SourceLocation,
    pub(super) listing: Listing,
    storage: Storage,
}

/// Where the bytes are.
enum Storage {
    Folder(PathBuf),
    Git(BareClone),
}

impl FetchedSource {
    pub(crate) fn fetch(location: SourceLocation) -> Result<Self> {
        let storage = match &location {
            SourceLocation::Folder(folder) => Storage::Folder(folder.clone()),
            SourceLocation::Git { url, reference, .. } => {
                Storage::Git(BareClone::fetch(url, reference)?)
            }
        };

        let listing = match &storage {
            Storage::Folder(folder) => Listing::of_folder(&Disk::loose(folder))?,
            Storage::Git(clone) => clone.list()?,
        };
        log::debug!("the source lists {} files", listing.items.len());

        Ok(Self {
            location,
            listing,
            storage,
        })
    }

    /// The folder that was asked for. Paths here start at the top of the source.
    pub(super) fn subfolder(&self) -> &str {
        match &self.location {
            SourceLocation::Folder(_) => "",
            SourceLocation::Git { folder, .. } => folder,
        }
    }

    pub(super) fn commit(&self) -> Option<&str> {
        match &self.storage {
            Storage::Folder(_) => None,
            Storage::Git(clone) => Some(&clone.commit),
        }
    }

    /// The folder of this machine, unless the source came through git.
    pub(super) fn local_folder(&self) -> Option<&Path> {
        match &self.storage {
            Storage::Folder(folder) => Some(folder),
            Storage::Git(_) => None,
        }
    }

    pub(super) fn paths(&self) -> impl Iterator<Item = &str> {
        self.listing.items.keys().map(String::as_str)
    }

    /// Those of `wanted` that are regular files of at most 1 MiB.
    pub(super) fn read_small_files(&self, wanted: &[&str]) -> Result<FileSet> {
        let mut files = Vec::new();
        for &path in wanted {
            if let Some(ListedItem::File(file)) = self.listing.items.get(path)
                && file.size <= MIB
            {
                files.push((path.to_owned(), file));
            }
        }

        self.read(files)
    }

    /// Reads each file, and files it under the name that comes with it.
    pub(super) fn read(&self, files: Vec<(String, &ListedFile)>) -> Result<FileSet> {
        let ids: Vec<&str> = files.iter().map(|(_, file)| file.id.as_str()).collect();
        let contents = match &self.storage {
            Storage::Folder(folder) => read_from_folder(folder, &ids)?,
            Storage::Git(clone) => clone.read(&ids, MOST_BYTES)?,
        };

        let mut read = FileSet::new();
        for ((name, file), bytes) in files.into_iter().zip(contents) {
            let is_executable = file.is_executable;
            read.insert(
                name,
                FileContent {
                    bytes,
                    is_executable,
                },
            );
        }
        Ok(read)
    }
}

fn read_from_folder(folder: &Path, paths: &[&str]) -> Result<Vec<Vec<u8>>> {
    let disk = Disk::loose(folder);

    paths
        .iter()
        .map(|path| {
            disk.tree()
                .read(path, MOST_BYTES)
                .map_err(|cause| cause.at(path))
        })
        .collect()
}
