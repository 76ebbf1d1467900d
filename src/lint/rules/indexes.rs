//! Rules about the generated indexes.

use std::collections::HashSet;

use rayon::prelude::*;

use crate::change::plan::Plan;
use crate::change::step::{Content, Step};
use crate::index;
use crate::lint::context::{RuleContext, SourceFile};
use crate::lint::findings::Findings;
use crate::lint::fix::Fix;
use crate::model::layout;
use crate::text::document::Document;
use crate::text::region::{MarkerDamage, Region};
use crate::text::{links, prose};

/// How many links a message names.
const NAMED_LINKS: usize = 3;

pub(crate) fn damaged(context: &RuleContext<'_>, findings: &mut Findings<'_>) {
    // `file-unreadable` reports a folder of pages that can't be listed.
    let pages = index::page_files(context.snapshot.tree).unwrap_or_default();
    let pages = pages.iter().map(String::as_str);

    let paths: Vec<&str> = layout::INDEXES
        .into_iter()
        .chain(layout::SIDE_INDEXES)
        .chain(pages)
        .collect();

    let damaged: Vec<(&str, String, MarkerDamage)> = paths
        .into_par_iter()
        .filter_map(|path| {
            let region = index::region_of(path)?;
            let text = context.text(path)?;
            let damage = find_damage(region, &text).err()?;
            Some((path, text, damage))
        })
        .collect();

    for (path, text, damage) in damaged {
        findings.at(SourceFile::new(path, &text), damage.span, damage.message);
    }
}

/// Markers that only a merge conflict doubles are no damage, since a sync mends them.
fn find_damage(region: Region, text: &str) -> Result<(), MarkerDamage> {
    if region.find(&index::untangle(text)?).is_err() {
        region.find(text)?;
    }
    Ok(())
}

/// Plans a sync, and reports what it would change.
pub(crate) fn stale(context: &RuleContext<'_>, findings: &mut Findings<'_>) {
    let tree = context.snapshot.tree;
    let mut plan = Plan::new(tree);
    // What stops a sync is reported by the rule for that fault.
    let Ok(report) = index::update(context.snapshot, &mut plan) else {
        return;
    };

    // A row whose target is gone is left to `link-broken`.
    for row in &report.dead_rows {
        if tree.exists(&row.target) {
            let text = context.text(row.path).unwrap_or_default();
            let file = SourceFile::new(row.path, &text);
            findings.at(file, row.span.clone(), row.message());
        }
    }

    let mut pages = Vec::new();
    for step in plan.into_steps() {
        match step {
            Step::Put { path, .. } if layout::is_page(&path) => pages.push(path),
            Step::Put {
                path,
                before,
                after,
            } => {
                if let Some(current) = text_of(&before)
                    && let Some(synced) = text_of(&after)
                {
                    report_stale_index(SourceFile::new(&path, &current), &synced, findings);
                }
            }
            Step::Move { .. } => {}
        }
    }

    if let Some(first) = pages.first() {
        let count = prose::counted(pages.len(), "page");
        let message = format!("{count} of the indexes no longer match the files");
        findings.at_path(first, message).with_fix(Fix::Sync);
    }
}

fn report_stale_index(file: SourceFile<'_>, synced: &str, findings: &mut Findings<'_>) {
    let generated = index::region_of(file.path).map_or(Ok(None), |region| region.find(file.text));
    let current_targets = link_targets(file.text);
    let synced_targets = link_targets(synced);

    // An index that is kept by hand, and links everything, hides nothing.
    if generated == Ok(None) && current_targets.len() == synced_targets.len() {
        return;
    }

    let start = generated
        .ok()
        .flatten()
        .map_or(0, |extent| extent.outer.start);
    let message = describe_difference(&current_targets, &synced_targets);
    findings.at(file, start..start, message).with_fix(Fix::Sync);
}

fn text_of(content: &Content) -> Option<String> {
    let document = Document::decode(content.bytes()?.to_vec()).ok()?;
    Some(document.text)
}

fn link_targets(text: &str) -> Vec<String> {
    links::links(text)
        .into_iter()
        .map(|link| link.target)
        .collect()
}

fn describe_difference(current: &[String], synced: &[String]) -> String {
    let lacking = list_difference(synced, current);
    let extra = list_difference(current, synced);

    match (lacking.is_empty(), extra.is_empty()) {
        (true, true) => "the index no longer matches the files".to_owned(),
        (false, true) => format!("the index lacks {lacking}"),
        (true, false) => format!("the index still lists {extra}"),
        (false, false) => format!("the index lacks {lacking}, and still lists {extra}"),
    }
}

/// The `targets` that are not among `others`, as a short list in words.
fn list_difference(targets: &[String], others: &[String]) -> String {
    let others: HashSet<&String> = others.iter().collect();
    let difference: Vec<&String> = targets
        .iter()
        .filter(|target| !others.contains(target))
        .collect();

    prose::short_list(&difference, NAMED_LINKS)
}
