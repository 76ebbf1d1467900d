//! The right skills for a task, out of thousands.

pub(crate) mod evaluate;
mod index;
mod indexing;
mod learned;
mod postings;
mod profile;
pub(crate) mod revive;
mod search;
mod segment;
mod shape;

pub(crate) use self::search::{Breadth, Recall, SkillMatch};
