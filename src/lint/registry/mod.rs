//! The table of rules. `harness explain` and `docs/reference/lint-rules.md` are made from it.
//!
//! A rule is a function in `rules/`, a row in a table here, and a folder in `tests/fixtures/lint/`.

mod skills;
mod tree;

use anyhow::{Result, bail};

pub(super) use self::skills::SKILL_SPEC;
pub(super) use self::tree::{FILE_UNREADABLE, REFERENCE_STALE, RULE_MATCHES_NOTHING};
use super::rule::Rule;
use crate::model::name;

pub(crate) fn all() -> impl Iterator<Item = &'static Rule> {
    tree::RULES.iter().chain(skills::RULES)
}

pub(crate) fn find(id: &str) -> Result<&'static Rule> {
    if let Some(rule) = all().find(|rule| rule.id == id) {
        return Ok(rule);
    }

    let guess = match name::closest(id, ids()) {
        Some(closest) => format!(" (did you mean `{closest}`?)"),
        None => String::new(),
    };
    bail!("there is no rule `{id}`{guess}; `harness explain` lists them all")
}

pub(super) fn ids() -> impl Iterator<Item = &'static str> {
    all().map(|rule| rule.id)
}
