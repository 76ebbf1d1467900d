//! Rules about the generated indexes.

use std::collections::HashSet;

use crate::change::plan::Plan;
use crate::change::step::{Content, Step};
use crate::index;
use crate::lint::context::RuleContext;
use crate::lint::context::SourceFile;
use crate::lint::findings::Findings;
use crate::lint::fix::Fix;
use crate::model::layout;
use crate::text::document::Document;
use crate::text::{links, prose};

pub(in crate::lint) fn damaged(subject: &RuleContext<'_>, found: &mut Findings<'_>) {
    // `file-unreadable` reports a folder of pages that can't be listed.
    let pages = index::page_files(subject.snapshot.tree).unwrap_or_default();
    for path in layout::INDEXES.map(str::to_owned).into_iter().chain(pages) {
        if let (Some(region), Some(text)) = (index::region_of(&path), subject.text(&path))
            && let Err(damage) = region.find(&text)
        {
            found.at(
                SourceFile {
                    path: &path,
                    text: &text,
                },
                damage.span,
                damage.message,
            );
        }
    }
}

pub(in crate::lint) fn stale(subject: &RuleContext<'_>, found: &mut Findings<'_>) {
    let mut plan = Plan::new(subject.snapshot.tree);
    // What stops a sync is reported by the rule for that fault.
    let Ok(report) = index::update(subject.snapshot, &mut plan) else {
        return;
    };
    for row in report
        .dead_rows
        .iter()
        .filter(|row| subject.snapshot.tree.exists(&row.target))
    {
        let text = subject.text(row.path).unwrap_or_default();
        found.at(
            SourceFile {
                path: row.path,
                text: &text,
            },
            row.span.clone(),
            row.message(),
        );
    }
    let mut pages = Vec::new();
    for step in plan.into_steps() {
        let Step::Put {
            path,
            before,
            after,
        } = step
        else {
            continue;
        };
        if layout::is_page(&path) {
            pages.push(path);
        } else if let (Some(old), Some(new)) = (text_of(&before), text_of(&after)) {
            let extent =
                index::region_of(&path).and_then(|region| region.find(&old).ok().flatten());
            // An index that is kept by hand, and links everything, hides nothing.
            if extent.is_none() && links::links(&new).len() == links::links(&old).len() {
                continue;
            }
            let start = extent.map_or(0, |extent| extent.outer.start);
            found
                .at(
                    SourceFile {
                        path: &path,
                        text: &old,
                    },
                    start..start,
                    difference(&old, &new),
                )
                .with_fix(Fix::Sync);
        }
    }
    if let Some(first) = pages.first() {
        let message = format!(
            "{} of the indexes no longer match the files",
            prose::counted(pages.len(), "page")
        );
        found.at_path(first, message).with_fix(Fix::Sync);
    }
}

fn text_of(content: &Content) -> Option<String> {
    Document::decode(content.bytes()?.to_vec())
        .ok()
        .map(|document| document.text)
}

fn difference(old: &str, new: &str) -> String {
    let targets = |text: &str| -> Vec<String> {
        links::links(text)
            .into_iter()
            .map(|link| link.target)
            .collect()
    };
    let (old, new) = (targets(old), targets(new));
    let only_in = |one: &[String], other: &[String]| {
        let other: HashSet<&String> = other.iter().collect();
        prose::short_list(
            &one.iter()
                .filter(|target| !other.contains(target))
                .collect::<Vec<_>>(),
            3,
        )
    };
    match (only_in(&new, &old).as_str(), only_in(&old, &new).as_str()) {
        ("", "") => "the index no longer matches the files".to_owned(),
        (lacking, "") => format!("the index lacks {lacking}"),
        ("", extra) => format!("the index still lists {extra}"),
        (lacking, extra) => format!("the index lacks {lacking}, and still lists {extra}"),
    }
}
