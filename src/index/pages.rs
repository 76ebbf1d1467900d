//! `INDEX.d/`: pages of rows, and groups of pages, so that any skill or persona is three reads
//! away at most.

use std::collections::HashSet;
use std::ops::Range;

use anyhow::Result;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::released::{self, WORDS_IN_GROUP, WORDS_IN_ROOT};
use super::split::{self, CutPoint, SortKey};
use super::style::{Edition, Style};
use super::{label, regions, row};
use crate::model::layout;
use crate::model::skill::Skill;
use crate::project::tree::Tree;
use crate::text::{paths, prose, tokens};

const PAGE_TOKENS: usize = 2500;
/// By this much a merge may leave a page too long, or two pages too short to be apart.
const PAGE_SLACK: usize = 250;
pub(super) const DESCRIPTION_TOKENS: usize = 50;
const MOST_ROOT_ROWS: usize = 32;
const LONGEST_SLUG: usize = 24;

/// The rows in an index's own region, and the pages that they lead to.
#[derive(Serialize, Deserialize)]
pub(super) struct IndexRows {
    pub root: String,
    pub pages: Vec<Page>,
}

impl IndexRows {
    pub(super) fn without_pages(root: String) -> Self {
        Self {
            root,
            pages: Vec::new(),
        }
    }
}

impl AsRef<Self> for IndexRows {
    fn as_ref(&self) -> &Self {
        self
    }
}

/// The limits that a list is rendered within.
#[derive(Clone, Copy)]
pub(super) struct Space<'a> {
    /// Tokens for the region of the index.
    pub room: usize,
    /// If given, a page that is about full is cut only where one of these starts.
    pub present_pages: Option<&'a HashSet<String>>,
}

impl<'a> Space<'a> {
    pub(super) fn keeping(present_pages: &'a HashSet<String>, room: usize) -> Self {
        Self {
            room,
            present_pages: Some(present_pages),
        }
    }
    pub(super) fn exactly(room: usize) -> Self {
        Self {
            room,
            present_pages: None,
        }
    }

    /// What is left beside `text`.
    pub(super) fn beside(self, text: &str) -> Self {
        Self {
            room: self.room.saturating_sub(tokens::estimate(text)),
            ..self
        }
    }

    pub(super) fn must_cut(self, index: &PagedIndex, weight: usize, cut: &CutPoint) -> bool {
        match self.present_pages {
            Some(pages) if weight.abs_diff(PAGE_TOKENS) <= PAGE_SLACK => {
                pages.contains(&index.path("p", &slug(&cut.separator)))
            }
            _ => weight > PAGE_TOKENS,
        }
    }
}

/// The line of one skill or persona on a page.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct PageRow<'a> {
    pub key: SortKey<'a>,
    pub text: String,
}

/// A generated file, with the content of its region.
#[derive(Serialize, Deserialize)]
pub(super) struct Page {
    pub path: String,
    pub text: String,
}

impl Page {
    pub(super) fn is_in(&self, tree: &dyn Tree) -> bool {
        let region = regions::of_page(&self.path);
        matches!(tree.text(&self.path), Ok(Some(text)) if region.says_the_same(&text, &self.text))
    }
}

/// Where the pages of one index lie, and the keys of their wording.
pub(super) struct PagedIndex {
    pub folder: &'static str,
    /// Keeps apart the file names of two lists in one folder.
    pub prefix: &'static str,
    pub intro: &'static str,
    pub released_intro: &'static str,
    pub title: &'static str,
}

impl PagedIndex {
    fn path(&self, kind: &str, slug: &str) -> String {
        format!("{}/{kind}-{}{slug}.md", self.folder, self.prefix)
    }

    /// Of a page of rows if `run` is one, or else of the page that lists them.
    pub(super) fn path_of_run(&self, run: &Range<usize>, slug: &str) -> String {
        self.path(if run.len() == 1 { "p" } else { "g" }, slug)
    }

    pub(super) fn page(&self, path: String, label: &str, body: &str, style: Style) -> Page {
        let label = style.end_of_heading(&prose::one_line(label));
        let title = style.language.format(self.title, &[("label", &label)]);

        Page {
            path,
            text: format!("{title}\n\n{body}"),
        }
    }
}

/// How much of a page `row` fills.
pub(super) fn weight(row: &str) -> usize {
    tokens::estimate(row).max(row.len() / 6)
}

/// The place of the row of `skill` on its page.
pub(super) fn sort_key(skill: &Skill) -> SortKey<'_> {
    let folders = skill.outer_folders().split('/');

    SortKey {
        category: folders.filter(|folder| !folder.is_empty()).collect(),
        name: skill.name.to_lowercase(),
    }
}

/// The generated pages that are there now, wanted or not.
pub(crate) fn page_files(tree: &dyn Tree) -> Result<Vec<String>> {
    let mut files = Vec::new();
    for folder in layout::PAGE_FOLDERS {
        let names = tree.names(folder)?;
        files.extend(names.iter().map(|name| paths::child(folder, name)));
    }

    files.retain(|path| paths::is_markdown(path));
    Ok(files)
}

