//! A set of changes, worked out whole before anything is written.
//!
//! Moves happen first. Every other change is filed under the path that it has after them.

use std::collections::{BTreeMap, HashSet};
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result, anyhow, bail};
use serde::Serialize;

use super::step::{Content, EXECUTABLE, PLAIN, Step};
use crate::model::{layout, toml_file};
use crate::project::tree::{FileKind, Tree, Unreadable};
use crate::text::document::Document;
use crate::text::region::Region;
use crate::text::{lines, paths, prose};

/// A removed file is kept in the journal, so its size has a limit.
const LARGEST_KEPT: u64 = 256 * layout::MIB;

#[derive(Clone)]
pub(crate) struct Plan<'a> {
    pub(super) base: &'a dyn Tree,
    /// The old place of each moved file or folder, by its new one.
    pub(super) arrivals: BTreeMap<String, String>,
    /// The new place, by the old one.
    pub(super) departures: BTreeMap<String, String>,
    pub(super) changes: BTreeMap<String, Change>,
    /// What the user should know about this plan, whether or not it is applied.
    pub notes: Vec<String>,
    /// A file that someone else changed while this was planned. Copies of the plan share it, so
    /// it is known also where the error was caught and the copy dropped.
    overtaken: Arc<OnceLock<String>>,
}

#[derive(Clone)]
pub(super) struct Change {
    pub before: Content,
    pub after: Content,
}

impl<'a> Plan<'a> {
    pub(crate) fn new(base: &'a dyn Tree) -> Self {
        let (arrivals, departures, changes) = Default::default();
        Self {
            base,
            arrivals,
            departures,
            changes,
            notes: Vec::new(),
            overtaken: Arc::default(),
        }
    }

    /// The tree as it would be after this plan.
    pub(crate) fn tree(&self) -> &dyn Tree {
        self
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.changes.is_empty() && self.arrivals.is_empty()
    }

    pub(crate) fn note(&mut self, note: impl Into<String>) {
        self.notes.push(note.into());
    }

    /// Each note once, though two parts of a command may have come upon the same thing.
    pub(crate) fn take_notes(&mut self) -> Vec<String> {
        let mut seen = HashSet::new();
        let mut notes = std::mem::take(&mut self.notes);
        notes.retain(|note| seen.insert(note.clone()));
        notes
    }

    pub(super) fn overtaken(&self) -> Option<&str> {
        self.overtaken.get().map(String::as_str)
    }

    /// Creates or replaces a file. An existing one keeps its mode and is written through its link.
    pub(crate) fn write(&mut self, path: &str, bytes: impl Into<Vec<u8>>) -> Result<()> {
        self.write_file(path, bytes.into(), false)
    }

    pub(crate) fn write_file(&mut self, path: &str, bytes: Vec<u8>, runs: bool) -> Result<()> {
        let current = self.file_at(path)?;
        let mode = match current {
            Content::File { mode, .. } if runs => mode | (mode & 0o444) >> 2,
            Content::File { mode, .. } => mode,
            _ if runs => EXECUTABLE,
            _ => PLAIN,
        };
        self.put(path, current, Content::File { bytes, mode })
    }

    pub(crate) fn write_toml<T: Serialize>(&mut self, path: &str, record: &T) -> Result<()> {
        self.write(path, toml_file::to_toml(record)?)
    }

    /// Changes a file's text and keeps its encoding. A missing file starts out empty.
    pub(crate) fn edit(
        &mut self,
        path: &str,
        change: impl FnOnce(&str) -> Result<String>,
    ) -> Result<()> {
        let (current, mode) = match self.tree().meta(path).map_err(Unreadable::from) {
            Err(Unreadable::Absent) => (Content::Absent, PLAIN),
            meta => {
                let meta = meta.map_err(|cause| cause.at(path))?;
                let read = self.tree().read_as(path, meta, layout::size_limit(path));
                let bytes = read.map_err(|cause| cause.at(path))?;
                (
                    Content::File {
                        bytes,
                        mode: meta.mode,
                    },
                    meta.mode,
                )
            }
        };
        self.check_unchanged(path)?;

        let bytes = current.bytes().unwrap_or_default().to_vec();
        let document = Document::decode(bytes).with_context(|| path.to_owned())?;
        let text = change(&document.text).with_context(|| path.to_owned())?;
        if text == document.text {
            return Ok(());
        }
        let bytes = document.encode(&text).with_context(|| path.to_owned())?;
        self.put(path, current, Content::File { bytes, mode })
    }

