//! The smallest changes. Each can be checked, repeated and reversed.

use serde::{Deserialize, Serialize};

pub(crate) const PLAIN: u32 = 0o644;
pub(crate) const EXECUTABLE: u32 = 0o755;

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

impl Content {
    pub(crate) fn bytes(&self) -> Option<&[u8]> {
        match self {
            Self::File { bytes, .. } => Some(bytes),
            _ => None,
        }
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

    pub(crate) fn action(&self) -> &'static str {
        match self {
            Self::Move { .. } => "move",
            Self::Put {
                before: Content::Absent,
                ..
            } => "create",
            Self::Put {
                after: Content::Absent,
                ..
            } => "remove",
            Self::Put { .. } => "update",
        }
    }

    pub(crate) fn is_folder(&self) -> bool {
        matches!(self, Self::Put { before, after, .. } if [before, after].contains(&&Content::Folder))
    }
}