/// The rows for the root index, and the pages that they lead to.
pub(super) fn render(
    index: &PagedIndex,
    mut rows: Vec<PageRow<'_>>,
    space: Space<'_>,
    style: Style,
) -> IndexRows {
    rows.par_sort_unstable();
    let pagination = Pagination::new(index, &rows, space, style);

    let mut root = match style.edition {
        Edition::Current => style.word(index.intro).to_owned(),
        Edition::Released => style
            .language
            .format(index.released_intro, &[("count", &rows.len().to_string())]),
    };
    root += "\n\n";
    let groups = pagination.groups(space.beside(&root).room);
    root.extend(groups.iter().map(|group| group.root_row.as_str()));

    let mut pages: Vec<Page> = (0..pagination.leaves.len())
        .into_par_iter()
        .map(|leaf| pagination.leaf_page(leaf))
        .collect();
    let long_groups = groups.par_iter().filter(|group| group.run.len() > 1);
    pages.par_extend(long_groups.map(|group| pagination.group_page(&group.run)));

    IndexRows { root, pages }
}

/// Sorted rows, cut into pages. A leaf is a page of rows, and a run is a range of leaves.
struct Pagination<'a> {
    index: &'a PagedIndex,
    rows: &'a [PageRow<'a>],
    keys: Vec<&'a SortKey<'a>>,
    cuts: Vec<CutPoint>,
    /// The rows of each leaf.
    leaves: Vec<Range<usize>>,
    slugs: Vec<String>,
    style: Style,
}

/// A run that has one row in the root.
#[derive(Clone)]
struct PageGroup {
    run: Range<usize>,
    root_row: String,
}

impl<'a> Pagination<'a> {
    fn new(index: &'a PagedIndex, rows: &'a [PageRow<'a>], space: Space<'_>, style: Style) -> Self {
        let weights: Vec<usize> = rows.par_iter().map(|row| weight(&row.text)).collect();
        let keys: Vec<&SortKey<'_>> = rows.iter().map(|row| &row.key).collect();

        let cuts = split::cut_points(&keys);
        let leaves = split::by_weight(&cuts, &weights, |weight, cut| {
            space.must_cut(index, weight, cut)
        });
        let slugs = slugs(
            leaves
                .iter()
                .map(|leaf| cuts[leaf.start].separator.as_str()),
        );

        Self {
            index,
            rows,
            keys,
            cuts,
            leaves,
            slugs,
            style,
        }
    }

    /// The longest run is halved while the root's rows still fit.
    fn groups(&self, room: usize) -> Vec<PageGroup> {
        let mut groups = vec![self.group(0..self.leaves.len())];

        while groups.len() < MOST_ROOT_ROWS {
            let longest = (0..groups.len())
                .max_by_key(|&group| groups[group].run.len())
                .unwrap_or(0);
            let run = &groups[longest].run;
            let Some(cut) = split::halve(&self.cuts, &self.leaves, run) else {
                break;
            };

            let (left, right) =
                rayon::join(|| self.group(run.start..cut), || self.group(cut..run.end));
            let mut finer = groups.clone();
            finer.splice(longest..=longest, [left, right]);

            let cost: usize = finer
                .iter()
                .map(|group| tokens::estimate(&group.root_row))
                .sum();
            if cost > room {
                break;
            }
            groups = finer;
        }

        groups
    }

    fn group(&self, run: Range<usize>) -> PageGroup {
        let root_row = self.row(paths::parent(self.index.folder), &run, WORDS_IN_ROOT);
        PageGroup { run, root_row }
    }

    fn leaf_page(&self, leaf: usize) -> Page {
        let rows = &self.rows[self.leaves[leaf].clone()];
        let body: String = rows.iter().map(|row| row.text.as_str()).collect();

        self.page(&(leaf..leaf + 1), &body)
    }

    fn group_page(&self, run: &Range<usize>) -> Page {
        let mut body = format!("{}\n\n", self.style.word("page-intro"));
        for leaf in run.clone() {
            body += &self.row(self.index.folder, &(leaf..leaf + 1), WORDS_IN_GROUP);
        }

        self.page(run, &body)
    }

    /// The line that leads from a file in `folder` to the page of `run`.
    fn row(&self, folder: &str, run: &Range<usize>, most_words: usize) -> String {
        let skills = self.rows_of(run);
        let link = row::link(
            folder,
            &label::title(&self.keys, &skills, self.style),
            &self.path(run),
            self.style,
        );

        match self.style.edition {
            Edition::Current => row::page(&link, self.style),
            Edition::Released => {
                let rest = released::size_and_words(&self.keys[skills], most_words, self.style);
                format!("- {link}{rest}\n")
            }
        }
    }

    fn page(&self, run: &Range<usize>, body: &str) -> Page {
        let label = label::title(&self.keys, &self.rows_of(run), self.style);
        self.index.page(self.path(run), &label, body, self.style)
    }

    fn path(&self, run: &Range<usize>) -> String {
        self.index.path_of_run(run, &self.slugs[run.start])
    }

    fn rows_of(&self, run: &Range<usize>) -> Range<usize> {
        self.leaves[run.start].start..self.leaves[run.end - 1].end
    }
}

/// File names that are safe everywhere and distinct, even where letter case is ignored.
pub(super) fn slugs<'s>(separators: impl Iterator<Item = &'s str>) -> Vec<String> {
    let mut taken = HashSet::new();
    let mut slugs = Vec::new();

    for separator in separators {
        let mut slug = slug(separator);
        while !taken.insert(slug.clone()) {
            slug.push('_');
        }
        slugs.push(slug);
    }

    slugs
}

/// The safe characters of `separator`, and a hash of it if any were lost.
fn slug(separator: &str) -> String {
    if separator.is_empty() {
        return "0".to_owned();
    }

    let mut slug: String = separator
        .chars()
        .filter(|character| matches!(character, 'a'..='z' | '0'..='9' | '-'))
        .take(LONGEST_SLUG)
        .collect();
    if slug != separator {
        slug += &format!("{:04x}", xxh3_64(separator.as_bytes()) % 0x10000);
    }
    slug
}
