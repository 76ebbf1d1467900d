//! The tree over time: upgrades, skills from elsewhere, checking packs, and leaving.

pub(crate) mod author;
pub(crate) mod copies;
pub(crate) mod import;
mod three_way;
pub(crate) mod uninstall;
pub(crate) mod upgrade;

pub(crate) use self::three_way::MergeReport;
