//! Turning a program's arguments into actions on absolute paths.

use super::action::{CallAction, Observer, WriteKind};
use super::argument::{Argument, or_working_folder};
use super::walk::FolderWalk;
use crate::model::file_edit::{FileEdit, Replaced};
use crate::text::path_style::PathStyle;
use crate::text::paths;

/// Tells the observer of what is done from one working folder.
///
/// A file that can't be placed is passed over. A folder that can't be placed is
/// [`CallAction::Unclear`], since any folder may be the one that is listed.
pub(super) struct Recorder<'r> {
    observer: &'r mut dyn Observer,
    style: PathStyle,
    /// `None` if it is unknown, as after `cd "$X"`.
    cwd: Option<&'r str>,
}

/// Whether output takes the place of what a file holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum OutputMode {
    Overwrite,
    Append,
}

impl<'r> Recorder<'r> {
    pub(super) fn new(
        observer: &'r mut dyn Observer,
        style: PathStyle,
        cwd: Option<&'r str>,
    ) -> Self {
        Self {
            observer,
            style,
            cwd,
        }
    }

    pub(super) fn cwd(&self) -> Option<&'r str> {
        self.cwd
    }

    /// A recorder for the same observer and another working folder.
    pub(super) fn in_folder<'f>(&'f mut self, cwd: Option<&'f str>) -> Recorder<'f> {
        Recorder::new(self.observer, self.style, cwd)
    }

    pub(super) fn record(&mut self, action: CallAction<'_>) {
        self.observer.observe(action);
    }

    pub(super) fn record_read(&mut self, file: &Argument) {
        if let Some(file) = self.locate(file) {
            self.record(CallAction::Reads(&file));
        }
    }

    pub(super) fn record_partial_read(&mut self, file: &Argument, lines: usize) {
        if let Some(file) = self.locate(file) {
            self.record(CallAction::ReadsLines { file: &file, lines });
        }
    }

    pub(super) fn record_use(&mut self, file: &Argument) {
        if let Some(file) = self.locate(file) {
            self.record(CallAction::Uses(&file));
        }
    }

    /// A write that only a file can take, so it passes over a folder.
    pub(super) fn record_write(&mut self, files: &Argument, kind: WriteKind) {
        for file in self.paths_to_change(files) {
            let is_replaced_link = kind != WriteKind::Text && self.observer.is_link(&file);
            if is_replaced_link || !self.observer.is_folder(&file) {
                self.record(CallAction::Writes { file: &file, kind });
            }
        }
    }

    /// The removal of files, and of folders with all that is in them.
    pub(super) fn record_removal(&mut self, target: &Argument) {
        for path in self.paths_to_change(target) {
            self.record_entry(&path);
            if !self.observer.is_link(&path) {
                self.record_sweep(&path, "*");
            }
        }
    }

    pub(super) fn record_entry(&mut self, path: &str) {
        self.record(CallAction::Writes {
            file: path,
            kind: WriteKind::Entry,
        });
    }

    pub(super) fn record_sweep(&mut self, folder: &str, names: &str) {
        self.record(CallAction::Sweeps { folder, names });
    }

    pub(super) fn record_edit(&mut self, target: &Argument, edit: &FileEdit) {
        let Some(file) = self.locate(target) else {
            return;
        };

        if edit.replaced == Replaced::Removed {
            self.record_removal(target);
        } else {
            self.record(CallAction::Writes {
                file: &file,
                kind: WriteKind::Text,
            });
        }
        self.record(CallAction::Edits { file: &file, edit });
    }

    /// Text that a command sends to a file, if we know it.
    pub(super) fn record_output(&mut self, file: &Argument, text: Option<&str>, mode: OutputMode) {
        match (file, text, mode) {
            (Argument::Text(path), Some(text), OutputMode::Overwrite) => {
                self.record_edit(file, &FileEdit::whole(path, text));
            }
            (Argument::Text(path), Some(text), OutputMode::Append) => {
                self.record_edit(file, &FileEdit::part(path, "", text));
            }
            _ => self.record_write(file, WriteKind::Text),
        }
    }

    /// The absolute paths that a word stands for. As in a shell, a pattern that matches nothing
    /// stands for itself.
    pub(super) fn paths_of(&mut self, word: &Argument) -> Vec<String> {
        let Some(path) = self.locate(word) else {
            return Vec::new();
        };
        let Argument::Glob(written) = word else {
            return vec![path];
        };

        let pattern = path.replace("/**/", "/");
        let mut matches = self.observer.matches(&pattern);
        if written.ends_with('/') {
            matches.retain(|path| self.observer.is_folder(path));
        } else if matches.is_empty() {
            matches.push(pattern);
        }
        matches
    }

    /// What is in a folder, hidden or not.
    pub(super) fn entries_of(&mut self, folder: &str) -> Vec<String> {
        let mut entries = self.observer.matches(&paths::child(folder, "*"));
        entries.extend(self.observer.matches(&paths::child(folder, ".*")));
        entries
    }

    pub(super) fn is_folder(&self, path: &str) -> bool {
        self.observer.is_folder(path)
    }

    /// Matches at any depth are not looked for, since that takes a walk. They are told as a sweep.
    fn paths_to_change(&mut self, word: &Argument) -> Vec<String> {
        if let Argument::Glob(_) = word
            && let Some(pattern) = self.locate(word)
            && let Some((folder, names)) = pattern.split_once("/**/")
        {
            self.record_sweep(folder, names);
        }
        self.paths_of(word)
    }

    /// A search of a file, or of everything below a folder.
    pub(super) fn record_search(&mut self, target: &Argument, walk: &FolderWalk) {
        self.record_use(target);
        self.record_walk(target, walk);
    }

    pub(super) fn record_walk(&mut self, target: &Argument, walk: &FolderWalk) {
        let Some(path) = self.locate(target) else {
            self.record(CallAction::Unclear);
            return;
        };
        if walk.depth == 0 {
            return;
        }

        // No option leaves out a folder that the shell has put among the operands, so of a walk
        // through a pattern's matches only the depth counts.
        self.record(match target {
            Argument::Glob(_) => CallAction::WalksMatches {
                pattern: &path,
                depth: walk.depth,
            },
            _ => CallAction::Walks { path: &path, walk },
        });
    }

    /// Searches each operand, or the working folder if there is none.
    pub(super) fn record_searches(&mut self, operands: &[Argument], walk: &FolderWalk) {
        for target in or_working_folder(operands).iter() {
            self.record_search(target, walk);
        }
    }

    /// Walks each operand, or the working folder if there is none.
    pub(super) fn record_walks(&mut self, operands: &[Argument], walk: &FolderWalk) {
        for target in or_working_folder(operands).iter() {
            self.record_walk(target, walk);
        }
    }

    pub(super) fn record_expansion(&mut self, pattern: &str) {
        match self.style.resolve(self.cwd, pattern) {
            Some(pattern) => self.record(CallAction::ExpandsPattern(&pattern)),
            None => self.record(CallAction::Unclear),
        }
    }

    /// Whether `target` means a symbolic link itself, and not what is in the folder behind it.
    pub(super) fn is_link(&self, target: &Argument) -> bool {
        !target.names_contents()
            && self
                .locate(target)
                .is_some_and(|path| self.observer.is_link(&path))
    }

    pub(super) fn locate(&self, argument: &Argument) -> Option<String> {
        self.style.resolve(self.cwd, argument.text()?)
    }
}
