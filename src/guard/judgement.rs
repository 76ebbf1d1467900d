//! The verdict on a call's effects.

use std::fmt;

use serde::Serialize;

use super::effect::Effect;
use super::isolation::is_isolated;
use crate::model::config::GuardMode;
use crate::project::tree::Tree;

/// Whether a call lists the harness, from the mildest answer to the gravest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Verdict {
    #[default]
    Allow,
    /// We can't tell what it lists.
    Unknown,
    /// It passes through the harness on a wider walk.
    Incidental,
    /// It is aimed at listing the harness, or it touches an isolated skill.
    Deny,
}

/// A verdict, with what it takes to explain it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Judgement {
    pub verdict: Verdict,
    /// For a denial, the path that the call is aimed at.
    pub path: String,
    /// Whether that path belongs to an isolated skill.
    pub is_isolated: bool,
    /// Whether that path is written in a worktree, though the tree lies in the main checkout.
    pub is_stray: bool,
    /// For an incidental walk, the option that would leave the harness out.
    pub skip_option: Option<&'static str>,
}

impl Judgement {
    /// Whether the call is refused. Isolation holds in every mode.
    pub(crate) fn blocks(&self, mode: GuardMode) -> bool {
        let mode_blocks = match mode {
            GuardMode::Off | GuardMode::Warn => false,
            GuardMode::Deny => self.verdict == Verdict::Deny,
            GuardMode::Strict => self.verdict >= Verdict::Incidental,
        };

        self.is_isolated || mode_blocks
    }

    /// The judgement of the gravest effect. Among equals, the first decides.
    pub(super) fn of(effects: &[Effect], tree: &dyn Tree) -> Self {
        effects
            .iter()
            .rev()
            .map(|effect| Self::of_one(effect, tree))
            .max_by_key(|judgement| (judgement.is_isolated, judgement.verdict))
            .unwrap_or_default()
    }

    fn of_one(effect: &Effect, tree: &dyn Tree) -> Self {
        match effect {
            Effect::Lists(path)
            | Effect::Reads(path)
            | Effect::Uses(path)
            | Effect::Misses(path)
                if is_isolated(tree, path) =>
            {
                Self {
                    is_isolated: true,
                    ..Self::denial(path)
                }
            }
            Effect::Strays(path) => Self {
                is_stray: true,
                ..Self::denial(path)
            },
            Effect::Lists(folder) => Self::denial(folder),
            Effect::PassesThrough { skip_option } => Self {
                verdict: Verdict::Incidental,
                skip_option: *skip_option,
                ..Self::default()
            },
            Effect::Unclear => Self {
                verdict: Verdict::Unknown,
                ..Self::default()
            },
            _ => Self::default(),
        }
    }

    fn denial(path: &str) -> Self {
        Self {
            verdict: Verdict::Deny,
            path: path.to_owned(),
            ..Self::default()
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Allow => "allow",
            Self::Unknown => "unknown",
            Self::Incidental => "incidental",
            Self::Deny => "deny",
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn isolation_blocks_even_if_the_guard_is_off() {
        let listing = Judgement::denial("Agent/skills");
        let isolated = Judgement {
            is_isolated: true,
            ..listing.clone()
        };

        assert!(!listing.blocks(GuardMode::Off));
        assert!(isolated.blocks(GuardMode::Off));
    }

    #[test]
    fn an_unknown_call_passes_even_if_the_guard_is_strict() {
        let unknown = Judgement {
            verdict: Verdict::Unknown,
            ..Judgement::default()
        };

        assert!(!unknown.blocks(GuardMode::Strict));
    }
}
