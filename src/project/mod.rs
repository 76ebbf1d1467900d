//! Reading a project: from the disk, from git's index, or as a plan would leave it.

pub(crate) mod activity;
pub(crate) mod backup;
pub(crate) mod cache;
pub(crate) mod case_clash;
pub(crate) mod chain;
pub(crate) mod checkout;
pub(crate) mod conversation;
pub(crate) mod disk;
mod documents;
pub(crate) mod exclude;
pub(crate) mod local;
pub(crate) mod lookup;
pub(crate) mod namespaces;
pub(crate) mod nested;
pub(crate) mod owner;
mod personas;
pub(crate) mod read_log;
pub(crate) mod removal;
pub(crate) mod root;
pub(crate) mod scan;
pub(crate) mod snapshot;
pub(crate) mod sparse;
pub(crate) mod staged;
pub(crate) mod tree;
pub(crate) mod usage;
mod walk;
pub(crate) mod worktree;
