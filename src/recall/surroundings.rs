//! What a conversation is busy with, as evidence of what a terse prompt means.

use super::table;
use crate::text::prose;

const FILE_KINDS: &str = include_str!("../../templates/recall/file-kinds.txt");
/// In characters. A request says what it is about at its start.
const QUEST_OPENING: usize = 200;

/// The files that a conversation has touched, and the quest if it works on that.
#[derive(Debug, Default)]
pub(crate) struct Surroundings {
    pub files: Vec<String>,
    pub quest: String,
}

impl Surroundings {
    /// A text for each kind of evidence, so that one does not water down the other.
    pub(super) fn texts(&self) -> Vec<String> {
        let files: Vec<String> = self.files.iter().map(|path| words_of(path)).collect();

        let mut texts = vec![files.join(" "), prose::shorten(&self.quest, QUEST_OPENING)];
        texts.retain(|text| !text.is_empty());
        texts
    }
}

/// `infra/main.tf` gives `terraform infra/main`.
fn words_of(path: &str) -> String {
    let Some((rest, extension)) = path.rsplit_once('.') else {
        return path.to_owned();
    };

    let kind = table::entries(FILE_KINDS)
        .find(|(known, _)| known.eq_ignore_ascii_case(extension))
        .map_or(extension, |(_, kind)| kind);
    format!("{kind} {rest}")
}
