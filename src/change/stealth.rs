//! Keeping a plan for a stealth harness out of `git status`.
//!
//! Every plan passes through here before it is written, so no command has to think of it.

use anyhow::{Context, Result, bail};
use log::debug;

use super::plan::Plan;
use super::step::Content;
use crate::model::layout;
use crate::project::disk::Disk;
use crate::project::exclude::Exclude;
use crate::project::tree::{FileKind, Tree};
use crate::text::exclude_block::{ExcludeBlock, Origin};
use crate::text::paths;

/// A file that has none of these holds nothing of ours.
const OUR_MARKS: [&str; 3] = ["harness:begin", "harness hook", "harness connect "];

/// A planned change that git would show, whatever our block says.
pub(crate) struct Exposure {
    pub path: String,
    pub cause: &'static str,
}

/// A file or link outside the harness that a plan changes.
struct Outsider {
    path: String,
    /// From the top of the work tree.
    place: String,
}

/// Does nothing unless the harness is stealth once the plan is written.
pub(super) fn keep_unseen(disk: &Disk, plan: &mut Plan<'_>) -> Result<()> {
    let mut touched = plan.changes.keys().chain(plan.departures.keys());
    if !disk.is_project() || touched.all(|path| layout::is_of_tree(path)) {
        return Ok(());
    }
    let Some(exclude) = Exclude::of_stealth(disk.root(), plan.tree()) else {
        return Ok(());
    };

    plan.check_moves(&exclude)?;
    plan.drop_exposures(&exclude)?;
    plan.update_block(&exclude)
}

