//! Rules about how skills relate to each other.

use std::cell::LazyCell;
use std::collections::HashSet;
use std::ops::Range;

use crate::lint::context::{RuleContext, SkillSet, SourceFile};
use crate::lint::findings::{Findings, span_of_key};
use crate::model::name;
use crate::project::snapshot::Snapshot;
use crate::text::{edit, prose};

pub(crate) fn name_conflict(
    context: &RuleContext<'_>,
    skills: &SkillSet<'_>,
    findings: &mut Findings<'_>,
) {
    for conflict in &skills.catalog.conflicts {
        for path in &conflict.paths {
            let others: Vec<&String> = conflict
                .paths
                .iter()
                .filter(|other| *other != path)
                .collect();
            let message = format!(
                "`{}` also names {}, so none of them is active",
                conflict.name,
                prose::short_list(&others, 2)
            );

            let text = context.text(path).unwrap_or_default();
            findings.at_key(SourceFile::new(path, &text), "name", message);
        }
    }
}

pub(crate) fn flow_missing_skill(context: &RuleContext<'_>, findings: &mut Findings<'_>) {
    let Ok(catalog) = context.snapshot.catalog() else {
        return;
    };

    let in_project: HashSet<&str> = catalog.active.iter().map(|skill| &*skill.name).collect();
    // The other roots are read only if a flow leaves the project.
    let in_any_root = LazyCell::new(|| folded_names_in_all_roots(context.snapshot));

    for skill in &catalog.active {
        for target in skill.flow.targets() {
            if in_project.contains(target) || in_any_root.contains(&name::fold(target)) {
                continue;
            }

            let state = match catalog.find(target) {
                Ok(inactive) => format!("is in {}", inactive.layer.name()),
                Err(_) => "does not exist".to_owned(),
            };
            let message = format!("the flow goes to `{target}`, which {state}");

            let text = context.text(&skill.path).unwrap_or_default();
            let file = SourceFile::new(&skill.path, &text);
            findings.at(file, span_of_target(&text, target), message);
        }
    }
}

/// Names in conflict count too, since `skill-name-conflict` reports those.
fn folded_names_in_all_roots(snapshot: &Snapshot<'_>) -> HashSet<String> {
    let catalog = snapshot.namespaces().unwrap_or_default().catalog;
    let active = catalog.active.iter().map(|skill| &skill.name);
    let in_conflict = catalog.conflicts.iter().map(|conflict| &conflict.name);

    active
        .chain(in_conflict)
        .map(|skill_name| name::fold(skill_name))
        .collect()
}

/// The last mention of `target` under `metadata`, or else all of `metadata`.
fn span_of_target(text: &str, target: &str) -> Range<usize> {
    let metadata = span_of_key(text, "metadata");
    let mention = edit::whole_words(text, target)
        .filter(|span| metadata.contains(&span.start))
        .last();

    mention.unwrap_or(metadata)
}
