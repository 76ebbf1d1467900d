//! The state of a harness at a glance: its mode, personas, skills, drift and boot cost.

use anyhow::Result;
use serde::Serialize;

use super::rule_use::{self, RuleUse};
use crate::change::plan::Plan;
use crate::index::{self, IndexShape, SyncReport};
use crate::memory::proposal;
use crate::model::catalog::Catalog;
use crate::model::skill::Layer;
use crate::model::words::Language;
use crate::project::chain::BootFileCost;
use crate::project::removal::RemovalRisk;
use crate::project::root::{self, GitMode};
use crate::project::snapshot::Snapshot;
use crate::text::paths;

#[derive(Serialize)]
pub(crate) struct Overview<'a> {
    pub mode: GitMode,
    /// Only in a linked worktree: the folder of the main checkout that holds the tree.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub served_by: Option<String>,
    /// It is private without a trace in `git status`.
    pub stealth: bool,
    pub language: Language,
    pub personas: Vec<&'a str>,
    /// The one that boots. It is empty if there is none.
    pub persona: &'a str,
    /// How many skills are indexed.
    pub skills: usize,
    #[serde(skip)]
    pub shape: IndexShape,
    pub rules: Vec<RuleUse>,
    /// The files that a sync would change, or what would stop it.
    pub drift: Vec<String>,
    pub proposals: usize,
    pub boot: BootCost,
    #[serde(skip)]
    pub layers: LayerCounts,
    /// What makes this overview less than exact.
    #[serde(skip)]
    pub warnings: Vec<String>,
}

#[derive(Serialize)]
pub(crate) struct BootCost {
    pub tokens: usize,
    pub budget: usize,
    pub files: Vec<BootFileCost>,
}

/// How many skills are not plain, indexed ones.
pub(crate) struct LayerCounts {
    pub pinned: usize,
    pub dormant: usize,
    pub archived: usize,
    pub isolated: usize,
    /// Unreadable ones, and those that share a name.
    pub left_out: usize,
}

pub(crate) fn of<'a>(snapshot: &'a Snapshot<'_>) -> Result<Overview<'a>> {
    let catalog = snapshot.catalog()?;
    let persona = snapshot.persona(None).map_or("", |persona| &persona.name);

    let mut warnings = Vec::new();
    let mode = mode(snapshot, &mut warnings)?;
    warnings.extend(RemovalRisk::of(snapshot.root).map(|risk| risk.to_string()));
    for error in snapshot.unreadable_boot_files(persona) {
        warnings.push(format!("not counted: {error:#}"));
    }

    let files = snapshot.costs(persona);
    let boot = BootCost {
        tokens: files.iter().map(|file| file.tokens).sum(),
        budget: snapshot.config.budget.boot,
        files,
    };

    let mut plan = Plan::new(snapshot.tree);
    let report = index::update(snapshot, &mut plan);

    Ok(Overview {
        mode,
        stealth: mode == GitMode::Private && root::is_stealth(snapshot.root),
        language: snapshot.language(),
        personas: snapshot
            .personas()
            .iter()
            .map(|persona| persona.name.as_str())
            .collect(),
        persona,
        skills: catalog.active.len(),
        served_by: snapshot
            .is_lent()
            .then(|| paths::from_native(snapshot.root)),
        rules: rule_use::of(snapshot),
        shape: report
            .as_ref()
            .map(|report| report.shape)
            .unwrap_or_default(),
        drift: drift(plan, report),
        proposals: proposal::count(snapshot.tree)?,
        boot,
        layers: layer_counts(catalog),
        warnings,
    })
}

fn mode(snapshot: &Snapshot<'_>, warnings: &mut Vec<String>) -> Result<GitMode> {
    let refusal = match root::mode(snapshot.root) {
        Ok(mode) => return Ok(mode),
        Err(refusal) => refusal,
    };
    warnings.push(format!(
        "the mode is judged by .gitignore alone: {refusal:#}"
    ));

    if root::ignores_harness(snapshot.tree)? {
        Ok(GitMode::Private)
    } else {
        Ok(GitMode::Tracked)
    }
}

/// `plan` and `report` are those of a sync.
fn drift(plan: Plan<'_>, report: Result<SyncReport>) -> Vec<String> {
    let report = match report {
        Ok(report) => report,
        Err(error) => return vec![format!("{error:#}")],
    };

    let mut stale = Vec::new();
    for step in plan.into_steps().iter().filter(|step| !step.is_folder()) {
        stale.push(step.path().to_owned());
    }
    for row in &report.dead_rows {
        stale.push(format!("your own row at {}:{}", row.path, row.line));
    }
    stale
}

fn layer_counts(catalog: &Catalog) -> LayerCounts {
    let namesakes: usize = catalog
        .conflicts
        .iter()
        .map(|conflict| conflict.paths.len())
        .sum();

    LayerCounts {
        pinned: count_in(catalog, Layer::Hot),
        dormant: count_in(catalog, Layer::Dormant),
        archived: count_in(catalog, Layer::Archive),
        isolated: count_in(catalog, Layer::Isolation),
        left_out: catalog.skipped.len() + namesakes,
    }
}

fn count_in(catalog: &Catalog, layer: Layer) -> usize {
    catalog.all().filter(|skill| skill.layer == layer).count()
}
