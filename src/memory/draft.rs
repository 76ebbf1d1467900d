//! An entry before it is written.

use serde::{Deserialize, Serialize};

use crate::model::entry::{Field, MemoryEntry};

/// An entry that has no number yet.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Draft {
    pub category: String,
    pub trigger: String,
    pub content: String,
    pub reason: String,
    /// The id of an entry that this one replaces.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub supersedes: Option<String>,
}

impl Draft {
    /// A copy whose empty fields are filled from `old`.
    pub(super) fn inheriting_from(&self, old: &MemoryEntry) -> Self {
        let mut draft = self.clone();

        for (value, field) in [
            (&mut draft.category, Field::Category),
            (&mut draft.trigger, Field::Trigger),
            (&mut draft.content, Field::Content),
            (&mut draft.reason, Field::Reason),
        ] {
            if value.is_empty() {
                old.get(field).clone_into(value);
            }
        }

        draft
    }
}
