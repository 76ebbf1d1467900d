//! What a stage is told.

use super::excerpt;
use super::results::{EarlierResult, ResultState};
use crate::model::words::Language;
use crate::policy::route::Route;
use crate::project::policy::{Phase, Risk, Role};
use crate::text::{prose, tokens, visible};

const MOST_PATHS_LISTED: usize = 40;
/// A longer diff is handed over as a file.
const MOST_DIFF_TOKENS: usize = 6000;
/// For a client that could not open that file.
const MOST_DIFF_TOKENS_WITHOUT_FILE: usize = 100_000;

/// How a reviewer gets the changes.
pub(super) enum Diff<'a> {
    Inline(&'a str),
    Shortened(String),
    InFile { path: String, text: &'a str },
}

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

    /// It starts with our own words, so that no client takes it for an option or a command.
    pub(super) fn prompt(
        &self,
        role: Role,
        earlier: &[EarlierResult],
        diff: Option<&Diff<'_>>,
    ) -> String {
        let values = [
            ("duty", self.language.word(duty_key(role))),
            ("task", self.task),
            ("risk", self.risk.name()),
            ("skills", &self.skills),
            ("changed", &self.changed),
        ];

        let mut parts = vec![self.language.format("stage-prompt", &values)];
        parts.extend(earlier.iter().map(|result| self.result_part(result)));
        parts.extend(diff.map(|diff| self.diff_part(diff)));
        parts.push(self.language.word("stage-ending").to_owned());

        let paragraphs: Vec<&str> = parts.iter().map(|part| part.trim_end()).collect();
        paragraphs.join("\n\n")
    }

    fn result_part(&self, result: &EarlierResult) -> String {
        let key = match result.state {
            ResultState::Whole => "stage-result",
            ResultState::Shortened => "stage-result-shortened",
            ResultState::Empty | ResultState::Unfinished | ResultState::NotRun => "stage-no-result",
        };

        // Every line is quoted, so that none passes for a line of ours.
        let quoted = format!("> {}", visible::indented(&result.text, "> "));
        let values = [
            ("role", result.role.name()),
            ("path", result.path.as_deref().unwrap_or_default()),
            ("text", &quoted),
        ];
        let part = self.language.format(key, &values);

        match &result.older_commit {
            Some(commit) => {
                let age = self
                    .language
                    .format("stage-result-age", &[("commit", commit)]);
                format!("{part}\n{age}")
            }
            None => part,
        }
    }

    fn diff_part(&self, diff: &Diff<'_>) -> String {
        match diff {
            Diff::Inline(text) => self.diff_in_prompt("stage-diff", text),
            Diff::Shortened(text) => self.diff_in_prompt("stage-diff-shortened", text),
            Diff::InFile { path, .. } => self.language.format("stage-diff-file", &[("path", path)]),
        }
    }

    fn diff_in_prompt(&self, key: &str, diff: &str) -> String {
        let indented = format!("    {}", visible::indented(diff.trim_end(), "    "));

        self.language.format(key, &[("text", &indented)])
    }
}

impl<'a> Diff<'a> {
    /// `file` is where it goes if it is long, for a client that can open it there.
    pub(super) fn new(text: &'a str, file: Option<String>) -> Self {
        let limit = match file {
            Some(_) => MOST_DIFF_TOKENS,
            None => MOST_DIFF_TOKENS_WITHOUT_FILE,
        };
        if tokens::prefix(text, limit).len() == text.len() {
            return Self::Inline(text);
        }

        match file {
            Some(path) => Self::InFile { path, text },
            None => Self::Shortened(excerpt::ends(text, limit)),
        }
    }
}

/// The key of the text that tells a role what to do.
fn duty_key(role: Role) -> &'static str {
    match role.phase() {
        Phase::Scouting => "duty-scout",
        Phase::Design => "duty-architect",
        Phase::Work => "duty-worker",
        Phase::Review => "duty-reviewer",
    }
}

fn list<'p>(paths: impl Iterator<Item = &'p String>) -> String {
    let paths: Vec<&String> = paths.collect();
    if paths.is_empty() {
        return "-".to_owned();
    }

    prose::short_list(&paths, MOST_PATHS_LISTED)
}
