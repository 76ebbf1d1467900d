//! Merges that nobody has settled.

use std::sync::LazyLock;

use memchr::memmem::Finder;

use crate::index;
use crate::lint::context::RuleContext;
use crate::lint::context::SourceFile;
use crate::lint::findings::Findings;
use crate::lint::fix::Fix;
use crate::model::layout;
use crate::scaffold::record;
use crate::text::lines::{self, Fences};
use crate::text::{merge, paths};

pub(in crate::lint) fn markers(
    _: &RuleContext<'_>,
    source: SourceFile<'_>,
    found: &mut Findings<'_>,
) {
    static MARKER: LazyLock<Finder<'_>> = LazyLock::new(|| Finder::new("<<<<<<< "));
    if MARKER.find(source.text.as_bytes()).is_none() {
        return;
    }
    let region =
        index::region_of(source.path).and_then(|region| region.find(source.text).ok().flatten());
    let mut fences = Fences::default();
    for line in lines::lines(source.text) {
        // In a code block, only markers with our own label are real: others are examples.
        let is_real = !fences.covers(line.text) || line.text == merge::OURS;
        if is_real
            && line.text.starts_with("<<<<<<< ")
            && source.text[line.end..].contains("\n>>>>>>> ")
        {
            let is_owned = region
                .as_ref()
                .is_some_and(|extent| extent.inner.contains(&line.start));
            found
                .at(source, line.span(), "a merge conflict is not settled")
                .with_fix(is_owned.then_some(Fix::Sync));
        }
    }
}

/// An update can leave a conflict in a file that no other rule looks at.
pub(in crate::lint) fn unsettled_updates(subject: &RuleContext<'_>, found: &mut Findings<'_>) {
    let tree = subject.snapshot.tree;
    // Records that can't be listed stop `upgrade` and `skill update`, which then name them.
    let based_in = |folder: &str| record::based_paths(tree, folder).unwrap_or_default();
    let mut merged = based_in(layout::BASES);
    for name in tree.names(layout::SOURCES).unwrap_or_default() {
        let Ok(skill) = subject.snapshot.catalog().and_then(|it| it.find(&name)) else {
            continue;
        };
        let based = based_in(&paths::child(&layout::source_of(&name), "files"));
        let others = based.iter().filter(|path| !paths::is_markdown(path));
        merged.extend(others.map(|path| paths::child(skill.folder(), path)));
    }
    for path in &merged {
        let beside = layout::update_beside(path);
        if tree.exists(&beside) {
            found.at_path(
                &beside,
                "this update could not be merged; take what you want from it, then delete it",
            );
        }
        markers(
            subject,
            SourceFile {
                path,
                text: &subject.text(path).unwrap_or_default(),
            },
            found,
        );
    }
}
