//! The region of `Agent/skills/INDEX.md`: as much as its share of the boot budget allows.

use std::collections::HashSet;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::name_lines::NameLayout;
use super::outline::{Outline, Section};
use super::pages::{self, IndexRows, PageRow, PagedIndex, Space};
use super::share::{self, Share};
use super::style::{Edition, Style};
use super::{facets, names, released, row};
use crate::model::layout;
use crate::model::skill::{Layer, Skill};
use crate::text::tokens;

const PAGED: PagedIndex = PagedIndex {
    folder: layout::PAGES,
    prefix: "",
    intro: "topics-intro",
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
/// The skills of a new tree. Nearly every task takes one, so they keep their descriptions.
const BUILT_IN: [&str; 5] = ["coding", "env-setup", "planning", "research", "test"];
/// A title costs as much as this many names, so a smaller category gives its own up for them.
const NAMES_PER_TITLE: usize = 4;
/// The estimate is high for names that share lines, so they get most of what a share holds back.
const MOST_BONUS_FOR_SHARED_LINES: usize = 70;
/// Tokens per description, tried in turn. Shorter than the last, one no longer helps to choose.
/// They are few, since a step rewrites every row, and so conflicts with other branches.
const LIMITS: [usize; 4] = [usize::MAX, 40, 20, 10];

/// How far the list of skills had to be reduced to fit the budget.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum IndexShape {
    #[default]
    Whole,
    Shortened,
    /// Most skills have only their names, under links to their pages.
    Named,
    /// Some pages have only their titles.
    #[serde(rename = "partly-named")]
    PartlyNamed,
    Paged,
}

