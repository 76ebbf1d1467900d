//! The roles in a task, and whom the policy gives them to.

use anyhow::{Result, bail};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::model::access::Access;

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

/// The part of a task that a role belongs to. They come in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Phase {
    Scouting,
    Design,
    Work,
    Review,
}

/// Something that a role is allowed beyond what its job needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Grant {
    /// Running any command, as a reviewer who runs the tests does. A command can change files.
    Commands,
    /// The client's web tools. In Codex, also the network for a stage that can write.
    Web,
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
    /// claude, codex, gemini, opencode, copilot or hermes.
    pub client: String,
    /// By default, the client's own.
    pub model: Option<String>,
    /// low, medium, high or xhigh. By default, the stage's own.
    effort: Option<String>,
    /// What else it may do. Every role reads; the worker and the lead also edit and run commands.
    #[serde(default)]
    allow: Vec<Grant>,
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

    pub(crate) fn phase(self) -> Phase {
        match self {
            Self::Scout => Phase::Scouting,
            Self::Architect => Phase::Design,
            Self::Worker | Self::Lead => Phase::Work,
            Self::MediumReviewer | Self::HighReviewer | Self::CriticalReviewer => Phase::Review,
        }
    }

    /// The least that does its job. A reviewer is handed the diff, so it needs no command.
    pub(crate) fn least_access(self) -> Access {
        let implements = self.phase() == Phase::Work;

        Access {
            edit: implements,
            commands: implements,
            web: false,
        }
    }

    pub(crate) fn is_reviewer(self) -> bool {
        self.phase() == Phase::Review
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

    /// `access`, and what the policy allows besides.
    pub(crate) fn widen(&self, mut access: Access) -> Access {
        for grant in &self.allow {
            match grant {
                Grant::Commands => access.commands = true,
                Grant::Web => access.web = true,
            }
        }

        access
    }

    /// `name` is the key that these settings have under `[roles]`.
    pub(super) fn validate(&self, name: &str) -> Result<()> {
        if !Role::ALL.iter().any(|role| role.name() == name) {
            bail!("there is no role `{name}`; use {}", Role::list(Role::ALL));
        }

        if let Some(model) = &self.model
            && model.starts_with('-')
        {
            bail!("a client would take the model `{model}` of `{name}` for an option; correct it");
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
