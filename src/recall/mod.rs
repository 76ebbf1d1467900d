//! The right skills for a task, out of thousands.

mod chinese;
mod confidence;
pub(crate) mod evaluate;
pub(crate) mod explanation;
mod glossary;
mod index;
mod indexing;
mod learned;
mod pasted_error;
mod postings;
mod profile;
mod ranking;
mod remarks;
pub(crate) mod revive;
mod search;
mod segment;
mod shape;
mod shorthand;
mod surroundings;
mod table;

pub(crate) use self::ranking::Reading;
pub(crate) use self::search::{Breadth, Recall, SkillMatch};
pub(crate) use self::surroundings::Surroundings;
