//! What an agent is told about the verdict on its call.

use super::judgement::{Judgement, Verdict};
use crate::model::layout;
use crate::project::snapshot::Snapshot;
use crate::text::{paths, region, tokens};

/// An index of up to so many tokens is included, so that the agent needs no further step.
const SMALL_INDEX_TOKENS: usize = 600;

/// Explains a judgement in the project's language.
pub(crate) fn reason(snapshot: &Snapshot<'_>, judgement: &Judgement) -> String {
    let language = snapshot.language();
    if judgement.is_isolated {
        return language.format("guard-isolated", &[("path", &judgement.path)]);
    }

    match judgement.verdict {
        Verdict::Deny if judgement.is_stray => real_place(snapshot, &judgement.path),
        Verdict::Deny => instead_of_listing(snapshot, &judgement.path),
        Verdict::Incidental => match judgement.skip_option {
            Some(option) => language.format("guard-exclude", &[("flag", option)]),
            None => language.word("guard-narrow").to_owned(),
        },
        Verdict::Unknown => language.word("guard-unknown").to_owned(),
        Verdict::Allow => language.word("guard-allowed").to_owned(),
    }
}

/// For an agent in a linked worktree that looks there for a file of the tree.
pub(crate) fn real_place(snapshot: &Snapshot<'_>, path: &str) -> String {
    let real = snapshot.openable(path);
    let values = [("path", path), ("real", real.as_str())];

    snapshot.language().format("guard-elsewhere", &values)
}

/// Points to the index that covers `folder`, and to the skill that it is part of, if any.
fn instead_of_listing(snapshot: &Snapshot<'_>, folder: &str) -> String {
    let language = snapshot.language();
    let index = nearest(snapshot, folder, "INDEX.md").unwrap_or_else(|| layout::INDEX.to_owned());
    let mut reason = language.format(
        "guard-denied",
        &[("folder", folder), ("index", &snapshot.openable(&index))],
    );

    if let Some(skill) = nearest(snapshot, folder, layout::SKILL_FILE) {
        reason += &language.format("guard-in-skill", &[("skill", &snapshot.openable(&skill))]);
    } else if let Ok(Some(text)) = snapshot.tree.text(&index)
        && tokens::estimate(&text) <= SMALL_INDEX_TOKENS
    {
        let text = region::without_markers(&text);
        reason += &language.format("guard-index", &[("text", text.trim())]);
    }
    reason
}

/// The file called `name` in `folder`, or else in the nearest folder above it.
fn nearest(snapshot: &Snapshot<'_>, folder: &str, name: &str) -> Option<String> {
    paths::ancestors(folder)
        .map(|ancestor| paths::child(ancestor, name))
        .find(|path| snapshot.tree.is_file(path))
}
