//! What a stage is told.

use crate::model::words::Language;
use crate::policy::route::Route;
use crate::project::policy::{Risk, Role};
use crate::text::prose;

const MOST_PATHS_LISTED: usize = 40;

/// What the prompts of all the stages of one task share.
pub(super) struct Briefing<'a> {
    task: &'a str,
    risk: Risk,
    skills: String,
    changed: String,
    language: Language,
}

impl<'a> Briefing<'a> {
    pub(super) fn new(task: &'a str, route: &Route, language: Language) -> Self {
        Self {
            task,
            risk: route.assessment.risk,
            skills: list(route.skills.iter().map(|skill| &skill.path)),
            changed: list(route.changed.iter()),
            language,
        }
    }

    pub(super) fn prompt(&self, role: Role) -> String {
        let values = [
            ("duty", self.language.word(duty_key(role))),
            ("task", self.task),
            ("risk", self.risk.name()),
            ("skills", &self.skills),
            ("changed", &self.changed),
        ];

        let prompt = self.language.format("stage-prompt", &values);
        prompt.trim_end().to_owned()
    }
}

/// The key of the text that tells a role what to do.
fn duty_key(role: Role) -> &'static str {
    match role {
        Role::Scout => "duty-scout",
        Role::Architect => "duty-architect",
        Role::Worker | Role::Lead => "duty-worker",
        Role::MediumReviewer | Role::HighReviewer | Role::CriticalReviewer => "duty-reviewer",
    }
}

fn list<'p>(paths: impl Iterator<Item = &'p String>) -> String {
    let paths: Vec<&String> = paths.collect();
    if paths.is_empty() {
        return "-".to_owned();
    }

    prose::short_list(&paths, MOST_PATHS_LISTED)
}
