//! Reading through a plan: the tree as it would be afterwards.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io;

use super::plan::Plan;
use super::step::Content;
use crate::project::tree::{FileKind, Meta, Tree};
use crate::text::paths;

/// Where the content of a path comes from.
enum ContentSource<'p> {
    Planned(&'p Content),
    /// Untouched content, at this path of the base.
    Base(Cow<'p, str>),
}

impl Plan<'_> {
    fn source_of<'p>(&'p self, path: &'p str) -> ContentSource<'p> {
        if let Some(change) = self.changes.get(path) {
            return ContentSource::Planned(&change.after);
        }

        // The nearest folder that the plan touches decides.
        for above in paths::ancestors(path) {
            if let Some(from) = self.arrivals.get(above)
                && let Some(old_path) = paths::rebase(path, above, from)
            {
                return ContentSource::Base(old_path.into());
            }

            let planned = self.changes.get(above).map(|change| &change.after);
            if let Some(Content::Link(target)) = planned {
                let target = paths::join(paths::parent(above), target);
                let behind_link = paths::rebase(path, above, &target).unwrap_or(target);
                return ContentSource::Base(behind_link.into());
            }
            if planned.is_some() || self.departures.contains_key(above) {
                return ContentSource::Planned(&Content::Absent);
            }
        }

        ContentSource::Base(path.into())
    }

    /// The paths directly in `folder` that the plan moves or changes.
    fn touched_in(&self, folder: &str) -> Vec<&String> {
        let departed = paths::below_in(&self.departures, folder).map(|(path, _)| path);
        let arrived = paths::below_in(&self.arrivals, folder).map(|(path, _)| path);
        let changed = paths::below_in(&self.changes, folder).map(|(path, _)| path);

        departed
            .chain(arrived)
            .chain(changed)
            .filter(|path| paths::parent(path) == folder)
            .collect()
    }

    /// What a listing shows for `path`, in which a link is not source_behind_links.
    fn listed_kind(&self, path: &str) -> Option<FileKind> {
        match self.link_target(path) {
            Some(_) => Some(FileKind::Link),
            None => self.tree().kind(path),
        }
    }

    /// Like `source_of`, but a planned link stands for its target.
    fn source_behind_links<'p>(&'p self, path: &'p str) -> ContentSource<'p> {
        match self.source_of(path) {
            ContentSource::Planned(Content::Link(target)) => {
                ContentSource::Base(paths::join(paths::parent(path), target).into())
            }
            other => other,
        }
    }
}

fn absent<T>() -> io::Result<T> {
    Err(io::ErrorKind::NotFound.into())
}

impl Tree for Plan<'_> {
    fn meta(&self, path: &str) -> io::Result<Meta> {
        match self.source_behind_links(path) {
            ContentSource::Planned(Content::File { bytes, mode }) => Ok(Meta {
                kind: FileKind::File,
                size: bytes.len() as u64,
                mode: *mode,
                stamp: None,
            }),
            ContentSource::Planned(Content::Folder) => Ok(Meta {
                kind: FileKind::Folder,
                size: 0,
                mode: 0,
                stamp: None,
            }),
            ContentSource::Planned(_) => absent(),
            ContentSource::Base(old) => self.base.meta(&old),
        }
    }

    fn link_target(&self, path: &str) -> Option<String> {
        match self.source_of(path) {
            ContentSource::Planned(Content::Link(target)) => Some(target.clone()),
            ContentSource::Planned(_) => None,
            ContentSource::Base(old) => self.base.link_target(&old),
        }
    }

    fn list(&self, folder: &str) -> io::Result<Vec<(String, FileKind)>> {
        let listed = match self.source_behind_links(folder) {
            ContentSource::Planned(Content::Folder) => Vec::new(),
            ContentSource::Planned(_) => return absent(),
            ContentSource::Base(old) if folder.is_empty() => {
                self.base.list(&old).unwrap_or_default()
            }
            ContentSource::Base(old) => self.base.list(&old)?,
        };
        let touched = self.touched_in(folder);
        if touched.is_empty() {
            return Ok(listed);
        }

        let mut entries: BTreeMap<String, FileKind> = listed.into_iter().collect();
        for path in touched {
            let name = paths::file_name(path).to_owned();
            match self.listed_kind(path) {
                Some(kind) => entries.insert(name, kind),
                None => entries.remove(&name),
            };
        }
        Ok(entries.into_iter().collect())
    }

    fn bytes(&self, path: &str, size: u64) -> io::Result<Vec<u8>> {
        match self.source_behind_links(path) {
            ContentSource::Planned(Content::File { bytes, .. }) => Ok(bytes.clone()),
            ContentSource::Planned(_) => absent(),
            ContentSource::Base(old) => self.base.bytes(&old, size),
        }
    }

    fn changed_between_reads(&self, path: &str) -> bool {
        match self.source_behind_links(path) {
            ContentSource::Planned(_) => false,
            ContentSource::Base(old) => self.base.changed_between_reads(&old),
        }
    }

    fn real_path(&self, path: &str) -> Option<String> {
        match self.source_behind_links(path) {
            ContentSource::Planned(Content::Absent) => None,
            ContentSource::Planned(_) => Some(paths::child(
                &self.base.real_path("").unwrap_or_default(),
                path,
            )),
            ContentSource::Base(old) => self.base.real_path(&old),
        }
    }
}
