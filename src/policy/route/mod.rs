//! The skills and the stages that a task calls for.

use anyhow::{Result, bail};
use serde::Serialize;

use super::config::{Policy, Risk};
use super::risk::Assessment;
use crate::model::skill::Layer;
use crate::project::snapshot::Snapshot;
use crate::recall::Recall;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Size {
    /// One skill
    #[value(alias = "1", alias = "small")]
    Trivial = 1,
    /// Three skills
    #[value(alias = "3", alias = "medium")]
    Normal = 3,
    /// Five skills, and a scout
    #[value(alias = "5", alias = "large")]
    Complex = 5,
}

#[derive(Debug, Serialize)]
pub(crate) struct Chosen {
    pub name: String,
    pub path: String,
    pub reason: String,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Stage {
    pub role: &'static str,
    pub effort: String,
    /// Only a stage that implements may write.
    pub writes: bool,
}

/// Those asked for, which may lie outside the profile, then what recall is sure of.
pub(crate) fn skills(
    snapshot: &Snapshot<'_>,
    policy: &Policy,
    task: &str,
    asked: &[String],
    profile: Option<&str>,
    size: Size,
) -> Result<Vec<Chosen>> {
    let (budget, mut chosen) = (size as usize, Vec::<Chosen>::new());
    let catalog = if asked.is_empty() && profile.is_none() {
        Default::default()
    } else {
        snapshot.namespaces()?.catalog
    };
    for skill in asked.iter().map(|name| catalog.find(name)) {
        let skill = skill?;
        if !skill.layer.is_indexed() {
            bail!(
                "`{}` is in {}; restore or release it first",
                skill.name,
                skill.layer.name()
            );
        } else if chosen.iter().all(|it| it.name != skill.name) {
            chosen.push(Chosen {
                name: skill.name.clone(),
                path: skill.path.clone(),
                reason: "asked for".into(),
            });
        }
    }
    if chosen.len() > budget {
        bail!(
            "{} skills are asked for, and this size allows {budget}; drop some, or raise `--size`",
            chosen.len()
        );
    }
    let members = |profile| {
        policy
            .skills_of(profile)?
            .into_iter()
            .map(|name| Ok(&catalog.find(name)?.name))
            .collect::<Result<Vec<_>>>()
    };
    let allowed = profile.map(members).transpose()?;
    for found in Recall::open(snapshot)?.confident(task, 100)? {
        let is_allowed = found.layer != Layer::Archive
            && allowed
                .as_ref()
                .is_none_or(|names| names.contains(&&found.name));
        if is_allowed && chosen.len() < budget && chosen.iter().all(|it| it.name != found.name) {
            chosen.push(Chosen {
                name: found.name,
                path: found.path,
                reason: format!("matches {}", found.words.join(", ")),
            });
        }
    }
    Ok(chosen)
}

/// `review` adds the reviewer that is optional below high risk.
pub(crate) fn stages(
    policy: &Policy,
    assessment: &Assessment,
    size: Size,
    review: bool,
) -> Vec<Stage> {
    let mut roles = match assessment.risk {
        Risk::Critical => vec!["scout", "lead", "critical-reviewer"],
        Risk::High => vec!["scout", "lead", "high-reviewer"],
        Risk::Medium if size == Size::Complex => vec!["scout", "worker"],
        Risk::Medium | Risk::Low => vec!["worker"],
    };
    roles.extend((review && assessment.risk < Risk::High).then_some("medium-reviewer"));
    if assessment.needs_architect {
        roles.insert(usize::from(roles[0] == "scout"), "architect");
    }
    roles.into_iter().map(|role| stage(policy, role)).collect()
}

pub(crate) fn stage(policy: &Policy, role: &'static str) -> Stage {
    let usual = match role {
        "scout" => "low",
        "worker" | "medium-reviewer" => "medium",
        "lead" | "high-reviewer" => "high",
        _ => "xhigh",
    };
    let set = policy.roles.get(role).and_then(|role| role.effort.clone());
    Stage {
        role,
        effort: set.unwrap_or_else(|| usual.to_owned()),
        writes: matches!(role, "worker" | "lead"),
    }
}
