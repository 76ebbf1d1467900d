//! Scoring recall on a labelled set, so that authors can test their descriptions.

use std::collections::{BTreeSet, HashSet};

use anyhow::{Result, anyhow, bail};
use serde::{Deserialize, Serialize};

use super::Recall;
use crate::model::name;

#[derive(Deserialize)]
struct Case {
    #[serde(alias = "task")]
    query: String,
    /// None, for a task that no skill should fire on.
    #[serde(alias = "skills")]
    relevant: Vec<String>,
}

/// Percentages; `None` where the set has no such case.
#[derive(Debug, Serialize)]
pub(crate) struct Scores {
    pub queries: usize,
    /// A right skill comes first.
    pub hit1: Option<f64>,
    /// The share of the right skills that are among the first five.
    pub recall5: Option<f64>,
    /// A right skill is among the confident matches.
    pub kept: Option<f64>,
    /// Nothing is confident where no skill fits.
    pub quiet: Option<f64>,
    pub misses: Vec<Miss>,
    /// Labels that name no skill, and so can never be met.
    pub unknown: BTreeSet<String>,
}

#[derive(Debug, Serialize)]
pub(crate) struct Miss {
    pub line: usize,
    pub wanted: Vec<String>,
    pub got: Option<String>,
}

/// `set` has one `{"query": …, "relevant": […]}` a line.
pub(crate) fn evaluate(recall: &mut Recall<'_>, set: &str) -> Result<Scores> {
    let ([mut hit1, mut recall5, mut kept, mut quiet], mut misses) =
        (<[Vec<f64>; 4]>::default(), Vec::new());
    let known: HashSet<String> = recall
        .snapshot
        .namespaces()?
        .catalog
        .all()
        .map(|it| name::fold(&it.name))
        .collect();
    let mut unknown = BTreeSet::new();
    for (line, text) in (1..)
        .zip(set.lines())
        .filter(|(_, text)| !text.trim().is_empty())
    {
        let case: Case = serde_json::from_str(text).map_err(|error| {
            anyhow!(
                "line {line}: {error}; write it as {{\"query\": \"…\", \"relevant\": [\"name\"]}}"
            )
        })?;
        unknown.extend(
            case.relevant
                .iter()
                .filter(|it| !known.contains(&name::fold(it)))
                .cloned(),
        );
        let matches = recall.ranked(&case.query, 5)?;
        let is_right = |found: &&super::Match| {
            case.relevant
                .iter()
                .any(|it| name::fold(it) == name::fold(&found.name))
        };
        let is_met = if case.relevant.is_empty() {
            quiet.push((!matches.iter().any(|found| found.confident)).into());
            quiet.last() == Some(&1.0)
        } else {
            hit1.push(matches.first().iter().any(is_right).into());
            recall5
                .push(matches.iter().filter(is_right).count() as f64 / case.relevant.len() as f64);
            kept.push(
                matches
                    .iter()
                    .filter(is_right)
                    .any(|found| found.confident)
                    .into(),
            );
            hit1.last() == Some(&1.0)
        };
        misses.extend((!is_met).then(|| Miss {
            line,
            wanted: case.relevant,
            got: matches.first().map(|it| it.name.clone()),
        }));
    }
    let queries = hit1.len() + quiet.len();
    if queries == 0 {
        bail!("it holds no query; write one JSON object a line");
    }
    let percent = |values: Vec<f64>| {
        (!values.is_empty())
            .then(|| (1000.0 * values.iter().sum::<f64>() / values.len() as f64).round() / 10.0)
    };
    let [hit1, recall5, kept, quiet] = [hit1, recall5, kept, quiet].map(percent);
    Ok(Scores {
        queries,
        hit1,
        recall5,
        kept,
        quiet,
        misses,
        unknown,
    })
}
