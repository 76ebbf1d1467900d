//! `INDEX.d/`: pages of rows, and groups of pages, so that any skill or persona is three reads away at most.

use std::collections::HashSet;
use std::ops::Range;

use rayon::prelude::*;

use super::split::{self, Gap, Key};
use super::{label, regions, row};
use crate::model::words::Language;
use crate::project::tree::Tree;
use crate::text::{paths, prose, tokens};

const PAGE_TOKENS: usize = 2500;
pub(super) const DESCRIPTION_TOKENS: usize = 50;
const MOST_ROOT_ROWS: usize = 32;

#[derive(serde::Serialize, serde::Deserialize)]
pub(super) struct Page {
    pub path: String,
    pub text: String,
}

impl Page {
    pub(super) fn is_in(&self, tree: &dyn Tree) -> bool {
        let wanted = regions::of_page(&self.path).wrap(&self.text);
        matches!(tree.text(&self.path), Ok(Some(text)) if text == wanted)
    }
}

/// Where the pages of one index lie, and the keys of their wording.
pub(super) struct PagedIndex {
    pub folder: &'static str,
    /// Keeps apart the file names of two lists in one folder.
    pub prefix: &'static str,
    pub intro: &'static str,
    pub title: &'static str,
}

struct Book<'a> {
    index: &'a PagedIndex,
    keys: Vec<&'a Key<'a>>,
    gaps: Vec<Gap>,
    /// The skills of each page.
    leaves: Vec<Range<usize>>,
    slugs: Vec<String>,
    language: Language,
}

/// The rows for the root index, within `room` tokens, and the pages that they lead to.
pub(super) fn render(
    index: &PagedIndex,
    rows: Vec<(Key<'_>, String)>,
    room: usize,
    language: Language,
) -> (String, Vec<Page>) {
    let mut sorted = rows;
    sorted.par_sort_unstable();
    let weight = |(_, row): &(Key<'_>, String)| tokens::estimate(row).max(row.len() / 6);
    let weights: Vec<usize> = sorted.par_iter().map(weight).collect();
    let keys: Vec<&Key<'_>> = sorted.iter().map(|(key, _)| key).collect();
    let gaps = split::gaps(&keys);
    let leaves = split::by_weight(&gaps, &weights, PAGE_TOKENS);
    let slugs = slugs(
        leaves
            .iter()
            .map(|leaf| gaps[leaf.start].separator.as_str()),
    );
    let book = Book {
        index,
        keys,
        gaps,
        leaves,
        slugs,
        language,
    };

    let intro = language.format(index.intro, &[("count", &sorted.len().to_string())]) + "\n\n";
    let groups = book.groups(room.saturating_sub(tokens::estimate(&intro)));
    let leaf = |at: usize| {
        let rows: String = sorted[book.leaves[at].clone()]
            .iter()
            .map(|(_, row)| row.as_str())
            .collect();
        book.page(&(at..at + 1), &rows)
    };
    let group = |(run, _): &(Range<usize>, String)| {
        let rows: String = run
            .clone()
            .map(|at| book.row(index.folder, &(at..at + 1), 6))
            .collect();
        book.page(run, &format!("{}\n\n{rows}", language.word("page-intro")))
    };
    let mut pages: Vec<Page> = (0..book.leaves.len()).into_par_iter().map(leaf).collect();
    pages.par_extend(
        groups
            .par_iter()
            .filter(|(run, _)| run.len() > 1)
            .map(group),
    );
    (
        groups.iter().fold(intro, |root, (_, row)| root + row),
        pages,
    )
}

impl Book<'_> {
    /// Runs of pages with their root rows: the longest run is halved while the rows still fit.
    fn groups(&self, room: usize) -> Vec<(Range<usize>, String)> {
        let entry = |run: Range<usize>| {
            (
                run.clone(),
                self.row(paths::parent(self.index.folder), &run, 3),
            )
        };
        let mut groups = vec![entry(0..self.leaves.len())];
        while groups.len() < MOST_ROOT_ROWS {
            let longest = (0..groups.len())
                .max_by_key(|at| groups[*at].0.len())
                .unwrap_or(0);
            let run = groups[longest].0.clone();
            let Some(cut) = split::halve(&self.gaps, &self.leaves, &run) else {
                break;
            };
            let mut finer = groups.clone();
            let (left, right) = rayon::join(|| entry(run.start..cut), || entry(cut..run.end));
            finer.splice(longest..=longest, [left, right]);
            if finer
                .iter()
                .map(|(_, row)| tokens::estimate(row))
                .sum::<usize>()
                > room
            {
                break;
            }
            groups = finer;
        }
        groups
    }

    fn row(&self, folder: &str, run: &Range<usize>, most_words: usize) -> String {
        let skills = self.skills_of(run);
        let link = row::link(
            folder,
            &label::title(&self.keys, &skills, self.language),
            &self.path(run),
        );
        let words = label::common_words(&self.keys[skills.clone()], most_words);
        let words = row::described(
            &words.join(self.language.word("comma")),
            usize::MAX,
            self.language,
        );
        format!("- {link} ({}){words}\n", skills.len())
    }

    fn page(&self, run: &Range<usize>, body: &str) -> Page {
        let label = label::title(&self.keys, &self.skills_of(run), self.language);
        let title = self.language.format(
            self.index.title,
            &[("label", &prose::escape(&prose::one_line(&label)))],
        );
        Page {
            path: self.path(run),
            text: format!("{title}\n\n{body}"),
        }
    }

    fn path(&self, run: &Range<usize>) -> String {
        let kind = if run.len() == 1 { "p" } else { "g" };
        let PagedIndex { folder, prefix, .. } = self.index;
        format!("{folder}/{kind}-{prefix}{}.md", self.slugs[run.start])
    }

    fn skills_of(&self, run: &Range<usize>) -> Range<usize> {
        self.leaves[run.start].start..self.leaves[run.end - 1].end
    }
}

/// File names that are safe everywhere and distinct, even where letter case is ignored.
fn slugs<'s>(separators: impl Iterator<Item = &'s str>) -> Vec<String> {
    let mut taken = HashSet::new();
    let slug = |separator: &str| {
        let safe = |each: &char| each.is_ascii_lowercase() || each.is_ascii_digit() || *each == '-';
        let mut slug: String = separator.chars().filter(safe).take(24).collect();
        if separator.is_empty() {
            slug.push('0');
        } else if slug != separator {
            slug += &format!(
                "{:04x}",
                xxhash_rust::xxh3::xxh3_64(separator.as_bytes()) % 0x10000
            );
        }
        while !taken.insert(slug.clone()) {
            slug.push('_');
        }
        slug
    };
    separators.map(slug).collect()
}
