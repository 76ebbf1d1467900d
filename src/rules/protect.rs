//! Whether a change to all that is below a folder reaches a protected path.
//!
//! Only a glob that starts with a folder or is a plain path is followed down. `*.lock` would be
//! found in `node_modules` and `.venv`, which must stay free to delete.

use std::collections::VecDeque;

use super::evidence::{Evidence, on_disk};
use crate::model::rule::Rule;
use crate::project::snapshot::Snapshot;
use crate::project::tree::FileKind;
use crate::text::case::Case;
use crate::text::{globs, paths};

/// How many folders are opened for one glob, in search of a file that it protects.
const MOST_FOLDERS: usize = 16;
const MOST_ENTRIES: usize = 500;

/// What tools leave everywhere. Clearing it out of a whole project changes nobody's work.
const LITTER: [&str; 5] = ["__pycache__", "node_modules", ".DS_Store", ".git", ".venv"];

/// A change to what lies at any depth below `folder`, as far as its name matches `names`.
#[derive(Clone, Copy)]
pub(super) struct Sweep<'a> {
    pub folder: &'a str,
    pub names: &'a str,
}

impl Sweep<'_> {
    /// A path that it changes, and that `rule` protects.
    pub(super) fn reaches(
        self,
        snapshot: &Snapshot<'_>,
        rule: &Rule,
        evidence: Evidence<'_>,
    ) -> Option<String> {
        rule.protect.iter().find_map(|glob| {
            let glob = globs::normalise(glob);
            let start = self
                .start_of_search(globs::literal_start(&glob), rule.case)
                .or_else(|| self.is_wholly_protected(rule).then_some(self.folder))?;

            match evidence {
                Evidence::Disk => self.search(snapshot, rule, start),
                // What was removed can't be looked for, so only what the rule spells out counts.
                Evidence::Transcript(_) => {
                    let is_certain = self.names == "*" && rule.protecting(start).is_some();
                    is_certain.then(|| start.to_owned())
                }
            }
        })
    }

    /// As `src/generated` is by `**/generated/**`.
    fn is_wholly_protected(self, rule: &Rule) -> bool {
        let is_litter = self.folder.split('/').any(|name| LITTER.contains(&name));
        let any_file = paths::child(self.folder, "*");

        !is_litter && rule.protecting(&any_file).is_some()
    }

    /// The deeper of the two folders, if one lies in the other.
    fn start_of_search<'s>(&'s self, protected: &'s str, case: Case) -> Option<&'s str> {
        if case.is_within(protected, self.folder) {
            return Some(protected);
        }

        let is_below = !protected.is_empty() && case.is_within(self.folder, protected);
        let is_litter = LITTER.contains(&paths::file_name(self.folder));
        (is_below && !is_litter).then_some(self.folder)
    }

    fn search(self, snapshot: &Snapshot<'_>, rule: &Rule, start: &str) -> Option<String> {
        let names = rule.case.fold(self.names);
        let has_name = globs::name_matcher(&names);
        let is_hit = |path: &str| {
            has_name(&rule.case.fold(paths::file_name(path))) && rule.protecting(path).is_some()
        };
        if !rule.case.is_same(start, self.folder) && is_hit(start) {
            let exists = snapshot.tree.exists(&on_disk(snapshot, start));
            return exists.then(|| start.to_owned());
        }

        let mut waiting = VecDeque::from([start.to_owned()]);
        for _ in 0..MOST_FOLDERS {
            let folder = waiting.pop_front()?;
            let entries = snapshot.tree.list(&on_disk(snapshot, &folder));

            for (name, kind) in entries.unwrap_or_default().into_iter().take(MOST_ENTRIES) {
                let path = paths::child(&folder, &name);
                if LITTER.contains(&name.as_str()) {
                    continue;
                }
                if is_hit(&path) {
                    return Some(path);
                }
                if kind == FileKind::Folder {
                    waiting.push_back(path);
                }
            }
        }
        None
    }
}
