//! The region of `Agent/skills/INDEX.md`: as much as its share of the boot budget allows.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::pages::{self, IndexRows, PageRow, PagedIndex};
use super::row;
use super::split::SortKey;
use crate::model::layout;
use crate::model::skill::{Layer, Skill};
use crate::model::words::Language;
use crate::text::tokens;

const PAGED: PagedIndex = PagedIndex {
    folder: layout::PAGES,
    prefix: "",
    intro: "pages-intro",
    title: "page-title",
};
const MANUAL: PagedIndex = PagedIndex {
    folder: layout::PAGES,
    prefix: "manual_",
    intro: "manual-intro",
    title: "manual-title",
};
const LEAST_SHARE: usize = 300;
const MOST_SHARE: usize = 1000;
/// Tokens per description, tried in turn. Shorter than the last, one no longer helps to choose.
const LIMITS: [usize; 7] = [usize::MAX, 60, 40, 28, 20, 14, 10];
/// No row costs fewer tokens.
const CHEAPEST_ROW: usize = 8;

/// How far the list of skills had to be reduced to fit the budget.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum IndexShape {
    #[default]
    Whole,
    Shortened,
    Paged,
}

#[derive(Serialize, Deserialize)]
pub(super) struct SkillsRegion {
    pub rows: IndexRows,
    pub shape: IndexShape,
}

impl SkillsRegion {
    fn without_pages(root: String, shape: IndexShape) -> Self {
        Self {
            rows: IndexRows::without_pages(root),
            shape,
        }
    }
}

/// Tokens for the region, given what the other boot files and the rest of this one take.
pub(super) fn room(budget: usize, others: usize, frame: &str) -> usize {
    // In steps of 100, so that a small edit elsewhere rarely rewrites the index.
    let share = (budget.saturating_sub(others) / 100 * 100).clamp(LEAST_SHARE, MOST_SHARE);
    // The estimate can be low, so a tenth is held back.
    (share * 9 / 10)
        .saturating_sub(tokens::estimate(frame) / 20 * 20)
        .max(LEAST_SHARE * 2 / 3)
}

/// For a project without an active skill.
pub(super) fn render_none(language: Language) -> SkillsRegion {
    SkillsRegion::without_pages(format!("{}\n", language.word("none")), IndexShape::Whole)
}

/// Lists `skills` in about `room` tokens.
pub(super) fn render(skills: &[&Skill], room: usize, language: Language) -> SkillsRegion {
    let (manual, offered): (Vec<&Skill>, Vec<&Skill>) =
        skills.iter().partition(|skill| skill.is_manual);
    if manual.is_empty() {
        return render_offered(&offered, room, language);
    }

    // An agent must find a skill that the user names, but gets no description to choose it by.
    let bare_rows = manual.into_iter().map(|skill| page_row(skill, 0, language));
    let manual = pages::render(&MANUAL, bare_rows.collect(), 0, language);

    let room = room.saturating_sub(tokens::estimate(&manual.root));
    let mut region = render_offered(&offered, room, language);
    region.rows.root = with_blank_line_between(&region.rows.root, &manual.root);
    region.rows.pages.extend(manual.pages);
    region
}

/// If not all fit, the pinned skills stay in the region and the rest go to pages.
fn render_offered(skills: &[&Skill], room: usize, language: Language) -> SkillsRegion {
    if skills.len() * CHEAPEST_ROW <= room
        && let Some(region) = fitting(skills, room, language)
    {
        return region;
    }

    let (hot, rest): (Vec<&Skill>, Vec<&Skill>) =
        skills.iter().partition(|skill| skill.layer == Layer::Hot);
    let pinned = match fitting(&hot, room * 2 / 3, language) {
        Some(region) => region.rows.root,
        None => rows(&hot, 0, language),
    };
    if rest.is_empty() {
        return SkillsRegion::without_pages(pinned, IndexShape::Shortened);
    }

    let page_rows = rest
        .into_par_iter()
        .map(|skill| page_row(skill, pages::DESCRIPTION_TOKENS, language))
        .collect();
    let room = room.saturating_sub(tokens::estimate(&pinned));
    let mut rows = pages::render(&PAGED, page_rows, room, language);
    rows.root = with_blank_line_between(&pinned, &rows.root);

    SkillsRegion {
        rows,
        shape: IndexShape::Paged,
    }
}

fn with_blank_line_between(above: &str, below: &str) -> String {
    let gap = if above.is_empty() { "" } else { "\n" };
    [above, gap, below].concat()
}

fn page_row(skill: &Skill, limit: usize, language: Language) -> PageRow<'_> {
    let category = skill.category().split('/').filter(|part| !part.is_empty());

    PageRow {
        key: SortKey {
            category: category.collect(),
            name: skill.name.to_lowercase(),
        },
        text: row::skill(layout::PAGES, skill, limit, language),
    }
}

/// The rows with the longest descriptions that fit in `room`.
fn fitting(skills: &[&Skill], room: usize, language: Language) -> Option<SkillsRegion> {
    for limit in LIMITS {
        let text = rows(skills, limit, language);
        if tokens::estimate(&text) <= room {
            let shape = if limit == usize::MAX {
                IndexShape::Whole
            } else {
                IndexShape::Shortened
            };
            return Some(SkillsRegion::without_pages(text, shape));
        }
    }

    None
}

fn rows(skills: &[&Skill], limit: usize, language: Language) -> String {
    skills
        .iter()
        .map(|skill| row::skill(layout::SKILLS, skill, limit, language))
        .collect()
}
