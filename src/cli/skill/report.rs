//! `harness skill report`

use anyhow::Result;
use serde_json::json;

use crate::cli::context::Context;
use crate::cli::exit::Status;
use crate::cli::printer;
use crate::library::report::{self, Row};
use crate::text::prose;

const HEADINGS: [&str; 12] = [
    "SKILL", "LAYER", "USES", "LAST USE", "SCORE", "ACT", "REL", "COM", "ROB", "ADA", "UNI", "TAGS",
];
const LEGEND: &str = "Activity, relationship, completeness, robustness, adaptability and uniqueness run from 0 to 100. This is advice only.";

pub(super) fn run(context: &Context<'_>) -> Result<Status> {
    let disk = context.project()?;
    let snapshot = context.read(&disk)?;
    let rows = report::rows(&snapshot, &super::layers::history(context, &snapshot)?)?;
    let mut twins: Vec<[&str; 2]> = rows
        .iter()
        .filter_map(|it| Some([it.name.as_str(), it.near_duplicate.as_deref()?]))
        .collect();
    twins.iter_mut().for_each(|pair| pair.sort_unstable());
    twins.sort_unstable();
    twins.dedup();
    context
        .printer
        .result(&json!({ "skills": rows, "near_duplicates": twins }), || {
            let table: Vec<Vec<String>> = [HEADINGS.map(str::to_owned).into()]
                .into_iter()
                .chain(rows.iter().map(cells))
                .collect();
            let twins: String = twins
                .iter()
                .map(|[one, other]| format!("Near-duplicates: {one} and {other}\n"))
                .collect();
            format!("{}\n{twins}{LEGEND}", printer::table(&table))
        });
    Ok(Status::FINE)
}

fn cells(row: &Row) -> Vec<String> {
    let last_used = row
        .last_used
        .map_or("never".to_owned(), |time| time.strftime("%F").to_string());
    let it = row.dimensions;
    let figures = [
        Some(row.score),
        Some(it.activity),
        Some(it.relationship),
        Some(it.completeness),
        it.robustness,
        Some(it.adaptability),
        Some(it.uniqueness),
    ];
    let figures = figures.map(|figure| figure.map_or("-".to_owned(), |figure| figure.to_string()));
    let facts = [
        prose::one_line(&row.name),
        row.layer.name().to_owned(),
        row.uses.to_string(),
        last_used,
    ];
    facts
        .into_iter()
        .chain(figures)
        .chain([row.tags.join(" ")])
        .collect()
}