    /// In a file that was there but empty, a blank line comes first, so that removal spares it.
    pub(crate) fn put_region(&mut self, path: &str, region: Region, content: &str) -> Result<()> {
        self.note_users_lines(path, region, content)?;

        let exists = self.tree().is_file(path);
        self.edit(path, |text| {
            let sign = if exists && text.is_empty() { "\n" } else { "" };
            Ok(sign.to_owned() + &region.put(text, content)?)
        })
    }

    /// Says which of the user's lines are leaving a part of `path` that we generate.
    pub(crate) fn note_moved_lines(&mut self, path: &str, moved: &[impl AsRef<str>]) {
        let quoted: Vec<String> = moved
            .iter()
            .map(AsRef::as_ref)
            .filter(|line| !line.trim().is_empty())
            .map(|line| format!("`{}`", prose::shorten(&prose::one_line(line), 16)))
            .collect();

        if !quoted.is_empty() {
            self.note(format!(
                "{path}: your own text stood between our markers, and is kept outside them: {}",
                prose::short_list(&quoted, 3)
            ));
        }
    }

    fn note_users_lines(&mut self, path: &str, region: Region, content: &str) -> Result<()> {
        let text = self.tree().text(path)?.unwrap_or_default();
        let moved = region
            .users_lines(&text, content)
            .with_context(|| path.to_owned())?;
        self.note_moved_lines(path, &moved);
        Ok(())
    }

    /// Takes our region out. The file goes too if it held nothing else.
    pub(crate) fn remove_region(&mut self, path: &str, region: Region) -> Result<()> {
        self.note_users_lines(path, region, "")?;

        let Some(document) = self.tree().document(path)? else {
            return Ok(());
        };
        let rest = region
            .remove(&document.text)
            .with_context(|| path.to_owned())?;
        if rest.is_empty() && !document.text.is_empty() && self.link_target(path).is_none() {
            return self.remove(path);
        }
        let is_signed = region.find(&document.text).is_ok_and(|found| {
            found.is_some_and(|it| it.outer == (rest.len()..document.text.len()))
        });
        let was_empty = is_signed && rest == lines::ending(&rest);
        self.edit(path, |_| Ok(if was_empty { String::new() } else { rest }))
    }

    pub(crate) fn make_folder(&mut self, path: &str) -> Result<()> {
        match self.tree().kind(path) {
            _ if path.is_empty() => Ok(()),
            Some(FileKind::Folder) => Ok(()),
            None if self.link_target(path).is_none() => {
                self.put(path, Content::Absent, Content::Folder)
            }
            _ => bail!("{path}: a folder is needed here, but something else has the name; move it"),
        }
    }

    pub(crate) fn link(&mut self, path: &str, target: &str) -> Result<()> {
        self.put(
            path,
            self.content_at(path)?,
            Content::Link(target.to_owned()),
        )
    }

    /// Removes a file, a link or a whole folder. Links are never followed.
    pub(crate) fn remove(&mut self, path: &str) -> Result<()> {
        let current = self.content_at(path)?;
        if current == Content::Folder {
            for (inner, _) in self.tree().descendants(path)?.iter().rev() {
                self.put(inner, self.content_at(inner)?, Content::Absent)?;
            }
        }
        self.put(path, current, Content::Absent)
    }

    /// A new file with the bytes and permissions of `source`.
    pub(crate) fn copy(&mut self, source: &str, path: &str) -> Result<()> {
        self.put(path, self.content_at(path)?, self.file_at(source)?)
    }

    /// Puts the file or link at `source` in the place of `path`, which may be taken.
    pub(crate) fn replace_by(&mut self, path: &str, source: &str) -> Result<()> {
        let content = self.content_at(source)?;
        self.put(path, self.content_at(path)?, content.clone())?;
        self.put(source, content, Content::Absent)
    }

    /// Removes `folder` and the folders above it while they are empty, stopping below `keep`.
    pub(crate) fn prune(&mut self, folder: &str, keep: &str) -> Result<()> {
        for folder in paths::ancestors(folder).take_while(|folder| *folder != keep) {
            match self.list(folder) {
                Ok(left) if left.is_empty() && self.link_target(folder).is_none() => {
                    self.remove(folder)?
                }
                Ok(_) => break,
                Err(_) => {}
            }
        }
        Ok(())
    }

