//! One function for each rule.

pub(super) mod boot;
pub(super) mod compatibility;
pub(super) mod config;
pub(super) mod conflicts;
pub(super) mod content;
pub(super) mod frontmatter;
pub(super) mod indexes;
pub(super) mod links;
pub(super) mod memory;
pub(super) mod names;
pub(super) mod skill_set;
pub(super) mod traversal;
pub(super) mod unreachable;

use std::ops::Range;

use super::context::SourceFile;
use crate::model::skill_file::SkillFile;
use crate::text::frontmatter as block;

fn source(file: &SkillFile) -> SourceFile<'_> {
    SourceFile {
        path: &file.path,
        text: file.text(),
    }
}

/// Where `key` is set, or else the top of the file.
fn span_of(text: &str, key: &str) -> Range<usize> {
    block::find(text, key).map_or(0..0, |entry| entry.start..entry.end)
}
