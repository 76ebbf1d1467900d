//! The region of `Agent/skills/INDEX.md`: as much as its share of the boot budget allows.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::pages::{self, Page, PagedIndex};
use super::row;
use super::split::Key;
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

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Shape {
    #[default]
    Whole,
    Shortened,
    Paged,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Listing {
    pub root: String,
    pub pages: Vec<Page>,
    pub shape: Shape,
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

pub(super) fn render(
    skills: &[&Skill],
    none_exist: bool,
    room: usize,
    language: Language,
) -> Listing {
    let (manual, offered): (Vec<&Skill>, Vec<&Skill>) =
        skills.iter().partition(|skill| skill.is_manual);
    if manual.is_empty() {
        return render_offered(&offered, none_exist, room, language);
    }

    // An agent must find a skill that the user names, but gets no description to choose it by.
    let bare_row = |skill| (key_of(skill), row::skill(layout::PAGES, skill, 0, language));
    let manual_rows = manual.into_iter().map(bare_row).collect();
    let (pointer, pages) = pages::render(&MANUAL, manual_rows, 0, language);

    let room = room.saturating_sub(tokens::estimate(&pointer));
    let mut listing = render_offered(&offered, false, room, language);
    if !listing.root.is_empty() {
        listing.root.push('\n');
    }
    listing.root.push_str(&pointer);
    listing.pages.extend(pages);
    listing
}

fn render_offered(skills: &[&Skill], none_exist: bool, room: usize, language: Language) -> Listing {
    let inline = |root: String, shape| Listing {
        root,
        pages: Vec::new(),
        shape,
    };
    if none_exist {
        return inline(format!("{}\n", language.word("none")), Shape::Whole);
    }
    if skills.len() * CHEAPEST_ROW <= room
        && let Some((root, limit)) = fitting(skills, room, language)
    {
        return inline(
            root,
            if limit == usize::MAX {
                Shape::Whole
            } else {
                Shape::Shortened
            },
        );
    }
    let (hot, rest): (Vec<&Skill>, Vec<&Skill>) =
        skills.iter().partition(|it| it.layer == Layer::Hot);
    let pinned = fitting(&hot, room * 2 / 3, language).map(|(rows, _)| rows);
    let pinned = pinned.unwrap_or_else(|| rows(&hot, 0, language));
    if rest.is_empty() {
        return inline(pinned, Shape::Shortened);
    }
    let page_rows = rest
        .into_par_iter()
        .map(|skill| page_row(skill, language))
        .collect();
    let (contents, pages) = pages::render(
        &PAGED,
        page_rows,
        room.saturating_sub(tokens::estimate(&pinned)),
        language,
    );
    let gap = if pinned.is_empty() { "" } else { "\n" };
    Listing {
        root: [&pinned, gap, &contents].concat(),
        pages,
        shape: Shape::Paged,
    }
}

fn page_row(skill: &Skill, language: Language) -> (Key<'_>, String) {
    (
        key_of(skill),
        row::skill(layout::PAGES, skill, pages::DESCRIPTION_TOKENS, language),
    )
}

fn key_of(skill: &Skill) -> Key<'_> {
    let category = skill
        .category()
        .split('/')
        .filter(|part| !part.is_empty())
        .collect();
    Key {
        category,
        name: skill.name.to_lowercase(),
    }
}

fn fitting(skills: &[&Skill], room: usize, language: Language) -> Option<(String, usize)> {
    let mut attempts = LIMITS
        .into_iter()
        .map(|limit| (rows(skills, limit, language), limit));
    attempts.find(|(text, _)| tokens::estimate(text) <= room)
}

fn rows(skills: &[&Skill], limit: usize, language: Language) -> String {
    skills
        .iter()
        .map(|skill| row::skill(layout::SKILLS, skill, limit, language))
        .collect()
}
