//! Running other programs. Each run is logged.

pub(crate) mod foreground;
pub(crate) mod git;
mod git_settings;
pub(crate) mod limited;
mod logging;
pub(crate) mod parent;
pub(crate) mod program;
pub(crate) mod remote;