impl IndexShape {
    /// What the budget has cost the index, and the way forward.
    pub(crate) fn explanation(self) -> Option<String> {
        let loss = match self {
            Self::Whole => return None,
            Self::Shortened => {
                return Some("Descriptions are shortened to fit the boot budget.".into());
            }
            Self::Named => "most skills are only named",
            Self::PartlyNamed => "most skills are only named and some not at all",
            Self::Paged => "the index has the titles of pages in place of names",
        };
        let way_forward = match self {
            Self::Named => "`harness skill pin NAME` keeps a description in view",
            _ => "To name them all, archive some (`harness skill tidy`) or raise `budget.boot`",
        };

        Some(format!(
            "To fit the boot budget, {loss}; skills are described in {}. {way_forward}.",
            layout::PAGES
        ))
    }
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

/// For a project without an active skill.
pub(super) fn render_none(style: Style) -> SkillsRegion {
    SkillsRegion::without_pages(format!("{}\n", style.word("none")), IndexShape::Whole)
}

/// Lists `skills` within `share`. A page that is about full is cut as `present_pages` are.
pub(super) fn render(
    skills: &[&Skill],
    share: Share,
    present_pages: Option<&HashSet<String>>,
    style: Style,
) -> SkillsRegion {
    let space = Space {
        room: share.room,
        present_pages,
    };
    let (manual, offered): (Vec<&Skill>, Vec<&Skill>) =
        skills.iter().partition(|skill| skill.is_manual);
    if manual.is_empty() {
        return render_offered(&offered, space, share.room_for_names, style);
    }

    // An agent must find a skill that the user names, but gets no description to choose it by.
    let bare_rows = manual.iter().map(|skill| page_row(skill, 0, style));
    let no_room = Space { room: 0, ..space };
    let paged = pages::render(&MANUAL, bare_rows.collect(), no_room, style);

    let offered_beside = |text: &str| {
        let room_for_names = share.room_for_names.saturating_sub(tokens::estimate(text));
        render_offered(&offered, space.beside(&paged.root), room_for_names, style)
    };
    let mut region = offered_beside(&paged.root);
    let mut below = paged.root.clone();

    // Where the others are bare names too, these join them if they fit.
    if region.shape == IndexShape::Named
        && let Some(page) = paged.pages.last()
    {
        let named = names_of_manual(manual, &page.path, style);
        let tighter = offered_beside(&named);
        if tighter.shape == IndexShape::Named {
            region = tighter;
            below = named;
        }
    }

    region.rows.root = with_blank_line_between(&region.rows.root, &below);
    region.rows.pages.extend(paged.pages);
    region
}

/// `page` is the one that leads to them all.
fn names_of_manual(skills: Vec<&Skill>, page: &str, style: Style) -> String {
    let link = row::link(layout::SKILLS, style.word("range-all"), page, style);
    let list = names::list(&Section { link, skills }, NameLayout::OwnLines, style);

    format!("{}\n{list}", style.word(MANUAL.intro))
}

/// If not all fit, the pinned and built-in skills keep their rows and the rest go to pages.
fn render_offered(
    skills: &[&Skill],
    space: Space<'_>,
    room_for_names: usize,
    style: Style,
) -> SkillsRegion {
    let room = space.room;
    if share::may_describe(skills, room)
        && let Some(region) = fitting(skills, room, style)
    {
        return region;
    }

    let (hot, rest): (Vec<&Skill>, Vec<&Skill>) =
        skills.iter().partition(|skill| stays_in_view(skill, style));
    let pinned = match fitting(&hot, room * 2 / 3, style) {
        Some(region) => region.rows.root,
        None => rows(&hot, 0, style),
    };
    if rest.is_empty() {
        return SkillsRegion::without_pages(pinned, IndexShape::Shortened);
    }

    let mut region = match style.edition {
        Edition::Current => {
            let room_for_names = room_for_names.saturating_sub(tokens::estimate(&pinned));
            names_or_titles(&rest, space.beside(&pinned), room_for_names, style)
        }
        Edition::Released => released_pages(&rest, space.beside(&pinned), style),
    };
    region.rows.root = with_blank_line_between(&pinned, &region.rows.root);
    region
}

fn stays_in_view(skill: &Skill, style: Style) -> bool {
    match skill.layer {
        Layer::Hot => true,
        Layer::Normal => style.edition == Edition::Current && BUILT_IN.contains(&&*skill.name),
        _ => false,
    }
}

fn names_or_titles(
    skills: &[&Skill],
    space: Space<'_>,
    room_for_names: usize,
    style: Style,
) -> SkillsRegion {
    let outline_with = |least| {
        let filed = facets::file(skills, least, style.language);
        Outline::new(&PAGED, filed, space, style)
    };
    let outline = outline_with(1);

    let named = if room_for_names == 0 {
        None
    } else {
        let naming_all = |outline: &Outline<'_>, room: usize, layout: NameLayout| {
            named(outline, room, layout, style).filter(|region| region.shape == IndexShape::Named)
        };

        naming_all(&outline, room_for_names, NameLayout::OwnLines).or_else(|| {
            let coarser = outline_with(NAMES_PER_TITLE);
            let bonus = (room_for_names / 20).min(MOST_BONUS_FOR_SHARED_LINES);

            // Shared lines merge less well, which is worth it only if no name is left out.
            naming_all(&coarser, room_for_names, NameLayout::OwnLines)
                .or_else(|| naming_all(&coarser, room_for_names + bonus, NameLayout::SharedLines))
                .or_else(|| named(&coarser, room_for_names, NameLayout::OwnLines, style))
        })
    };

    named.unwrap_or_else(|| SkillsRegion {
        rows: outline.titles(space.room),
        shape: IndexShape::Paged,
    })
}

/// `None` unless half of the names fit. Fewer would mislead about what the library has.
fn named(
    outline: &Outline<'_>,
    room: usize,
    layout: NameLayout,
    style: Style,
) -> Option<SkillsRegion> {
    let lists = names::render(&outline.sections(), room, layout, style)?;
    let shape = match lists.unnamed {
        0 => IndexShape::Named,
        unnamed if unnamed <= lists.named => IndexShape::PartlyNamed,
        _ => return None,
    };

    let rows = IndexRows {
        root: lists.text,
        pages: outline.leaf_pages(),
    };
    Some(SkillsRegion { rows, shape })
}

fn released_pages(skills: &[&Skill], space: Space<'_>, style: Style) -> SkillsRegion {
    let page_rows = skills
        .par_iter()
        .map(|skill| page_row(skill, pages::DESCRIPTION_TOKENS, style))
        .collect();

    SkillsRegion {
        rows: pages::render(&PAGED, page_rows, space, style),
        shape: IndexShape::Paged,
    }
}

fn with_blank_line_between(above: &str, below: &str) -> String {
    let gap = if above.is_empty() { "" } else { "\n" };
    [above, gap, below].concat()
}

fn page_row(skill: &Skill, limit: usize, style: Style) -> PageRow<'_> {
    PageRow {
        key: pages::sort_key(skill),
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
