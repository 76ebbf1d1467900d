//! What an agent is told when it lists the harness.

use super::{Judgement, Verdict};
use crate::model::layout;
use crate::project::snapshot::Snapshot;
use crate::text::{paths, region, tokens};

/// An index up to this size is included, so that the agent needs no further step.
const SMALL_INDEX: usize = 600;

pub(crate) fn reason(snapshot: &Snapshot<'_>, judgement: &Judgement) -> String {
    let (language, subject) = (snapshot.language(), judgement.subject.as_str());
    match judgement.verdict {
        _ if judgement.isolated => language.format("guard-isolated", &[("path", subject)]),
        Verdict::Deny => {
            let mut indexes =
                paths::ancestors(subject).map(|folder| paths::child(folder, "INDEX.md"));
            let index = indexes
                .find(|path| snapshot.tree.is_file(path))
                .unwrap_or_else(|| layout::INDEX.to_owned());
            let mut skills =
                paths::ancestors(subject).map(|folder| paths::child(folder, layout::SKILL_FILE));
            let mut reason =
                language.format("guard-denied", &[("folder", subject), ("index", &index)]);
            if let Some(skill) = skills.find(|path| snapshot.tree.is_file(path)) {
                reason += &language.format("guard-in-skill", &[("skill", &skill)]);
            } else if let Ok(Some(text)) = snapshot.tree.text(&index)
                && tokens::estimate(&text) <= SMALL_INDEX
            {
                reason += &language.format(
                    "guard-index",
                    &[("text", region::without_markers(&text).trim())],
                );
            }
            reason
        }
        Verdict::Incidental if subject.is_empty() => language.word("guard-narrow").to_owned(),
        Verdict::Incidental => language.format("guard-exclude", &[("flag", subject)]),
        Verdict::Unknown => language.word("guard-unknown").to_owned(),
        Verdict::Allow => language.word("guard-allowed").to_owned(),
    }
}
