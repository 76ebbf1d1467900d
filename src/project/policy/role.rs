//! The roles in a task, and whom the policy gives them to.

use anyhow::{Result, bail};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The job of one stage of a task.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Role {
    Scout,
    Worker,
    Lead,
    Architect,
    MediumReviewer,
    HighReviewer,
    CriticalReviewer,
}

/// How hard a model is asked to reason.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Effort {
    Minimal,
    Low,
    Medium,
    High,
    XHigh,
}

/// The client and the model that play a role.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename = "Role", expecting = "struct Role")]
pub(crate) struct RoleSettings {
    /// claude, codex, gemini or opencode.
    pub client: String,
    /// By default, the client's own.
    pub model: Option<String>,
    /// low, medium, high or xhigh. By default, the stage's own.
    effort: Option<String>,
}

impl Role {
    pub(crate) const ALL: [Self; 7] = [
        Self::Scout,
        Self::Worker,
        Self::Lead,
        Self::Architect,
        Self::MediumReviewer,
        Self::HighReviewer,
        Self::CriticalReviewer,
    ];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Scout => "scout",
            Self::Worker => "worker",
            Self::Lead => "lead",
            Self::Architect => "architect",
            Self::MediumReviewer => "medium-reviewer",
            Self::HighReviewer => "high-reviewer",
            Self::CriticalReviewer => "critical-reviewer",
        }
    }

    pub(crate) fn default_effort(self) -> Effort {
        match self {
            Self::Scout => Effort::Low,
            Self::Worker | Self::MediumReviewer => Effort::Medium,
            Self::Lead | Self::HighReviewer => Effort::High,
            Self::Architect | Self::CriticalReviewer => Effort::XHigh,
        }
    }

    /// Only a role that implements may write.
    pub(crate) fn may_write(self) -> bool {
        matches!(self, Self::Worker | Self::Lead)
    }

    pub(crate) fn is_reviewer(self) -> bool {
        matches!(
            self,
            Self::MediumReviewer | Self::HighReviewer | Self::CriticalReviewer
        )
    }

    /// The names of `roles`, for a message.
    pub(crate) fn list(roles: impl IntoIterator<Item = Self>) -> String {
        let names: Vec<&str> = roles.into_iter().map(Self::name).collect();

        names.join(", ")
    }
}

impl Effort {
    const ALL: [Self; 5] = [
        Self::Minimal,
        Self::Low,
        Self::Medium,
        Self::High,
        Self::XHigh,
    ];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Minimal => "minimal",
            Self::Low => "low",
            Self::Medium => "medium",
            Self::High => "high",
            Self::XHigh => "xhigh",
        }
    }
}

impl RoleSettings {
    /// The effort, if the policy sets one.
    pub(crate) fn effort(&self) -> Option<Effort> {
        let written = self.effort.as_deref()?;

        Effort::ALL
            .into_iter()
            .find(|effort| effort.name() == written)
    }

    /// `name` is the key that these settings have under `[roles]`.
    pub(super) fn validate(&self, name: &str) -> Result<()> {
        if !Role::ALL.iter().any(|role| role.name() == name) {
            bail!("there is no role `{name}`; use {}", Role::list(Role::ALL));
        }

        if let Some(written) = &self.effort
            && self.effort().is_none()
        {
            bail!(
                "the effort `{written}` of `{name}` is never chosen; use {}",
                Effort::ALL.map(Effort::name).join(", ")
            );
        }

        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use clap::ValueEnum;

    use super::*;

    #[test]
    fn a_role_has_one_spelling_in_files_flags_and_json() {
        assert_eq!(Role::ALL, Role::value_variants());

        for role in Role::ALL {
            assert_eq!(serde_json::to_value(role).unwrap(), role.name());
            assert_eq!(role.to_possible_value().unwrap().get_name(), role.name());
        }
    }

    #[test]
    fn an_effort_has_one_spelling_in_files_and_json() {
        for effort in Effort::ALL {
            assert_eq!(serde_json::to_value(effort).unwrap(), effort.name());
        }
    }
}
