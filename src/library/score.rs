//! The six dimensions of a skill's score, each from 0 to 100, and their weights.

use serde::Serialize;

use crate::model::environment::Environment;
use crate::model::skill_file::SkillFile;
use crate::model::usage::SkillUse;

/// Each of these numbers of uses adds 20 points of activity.
const ACTIVITY_STEPS: [u64; 5] = [1, 3, 10, 20, 50];
/// The frontmatter keys under which skills declare the programs that they need.
const COMMAND_KEYS: [&str; 5] = [
    "commands",
    "prerequisites.commands",
    "requires.bins",
    "openclaw.requires.bins",
    "clawdbot.requires.bins",
];

/// What a skill's score is made of.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Dimensions {
    pub activity: u32,
    pub relationship: u32,
    pub completeness: u32,
    /// `None` until an outcome is recorded, so that an untried skill does not look broken.
    pub robustness: Option<u32>,
    pub adaptability: u32,
    pub uniqueness: u32,
}

/// The `type` in a skill's frontmatter, which decides how the dimensions are weighted.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum SkillType {
    Tool,
    Creative,
    Research,
    Infrastructure,
    #[serde(untagged)]
    Other(String),
}

impl Dimensions {
    /// The weighted average, rounded. A dimension that is not known yet is left out of it.
    pub(super) fn score(&self, skill_type: &SkillType) -> u32 {
        let values = [
            Some(self.activity),
            Some(self.relationship),
            Some(self.completeness),
            self.robustness,
            Some(self.adaptability),
            Some(self.uniqueness),
        ];

        let mut sum = 0;
        let mut total_weight = 0;
        for (value, weight) in values.into_iter().zip(skill_type.weights()) {
            if let Some(value) = value {
                sum += value * weight;
                total_weight += weight;
            }
        }

        (sum + total_weight / 2) / total_weight
    }
}

impl SkillType {
    /// The declared type, else a category that is named like a known type, else a tool.
    pub(super) fn of(file: &SkillFile) -> Self {
        if let Some(declared) = file.listed("type").first() {
            let declared = declared.to_lowercase();
            return Self::known(&declared).unwrap_or(Self::Other(declared));
        }

        file.listed("category")
            .iter()
            .find_map(|category| Self::known(category))
            .unwrap_or(Self::Tool)
    }

    fn known(name: &str) -> Option<Self> {
        match name {
            "tool" => Some(Self::Tool),
            "creative" => Some(Self::Creative),
            "research" => Some(Self::Research),
            "infrastructure" => Some(Self::Infrastructure),
            _ => None,
        }
    }

    /// In the order of the fields of [`Dimensions`].
    fn weights(&self) -> [u32; 6] {
        match self {
            Self::Tool => [30, 15, 15, 25, 10, 5],
            Self::Creative => [15, 10, 20, 15, 10, 30],
            Self::Research => [10, 15, 15, 15, 20, 25],
            Self::Infrastructure => [20, 20, 15, 30, 10, 5],
            Self::Other(_) => [25, 20, 15, 20, 10, 10],
        }
    }
}

/// Steps of 20 by the number of uses, fading by a tenth a day.
pub(super) fn activity(uses: u64, days_since_use: i64) -> u32 {
    let steps = ACTIVITY_STEPS.iter().filter(|step| uses >= **step).count();
    let fading = (-0.1 * days_since_use as f64).exp();

    (steps as f64 * 20.0 * fading).round() as u32
}

/// By the number of skills that lead to this one, and that it leads to.
pub(super) fn relationship(incoming: usize, outgoing: usize) -> u32 {
    ((14 * incoming + 6 * outgoing) as u32).min(100)
}

/// Points for each thing that an agent needs to choose the skill and to follow it.
pub(super) fn completeness(file: &SkillFile, has_other_files: bool) -> u32 {
    let body = file.body();
    let description = file.fields.text("description").unwrap_or_default();
    let has_steps = has_line_starting_with(body, &["1.", "- ", "* "]);
    let has_example = has_other_files || has_line_starting_with(body, &["```"]);

    15 * u32::from(file.declared_name().is_some())
        + 25 * u32::from(description.chars().count() >= 20)
        + 15 * u32::from(!file.triggers().is_empty())
        + 20 * u32::from(prose_length(body) >= 100)
        + 15 * u32::from(has_steps)
        + 10 * u32::from(has_example)
}

/// The success rate: 40% over its whole life, 60% over the last ten outcomes.
pub(super) fn robustness(used: &SkillUse) -> Option<u32> {
    let outcomes = used.successes.saturating_add(used.failures);
    let lifetime = used.successes.saturating_mul(40).checked_div(outcomes)?;

    let recent_successes = used.recent.iter().filter(|succeeded| **succeeded).count();
    let recent = (60 * recent_successes).checked_div(used.recent.len())?;

    Some(lifetime as u32 + recent as u32)
}

/// Half for running on this system, and half for its declared commands being installed.
pub(super) fn adaptability(file: &SkillFile, environment: &Environment) -> u32 {
    let platforms = file.listed("platforms");
    let runs_here = platforms.is_empty() || platforms.iter().any(|name| is_this_platform(name));

    let commands = declared_commands(file);
    let installed = commands
        .iter()
        .filter(|command| environment.has_program(command))
        .count();
    let command_points = (50 * installed).checked_div(commands.len()).unwrap_or(50);

    50 * u32::from(runs_here) + command_points as u32
}

/// How little the skill resembles the most similar other one. `likeness` runs from 0 to 1.
pub(super) fn uniqueness(likeness: f32) -> u32 {
    (100.0 * (1.0 - likeness)).round() as u32
}

fn has_line_starting_with(body: &str, starts: &[&str]) -> bool {
    body.lines()
        .map(str::trim_start)
        .any(|line| starts.iter().any(|start| line.starts_with(start)))
}

/// In bytes, without headings and lines of markup.
fn prose_length(body: &str) -> usize {
    body.lines()
        .filter(|line| !line.starts_with(['#', '<']))
        .map(str::len)
        .sum()
}

fn is_this_platform(name: &str) -> bool {
    name.to_lowercase().replace("darwin", "macos") == std::env::consts::OS
}

fn declared_commands(file: &SkillFile) -> Vec<String> {
    let mut commands: Vec<String> = COMMAND_KEYS
        .iter()
        .flat_map(|key| file.listed(key))
        .collect();
    for tool in file.allowed_tools() {
        if let Some(program) = program_of_tool(&tool) {
            commands.push(program.to_owned());
        }
    }

    commands.retain(|command| !command.contains('*'));
    commands
}

/// The `git` of `Bash(git status:*)`.
fn program_of_tool(tool: &str) -> Option<&str> {
    tool.strip_prefix("Bash(")?.split([' ', ':', ')']).next()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_untried_skill_can_have_the_full_score() {
        let dimensions = Dimensions {
            activity: 100,
            relationship: 100,
            completeness: 100,
            robustness: None,
            adaptability: 100,
            uniqueness: 100,
        };

        assert_eq!(dimensions.score(&SkillType::Tool), 100);
    }

    #[test]
    fn activity_fades_with_each_idle_day() {
        assert_eq!([0, 1, 10].map(|days| activity(50, days)), [100, 90, 37]);
    }

    #[test]
    fn a_type_that_we_do_not_know_is_printed_as_declared() {
        let types = [SkillType::Research, SkillType::Other("lore".to_owned())];

        let json = serde_json::to_string(&types).unwrap();

        assert_eq!(json, r#"["research","lore"]"#);
    }
}
