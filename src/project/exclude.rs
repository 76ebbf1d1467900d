//! Git's `info/exclude`, where a block for each stealth harness hides it without a tracked file.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::Result;
use ignore::gitignore::Gitignore;

use super::checkout::Checkout;
use super::disk;
use super::tree::Tree;
use crate::model::layout;
use crate::process::git::Git;
use crate::text::{exclude_block, paths};

/// Where one project's block belongs. A *place* is a path from the top of the work tree.
pub(crate) struct Exclude {
    /// Absolute. All work trees of a repository share it.
    pub file: String,
    /// The project's folder from the top of the work tree: `/` or `/services/api/`.
    pub anchor: String,
    pub top: PathBuf,
    root: PathBuf,
}

impl Exclude {
    /// `None` outside git.
    pub(crate) fn of(root: &Path) -> Option<Self> {
        let checkout = Checkout::find(root)?;
        let folder = paths::from_native(root.strip_prefix(&checkout.top).ok()?);

        let anchor = match folder.as_str() {
            "" => "/".to_owned(),
            folder => format!("/{folder}/"),
        };
        Some(Self {
            file: paths::from_native(&checkout.common_dir.join("info").join("exclude")),
            anchor,
            top: checkout.top,
            root: root.to_owned(),
        })
    }

    /// `None` unless the project has its block in `tree`, which may be a plan.
    pub(crate) fn of_stealth(root: &Path, tree: &dyn Tree) -> Option<Self> {
        let exclude = Self::of(root)?;
        let bytes = tree.bytes_at(&exclude.file).ok()??;

        let text = String::from_utf8_lossy(&bytes);
        let has_block = exclude_block::anchors(&text).any(|anchor| anchor == exclude.anchor);
        has_block.then_some(exclude)
    }

    /// Like [`Self::of_stealth`], where only the project's tree is at hand.
    pub(crate) fn of_stealth_in(tree: &dyn Tree) -> Option<Self> {
        Self::of_stealth(Path::new(&tree.real_path("")?), tree)
    }

    /// Where git finds a path of the project. `None` if that is outside the work tree's files.
    pub(crate) fn place_of(&self, path: &str) -> Option<String> {
        self.place_at(&disk::beside_real_parent(&self.root.join(path)).ok()?)
    }

    /// Like [`Self::place_of`], for what a write to `path` changes if that is a link.
    pub(crate) fn place_behind(&self, path: &str) -> Option<String> {
        self.place_at(&disk::real_destination(&self.root.join(path)).ok()?)
    }

    /// The path in the project's tree for a place.
    pub(crate) fn path_at(&self, place: &str) -> String {
        match place.strip_prefix(&self.anchor[1..]) {
            Some(path) => path.to_owned(),
            None => paths::from_native(&self.top.join(place)),
        }
    }

    /// The places of all tracked files at or below `places`, and perhaps some beside them.
    pub(crate) fn tracked(&self, places: &[&str]) -> Result<HashSet<String>> {
        // Thousands of links would not fit on a command line, but their few folders do.
        let patterns: HashSet<String> = places
            .iter()
            .map(|place| match place.rsplit_once("/skills/") {
                Some((folder, _)) => format!(":(literal){folder}"),
                None => format!(":(literal){place}"),
            })
            .collect();

        let mut arguments = vec!["ls-files", "-z", "--"];
        arguments.extend(patterns.iter().map(String::as_str));
        Ok(self.git().records(&arguments)?.into_iter().collect())
    }

    /// Those of `places` that a `!` rule in a .gitignore shows, since that outranks ours.
    pub(crate) fn unhidable(&self, places: &[&str]) -> HashSet<String> {
        let arguments = ["check-ignore", "--verbose", "--no-index", "-z", "--stdin"];
        let input = places.join("\0") + "\0";

        // Git fails when no rule matches.
        let output = self.git().feed(&arguments, input.as_bytes());
        let output = output.unwrap_or_default();
        let output = String::from_utf8_lossy(&output);

        let fields: Vec<&str> = output.split('\0').collect();
        let shown = fields.chunks(4).filter_map(|record| match record {
            [source, _, rule, place] if rule.starts_with('!') && is_in_work_tree(source) => {
                Some((*place).to_owned())
            }
            _ => None,
        });
        shown.collect()
    }

    /// Like [`Self::unhidable`], for one place. Git can't be asked about a folder that is to come.
    pub(crate) fn is_shown_by_rule(&self, place: &str, is_folder: bool) -> bool {
        let path = self.top.join(place);
        let folders = path.ancestors().skip(1);

        // The nearest file that says anything decides.
        for folder in folders.take_while(|folder| folder.starts_with(&self.top)) {
            let file = folder.join(layout::GITIGNORE);
            if file.is_file() {
                let (rules, _) = Gitignore::new(file);
                let ruling = rules.matched(&path, is_folder);
                if !ruling.is_none() {
                    return ruling.is_whitelist();
                }
            }
        }

        false
    }

    /// Whether another work tree has an untracked file at `place`, which the same rule hides.
    pub(crate) fn is_needed_elsewhere(&self, place: &str) -> bool {
        let checkouts = Checkout::find(&self.top).map_or_else(Vec::new, |own| own.all());
        let pattern = format!(":(literal){place}");

        checkouts
            .iter()
            .map(|checkout| &checkout.top)
            .filter(|top| **top != self.top && top.join(place).symlink_metadata().is_ok())
            .filter_map(|top| {
                Git::at(top)
                    .line(&["ls-files", "--others", "--", &pattern])
                    .ok()
            })
            .any(|untracked| !untracked.is_empty())
    }

    pub(crate) fn git(&self) -> Git {
        Git::at(&self.top)
    }

    fn place_at(&self, real: &Path) -> Option<String> {
        let place = paths::from_native(real.strip_prefix(&self.top).ok()?);

        (!paths::is_within(&place, ".git")).then_some(place)
    }
}

fn is_in_work_tree(rules_file: &str) -> bool {
    paths::file_name(rules_file) == ".gitignore" && !paths::is_absolute(rules_file)
}
