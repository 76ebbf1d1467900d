//! Putting the rendered indexes and their pages into a plan.

use std::collections::HashSet;

use anyhow::{Result, bail};
use rayon::prelude::*;

use super::file::SideIndex;
use super::pages::{self, Page};
use super::render::{ReleasedLines, RenderedIndexes, render};
use super::report::SyncReport;
use super::{conflicts, doubtful, links, quests, regions, rules};
use crate::change::plan::Plan;
use crate::model::layout;
use crate::model::words::Language;
use crate::project::snapshot::Snapshot;
use crate::project::sparse::LeftOut;
use crate::project::tree::Tree;
use crate::text::paths;

pub(super) struct IndexWriter<'a> {
    snapshot: &'a Snapshot<'a>,
    left_out: LeftOut,
    released: ReleasedLines,
}

impl<'a> IndexWriter<'a> {
    pub(super) fn new(snapshot: &'a Snapshot<'a>, released: ReleasedLines) -> Result<Self> {
        Ok(Self {
            snapshot,
            left_out: LeftOut::of(snapshot)?,
            released,
        })
    }

    pub(super) fn write(&self, plan: &mut Plan<'_>) -> Result<SyncReport> {
        self.refuse_to_cover_left_out_files(plan)?;

        // The overview links these, so they come first.
        self.write_side_index(plan, quests::render)?;
        self.write_side_index(plan, rules::render)?;

        let mut rendered = self.write_indexes(plan)?;
        let before = self.left_out.over(self.snapshot.tree);

        let mut has_moved = false;
        for index in &rendered.indexes {
            let typed = doubtful::typed_words(&before, index.path, &index.text)?;
            if !typed.is_empty() {
                doubtful::copy_to_the_end(plan, index.path, &typed)?;
            }
            has_moved |= !typed.is_empty() || !index.moved.is_empty();
        }
        if has_moved {
            // A line that has moved out counts against the budget now, and may link a skill.
            log::debug!("lines of the user's left a region, so the indexes are rendered again");
            rendered = self.write_indexes(plan)?;
        }

        for index in &rendered.indexes {
            let rows = doubtful::rows(&before, index.path, &index.text)?;
            doubtful::note_dropped(plan, index.path, &rows);
            conflicts::note_unsettled(plan, index.path, &index.text);
        }

        self.write_pages(plan, &rendered.pages)?;
        if rendered.renews_layout {
            self.renew_pages(plan, &rendered.pages)?;
        }
        self.remove_other_pages(plan, &rendered.pages)?;
        if let Some(targets) = &rendered.links {
            links::update(plan, targets, &self.left_out)?;
        }

        Ok(rendered.report.with_left_out(&self.left_out))
    }

    /// The command took such a file for absent, so a commit would replace all that it holds.
    fn refuse_to_cover_left_out_files(&self, plan: &Plan<'_>) -> Result<()> {
        let mut others = self
            .left_out
            .files()
            .filter(|path| regions::region_of(path).is_none());

        if let Some(path) = others.find(|path| plan.tree().exists(path)) {
            let folder = if self.left_out.contains(layout::BOOT) {
                layout::AGENT
            } else {
                paths::parent(path)
            };
            bail!(
                "{path}: git has this file, but the sparse checkout leaves it out; \
                 check it out first with `git sparse-checkout add {folder}`"
            );
        }
        Ok(())
    }

