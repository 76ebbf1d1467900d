//! What reading a call finds, and who is told of it.

use super::argument::Argument;
use super::walk::FolderWalk;
use crate::model::file_edit::FileEdit;
use crate::text::case::Case;

/// One thing that a call does. Paths and patterns are absolute.
#[derive(Clone, Copy, Debug)]
pub(crate) enum CallAction<'a> {
    /// Shows a file.
    Reads(&'a str),
    /// Shows at most so many lines of a file.
    ReadsLines { file: &'a str, lines: usize },
    /// Uses a file without showing it whole: a search in it, a copy, a run.
    Uses(&'a str),
    /// Creates, changes or removes a file.
    Writes { file: &'a str, kind: WriteKind },
    /// Changes what lies at any depth below a folder, as far as its name matches `names`.
    Sweeps { folder: &'a str, names: &'a str },
    /// Follows a write whose text is known. The edit's own path is as the call has it.
    Edits { file: &'a str, edit: &'a FileEdit },
    /// Starts a program, a function or a built-in. A wrapper and what it wraps each count.
    Runs {
        program: &'a str,
        arguments: &'a [Argument],
        /// Of the program's name.
        case: Case,
    },
    /// Goes through the path, if that is a folder.
    Walks { path: &'a str, walk: &'a FolderWalk },
    /// Goes through each folder that the pattern matches, `depth` levels down.
    WalksMatches { pattern: &'a str, depth: usize },
    /// Lists folders to find what a pattern matches.
    ExpandsPattern(&'a str),
    /// Runs `harness boot`.
    Boots,
    /// Runs a program that does more than look around.
    Works,
    /// It may list something, but we can't tell what.
    Unclear,
}

/// What a write does to its path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum WriteKind {
    /// Puts text into the file, or into the one that a link there leads to.
    Text,
    /// Puts another file in its place, even if it is a link.
    Replacement,
    /// Removes the entry, or makes one without text: a folder, a link or an empty file.
    Entry,
}

/// A position in an observer's own record, from which later actions can be revised.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Checkpoint(pub usize);

/// Is told what a call does, in order, and answers the questions about the disk.
pub(crate) trait Observer {
    fn observe(&mut self, action: CallAction<'_>);

    fn checkpoint(&self) -> Checkpoint;

    /// The actions since `start` may be misreadings, as after a syntax error.
    fn doubt_since(&mut self, start: Checkpoint);

    /// What was read since `start` went to a file, a variable or a filter, and was not shown.
    fn divert_since(&mut self, start: Checkpoint);

    /// The writes since `start` may leave out some of their files.
    fn doubt_writes_since(&mut self, _start: Checkpoint) {}

    /// What was listed or read since `start` is part of a walk that is already told.
    fn forget_looks_since(&mut self, _start: Checkpoint) {}

    /// Whether the absolute path is a symbolic link.
    fn is_link(&self, path: &str) -> bool;

    /// Whether the absolute path leads to a folder.
    fn is_folder(&self, _path: &str) -> bool {
        false
    }

    /// The paths that a shell would put in the place of an absolute pattern.
    fn matches(&mut self, _pattern: &str) -> Vec<String> {
        Vec::new()
    }
}
