//! A set of changes, worked out whole before anything is written.
//!
//! Moves happen first. Every other change is filed under the path that it has after them.

use std::collections::{BTreeMap, HashSet};
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result, anyhow, bail};
use serde::Serialize;

use super::step::{Content, EXECUTABLE, Links, PLAIN, Step};
use crate::model::{layout, toml_file};
use crate::project::tree::{FileKind, Tree, Unreadable};
use crate::text::document::Document;
use crate::text::paths;

/// A removed file is kept in the journal, so its size has a limit.
const LARGEST_KEPT: u64 = 256 * layout::MIB;

/// What a command wants to change. It can be read as the tree that it would leave.
#[derive(Clone)]
pub(crate) struct Plan<'a> {
    pub(super) base: &'a dyn Tree,
    /// The old place of each moved file or folder, by its new one.
    pub(super) arrivals: BTreeMap<String, String>,
    /// The new place, by the old one.
    pub(super) departures: BTreeMap<String, String>,
    pub(super) changes: BTreeMap<String, PlannedContent>,
    /// What the user should know about this plan, whether or not it is applied.
    pub notes: Vec<String>,
    /// A file that someone else changed while this was planned. Copies of the plan share it, so
    /// it is known also where the error was caught and the copy dropped.
    overtaken: Arc<OnceLock<String>>,
}

/// What is at one path before the plan, and after it.
#[derive(Clone)]
pub(super) struct PlannedContent {
    pub before: Content,
    pub after: Content,
}

/// The bytes of a file that a plan creates, changes or removes.
pub(crate) struct WrittenFile<'p> {
    pub path: &'p str,
    pub before: Option<&'p [u8]>,
    pub after: Option<&'p [u8]>,
}

impl<'a> Plan<'a> {
    pub(crate) fn new(base: &'a dyn Tree) -> Self {
        Self {
            base,
            arrivals: BTreeMap::new(),
            departures: BTreeMap::new(),
            changes: BTreeMap::new(),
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

    /// Those below `folder`.
    pub(crate) fn written_files(&self, folder: &str) -> impl Iterator<Item = WrittenFile<'_>> {
        paths::below_in(&self.changes, folder)
            .map(|(path, change)| WrittenFile {
                path,
                before: change.before.bytes(),
                after: change.after.bytes(),
            })
            .filter(|file| file.before.is_some() || file.after.is_some())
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

    /// Like [`Self::write`]. An executable file may be run by whoever may read it.
    pub(crate) fn write_file(
        &mut self,
        path: &str,
        bytes: Vec<u8>,
        is_executable: bool,
    ) -> Result<()> {
        let current = self.file_at(path)?;
        let mode = match current {
            Content::File { mode, .. } if is_executable => mode | (mode & 0o444) >> 2,
            Content::File { mode, .. } => mode,
            _ if is_executable => EXECUTABLE,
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
        let current = self.text_file_at(path)?;
        self.check_unchanged(path)?;

        let bytes = current.bytes().unwrap_or_default().to_vec();
        let document = Document::decode(bytes).with_context(|| path.to_owned())?;
        let text = change(&document.text).with_context(|| path.to_owned())?;
        if text == document.text {
            return Ok(());
        }

        let bytes = document.encode(&text).with_context(|| path.to_owned())?;
        let mode = match current {
            Content::File { mode, .. } => mode,
            _ => PLAIN,
        };
        self.put(path, current, Content::File { bytes, mode })
    }

    /// Makes the folders above it too.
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
        let current = self.content_at(path)?;
        self.put(path, current, Content::Link(target.to_owned()))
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
        // Removing the source would remove the new file, which is the same one.
        if self.is_respelling(source, path) {
            return self.rename(source, path);
        }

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

    /// Adds all that `build` plans, or nothing if it fails. It may not move anything.
    pub(crate) fn attempt<T>(
        &mut self,
        build: impl FnOnce(&mut Plan<'_>) -> Result<T>,
    ) -> Result<T> {
        let mut trial = Plan::new(self.tree());
        trial.overtaken = Arc::clone(&self.overtaken);
        let value = build(&mut trial)?;
        debug_assert!(trial.arrivals.is_empty());

        let Plan { changes, notes, .. } = trial;
        for (path, PlannedContent { before, after }) in changes {
            self.put(&path, before, after)?;
        }
        self.notes.extend(notes);
        Ok(value)
    }

    /// In the order of writing: folders that moves need, moves, new content, removals.
    pub(crate) fn into_steps(self) -> Vec<Step> {
        let mut new_folders = Vec::new();
        let mut new_contents = Vec::new();
        let mut removals = Vec::new();

        for (path, PlannedContent { before, after }) in self.changes {
            let is_moved = paths::ancestors(&path).any(|above| self.arrivals.contains_key(above));
            let phase = match after {
                Content::Absent => &mut removals,
                Content::Folder if !is_moved => &mut new_folders,
                _ => &mut new_contents,
            };
            phase.push(Step::Put {
                path,
                before,
                after,
            });
        }

        let mut steps = new_folders;
        steps.extend(
            self.arrivals
                .into_iter()
                .map(|(to, from)| Step::Move { from, to }),
        );
        steps.extend(new_contents);
        // A folder goes after what is in it.
        steps.extend(removals.into_iter().rev());
        steps
    }

    /// Plans `after` for a path that holds `current` at this point of the plan.
    pub(super) fn put(&mut self, path: &str, current: Content, after: Content) -> Result<()> {
        self.check_unchanged(path)?;

        if current == Content::Absent && after != Content::Absent {
            self.make_folder(paths::parent(path))?;
        }

        let earlier = self.changes.get(path);
        if swaps_file_and_folder(earlier.map_or(&current, |change| &change.before), &after) {
            bail!(
                "{path}: a file can't turn into a folder or back in one change; move it away first"
            );
        }

        let before = match self.changes.remove(path) {
            Some(earlier) => earlier.before,
            None => current,
        };
        if before != after {
            self.changes
                .insert(path.to_owned(), PlannedContent { before, after });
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
        content(self, path, Links::Keep)
    }

    /// Like [`Self::file_at`], within the size limit for a text.
    fn text_file_at(&self, path: &str) -> Result<Content> {
        let meta = match self.tree().meta(path).map_err(Unreadable::from) {
            Err(Unreadable::Absent) => return Ok(Content::Absent),
            other => other.map_err(|cause| cause.at(path))?,
        };

        let read = self.tree().read_as(path, meta, layout::size_limit(path));
        let bytes = read.map_err(|cause| cause.at(path))?;
        Ok(Content::File {
            bytes,
            mode: meta.mode,
        })
    }

    fn file_at(&self, path: &str) -> Result<Content> {
        match content(self, path, Links::Follow)? {
            Content::Folder => Err(Unreadable::NotAFile.at(path)),
            other => Ok(other),
        }
    }
}

fn swaps_file_and_folder(before: &Content, after: &Content) -> bool {
    let both_exist = *before != Content::Absent && *after != Content::Absent;
    both_exist && (*before == Content::Folder) != (*after == Content::Folder)
}

/// What is at `path` now.
pub(super) fn content(tree: &dyn Tree, path: &str, links: Links) -> Result<Content> {
    if links == Links::Keep
        && let Some(target) = tree.link_target(path)
    {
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
