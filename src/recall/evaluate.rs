//! Scoring recall on a labelled set, so that authors can test their descriptions.

use std::collections::{BTreeSet, HashSet};

use anyhow::{Result, anyhow, bail};
use serde::{Deserialize, Serialize};

use super::search::{Recall, SkillMatch};
use crate::model::name;

/// How many matches of each query are looked at.
const MATCHES_PER_QUERY: usize = 5;

/// How well recall does on a set. Each figure is a percentage, or `None` if no query tests it.
#[derive(Debug, Serialize)]
pub(crate) struct Evaluation {
    pub queries: usize,
    /// A right skill comes first.
    pub hit1: Option<f64>,
    /// The share of the right skills that are among the first five.
    pub recall5: Option<f64>,
    /// A right skill is among the confident matches.
    pub kept: Option<f64>,
    /// Nothing is confident where no skill fits.
    pub quiet: Option<f64>,
    pub misses: Vec<MissedQuery>,
    /// Labels that name no skill, and so can never be met.
    pub unknown: BTreeSet<String>,
}

/// A query whose first match is wrong, or that has a confident match where none is wanted.
#[derive(Debug, Serialize)]
pub(crate) struct MissedQuery {
    pub line: usize,
    pub wanted: Vec<String>,
    pub got: Option<String>,
}

/// One line of a set: a query and its labels. The type's name shows in errors about a bad line.
#[derive(Deserialize)]
struct Case {
    #[serde(alias = "task")]
    query: String,
    /// Empty for a task that no skill should be offered for.
    #[serde(alias = "skills")]
    relevant: Vec<String>,
}

/// The figures of an [`Evaluation`] while the queries are run.
#[derive(Default)]
struct RunningFigures {
    hit1: Average,
    recall5: Average,
    kept: Average,
    quiet: Average,
}

#[derive(Default)]
struct Average {
    sum: f64,
    count: usize,
}

/// `set` has one `{"query": …, "relevant": […]}` a line.
pub(crate) fn evaluate(recall: &mut Recall<'_>, set: &str) -> Result<Evaluation> {
    let known = folded_skill_names(recall)?;
    let mut figures = RunningFigures::default();
    let mut misses = Vec::new();
    let mut unknown = BTreeSet::new();

    for (line, text) in (1..).zip(set.lines()) {
        if text.trim().is_empty() {
            continue;
        }

        let case = Case::parse(text, line)?;
        unknown.extend(case.labels_outside(&known).cloned());

        let matches = recall.ranked(&case.query, MATCHES_PER_QUERY)?;
        let is_met = figures.count(&case, &matches);
        if !is_met {
            misses.push(MissedQuery {
                line,
                wanted: case.relevant,
                got: matches.first().map(|found| found.name.clone()),
            });
        }
    }

    let queries = figures.hit1.count + figures.quiet.count;
    if queries == 0 {
        bail!("it holds no query; write one JSON object a line");
    }

    Ok(Evaluation {
        queries,
        hit1: figures.hit1.percent(),
        recall5: figures.recall5.percent(),
        kept: figures.kept.percent(),
        quiet: figures.quiet.percent(),
        misses,
        unknown,
    })
}

fn folded_skill_names(recall: &Recall<'_>) -> Result<HashSet<String>> {
    let catalog = recall.snapshot.namespaces()?.catalog;
    Ok(catalog.all().map(|skill| name::fold(&skill.name)).collect())
}

impl Case {
    fn parse(text: &str, line: usize) -> Result<Self> {
        const FORM: &str = r#"{"query": "…", "relevant": ["name"]}"#;

        serde_json::from_str(text)
            .map_err(|error| anyhow!("line {line}: {error}; write it as {FORM}"))
    }

    fn labels_outside(&self, known: &HashSet<String>) -> impl Iterator<Item = &String> {
        self.relevant
            .iter()
            .filter(|label| !known.contains(&name::fold(label)))
    }

    fn wants(&self, found: &SkillMatch) -> bool {
        let found = name::fold(&found.name);
        self.relevant.iter().any(|label| name::fold(label) == found)
    }
}

impl RunningFigures {
    /// Counts one query, and returns whether its matches are as the labels want them.
    fn count(&mut self, case: &Case, matches: &[SkillMatch]) -> bool {
        if case.relevant.is_empty() {
            let is_quiet = !matches.iter().any(|found| found.confident);
            self.quiet.add(is_quiet);
            return is_quiet;
        }

        let right: Vec<&SkillMatch> = matches.iter().filter(|found| case.wants(found)).collect();
        let share_found = right.len() as f64 / case.relevant.len() as f64;
        let is_first_right = matches.first().is_some_and(|found| case.wants(found));

        self.hit1.add(is_first_right);
        self.recall5.add(share_found);
        self.kept.add(right.iter().any(|found| found.confident));
        is_first_right
    }
}

impl Average {
    fn add(&mut self, value: impl Into<f64>) {
        self.sum += value.into();
        self.count += 1;
    }

    /// Rounded to one decimal place.
    fn percent(&self) -> Option<f64> {
        if self.count == 0 {
            return None;
        }
        Some((1000.0 * self.sum / self.count as f64).round() / 10.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_figure_has_one_decimal_place() {
        let mut average = Average::default();
        for is_met in [true, true, false] {
            average.add(is_met);
        }

        assert_eq!(average.percent(), Some(66.7));
    }

    #[test]
    fn a_figure_that_no_query_tests_is_absent() {
        assert_eq!(Average::default().percent(), None);
    }
}
