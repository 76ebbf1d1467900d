//! The pages of skills: one for each category or topic, and narrower ones where that is too long.

use std::ops::Range;

use rayon::prelude::*;

use super::facets::{Facet, FacetKind, FiledSkill};
use super::pages::{self, IndexRows, Page, PagedIndex, Space};
use super::split::{self, CutPoint};
use super::style::Style;
use super::{label, row};
use crate::model::layout;
use crate::model::skill::Skill;
use crate::text::sequence::shared_prefix_length;
use crate::text::tokens;

const LONGEST_FACET: usize = 40;
/// How many facets a title lists: above the names themselves, for a group, and for a page.
const MOST_ABOVE_NAMES: usize = 3;
const MOST_FOR_GROUP: usize = 12;
const MOST_FOR_PAGE: usize = 40;

/// The ways to gather pages into the rows of the root, tried in turn.
const GATHERINGS: [Gathering; 5] = [
    Gathering::WithinHeadings(1),
    Gathering::WithinHeadings(64),
    Gathering::WithinHeadings(160),
    Gathering::AcrossHeadings(160),
    Gathering::AcrossHeadings(usize::MAX),
];

/// With the most pages that one row leads to.
#[derive(Clone, Copy)]
enum Gathering {
    /// Each of the broadest headings has rows of its own.
    WithinHeadings(usize),
    AcrossHeadings(usize),
}

/// Skills, cut into pages. A leaf is a page of rows, and a run is a range of leaves.
pub(super) struct Outline<'a> {
    index: &'a PagedIndex,
    filed: Vec<FiledSkill<'a>>,
    rows: Vec<String>,
    /// The skills of each leaf.
    leaves: Vec<Range<usize>>,
    /// Where each leaf starts.
    cuts: Vec<CutPoint>,
    slugs: Vec<String>,
    style: Style,
}

/// A page as the root shows it above its skills' names.
pub(super) struct Section<'a> {
    pub link: String,
    pub skills: Vec<&'a Skill>,
}

impl<'a> Outline<'a> {
    /// There must be a skill.
    pub(super) fn new(
        index: &'a PagedIndex,
        filed: Vec<FiledSkill<'a>>,
        space: Space<'_>,
        style: Style,
    ) -> Self {
        let rows: Vec<String> = filed
            .par_iter()
            .map(|filed| row::skill(index.folder, filed.skill, pages::DESCRIPTION_TOKENS, style))
            .collect();
        let weights: Vec<usize> = rows.par_iter().map(|row| pages::weight(row)).collect();

        let all_cuts: Vec<CutPoint> = (0..filed.len())
            .into_par_iter()
            .map(|position| cut_before(&filed, position))
            .collect();
        let leaves = split::by_weight(&all_cuts, &weights, |weight, cut| {
            cut.is_outermost() || space.must_cut(index, weight, cut)
        });
        let cuts: Vec<CutPoint> = leaves
            .iter()
            .map(|leaf| all_cuts[leaf.start].clone())
            .collect();

        Self {
            index,
            filed,
            rows,
            leaves,
            slugs: pages::slugs(cuts.iter().map(|cut| cut.separator.as_str())),
            cuts,
            style,
        }
    }

    pub(super) fn sections(&self) -> Vec<Section<'a>> {
        let section = |(leaf, skills): (usize, &Range<usize>)| Section {
            link: self.link(layout::SKILLS, &(leaf..leaf + 1), MOST_ABOVE_NAMES),
            skills: self.filed[skills.clone()]
                .iter()
                .map(|filed| filed.skill)
                .collect(),
        };

