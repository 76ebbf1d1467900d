//! Profiles: named sets of skills, which may include one another.

use anyhow::{Context, Result, bail};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::model::layout::POLICY;
use crate::model::toml_file::Table;

/// A longer chain of includes is treated as a cycle, which bounds the recursion.
const LONGEST_CHAIN: usize = 64;

/// The skills that `--profile` limits recall to.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Profile {
    /// What the profile is for.
    description: String,
    skills: Vec<String>,
    /// Other profiles whose skills belong to this one too.
    include: Vec<String>,
}

/// A depth-first walk through the includes.
struct IncludeWalk<'p> {
    profiles: &'p Table<Profile>,
    /// The profiles that lead to the current one.
    chain: Vec<&'p str>,
    finished: Vec<&'p str>,
    skills: Vec<&'p str>,
}

/// The skills of the profile `name` and of those that it includes.
pub(super) fn skills_of<'p>(profiles: &'p Table<Profile>, name: &str) -> Result<Vec<&'p str>> {
    let mut walk = IncludeWalk {
        profiles,
        chain: Vec::new(),
        finished: Vec::new(),
        skills: Vec::new(),
    };

    walk.visit(name)?;
    Ok(walk.skills)
}

impl IncludeWalk<'_> {
    fn visit(&mut self, name: &str) -> Result<()> {
        let (name, profile) = self.profiles.get_key_value(name).with_context(|| {
            format!("there is no profile `{name}`; add `[profiles.{name}]` to {POLICY}")
        })?;
        let name = name.as_str();

        if self.chain.contains(&name) || self.chain.len() > LONGEST_CHAIN {
            bail!(
                "the profiles include each other in a cycle, {} -> {name}; break it",
                self.chain.join(" -> ")
            );
        }
        if self.finished.contains(&name) {
            return Ok(());
        }

        self.skills
            .extend(profile.skills.iter().map(String::as_str));

        self.chain.push(name);
        for included in &profile.include {
            self.visit(included)?;
        }
        self.chain.pop();

        self.finished.push(name);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn profiles(text: &str) -> Table<Profile> {
        toml::from_str(text).unwrap()
    }

    #[test]
    fn a_profile_that_is_included_twice_counts_once() {
        let profiles = profiles(
            "top.include = ['side', 'base']\nside.include = ['base']\nbase.skills = ['test']",
        );

        assert_eq!(skills_of(&profiles, "top").unwrap(), ["test"]);
    }

    #[test]
    fn a_cycle_is_spelled_out() {
        let profiles = profiles("one.include = ['two']\ntwo.include = ['one']");

        let error = skills_of(&profiles, "one").unwrap_err();

        assert!(error.to_string().contains("one -> two -> one"));
    }
}
