//! The result of a scan for skills.

use serde::{Deserialize, Serialize};

use super::cache;
use crate::model::skill::Skill;
use crate::model::skill_file::Skipped;

/// What lies in one root of skills. `skills` and `skipped` are sorted by path.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Scan {
    pub skills: Vec<Skill>,
    pub skipped: Vec<Skipped>,
    /// Markdown files other than skills. A SKILL.md among them is a sample or a template.
    pub documents: Vec<String>,
}

impl Scan {
    /// Changes whenever a skill's path or text does.
    pub(crate) fn fingerprint(&self) -> u64 {
        let skills: Vec<_> = self
            .skills
            .iter()
            .map(|skill| (&skill.path, skill.hash))
            .collect();

        cache::key_of(&skills)
    }
}