        self.leaves.iter().enumerate().map(section).collect()
    }

    /// The pages that describe skills.
    pub(super) fn leaf_pages(&self) -> Vec<Page> {
        (0..self.leaves.len())
            .into_par_iter()
            .map(|leaf| self.leaf_page(leaf))
            .collect()
    }

    /// The finest table of titles that fits `room`, and all the pages that it leads to.
    pub(super) fn titles(&self, room: usize) -> IndexRows {
        let mut runs = Vec::new();
        let mut root = String::new();

        for gathering in GATHERINGS {
            runs = self.gather(gathering);
            root = format!("{}\n\n", self.style.word(self.index.intro));
            root.par_extend(runs.par_iter().map(|run| self.row(layout::SKILLS, run)));

            if tokens::estimate(&root) <= room {
                break;
            }
        }

        let mut pages = self.leaf_pages();
        let groups = runs.par_iter().filter(|run| run.len() > 1);
        pages.par_extend(groups.map(|run| self.group_page(run)));

        IndexRows { root, pages }
    }

    fn gather(&self, gathering: Gathering) -> Vec<Range<usize>> {
        let ones = vec![1; self.leaves.len()];

        split::by_weight(&self.cuts, &ones, |count, cut| match gathering {
            Gathering::WithinHeadings(most) => count > most || cut.is_outermost(),
            Gathering::AcrossHeadings(most) => count > most,
        })
    }

    fn leaf_page(&self, leaf: usize) -> Page {
        let mut positions: Vec<usize> = self.leaves[leaf].clone().collect();
        // The merge driver can tell this order from the rows alone.
        positions.sort_by_cached_key(|&position| pages::sort_key(self.filed[position].skill));
        let rows = positions.iter().map(|&position| &*self.rows[position]);

        self.page(&(leaf..leaf + 1), &rows.collect::<String>())
    }

    fn group_page(&self, run: &Range<usize>) -> Page {
        let mut body = format!("{}\n\n", self.style.word("page-intro"));
        for leaf in run.clone() {
            body += &self.row(self.index.folder, &(leaf..leaf + 1));
        }

        self.page(run, &body)
    }

    fn page(&self, run: &Range<usize>, body: &str) -> Page {
        let title = self.title(run, most_facets(run));
        self.index.page(self.path(run), &title, body, self.style)
    }

    /// The line that leads from a file in `folder` to the page of `run`.
    fn row(&self, folder: &str, run: &Range<usize>) -> String {
        row::page(&self.link(folder, run, most_facets(run)), self.style)
    }

    fn link(&self, folder: &str, run: &Range<usize>, most: usize) -> String {
        row::link(folder, &self.title(run, most), &self.path(run), self.style)
    }

    fn path(&self, run: &Range<usize>) -> String {
        self.index.path_of_run(run, &self.slugs[run.start])
    }

    /// The broadest heading that only `run` has. Failing that, the one that it shares with its
    /// neighbours, and up to `most` of the narrower ones that it holds.
    fn title(&self, run: &Range<usize>, most: usize) -> String {
        let range = self.leaves[run.start].start..self.leaves[run.end - 1].end;
        let facets = &self.filed[range.start].facets;
        let shared = shared_prefix_length(facets, &self.filed[range.end - 1].facets);
        let with_neighbours = self.depth_at(range.start).max(self.depth_at(range.end));

        if shared > with_neighbours {
            return heading(&facets[..=with_neighbours]);
        }

        let parts = [heading(&facets[..shared]), self.list(&range, shared, most)];
        let filled: Vec<String> = parts.into_iter().filter(|part| !part.is_empty()).collect();
        filled.join(self.style.word("colon"))
    }

    /// The facets at `depth` of the skills in `range`.
    fn list(&self, range: &Range<usize>, depth: usize, most: usize) -> String {
        let skills = &self.filed[range.clone()];
        let mut facets: Vec<&Facet<'_>> = skills
            .iter()
            .filter_map(|filed| filed.facets.get(depth))
            .collect();
        facets.dedup();

        // Nothing but a number in their names tells these from the skills of the page before.
        let previous = self.filed[..range.start].last();
        if let Some(previous) = previous.filter(|previous| previous.facets == skills[0].facets) {
            return split::start_after(&previous.skill.name, &skills[0].skill.name) + "…";
        }

        let mut titles: Vec<String> = facets.iter().take(most).map(|facet| clip(facet)).collect();
        if facets.len() > most {
            titles.push("…".into());
        }
        titles.join(self.style.word("comma"))
    }

    /// How many facets the skill at `position` shares with the one before it.
    fn depth_at(&self, position: usize) -> usize {
        match (self.filed[..position].last(), self.filed.get(position)) {
            (Some(left), Some(right)) => shared_prefix_length(&left.facets, &right.facets),
            _ => 0,
        }
    }
}

fn most_facets(run: &Range<usize>) -> usize {
    if run.len() == 1 {
        MOST_FOR_PAGE
    } else {
        MOST_FOR_GROUP
    }
}

/// A topic goes without saying before its subtopic.
fn heading(facets: &[Facet<'_>]) -> String {
    let has_subtopic = facets
        .iter()
        .any(|facet| matches!(facet.kind, FacetKind::Subtopic(_)));
    let telling = facets
        .iter()
        .filter(|facet| !(has_subtopic && matches!(facet.kind, FacetKind::Topic(_))));

    telling.map(clip).collect::<Vec<_>>().join(" / ")
}

fn clip(facet: &Facet<'_>) -> String {
    label::clip_to(facet.title, LONGEST_FACET)
}

/// Its separator is made of the facets down to the first that the skill before lacks.
fn cut_before(filed: &[FiledSkill<'_>], position: usize) -> CutPoint {
    let right = &filed[position];
    let Some(left) = filed[..position].last() else {
        return CutPoint::new(0, 0, right.facets[0].id.to_string());
    };

    let depth = shared_prefix_length(&left.facets, &right.facets);
    let mut ids: Vec<&str> = right.facets.iter().map(|facet| &*facet.id).collect();
    if depth < ids.len() {
        return CutPoint::new(depth, 0, ids[..=depth].join("-"));
    }

    let start = split::start_after(&left.skill.name, &right.skill.name);
    ids.push(&start);
    CutPoint::new(depth + 1, start.chars().count(), ids.join("-"))
}
