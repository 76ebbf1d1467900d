//! The region of `Agent/skills/INDEX.md`: as much as its share of the boot budget allows.

use std::collections::BTreeSet;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::pages::{self, IndexRows, PageRow, PagedIndex, Space};
use super::released;
use super::row;
use super::split::SortKey;
use super::style::{Edition, Style};
use crate::model::layout;
use crate::model::skill::{Layer, Skill};
use crate::text::tokens;

const PAGED: PagedIndex = PagedIndex {
    folder: layout::PAGES,
    prefix: "",
    intro: "ranges-intro",
    released_intro: "pages-intro",
    title: "page-title",
};
const MANUAL: PagedIndex = PagedIndex {
    folder: layout::PAGES,
    prefix: "manual_",
    intro: "manual-intro",
    released_intro: "manual-intro",
    title: "manual-title",
};
const LEAST_SHARE: usize = 300;
const MOST_SHARE: usize = 1000;
/// Tokens per description, tried in turn. Shorter than the last, one no longer helps to choose.
/// They are few, since a step rewrites every row, and so conflicts with other branches.
const LIMITS: [usize; 4] = [usize::MAX, 40, 20, 10];
/// Wrapping and escapes change the tokens of a text by about one part in this many, at most.
const FORMATTING_DRIFT: usize = 12;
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

impl AsRef<IndexRows> for SkillsRegion {
    fn as_ref(&self) -> &IndexRows {
        &self.rows
    }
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
pub(super) fn room(budget: usize, others: usize, frame: usize) -> usize {
    // In steps of 100, so that a small edit elsewhere rarely rewrites the index.
    let share = (budget.saturating_sub(others) / 100 * 100).clamp(LEAST_SHARE, MOST_SHARE);
    // The estimate can be low, so a tenth is held back.
    (share * 9 / 10)
        .saturating_sub(frame / 20 * 20)
        .max(LEAST_SHARE * 2 / 3)
}

/// The other rooms that the region may have had, before a formatter changed what the boot costs.
pub(super) fn rooms_before_formatting(
    budget: usize,
    others: usize,
    frame: usize,
) -> BTreeSet<usize> {
    let around = |cost: usize| {
        let drift = cost.div_ceil(FORMATTING_DRIFT);
        [cost - drift, cost, cost + drift]
    };

    let mut rooms = BTreeSet::new();
    for others in around(others) {
        rooms.extend(around(frame).map(|frame| room(budget, others, frame)));
    }

    rooms.remove(&room(budget, others, frame));
    rooms
}

/// For a project without an active skill.
pub(super) fn render_none(style: Style) -> SkillsRegion {
    SkillsRegion::without_pages(format!("{}\n", style.word("none")), IndexShape::Whole)
}

/// Lists `skills` within `space`.
pub(super) fn render(skills: &[&Skill], space: Space<'_>, style: Style) -> SkillsRegion {
    let (manual, offered): (Vec<&Skill>, Vec<&Skill>) =
        skills.iter().partition(|skill| skill.is_manual);
    if manual.is_empty() {
        return render_offered(&offered, space, style);
    }

    // An agent must find a skill that the user names, but gets no description to choose it by.
    let bare_rows = manual.into_iter().map(|skill| page_row(skill, 0, style));
    let no_room = Space { room: 0, ..space };
    let manual = pages::render(&MANUAL, bare_rows.collect(), no_room, style);

    let mut region = render_offered(&offered, space.beside(&manual.root), style);
    region.rows.root = with_blank_line_between(&region.rows.root, &manual.root);
    region.rows.pages.extend(manual.pages);
    region
}

/// False where no shortening could get `skills` into `room`.
pub(super) fn may_fit(skills: &[&Skill], room: usize) -> bool {
    skills.iter().filter(|skill| !skill.is_manual).count() * CHEAPEST_ROW <= room
}

/// If not all fit, the pinned skills stay in the region and the rest go to pages.
fn render_offered(skills: &[&Skill], space: Space<'_>, style: Style) -> SkillsRegion {
    let room = space.room;
    if may_fit(skills, room)
        && let Some(region) = fitting(skills, room, style)
    {
        return region;
    }

    let (hot, rest): (Vec<&Skill>, Vec<&Skill>) =
        skills.iter().partition(|skill| skill.layer == Layer::Hot);
    let pinned = match fitting(&hot, room * 2 / 3, style) {
        Some(region) => region.rows.root,
        None => rows(&hot, 0, style),
    };
    if rest.is_empty() {
        return SkillsRegion::without_pages(pinned, IndexShape::Shortened);
    }

    let page_rows = rest
        .into_par_iter()
        .map(|skill| page_row(skill, pages::DESCRIPTION_TOKENS, style))
        .collect();
    let mut rows = pages::render(&PAGED, page_rows, space.beside(&pinned), style);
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

fn page_row(skill: &Skill, limit: usize, style: Style) -> PageRow<'_> {
    let category = skill.category().split('/').filter(|part| !part.is_empty());

    PageRow {
        key: SortKey {
            category: category.collect(),
            name: skill.name.to_lowercase(),
        },
        text: row::skill(layout::PAGES, skill, limit, style),
    }
}

/// The rows with the longest descriptions that fit in `room`.
fn fitting(skills: &[&Skill], room: usize, style: Style) -> Option<SkillsRegion> {
    let limits: &[usize] = match style.edition {
        Edition::Current => &LIMITS,
        Edition::Released => &released::LIMITS,
    };

    for &limit in limits {
        let text = rows(skills, limit, style);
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

fn rows(skills: &[&Skill], limit: usize, style: Style) -> String {
    skills
        .iter()
        .map(|skill| row::skill(layout::SKILLS, skill, limit, style))
        .collect()
}
