//! Plans, and the only code that writes the user's files.
//!
//! A command fills a [`plan::Plan`], which reads as the tree would be afterwards. A
//! [`transaction::Transaction`] hands it to the [`writer::Writer`], which saves its steps in the
//! journal and then performs them.

pub(crate) mod diff;
mod draft;
mod files;
pub(crate) mod journal;
mod journal_entry;
mod lock;
mod moves;
mod overlay;
pub(crate) mod plan;
mod regions;
mod rename;
pub(crate) mod replaced;
pub(crate) mod result;
mod rollback;
pub(crate) mod stage;
pub(crate) mod stealth;
pub(crate) mod step;
pub(crate) mod transaction;
pub(crate) mod undo;
pub(crate) mod writer;
