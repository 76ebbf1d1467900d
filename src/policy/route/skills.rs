//! Choosing the skills to load for a task.

use anyhow::{Result, bail};
use serde::Serialize;

use super::request::RouteRequest;
use crate::model::catalog::Catalog;
use crate::model::skill::Layer;
use crate::project::policy::Policy;
use crate::project::snapshot::Snapshot;
use crate::recall::Recall;

/// Far more than any size allows, since the profile may rule out the best matches.
const MOST_CANDIDATES: usize = 100;

/// A skill to load, and why.
#[derive(Debug, Serialize)]
pub(crate) struct ChosenSkill {
    pub name: String,
    pub path: String,
    pub reason: String,
}

/// Those asked for, which may lie outside the profile, then what recall is sure of.
pub(super) fn choose(
    snapshot: &Snapshot<'_>,
    policy: &Policy,
    request: &RouteRequest<'_>,
) -> Result<Vec<ChosenSkill>> {
    // Loading the catalog is slow in a large library, and only names are looked up in it.
    let catalog = if request.skills.is_empty() && request.profile.is_none() {
        Catalog::default()
    } else {
        snapshot.namespaces()?.catalog
    };

    let most = request.size.most_skills();
    let mut chosen = asked_for(&catalog, request.skills, most)?;
    let profile = request
        .profile
        .map(|profile| members_of(&catalog, policy, profile))
        .transpose()?;

    for found in Recall::open(snapshot)?.confident(request.task(), MOST_CANDIDATES)? {
        let is_in_profile = profile
            .as_ref()
            .is_none_or(|members| members.contains(&found.name.as_str()));

        if found.layer == Layer::Archive || !is_in_profile {
            log::debug!(
                "`{}` fits, but is archived or not in the profile",
                found.name
            );
        } else if chosen.len() < most && !is_among(&chosen, &found.name) {
            chosen.push(ChosenSkill {
                name: found.name,
                path: found.path,
                reason: format!("matches {}", found.words.join(", ")),
            });
        }
    }

    for skill in &mut chosen {
        skill.path = snapshot.openable(&skill.path);
    }
    Ok(chosen)
}

fn asked_for(catalog: &Catalog, names: &[String], most: usize) -> Result<Vec<ChosenSkill>> {
    let mut chosen = Vec::new();

    for name in names {
        let skill = catalog.find(name)?;
        if !skill.layer.is_indexed() {
            bail!(
                "`{}` is in {}; restore or release it first",
                skill.name,
                skill.layer.name()
            );
        }

        if !is_among(&chosen, &skill.name) {
            chosen.push(ChosenSkill {
                name: skill.name.clone(),
                path: skill.path.clone(),
                reason: "asked for".to_owned(),
            });
        }
    }

    if chosen.len() > most {
        bail!(
            "{} skills are asked for, and this size allows {most}; drop some, or raise `--size`",
            chosen.len()
        );
    }
    Ok(chosen)
}

/// The names of a profile's skills, as the catalog spells them.
fn members_of<'c>(catalog: &'c Catalog, policy: &Policy, profile: &str) -> Result<Vec<&'c str>> {
    let mut members = Vec::new();

    for name in policy.skills_of(profile)? {
        members.push(catalog.find(name)?.name.as_str());
    }

    Ok(members)
}

fn is_among(chosen: &[ChosenSkill], name: &str) -> bool {
    chosen.iter().any(|skill| skill.name == name)
}