impl Plan<'_> {
    /// What git would show of this plan.
    pub(crate) fn exposures(&self, exclude: &Exclude) -> Result<Vec<Exposure>> {
        let outsiders = self.outsiders(exclude);
        if outsiders.is_empty() {
            return Ok(Vec::new());
        }

        let places: Vec<&str> = outsiders.iter().map(|file| file.place.as_str()).collect();
        let tracked = exclude.tracked(&places)?;
        let unhidable = exclude.unhidable(&places);

        let mut exposures = Vec::new();
        for Outsider { path, place } in outsiders {
            let cause = if tracked.contains(&place) {
                (!self.restores(exclude, &path, &place)).then_some("git tracks it")
            } else {
                let is_new = !self.base.exists(&path);
                (is_new && unhidable.contains(&place))
                    .then_some("a `!` rule in a .gitignore makes git show it")
            };
            exposures.extend(cause.map(|cause| Exposure { path, cause }));
        }

        Ok(exposures)
    }

    /// Takes out of this plan what git would show, and says so.
    pub(crate) fn drop_exposures(&mut self, exclude: &Exclude) -> Result<()> {
        for Exposure { path, cause } in self.exposures(exclude)? {
            self.note(format!(
                "{path}: left as it is, since {cause} and this harness is stealth"
            ));
            self.drop_change(&path);
        }

        Ok(())
    }

    /// Hides a file that holds our lines, whether or not this plan puts them there.
    pub(crate) fn hide(&mut self, exclude: &Exclude, path: &str) -> Result<()> {
        let Some(place) = exclude.place_behind(path) else {
            return Ok(());
        };
        if !has_our_marks(self.tree(), path) || exclude.tracked(&[&place])?.contains(&place) {
            return Ok(());
        }

        let origin = self.origin_of(path);
        self.edit_block(exclude, |block| {
            block.hidden.entry(format!("/{place}")).or_insert(origin);
        })
    }

    /// Hides files or links that we made, perhaps before the harness was stealth.
    pub(crate) fn hide_made(&mut self, exclude: &Exclude, paths: &[String]) -> Result<()> {
        let hidden = self.block(exclude)?.hidden;
        let shown: Vec<String> = paths
            .iter()
            .filter(|path| !layout::is_of_tree(path))
            .filter_map(|path| exclude.place_of(path))
            .filter(|place| !hidden.contains_key(&format!("/{place}")))
            .collect();
        if shown.is_empty() {
            return Ok(());
        }

        let places: Vec<&str> = shown.iter().map(String::as_str).collect();
        let tracked = exclude.tracked(&places)?;
        self.edit_block(exclude, |block| {
            for place in shown.iter().filter(|place| !tracked.contains(*place)) {
                block.hidden.insert(format!("/{place}"), Origin::Made);
            }
        })
    }

    /// Hides what this plan writes, and drops the rules that it leaves without a purpose.
    pub(crate) fn update_block(&mut self, exclude: &Exclude) -> Result<()> {
        let mut block = self.block(exclude)?;

        for Outsider { path, place } in self.outsiders(exclude) {
            let origin = self.origin_of(&path);
            block.hidden.entry(format!("/{place}")).or_insert(origin);
        }

        block.hidden.retain(|rule, origin| {
            let path = exclude.path_at(&rule[1..]);
            let is_needed = match origin {
                Origin::Made => layout::is_of_tree(&path) || self.tree().exists(&path),
                Origin::Found => has_our_marks(self.tree(), &path),
            };
            is_needed || *origin == Origin::Made && exclude.is_needed_elsewhere(&rule[1..])
        });

        debug!("{} hides {} paths", exclude.file, block.hidden.len());
        self.edit_block(exclude, |current| *current = block)
    }

    /// Changes the project's block. One that hides nothing goes.
    pub(crate) fn edit_block(
        &mut self,
        exclude: &Exclude,
        change: impl FnOnce(&mut ExcludeBlock),
    ) -> Result<()> {
        let mut block = self.block(exclude)?;
        change(&mut block);

        let file = &exclude.file;
        let text = self.tree().text(file)?;
        match block.put(text.as_deref(), &exclude.anchor)? {
            Some(text) => self.edit(file, |_| Ok(text)),
            None if self.link_target(file).is_some() => self.write(file, ""),
            None => self.remove(file),
        }
    }

    /// Other changes of the plan rest on a move, so it can't just be left out.
    fn check_moves(&self, exclude: &Exclude) -> Result<()> {
        for path in self
            .departures
            .keys()
            .filter(|path| !layout::is_of_tree(path))
        {
            let Some(place) = exclude.place_of(path) else {
                continue;
            };

            let tracked = exclude.tracked(&[&place])?;
            if tracked.iter().any(|file| paths::is_within(file, &place)) {
                bail!(
                    "{path}: git tracks it, and a stealth harness moves no tracked file; \
                     move it yourself with `git mv`"
                );
            }
        }

        Ok(())
    }

    fn block(&self, exclude: &Exclude) -> Result<ExcludeBlock> {
        let text = self.tree().text(&exclude.file)?.unwrap_or_default();
        let block = ExcludeBlock::find(&text, &exclude.anchor);

        Ok(block.context(exclude.file.clone())?.unwrap_or_default())
    }

    fn outsiders(&self, exclude: &Exclude) -> Vec<Outsider> {
        let mut outsiders = Vec::new();

        for (path, change) in &self.changes {
            let place = match (&change.before, &change.after) {
                _ if layout::is_of_tree(path) => None,
                (Content::Folder, _) | (_, Content::Folder) => None,
                (Content::Link(_), _) | (_, Content::Link(_)) => exclude.place_of(path),
                _ => exclude.place_behind(path),
            };
            let path = path.clone();
            outsiders.extend(place.map(|place| Outsider { path, place }));
        }

        outsiders
    }

    fn origin_of(&self, path: &str) -> Origin {
        match self.base.kind(path) {
            Some(FileKind::File) => Origin::Found,
            _ => Origin::Made,
        }
    }

    /// Whether a tracked file goes back to what git has, or loses lines of ours that git lacks.
    fn restores(&self, exclude: &Exclude, path: &str, place: &str) -> bool {
        let object = format!(":0:{place}");
        let staged = exclude.git().feed(&["cat-file", "blob", &object], &[]);
        let (Ok(staged), Ok(Some(planned))) = (staged, self.tree().bytes_at(path)) else {
            return false;
        };

        let loses_our_lines = has_our_marks(self.base, path) && !has_our_marks(self.tree(), path);
        staged == planned || loses_our_lines && !is_marked(&String::from_utf8_lossy(&staged))
    }

    fn drop_change(&mut self, path: &str) {
        self.changes.remove(path);

        // Its folders must not go if it stays, and need not come if it does not.
        for folder in paths::ancestors(paths::parent(path)) {
            if self.list(folder).map_or(true, |names| names.is_empty()) {
                self.changes.remove(folder);
            }
        }
    }
}

fn has_our_marks(tree: &dyn Tree, path: &str) -> bool {
    match tree.text(path) {
        Ok(text) => text.is_some_and(|text| is_marked(&text)),
        // Nothing shows that they have left it.
        Err(_) => true,
    }
}

fn is_marked(text: &str) -> bool {
    OUR_MARKS.iter().any(|mark| text.contains(mark))
}