    pub(crate) fn rename(&mut self, from: &str, to: &str) -> Result<()> {
        if self.tree().exists(to) || paths::is_within(to, from) {
            bail!(
                "{to}: it exists already, or lies inside {from}; move it away or choose another name"
            );
        }
        // A relative link would lead elsewhere from another folder.
        if let Some(target) = self
            .link_target(from)
            .filter(|target| !paths::is_absolute(target))
            && paths::parent(from) != paths::parent(to)
        {
            self.remove(from)?;
            let target = paths::join(paths::parent(from), &target);
            return self.link(to, &paths::relative(paths::parent(to), &target));
        }
        let overlaps = |moves: &BTreeMap<String, String>| {
            paths::ancestors(from).any(|above| moves.contains_key(above))
                || paths::below_in(moves, from).next().is_some()
        };
        if overlaps(&self.arrivals) || overlaps(&self.departures) || !self.base.exists(from) {
            bail!("{from}: it would be moved twice in one change; move one skill at a time");
        }
        self.make_folder(paths::parent(to))?;
        let mut carried: Vec<String> = paths::below_in(&self.changes, from)
            .map(|(path, _)| path.clone())
            .collect();
        carried.push(from.to_owned());
        for old in carried {
            if let (Some(change), Some(new)) =
                (self.changes.remove(&old), paths::rebase(&old, from, to))
            {
                self.changes.insert(new, change);
            }
        }
        self.arrivals.insert(to.to_owned(), from.to_owned());
        self.departures.insert(from.to_owned(), to.to_owned());
        Ok(())
    }

    /// Adds the changes to files that were planned over another view of this tree. A file that
    /// is different here is left alone.
    pub(crate) fn add_steps(&mut self, steps: &[Step]) -> Result<()> {
        for step in steps.iter().filter(|step| !step.is_folder()) {
            let Step::Put {
                path,
                before,
                after,
            } = step
            else {
                continue;
            };

            let current = self.content_at(path)?;
            if current.matches(before) {
                self.put(path, current, after.clone())?;
            }
        }
        Ok(())
    }

    /// In the order of writing: folders that moves need, moves, new content, removals.
    pub(crate) fn into_steps(self) -> Vec<Step> {
        let (mut first, mut later, mut removals) = (Vec::new(), Vec::new(), Vec::new());
        for (path, Change { before, after }) in self.changes {
            let is_moved = paths::ancestors(&path).any(|above| self.arrivals.contains_key(above));
            let phase = match after {
                Content::Absent => &mut removals,
                Content::Folder if !is_moved => &mut first,
                _ => &mut later,
            };
            phase.push(Step::Put {
                path,
                before,
                after,
            });
        }
        let moves = self
            .arrivals
            .into_iter()
            .map(|(to, from)| Step::Move { from, to });
        first
            .into_iter()
            .chain(moves)
            .chain(later)
            .chain(removals.into_iter().rev())
            .collect()
    }

    pub(super) fn put(&mut self, path: &str, current: Content, after: Content) -> Result<()> {
        self.check_unchanged(path)?;

        if after != Content::Absent && current == Content::Absent {
            self.make_folder(paths::parent(path))?;
        }
        let was = self
            .changes
            .get(path)
            .map_or(&current, |change| &change.before);
        if ![was, &after].contains(&&Content::Absent)
            && (*was == Content::Folder) != (after == Content::Folder)
        {
            bail!(
                "{path}: a file can't turn into a folder or back in one change; move it away first"
            );
        }
        let before = self
            .changes
            .remove(path)
            .map_or(current, |change| change.before);
        if before != after {
            self.changes
                .insert(path.to_owned(), Change { before, after });
        }
        Ok(())
    }

    fn check_unchanged(&self, path: &str) -> Result<()> {
        if self.changed_between_reads(path) {
            self.overtaken.get_or_init(|| path.to_owned());
            bail!("{path}: something else changed it just now; run the command again");
        }
        Ok(())
    }

    pub(super) fn content_at(&self, path: &str) -> Result<Content> {
        content(self, path, false)
    }

    fn file_at(&self, path: &str) -> Result<Content> {
        match content(self, path, true)? {
            Content::Folder => Err(Unreadable::NotAFile.at(path)),
            other => Ok(other),
        }
    }
}

/// What is at `path` now. With `follow`, a link stands for its target.
pub(super) fn content(tree: &dyn Tree, path: &str, follow: bool) -> Result<Content> {
    if let Some(target) = tree.link_target(path).filter(|_| !follow) {
        return Ok(Content::Link(target));
    }
    match tree.meta(path).map_err(Unreadable::from) {
        Err(Unreadable::Absent) => Ok(Content::Absent),
        Err(cause) => Err(cause.at(path)),
        Ok(meta) if meta.kind == FileKind::Folder => Ok(Content::Folder),
        Ok(meta) => match tree.read_as(path, meta, LARGEST_KEPT) {
            Ok(bytes) => Ok(Content::File {
                bytes,
                mode: meta.mode,
            }),
            Err(Unreadable::NotAFile | Unreadable::TooLarge { .. }) => Err(anyhow!(
                "{path}: only regular files up to 256 MiB can be kept for undo; move it away first"
            )),
            Err(cause) => Err(cause.at(path)),
        },
    }
}
