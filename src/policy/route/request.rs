//! What the user asks a route for.

use crate::policy::risk::RiskRequest;

/// A task, and the user's wishes for its skills and stages.
#[derive(Clone, Copy)]
pub(crate) struct RouteRequest<'a> {
    pub risk: RiskRequest<'a>,
    /// Skills to load whatever recall finds.
    pub skills: &'a [String],
    /// The profile that recall keeps to.
    pub profile: Option<&'a str>,
    pub size: TaskSize,
    /// Adds the reviewer that is optional below high risk.
    pub wants_review: bool,
    pub wants_architect: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum TaskSize {
    /// One skill
    #[value(alias = "1", alias = "small")]
    Trivial,
    /// Three skills
    #[value(alias = "3", alias = "medium")]
    Normal,
    /// Five skills, and a scout
    #[value(alias = "5", alias = "large")]
    Complex,
}

impl<'a> RouteRequest<'a> {
    pub(crate) fn task(&self) -> &'a str {
        self.risk.task
    }
}

impl TaskSize {
    pub(super) fn most_skills(self) -> usize {
        match self {
            Self::Trivial => 1,
            Self::Normal => 3,
            Self::Complex => 5,
        }
    }
}
