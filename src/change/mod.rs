//! Plans, and the only code that writes the user's files.

pub(crate) mod diff;
mod draft;
mod files;
pub(crate) mod journal;
pub(crate) mod overlay;
pub(crate) mod plan;
mod rename;
pub(crate) mod replaced;
pub(crate) mod stage;
pub(crate) mod step;
pub(crate) mod undo;
pub(crate) mod writer;
