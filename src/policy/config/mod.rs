//! `Agent/policy.toml`

use anyhow::{Context, Result, bail, ensure};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::model::layout::POLICY;
use crate::model::toml_file::Table;
use crate::project::tree::Tree;

/// A team's policy. Unknown keys are errors, since a misspelled one could switch a check off.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Policy {
    /// The on-disk format of this file.
    #[serde(alias = "version")]
    format: Option<u32>,
    pub checks: Vec<Check>,
    /// Categories that need no check here, each with the reason.
    pub not_applicable: Table<String>,
    /// Rules that raise the risk, besides the built-in ones.
    pub risk: Vec<RiskRule>,
    pub profiles: Table<Profile>,
    pub roles: Table<Role>,
}

#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    JsonSchema,
    clap::ValueEnum,
)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Risk {
    #[default]
    #[serde(alias = "LOW")]
    Low,
    #[serde(alias = "MEDIUM")]
    Medium,
    #[serde(alias = "HIGH")]
    High,
    #[serde(alias = "CRITICAL")]
    Critical,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Check {
    pub id: String,
    /// The program and its arguments. No shell is involved.
    pub argv: Vec<String>,
    /// Of focused, lint, types, unit, integration, security and rollback.
    pub covers: Vec<String>,
    /// It is skipped below this risk.
    #[serde(default)]
    pub min_risk: Risk,
    /// Seconds, from 1 to 3600. By default 300.
    pub timeout: Option<u64>,
    /// It is skipped unless the project has one of these: rust, node, python, go, java.
    #[serde(default)]
    pub stacks: Vec<String>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct RiskRule {
    pub level: Risk,
    /// Globs of changed paths.
    #[serde(default)]
    pub paths: Vec<String>,
    /// Whole words or phrases in the task. A final `*` matches any ending.
    #[serde(default)]
    pub words: Vec<String>,
    pub reason: Option<String>,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Profile {
    /// What the profile is for.
    description: String,
    pub skills: Vec<String>,
    /// Other profiles whose skills belong to this one too.
    pub include: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Role {
    /// claude, codex, gemini or opencode.
    pub client: String,
    /// By default, the client's own.
    pub model: Option<String>,
    /// low, medium, high or xhigh. By default, the stage's own.
    pub effort: Option<String>,
}

pub(crate) const ROLES: [&str; 7] = [
    "scout",
    "worker",
    "lead",
    "architect",
    "medium-reviewer",
    "high-reviewer",
    "critical-reviewer",
];
const EFFORTS: [&str; 5] = ["minimal", "low", "medium", "high", "xhigh"];

impl Risk {
    pub(crate) fn name(self) -> &'static str {
        ["low", "medium", "high", "critical"][self as usize]
    }
}

impl Policy {
    /// Without the file, the policy is empty.
    pub(crate) fn load(tree: &dyn Tree) -> Result<Self> {
        let policy: Self = tree.toml(POLICY)?.unwrap_or_default();
        policy.validate().context(POLICY)?;
        Ok(policy)
    }

    /// The skills of a profile and of those that it includes.
    pub(crate) fn skills_of(&self, profile: &str) -> Result<Vec<&str>> {
        let (mut skills, mut done) = (Vec::new(), Vec::new());
        self.gather(profile, &mut Vec::new(), &mut done, &mut skills)?;
        Ok(skills)
    }

    fn gather<'p>(
        &'p self,
        name: &str,
        path: &mut Vec<&'p str>,
        done: &mut Vec<&'p str>,
        skills: &mut Vec<&'p str>,
    ) -> Result<()> {
        let (name, profile) = self.profiles.get_key_value(name).with_context(|| {
            format!("there is no profile `{name}`; add `[profiles.{name}]` to {POLICY}")
        })?;
        if path.contains(&name.as_str()) || path.len() > 64 {
            bail!(
                "the profiles include each other in a cycle, {} -> {name}; break it",
                path.join(" -> ")
            );
        } else if !done.contains(&name.as_str()) {
            skills.extend(profile.skills.iter().map(String::as_str));
            path.push(name);
            profile
                .include
                .iter()
                .try_for_each(|other| self.gather(other, path, done, skills))?;
            done.extend(path.pop());
        }
        Ok(())
    }

    fn validate(&self) -> Result<()> {
        for (
            at,
            Check {
                id, argv, timeout, ..
            },
        ) in self.checks.iter().enumerate()
        {
            let is_taken = self.checks[..at].iter().any(|other| other.id == *id);
            ensure!(
                !is_taken && !id.trim().is_empty(),
                "the check id `{id}` is blank or taken; choose another"
            );
            ensure!(
                argv.first().is_some_and(|program| !program.is_empty()),
                "the check `{id}` has no program; fill in `argv`"
            );
            ensure!(
                timeout.is_none_or(|it| (1..=3600).contains(&it)),
                "the timeout of `{id}` is out of range; give 1 to 3600 seconds"
            );
        }
        for (category, reason) in &self.not_applicable {
            ensure!(
                !reason.trim().is_empty(),
                "`{category}` is waived without a reason; say why it does not apply"
            );
        }
        for (name, role) in &self.roles {
            ensure!(
                ROLES.contains(&name.as_str()),
                "there is no role `{name}`; use {}",
                ROLES.join(", ")
            );
            if let Some(effort) = role
                .effort
                .as_deref()
                .filter(|effort| !EFFORTS.contains(effort))
            {
                bail!(
                    "the effort `{effort}` of `{name}` is never chosen; use {}",
                    EFFORTS.join(", ")
                );
            }
        }
        self.profiles
            .keys()
            .try_for_each(|name| self.skills_of(name).map(drop))
    }
}
