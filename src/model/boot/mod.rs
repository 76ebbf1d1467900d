//! The boot sequence: which files BOOT.md names, and how they are marked when they are delivered.

mod delivery;
mod mention;
mod order;

pub(crate) use self::delivery::{DELIVERED, NAMED, heading, paths_in_headings, quest_preamble};
pub(crate) use self::mention::mentions;
pub(crate) use self::order::{BootStep, DEFAULT_ORDER, PERSONA_MEMORY, steps};
