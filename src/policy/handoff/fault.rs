//! What can be wrong with a handoff, and how to say it.

use std::fmt;

use serde::{Serialize, Serializer};

use super::part::HandoffPart;

/// One thing to correct. In JSON it is its message.
#[derive(Debug)]
pub(crate) enum HandoffFault {
    Blank,
    InvalidJson(serde_json::Error),
    Missing(HandoffPart),
    Empty(HandoffPart),
    TooManyItems { part: HandoffPart, items: usize },
    TooManyNames(HandoffPart),
    GitUnanswered,
    TooManyLines { lines: usize, most: usize },
    OverBudget { tokens: usize, budget: usize },
}

impl fmt::Display for HandoffFault {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Blank => write!(out, "it is empty; write the brief first"),
            Self::InvalidJson(error) => write!(out, "it is not valid JSON ({error}); correct it"),
            Self::Missing(part) => write!(
                out,
                "`{}` is missing; add it, if only to say \"none\"",
                part.name()
            ),
            Self::Empty(part) => write!(
                out,
                "`{}` is empty; fill it in, if only with \"none\"",
                part.name()
            ),
            Self::TooManyItems { part, items } => write!(
                out,
                "`{}` has {items} items; keep {}",
                part.name(),
                part.most_items()
            ),
            Self::TooManyNames(part) => write!(
                out,
                "`{}` names too many; keep {}",
                part.name(),
                part.most_items()
            ),
            Self::GitUnanswered => write!(
                out,
                "`git` must say both `Commit:` and `Push:`, each yes, no or not performed"
            ),
            Self::TooManyLines { lines, most } => write!(out, "it has {lines} lines; keep {most}"),
            Self::OverBudget { tokens, budget } => write!(
                out,
                "it takes about {tokens} tokens, over the budget of {budget}; shorten it"
            ),
        }
    }
}

impl Serialize for HandoffFault {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
