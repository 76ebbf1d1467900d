//! The life of a skill: its layer, its idleness and its worth. Nothing here deletes one.

mod folders;
pub(crate) mod history;
pub(crate) mod moves;
pub(crate) mod outcome;
pub(crate) mod report;
mod score;
mod similarity;
mod tags;
pub(crate) mod tidy;
