//! One finding of `doctor`.

use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Health {
    Fine,
    Caution,
    Broken,
}

/// What was found, and what to do about it.
#[derive(Debug, Serialize)]
pub(crate) struct Diagnosis {
    #[serde(rename = "state")]
    pub health: Health,
    pub message: String,
    pub remedy: Option<String>,
}

impl Diagnosis {
    pub(crate) fn fine(message: impl Into<String>) -> Self {
        Self {
            health: Health::Fine,
            message: message.into(),
            remedy: None,
        }
    }

    pub(crate) fn caution(message: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self {
            health: Health::Caution,
            message: message.into(),
            remedy: Some(remedy.into()),
        }
    }

    pub(crate) fn broken(message: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self {
            health: Health::Broken,
            ..Self::caution(message, remedy)
        }
    }

    /// It has no remedy of its own, because our errors already say what to do.
    pub(crate) fn unreadable(error: &anyhow::Error) -> Self {
        Self {
            health: Health::Broken,
            message: format!("{error:#}"),
            remedy: None,
        }
    }
}
