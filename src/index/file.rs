//! One index file, and what the user's own text in it links already.

use std::collections::HashSet;
use std::ops::Range;

use anyhow::{Context, Result};
use serde::Serialize;

use crate::model::catalog::Catalog;
use crate::model::skill::Layer;
use crate::model::{layout, reference};
use crate::project::snapshot::Snapshot;
use crate::text::links::{self, Form};
use crate::text::region::Region;
use crate::text::{lines, paths};

pub(super) struct IndexFile {
    pub path: &'static str,
    region: Region,
    text: String,
    /// The user's links, resolved.
    rows: Vec<(String, Range<usize>)>,
    linked: HashSet<String>,
}

/// A hand-written row that leads to no active skill or persona. We never edit it.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct DeadRow {
    pub path: &'static str,
    pub line: usize,
    pub target: String,
    pub cause: &'static str,
    #[serde(skip)]
    pub span: Range<usize>,
}

impl IndexFile {
    /// A missing file starts as the project's pack made it, or else as its `title`.
    pub(super) fn load(
        snapshot: &Snapshot<'_>,
        path: &'static str,
        region: Region,
        title: &str,
    ) -> Result<Self> {
        let text = snapshot
            .tree
            .text_or_base(path)?
            .unwrap_or_else(|| format!("{title}\n"));
        let owned = region
            .find(&text)
            .context(path)?
            .map_or(0..0, |extent| extent.outer);
        let mut rows = Vec::new();
        for link in links::links(&text) {
            let target = reference::resolve(path, &link, &|path| snapshot.tree.is_file(path));
            // In prose, a bare `SKILL.md` means the kind of file.
            let is_generic = link.form == Form::Code
                && !link.target.contains('/')
                && !snapshot.tree.is_file(&target);
            if !owned.contains(&link.span.start) && !is_generic && !reference::is_pattern(&target) {
                rows.push((target, link.span));
            }
        }
        let linked = rows.iter().map(|(target, _)| target.clone()).collect();
        Ok(Self {
            path,
            region,
            text,
            rows,
            linked,
        })
    }

    /// The lines that [`Self::with`] moves out of the region.
    pub(super) fn users_lines(&self, content: &str) -> Result<Vec<String>> {
        let lines = self
            .region
            .users_lines(&self.text, content)
            .context(self.path)?;
        Ok(lines.into_iter().map(str::to_owned).collect())
    }

    /// The file with an empty region.
    pub(super) fn frame(&self) -> Result<String> {
        self.region.frame(&self.text).context(self.path)
    }

    pub(super) fn with(&self, content: &str) -> Result<String> {
        self.region.put(&self.text, content).context(self.path)
    }

    /// A link to a folder doesn't count: an agent would have to list it.
    pub(super) fn links_to(&self, path: &str) -> bool {
        !self.linked.is_empty() && self.linked.contains(path)
    }

    pub(super) fn dead_rows(&self, snapshot: &Snapshot<'_>, catalog: &Catalog) -> Vec<DeadRow> {
        let cause = |target: &str| {
            let name = paths::file_name(target);
            let is_entry = layout::is_skill_file(name) && paths::is_within(target, layout::SKILLS)
                || name == layout::MEMORY_FILE && paths::is_within(target, layout::MEMORY);
            let exists = !is_entry || snapshot.tree.is_file(target);
            let folder = paths::file_name(paths::parent(target));
            let away = catalog.inactive.iter().find(|skill| {
                skill.path == target || !exists && paths::file_name(skill.folder()) == folder
            });
            match away.map(|skill| skill.layer) {
                Some(Layer::Isolation) => Some("isolated"),
                Some(_) => Some("archived"),
                None => (!exists).then_some("gone"),
            }
        };
        let dead = |(target, span): &(String, Range<usize>)| {
            let (cause, line) = (cause(target)?, lines::line_at(&self.text, span.start).0);
            Some(DeadRow {
                path: self.path,
                line,
                target: target.clone(),
                cause,
                span: span.clone(),
            })
        };
        self.rows.iter().filter_map(dead).collect()
    }
}

impl DeadRow {
    pub(crate) fn message(&self) -> String {
        format!(
            "your own row links {}, which is {}; edit or delete the row",
            self.target, self.cause
        )
    }
}
