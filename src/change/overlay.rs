//! Reading through a plan: the tree as it would be afterwards.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io;

use super::plan::Plan;
use super::step::Content;
use crate::project::tree::{FileKind, Meta, Tree};
use crate::text::paths;

enum Place<'p> {
    Planned(&'p Content),
    /// Untouched content, at this path of the base.
    Base(Cow<'p, str>),
}

impl Plan<'_> {
    fn place<'p>(&'p self, path: &'p str) -> Place<'p> {
        if let Some(change) = self.changes.get(path) {
            return Place::Planned(&change.after);
        }
        for above in paths::ancestors(path) {
            if let Some(old) = self
                .arrivals
                .get(above)
                .and_then(|from| paths::rebase(path, above, from))
            {
                return Place::Base(old.into());
            }
            match self.changes.get(above).map(|change| &change.after) {
                Some(Content::Link(target)) => {
                    let target = paths::join(paths::parent(above), target);
                    return Place::Base(
                        paths::rebase(path, above, &target).unwrap_or(target).into(),
                    );
                }
                Some(_) => return Place::Planned(&Content::Absent),
                None if self.departures.contains_key(above) => {
                    return Place::Planned(&Content::Absent);
                }
                None => {}
            }
        }
        Place::Base(path.into())
    }

    /// Like `place`, but a planned link stands for its target.
    fn followed<'p>(&'p self, path: &'p str) -> Place<'p> {
        match self.place(path) {
            Place::Planned(Content::Link(target)) => {
                Place::Base(paths::join(paths::parent(path), target).into())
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
        match self.followed(path) {
            Place::Planned(Content::File { bytes, mode }) => Ok(Meta {
                kind: FileKind::File,
                size: bytes.len() as u64,
                mode: *mode,
                stamp: None,
            }),
            Place::Planned(Content::Folder) => Ok(Meta {
                kind: FileKind::Folder,
                size: 0,
                mode: 0,
                stamp: None,
            }),
            Place::Planned(_) => absent(),
            Place::Base(old) => self.base.meta(&old),
        }
    }

    fn link_target(&self, path: &str) -> Option<String> {
        match self.place(path) {
            Place::Planned(Content::Link(target)) => Some(target.clone()),
            Place::Planned(_) => None,
            Place::Base(old) => self.base.link_target(&old),
        }
    }

    fn list(&self, folder: &str) -> io::Result<Vec<(String, FileKind)>> {
        let listed = match self.followed(folder) {
            Place::Planned(Content::Folder) => Vec::new(),
            Place::Planned(_) => return absent(),
            Place::Base(old) if folder.is_empty() => self.base.list(&old).unwrap_or_default(),
            Place::Base(old) => self.base.list(&old)?,
        };
        let moved = paths::below_in(&self.departures, folder)
            .chain(paths::below_in(&self.arrivals, folder));
        let touched = moved
            .map(|(path, _)| path)
            .chain(paths::below_in(&self.changes, folder).map(|(path, _)| path));
        let mut touched = touched
            .filter(|path| paths::parent(path) == folder)
            .peekable();
        if touched.peek().is_none() {
            return Ok(listed);
        }
        let mut entries: BTreeMap<String, FileKind> = listed.into_iter().collect();
        for path in touched {
            let name = paths::file_name(path).to_owned();
            match self
                .link_target(path)
                .map(|_| FileKind::Link)
                .or(self.tree().kind(path))
            {
                Some(kind) => entries.insert(name, kind),
                None => entries.remove(&name),
            };
        }
        Ok(entries.into_iter().collect())
    }

    fn bytes(&self, path: &str, size: u64) -> io::Result<Vec<u8>> {
        match self.followed(path) {
            Place::Planned(content) => content
                .bytes()
                .map_or_else(absent, |bytes| Ok(bytes.into())),
            Place::Base(old) => self.base.bytes(&old, size),
        }
    }

    fn changed_between_reads(&self, path: &str) -> bool {
        matches!(self.followed(path), Place::Base(old) if self.base.changed_between_reads(&old))
    }

    fn real_path(&self, path: &str) -> Option<String> {
        match self.followed(path) {
            Place::Planned(Content::Absent) => None,
            Place::Planned(_) => Some(paths::child(
                &self.base.real_path("").unwrap_or_default(),
                path,
            )),
            Place::Base(old) => self.base.real_path(&old),
        }
    }
}
