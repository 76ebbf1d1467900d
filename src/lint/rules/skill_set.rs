//! Rules about skills among each other.

use std::cell::LazyCell;
use std::collections::HashSet;

use super::span_of;
use crate::lint::context::SourceFile;
use crate::lint::context::{RuleContext, SkillSet};
use crate::lint::findings::Findings;
use crate::model::name;
use crate::text::{edit, prose};

pub(in crate::lint) fn name_conflict(
    subject: &RuleContext<'_>,
    library: &SkillSet<'_>,
    found: &mut Findings<'_>,
) {
    for conflict in &library.catalog.conflicts {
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
            let text = subject.text(path).unwrap_or_default();
            found.at(
                SourceFile { path, text: &text },
                span_of(&text, "name"),
                message,
            );
        }
    }
}

pub(in crate::lint) fn flow_missing_skill(subject: &RuleContext<'_>, found: &mut Findings<'_>) {
    let Ok(catalog) = subject.snapshot.catalog() else {
        return;
    };
    let ours: HashSet<&str> = catalog.active.iter().map(|it| it.name.as_str()).collect();
    let anywhere = LazyCell::new(|| {
        let all = subject.snapshot.namespaces().unwrap_or_default().catalog;
        let twins = all.conflicts.iter().map(|it| &it.name);
        all.active
            .iter()
            .map(|it| &it.name)
            .chain(twins)
            .map(|it| name::fold(it))
            .collect::<HashSet<_>>()
    });
    for skill in &catalog.active {
        for target in skill
            .flow
            .targets()
            .filter(|it| !ours.contains(it) && !anywhere.contains(&name::fold(it)))
        {
            let text = subject.text(&skill.path).unwrap_or_default();
            let metadata = span_of(&text, "metadata");
            let span = edit::whole_words(&text, target)
                .filter(|at| metadata.contains(&at.start))
                .last();
            let state = catalog
                .find(target)
                .map_or("does not exist".to_owned(), |it| {
                    format!("is in {}", it.layer.name())
                });
            let message = format!("the flow goes to `{target}`, which {state}");
            found.at(
                SourceFile {
                    path: &skill.path,
                    text: &text,
                },
                span.unwrap_or(metadata),
                message,
            );
        }
    }
}
