//! What a call does, as far as that concerns the project and its harness.

use crate::model::file_edit::FileEdit;
use crate::model::layout;
use crate::text::case::Case;
use crate::text::paths;

/// One thing that a call does. Paths are relative to the project's root.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Effect {
    /// It is aimed at listing this folder of the harness.
    Lists(String),
    /// A wider walk passes through `Agent/`.
    PassesThrough {
        /// The option that would leave `Agent/` out, if the program has one.
        skip_option: Option<&'static str>,
    },
    /// It may list something, but we can't tell what.
    Unclear,
    /// Shows a file to the agent.
    Reads(String),
    /// Uses a file without showing it whole: a search in it, a copy, a run.
    Uses(String),
    Writes(String),
    /// Follows a write that puts no text at its path: a removal, a folder, a link, an empty file.
    Textless(String),
    /// Changes what lies at any depth below a folder, as far as its name matches `names`.
    Sweeps {
        folder: String,
        names: String,
    },
    /// Follows a write whose text is known.
    Edits(FileEdit),
    /// Starts a program. Arguments that can't be known are empty.
    Runs {
        program: String,
        arguments: Vec<String>,
        /// Of the program's name.
        case: Case,
    },
    /// It may be a misreading, as after a syntax error, so no call is refused for it.
    InDoubt(Box<Effect>),
    /// Looks for a file of a lent tree in the worktree, where it is not.
    Misses(String),
    /// Writes a file of a lent tree into the worktree, where nothing would read or keep it.
    Strays(String),
    /// Runs `harness boot`.
    Boots,
    /// Runs a program that does more than look around.
    Works,
}

impl Effect {
    /// For where it is safer to take a doubtful effect as real.
    pub(crate) fn doubted_or_not(&self) -> &Self {
        match self {
            Self::InDoubt(effect) => effect,
            certain => certain,
        }
    }

    pub(super) fn names_something_outside_harness(&self) -> bool {
        match self {
            Self::Reads(path) | Self::Uses(path) | Self::Writes(path) => {
                !paths::is_within(path, layout::AGENT)
            }
            Self::Runs { .. } | Self::InDoubt(_) => true,
            _ => self.is_change(),
        }
    }

    pub(crate) fn is_change(&self) -> bool {
        matches!(
            self,
            Self::Writes(_) | Self::Textless(_) | Self::Sweeps { .. } | Self::Edits(_)
        )
    }

    pub(super) fn doubt(&mut self) {
        *self = Self::InDoubt(Box::new(std::mem::replace(self, Self::Unclear)));
    }
}