    fn write_side_index(
        &self,
        plan: &mut Plan<'_>,
        render: fn(&Snapshot<'_>) -> Result<Option<SideIndex>>,
    ) -> Result<()> {
        let rendered = if plan.is_empty() {
            self.left_out.complete(self.snapshot, render)?
        } else {
            self.left_out
                .complete(&self.snapshot.after_leniently(plan), render)?
        };
        let Some(index) = rendered else {
            return Ok(());
        };

        if index.rows.is_empty() {
            return remove_side_index(plan, &index);
        }
        if self.left_out.contains(index.file.path) && index.file.says(&index.rows) {
            return Ok(());
        }

        let path = index.file.path;
        let text = index.file.with(&index.rows)?;
        self.check_out(plan, path)?;

        plan.note_moved_lines(path, &index.file.users_lines(&index.rows)?);
        conflicts::note_unsettled(plan, path, &text);
        plan.edit(path, |_| Ok(text))
    }

    fn write_indexes(&self, plan: &mut Plan<'_>) -> Result<RenderedIndexes> {
        let render_whole = |whole: &Snapshot<'_>| render(whole, self.released);
        let rendered = if plan.is_empty() {
            self.left_out.complete(self.snapshot, render_whole)?
        } else {
            self.left_out
                .complete(&self.snapshot.after(plan)?, render_whole)?
        };

        for index in &rendered.indexes {
            if self.left_out.contains(index.path) {
                let whole: &dyn Tree = &self.left_out.over(plan.tree());
                if whole.text(index.path)?.as_ref() == Some(&index.text) {
                    continue;
                }
                self.check_out(plan, index.path)?;
            }

            plan.note_moved_lines(index.path, &index.moved);
            plan.edit(index.path, |_| Ok(index.text.clone()))?;
        }
        Ok(rendered)
    }

    fn write_pages(&self, plan: &mut Plan<'_>, pages: &[Page]) -> Result<()> {
        let whole = self.left_out.over(plan.tree());
        let stale: Vec<&Page> = pages
            .par_iter()
            .filter(|page| !page.is_in(&whole))
            .collect();
        log::debug!("{} of {} pages are stale", stale.len(), pages.len());

        for Page { path, text } in stale {
            self.check_out(plan, path)?;
            untangle(plan, path)?;
            plan.put_region(path, regions::of_page(path), text)?;

            let written = plan.tree().text(path)?.unwrap_or_default();
            conflicts::note_unsettled(plan, path, &written);
        }
        Ok(())
    }

    fn renew_pages(&self, plan: &mut Plan<'_>, pages: &[Page]) -> Result<()> {
        for Page { path, text } in pages
            .iter()
            .filter(|page| !self.left_out.contains(&page.path))
        {
            plan.edit(path, |old| Ok(regions::of_page(path).renew(old, text)?))?;
        }
        Ok(())
    }

    fn remove_other_pages(&self, plan: &mut Plan<'_>, pages: &[Page]) -> Result<()> {
        let wanted: HashSet<&str> = pages.iter().map(|page| page.path.as_str()).collect();
        let mut others = pages::page_files(&self.left_out.over(plan.tree()))?;
        others.retain(|path| !wanted.contains(path.as_str()));

        for path in &others {
            if self.left_out.contains(path) {
                plan.note(format!(
                    "{path}: this page is out of use, but not checked out; \
                     remove it with `git rm --sparse {path}`"
                ));
                continue;
            }

            untangle(plan, path)?;
            plan.remove_region(path, regions::of_page(path))?;

            let folder = paths::parent(path);
            plan.prune(folder, paths::parent(folder))?;
        }
        Ok(())
    }

    /// Puts a file that must change on the disk, if a sparse checkout has left it out.
    fn check_out(&self, plan: &mut Plan<'_>, path: &str) -> Result<()> {
        if !self.left_out.contains(path) || plan.tree().exists(path) {
            return Ok(());
        }

        let whole: &dyn Tree = &self.left_out.over(self.snapshot.tree);
        plan.write(path, whole.bytes_at(path)?.unwrap_or_default())?;
        plan.note(format!(
            "{path}: it has to change, so it is checked out; stage it with `git add --sparse`"
        ));
        Ok(())
    }
}

/// The file goes too, if only our title is left of it.
fn remove_side_index(plan: &mut Plan<'_>, index: &SideIndex) -> Result<()> {
    let path = index.file.path;
    untangle(plan, path)?;
    plan.remove_region(path, index.file.region())?;

    let rest = plan.tree().text(path)?.unwrap_or_default();
    if !index.file.content().is_empty() && Language::matches_wording("rules-title", rest.trim()) {
        plan.remove(path)?;
    }
    Ok(())
}

fn untangle(plan: &mut Plan<'_>, path: &str) -> Result<()> {
    plan.edit(path, |text| Ok(conflicts::untangle(text)?))
}
