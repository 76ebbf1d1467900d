//! The six dimensions of a skill's score, each from 0 to 100, and their weights.

use serde::Serialize;

use crate::model::environment::Environment;
use crate::model::skill_file::SkillFile;
use crate::model::usage::SkillUse;

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub(crate) struct Dimensions {
    pub activity: u32,
    pub relationship: u32,
    pub completeness: u32,
    /// `None` until an outcome is recorded: untried is not broken.
    pub robustness: Option<u32>,
    pub adaptability: u32,
    pub uniqueness: u32,
}

/// By the skill's `type`, in the order of the fields above.
const WEIGHTS: [(&str, [u32; 6]); 4] = [
    ("tool", [30, 15, 15, 25, 10, 5]),
    ("creative", [15, 10, 20, 15, 10, 30]),
    ("research", [10, 15, 15, 15, 20, 25]),
    ("infrastructure", [20, 20, 15, 30, 10, 5]),
];
const OTHER_WEIGHTS: [u32; 6] = [25, 20, 15, 20, 10, 10];

impl Dimensions {
    /// A dimension that is not known yet counts neither for nor against.
    pub(super) fn score(&self, kind: &str) -> u32 {
        let weights = WEIGHTS
            .iter()
            .find(|(name, _)| *name == kind)
            .map_or(OTHER_WEIGHTS, |(_, weights)| *weights);
        let values = [
            Some(self.activity),
            Some(self.relationship),
            Some(self.completeness),
            self.robustness,
            Some(self.adaptability),
            Some(self.uniqueness),
        ];
        let known = values
            .into_iter()
            .zip(weights)
            .filter_map(|(value, weight)| Some((value? * weight, weight)));
        let (sum, total) = known.fold((0, 0), |(sum, total), (value, weight)| {
            (sum + value, total + weight)
        });
        (sum + total / 2) / total
    }
}

pub(super) fn kind(file: &SkillFile) -> String {
    let is_known = |kind: &String| WEIGHTS.iter().any(|(name, _)| name == kind);
    let category = file.listed("category").into_iter().find(is_known);
    file.listed("type")
        .into_iter()
        .next()
        .or(category)
        .map_or("tool".to_owned(), |kind| kind.to_lowercase())
}

/// Steps of 20 by the number of uses, fading by a tenth a day.
pub(super) fn activity(uses: u64, idle_days: i64) -> u32 {
    let level = [1, 3, 10, 20, 50]
        .iter()
        .filter(|least| uses >= **least)
        .count() as f64
        * 20.0;
    (level * (-0.1 * idle_days as f64).exp()).round() as u32
}

pub(super) fn relationship(incoming: usize, outgoing: usize) -> u32 {
    ((14 * incoming + 6 * outgoing) as u32).min(100)
}

/// What an agent needs to choose the skill and to follow it.
pub(super) fn completeness(file: &SkillFile, has_support: bool) -> u32 {
    let body = file.body();
    let has_line = |starts: &[&str]| {
        body.lines()
            .any(|line| starts.iter().any(|it| line.trim_start().starts_with(it)))
    };
    let parts = [
        (15, file.declared_name().is_some()),
        (
            25,
            file.fields
                .text("description")
                .is_some_and(|text| text.chars().count() >= 20),
        ),
        (15, !file.triggers().is_empty()),
        (
            20,
            body.lines()
                .filter(|line| !line.starts_with(['#', '<']))
                .map(str::len)
                .sum::<usize>()
                >= 100,
        ),
        (15, has_line(&["1.", "- ", "* "])),
        (10, has_support || has_line(&["```"])),
    ];
    parts
        .iter()
        .filter(|(_, present)| *present)
        .map(|(points, _)| points)
        .sum()
}

/// The success rate: 40% over its whole life, 60% over the last ten outcomes.
pub(super) fn robustness(used: &SkillUse) -> Option<u32> {
    let lifetime = used
        .successes
        .saturating_mul(40)
        .checked_div(used.successes.saturating_add(used.failures))?;
    let recent =
        (60 * used.recent.iter().filter(|ok| **ok).count()).checked_div(used.recent.len())?;
    Some(lifetime as u32 + recent as u32)
}

/// Half for running on this system, and half for its declared commands being installed.
pub(super) fn adaptability(file: &SkillFile, environment: &Environment) -> u32 {
    let platforms = file.listed("platforms");
    let is_ours =
        |name: &String| name.to_lowercase().replace("darwin", "macos") == std::env::consts::OS;
    let keys = [
        "commands",
        "prerequisites.commands",
        "requires.bins",
        "openclaw.requires.bins",
        "clawdbot.requires.bins",
    ];
    let mut commands: Vec<String> = keys.iter().flat_map(|key| file.listed(key)).collect();
    let tools = file.allowed_tools();
    commands.extend(tools.iter().filter_map(|tool| {
        Some(
            tool.strip_prefix("Bash(")?
                .split([' ', ':', ')'])
                .next()?
                .to_owned(),
        )
    }));
    commands.retain(|command| !command.contains('*'));
    let installed = commands
        .iter()
        .filter(|command| environment.has_program(command))
        .count();
    50 * u32::from(platforms.is_empty() || platforms.iter().any(is_ours))
        + (50 * installed).checked_div(commands.len()).unwrap_or(50) as u32
}
