//! Running other programs. Each run is logged.

pub(crate) mod foreground;
pub(crate) mod git;
pub(crate) mod limited;
mod logging;
pub(crate) mod parent;
