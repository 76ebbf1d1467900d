//! The repairs that a rule can offer.

use crate::text::edit::Edit;

/// A repair that is always safe, so `lint --fix` applies it without asking.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Fix {
    /// Change one part of the diagnostic's file.
    Edit(Edit),
    /// Change several parts of it, which count as one fix.
    Edits(Vec<Edit>),
    /// Save the file as UTF-8 without a byte-order mark.
    SaveAsUtf8,
    /// Rename the file to SKILL.md.
    RenameFile,
    /// Change a skill's name, its folder and the links to it together.
    RenameSkill { old: String, new: String },
    /// Add the pointer to BOOT.md.
    PointToBoot,
    /// Update the indexes.
    Sync,
}
