//! Planning to move a file or a folder.

use std::collections::BTreeMap;

use anyhow::{Result, bail};

use super::plan::Plan;
use crate::text::{case, paths};

impl Plan<'_> {
    /// Changes that are planned below `from` move along with it.
    pub(crate) fn rename(&mut self, from: &str, to: &str) -> Result<()> {
        let is_own_name = self.is_respelling(from, to);
        if self.tree().exists(to) && !is_own_name || paths::is_within(to, from) {
            bail!(
                "{to}: it exists already, or lies inside {from}; \
                 move it away or choose another name"
            );
        }

        if let Some(target) = self.tree().link_target(from)
            && !paths::is_absolute(&target)
            && paths::parent(from) != paths::parent(to)
        {
            return self.move_relative_link(from, to, &target);
        }

        let is_moved_already = overlaps(&self.arrivals, from) || overlaps(&self.departures, from);
        if is_moved_already || !self.tree().exists(from) {
            bail!("{from}: it would be moved twice in one change; move one skill at a time");
        }

        if is_own_name {
            self.note(format!(
                "{from}: git does not see a change of case here; if it tracks this, run \
                 `git rm -r --cached` on the old name and `git add` on the new one"
            ));
        }

        self.make_folder(paths::parent(to))?;
        self.carry_changes(from, to);
        // What is only planned so far is simply written in its new place.
        if self.base.exists(from) {
            self.arrivals.insert(to.to_owned(), from.to_owned());
            self.departures.insert(from.to_owned(), to.to_owned());
        }
        Ok(())
    }

    /// Whether `to` opens `from` already, because the file system ignores case.
    pub(crate) fn is_respelling(&self, from: &str, to: &str) -> bool {
        case::is_respelling(from, to) && self.tree().stands_in_for(to).as_deref() == Some(from)
    }

    /// Where `path` will be, if it or a folder above it is moved.
    pub(crate) fn moved_to(&self, path: &str) -> Option<String> {
        let mut moves = self.departures.iter();
        moves.find_map(|(from, to)| paths::rebase(path, from, to))
    }

    /// Whether a move is what brings something to exactly `path`.
    pub(crate) fn has_moved(&self, path: &str) -> bool {
        self.arrivals.contains_key(path)
    }

    /// The same link would lead elsewhere from another folder, so a new one is made.
    fn move_relative_link(&mut self, from: &str, to: &str, target: &str) -> Result<()> {
        let destination = paths::join(paths::parent(from), target);

        self.remove(from)?;
        self.link(to, &paths::relative(paths::parent(to), &destination))
    }

    fn carry_changes(&mut self, from: &str, to: &str) {
        let mut old_paths: Vec<String> = paths::below_in(&self.changes, from)
            .map(|(path, _)| path.clone())
            .collect();
        old_paths.push(from.to_owned());

        for old_path in old_paths {
            if let Some(change) = self.changes.remove(&old_path)
                && let Some(new_path) = paths::rebase(&old_path, from, to)
            {
                self.changes.insert(new_path, change);
            }
        }
    }
}

/// Whether one of `moves` is of `path`, of a folder above it, or of something below it.
fn overlaps(moves: &BTreeMap<String, String>, path: &str) -> bool {
    paths::ancestors(path).any(|above| moves.contains_key(above))
        || paths::below_in(moves, path).next().is_some()
}
