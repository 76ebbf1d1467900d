//! The right skills for a task, out of thousands.

pub(crate) mod evaluate;
mod index;
mod learned;
mod postings;
mod profile;
pub(crate) mod revive;
mod search;

pub(crate) use self::search::{Breadth, Recall, SkillMatch};
