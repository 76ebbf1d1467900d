//! Running other programs.

pub(crate) mod git;
pub(crate) mod limited;
