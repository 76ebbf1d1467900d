//! Delivering the boot chain, and drawing it.

pub(crate) mod graph;
