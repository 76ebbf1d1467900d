//! The smallest changes. Each can be checked, repeated and reversed.

use std::fmt;

use serde::{Deserialize, Serialize};

pub(crate) const PLAIN: u32 = 0o644;
pub(crate) const EXECUTABLE: u32 = 0o755;

/// What is at a path.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Content {
    Absent,
    Folder,
    Link(String),
    File {
        /// The journal stores these after its header.
        #[serde(skip)]
        bytes: Vec<u8>,
        mode: u32,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Step {
    Put {
        path: String,
        before: Content,
        after: Content,
    },
    Move {
        from: String,
        to: String,
    },
}

/// What a step does, as the user is told.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum StepAction {
    Create,
    Update,
    Move,
    Remove,
}

/// Whether a symbolic link stands for its target, or for itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Links {
    Follow,
    Keep,
}

impl Content {
    pub(crate) fn bytes(&self) -> Option<&[u8]> {
        match self {
            Self::File { bytes, .. } => Some(bytes),
            _ => None,
        }
    }

    fn is_link(&self) -> bool {
        matches!(self, Self::Link(_))
    }

    /// Equal but for permissions, which the umask decides for a new file.
    pub(crate) fn matches(&self, other: &Self) -> bool {
        self == other || self.bytes().is_some() && self.bytes() == other.bytes()
    }
}

impl Step {
    /// The path that this step leaves changed.
    pub(crate) fn path(&self) -> &str {
        match self {
            Self::Put { path, .. } | Self::Move { to: path, .. } => path,
        }
    }

    pub(crate) fn reversed(&self) -> Self {
        match self.clone() {
            Self::Put {
                path,
                before,
                after,
            } => Self::Put {
                path,
                before: after,
                after: before,
            },
            Self::Move { from, to } => Self::Move { from: to, to: from },
        }
    }

    pub(crate) fn action(&self) -> StepAction {
        match self {
            Self::Move { .. } => StepAction::Move,
            Self::Put { before, .. } if *before == Content::Absent => StepAction::Create,
            Self::Put { after, .. } if *after == Content::Absent => StepAction::Remove,
            Self::Put { .. } => StepAction::Update,
        }
    }

    /// Whether it only makes or removes an empty folder, which nobody needs to hear about.
    pub(crate) fn is_folder(&self) -> bool {
        match self {
            Self::Put { before, after, .. } => {
                *before == Content::Folder || *after == Content::Folder
            }
            Self::Move { .. } => false,
        }
    }

    /// A file is written through its link, unless the step is about the link itself.
    pub(super) fn links(&self) -> Links {
        match self {
            Self::Put { before, after, .. } if !before.is_link() && !after.is_link() => {
                Links::Follow
            }
            _ => Links::Keep,
        }
    }
}

impl fmt::Display for StepAction {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Create => "create",
            Self::Update => "update",
            Self::Move => "move",
            Self::Remove => "remove",
        })
    }
}
