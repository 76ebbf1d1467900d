//! `harness skill report`

use anyhow::Result;

use super::layers::load_history;
use crate::cli::context::Context;
use crate::cli::exit::Status;
use crate::cli::printer;
use crate::library::report::{LibraryReport, SkillAssessment};
use crate::text::prose;

const HEADINGS: [&str; 12] = [
    "SKILL", "LAYER", "USES", "LAST USE", "SCORE", "ACT", "REL", "COM", "ROB", "ADA", "UNI", "TAGS",
];
const LEGEND: &str = "Activity, relationship, completeness, robustness, adaptability and \
                      uniqueness run from 0 to 100. This is advice only.";

pub(super) fn run(context: &Context<'_>) -> Result<Status> {
    let disk = context.project()?;
    let snapshot = context.read(&disk)?;
    let report = LibraryReport::new(&snapshot, &load_history(context, &snapshot)?)?;

    context.printer.result(&report, || report_text(&report));
    Ok(Status::FINE)
}

fn report_text(report: &LibraryReport) -> String {
    let mut rows = vec![HEADINGS.map(str::to_owned).to_vec()];
    rows.extend(report.skills.iter().map(cells));

    let mut text = printer::table(&rows) + "\n";
    for [one, other] in &report.near_duplicates {
        text += &format!("Near-duplicates: {one} and {other}\n");
    }
    text + LEGEND
}

/// In the order of [`HEADINGS`].
fn cells(skill: &SkillAssessment) -> Vec<String> {
    let dimensions = skill.dimensions;
    let last_used = match skill.last_used {
        Some(time) => time.strftime("%F").to_string(),
        None => "never".to_owned(),
    };
    let robustness = match dimensions.robustness {
        Some(figure) => figure.to_string(),
        None => "-".to_owned(),
    };
    let tags: Vec<&str> = skill.tags.iter().map(|tag| tag.name()).collect();

    vec![
        prose::one_line(&skill.name),
        skill.layer.name().to_owned(),
        skill.uses.to_string(),
        last_used,
        skill.score.to_string(),
        dimensions.activity.to_string(),
        dimensions.relationship.to_string(),
        dimensions.completeness.to_string(),
        robustness,
        dimensions.adaptability.to_string(),
        dimensions.uniqueness.to_string(),
        tags.join(" "),
    ]
}
