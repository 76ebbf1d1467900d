//! What a shell command, or another tool call, lists, reads, writes and runs.
//!
//! Nothing is run, and only the observer looks at the disk. [`read_call`] follows the call and tells an
//! [`Observer`] of each [`CallAction`], with absolute paths. Which of them matter is the observer's
//! business.

mod action;
mod argument;
mod bash;
mod call;
mod folders;
mod inline;
mod options;
pub(crate) mod pattern;
mod programs;
mod recorder;
#[cfg(test)]
mod tests;
mod walk;
mod windows;
#[cfg(test)]
mod windows_tests;

pub(crate) use self::action::{CallAction, Checkpoint, Observer, WriteKind};
pub(crate) use self::bash::folder_after;
pub(crate) use self::call::read_call;
pub(crate) use self::folders::KnownFolders;
pub(crate) use self::walk::{FolderWalk, Walker};
