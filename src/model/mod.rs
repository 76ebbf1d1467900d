//! The things that a harness is made of, as plain values.

pub(crate) mod access;
pub(crate) mod boot;
pub(crate) mod catalog;
pub(crate) mod config;
pub(crate) mod entry;
pub(crate) mod environment;
pub(crate) mod event;
pub(crate) mod file_edit;
pub(crate) mod layers;
pub(crate) mod layout;
mod messages;
pub(crate) mod name;
pub(crate) mod persona;
pub(crate) mod quest;
pub(crate) mod reference;
pub(crate) mod repository;
pub(crate) mod rule;
pub(crate) mod sample;
pub(crate) mod skill;
pub(crate) mod skill_file;
pub(crate) mod stand_in;
pub(crate) mod toml_file;
pub(crate) mod usage;
pub(crate) mod words;
