//! Three-way merging of pieces of text, for callers that can settle some conflicts themselves.

use std::collections::HashMap;
use std::hash::Hash;

use diffy::{ConflictStyle, MergeOptions};

use super::sequence::shared_prefix_length;

/// A stretch of the result. A piece is a line, or something that stands for whole lines.
pub(crate) enum Chunk<P> {
    Settled(Vec<P>),
    Conflict(Versions<Vec<P>>),
}

/// How git would mark a conflict.
pub(crate) struct ConflictMarkers {
    pub size: usize,
    pub labels: Versions<String>,
    /// As with `merge.conflictStyle = diff3`.
    pub shows_base: bool,
}

/// A merged text whose lines end in LF.
#[derive(Default)]
pub(crate) struct MarkedText {
    pub text: String,
    pub has_conflicts: bool,
}

/// The three versions of something in a merge.
#[derive(Clone, Copy, Default)]
pub(crate) struct Versions<T> {
    pub base: T,
    pub ours: T,
    pub theirs: T,
}

impl<T> Versions<T> {
    pub(crate) fn map<'v, U>(&'v self, mut change: impl FnMut(&'v T) -> U) -> Versions<U> {
        Versions {
            base: change(&self.base),
            ours: change(&self.ours),
            theirs: change(&self.theirs),
        }
    }

    pub(crate) fn try_map<'v, U, E>(
        &'v self,
        mut change: impl FnMut(&'v T) -> Result<U, E>,
    ) -> Result<Versions<U>, E> {
        Ok(Versions {
            base: change(&self.base)?,
            ours: change(&self.ours)?,
            theirs: change(&self.theirs)?,
        })
    }

    pub(crate) fn all(&self) -> [&T; 3] {
        [&self.base, &self.ours, &self.theirs]
    }
}

impl<T: PartialEq> Versions<T> {
    /// The version that has the change, unless the two sides changed it differently.
    pub(crate) fn settled(self) -> Option<T> {
        if self.theirs == self.base || self.theirs == self.ours {
            Some(self.ours)
        } else {
            (self.ours == self.base).then_some(self.theirs)
        }
    }
}

impl MarkedText {
    /// The line-by-line merge of texts whose lines all end in LF.
    pub(crate) fn merge(texts: Versions<&str>, markers: &ConflictMarkers) -> Self {
        let lines = texts.map(|text| text.split_inclusive('\n').collect());
        let mut merged = Self::default();

        for chunk in merge(&lines) {
            match chunk {
                Chunk::Settled(lines) => merged.text.extend(lines),
                Chunk::Conflict(sides) => {
                    merged.append(&Self::conflict(&sides.map(|side| side.concat()), markers));
                }
            }
        }
        merged
    }

    pub(crate) fn settled(text: impl Into<String>) -> Self {
        Self {
            text: text.into(),
            has_conflicts: false,
        }
    }

    /// Both sides between markers. As in git, the lines that they start and end with stay outside,
    /// unless the base is shown.
    pub(crate) fn conflict(sides: &Versions<String>, markers: &ConflictMarkers) -> Self {
        let ours: Vec<&str> = sides.ours.split_inclusive('\n').collect();
        let theirs: Vec<&str> = sides.theirs.split_inclusive('\n').collect();

        let mut head = 0;
        let mut tail = 0;
        if !markers.shows_base {
            head = shared_prefix_length(&ours, &theirs);
            tail = shared_prefix_length(ours[head..].iter().rev(), theirs[head..].iter().rev());
        }

        let [start, base, middle, end] = ["<", "|", "=", ">"].map(|sign| sign.repeat(markers.size));
        let labels = &markers.labels;

        let mut text = ours[..head].concat();
        text += &format!("{start} {}\n", labels.ours);
        text += &ours[head..ours.len() - tail].concat();
        if markers.shows_base {
            text += &format!("{base} {}\n{}", labels.base, sides.base);
        }
        text += &format!("{middle}\n");
        text += &theirs[head..theirs.len() - tail].concat();
        text += &format!("{end} {}\n", labels.theirs);
        text += &ours[ours.len() - tail..].concat();

        Self {
            text,
            has_conflicts: true,
        }
    }

    pub(crate) fn append(&mut self, more: &Self) {
        self.text += &more.text;
        self.has_conflicts |= more.has_conflicts;
    }
}

pub(crate) fn merge<P: Copy + Eq + Hash>(versions: &Versions<Vec<P>>) -> Vec<Chunk<P>> {
    // Each piece is merged as a line with its number, so none can be mistaken for a marker.
    let mut pieces: Vec<P> = Vec::new();
    let mut numbers: HashMap<P, usize> = HashMap::new();
    let numbered = versions.map(|version| {
        let mut text = String::new();
        for &piece in version {
            let number = numbers.entry(piece).or_insert_with(|| {
                pieces.push(piece);
                pieces.len() - 1
            });
            text += &format!("{number}\n");
        }
        text
    });

    let merged = MergeOptions::new()
        .set_conflict_style(ConflictStyle::Diff3)
        .merge(&numbered.base, &numbered.ours, &numbered.theirs)
        .unwrap_or_else(|marked| marked);

    let mut chunks = Vec::new();
    let mut conflict = Versions::default();
    let mut run = Vec::new();
    for line in merged.lines() {
        if let Ok(number) = line.parse::<usize>() {
            run.push(pieces[number]);
            continue;
        }

        let ended = std::mem::take(&mut run);
        match line.chars().next() {
            Some('<') => chunks.push(Chunk::Settled(ended)),
            Some('|') => conflict.ours = ended,
            Some('=') => conflict.base = ended,
            _ => {
                conflict.theirs = ended;
                chunks.push(Chunk::Conflict(std::mem::take(&mut conflict)));
            }
        }
    }

    chunks.push(Chunk::Settled(run));
    chunks
}
