//! A user-level file whose text stands in for a client's built-in identity.
//!
//! Such a client writes its identity there when it finds no file. Were we to make the file first,
//! the agent would know of itself only what our pointer says.

use std::sync::LazyLock;

use anyhow::Result;
use regex_lite::Regex;

use crate::text::region::Region;

/// The lines that send a client to the user's rules for all projects.
pub(super) const POINTER: Region = Region::markdown("policy");

/// Installers have seeded the file with a title and a comment, which the client later replaces.
static SCAFFOLDING: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?s)\A\s*#[^\n]*\s*<!--.*?-->").expect("the pattern is valid"));

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Identity {
    /// The file is missing or says nothing.
    BuiltIn,
    ReplacedByPointer,
    WithoutPointer,
    WithPointer,
}

pub(super) fn of(text: &str) -> Result<Identity> {
    let pointer = POINTER.find(text)?.map(|extent| extent.outer);

    let mut rest = text.to_owned();
    rest.replace_range(pointer.clone().unwrap_or_default(), "");
    let says_something = !SCAFFOLDING.replace_all(&rest, "").trim().is_empty();

    Ok(match (says_something, pointer.is_some()) {
        (false, false) => Identity::BuiltIn,
        (false, true) => Identity::ReplacedByPointer,
        (true, false) => Identity::WithoutPointer,
        (true, true) => Identity::WithPointer,
    })
}
