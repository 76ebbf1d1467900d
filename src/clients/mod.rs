//! One file per client.

pub(crate) mod git;
