//! The real binary, in scratch folders with a scratch home and real git.

#![allow(clippy::unwrap_used, clippy::disallowed_methods, reason = "tests")]

mod agents;
mod audit;
mod commit;
mod encodings;
mod escapes;
mod faults;
mod framework;
mod guard;
mod import;
mod index;
mod index_crowded;
mod index_steps;
mod keeping;
mod library;
mod lint;
mod logging;
mod manual;
mod memory;
mod misreading;
mod packs;
mod personas;
mod policy;
mod prose;
mod quests;
mod records;
mod regions;
mod released;
mod renumbering;
mod repository;
mod rules;
mod scaffold;
mod scratch;
mod sources;
mod status;
mod systems;
mod team;
mod undo;
mod unreadable;
mod verify;
mod writers;
