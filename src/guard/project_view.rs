//! Where an absolute path lies in relation to the project and its harness.

use std::sync::OnceLock;

use log::debug;

use super::effect::Effect;
use super::judgement::Judgement;
use crate::clients;
use crate::model::layout;
use crate::project::snapshot::Snapshot;
use crate::project::spelling::Speller;
use crate::project::tree::Tree;
use crate::shell::KnownFolders;
use crate::text::case::Case;
use crate::text::path_style::PathStyle;
use crate::text::paths;

/// What the guard needs to know of a project. Making one opens no file.
pub(crate) struct ProjectView<'a> {
    pub(super) tree: &'a dyn Tree,
    pub(super) style: PathStyle,
    pub(super) case: Case,
    speller: Speller,
    root: String,
    /// Differs from `root` in a linked worktree that the tree is lent to.
    work_root: String,
    home: Option<String>,
    /// Where the harness lies once symbolic links are followed.
    real_harness: OnceLock<String>,
}

impl<'a> ProjectView<'a> {
    pub(crate) fn of(snapshot: &Snapshot<'a>) -> Self {
        let style = PathStyle::NATIVE;

        Self {
            tree: snapshot.tree,
            style,
            case: snapshot.case(),
            speller: Speller::default(),
            root: style.normalise(paths::from_native(snapshot.root)),
            work_root: style.normalise(paths::from_native(snapshot.work_root)),
            home: snapshot.environment.home.as_deref().map(paths::from_native),
            real_harness: OnceLock::new(),
        }
    }

    pub(crate) fn root(&self) -> &str {
        &self.root
    }

    pub(crate) fn work_root(&self) -> &str {
        &self.work_root
    }

    pub(crate) fn judge(&self, effects: &[Effect]) -> Judgement {
        let judgement = Judgement::of(effects, self.tree);
        debug!("judged the call: {judgement:?}");
        judgement
    }

    pub(super) fn known_folders(&self) -> KnownFolders<'_> {
        KnownFolders {
            project_root: &self.work_root,
            is_root_variable: |name| clients::project_variables().any(|known| known == name),
            home: self.home.as_deref(),
            style: self.style,
        }
    }

    /// An absolute path in or above the project, with its names spelled as they are on the disk.
    pub(crate) fn spelled(&self, path: &str) -> String {
        let path = self.style.normalise(path.to_owned());
        if self.case == Case::Sensitive {
            return path;
        }

        for root in [&self.work_root, &self.root] {
            if let Some(rest) = self.case.below(&path, root) {
                return self.speller.spell(self.tree, root, rest);
            }
        }

        let above = paths::ancestors(&self.root).find(|folder| self.case.is_same(folder, &path));
        above.map_or(path, str::to_owned)
    }

    /// The absolute path of `Agent/`.
    pub(super) fn harness(&self) -> String {
        paths::child(&self.root, layout::AGENT)
    }

    /// An absolute path as a path of the project, through any symbolic links.
    pub(super) fn inside_project(&self, path: &str) -> Option<String> {
        self.inside_project_at(path, &self.real_path(path))
    }

    /// The same, for a path that is known to lead to `real`.
    pub(super) fn inside_project_at(&self, path: &str, real: &str) -> Option<String> {
        if let Some(in_harness) = paths::rebase(real, self.real_harness(), layout::AGENT) {
            return Some(in_harness);
        }

        // The worktree comes first, as it may lie inside the main checkout.
        let path = &self.spelled(path);
        let below = |root| paths::below(path, root).or_else(|| paths::below(real, root));
        match below(&self.work_root) {
            // This is the branch's own file, which only has the name of one of ours.
            Some(inside) if self.is_lent_path(inside) && self.tree.exists(path) => None,
            Some(inside) => Some(inside.to_owned()),
            None => below(&self.root).map(str::to_owned),
        }
    }

    /// Whether an absolute path looks for a lent tree in the worktree.
    pub(super) fn is_misplaced(&self, path: &str) -> bool {
        paths::below(&self.spelled(path), &self.work_root)
            .is_some_and(|inside| self.is_lent_path(inside))
            && !self.tree.exists(path)
    }

    /// An absolute path as a path of the project, if it lies in the harness.
    pub(super) fn inside_harness(&self, path: &str) -> Option<String> {
        self.inside_project(path)
            .filter(|inside| paths::is_within(inside, layout::AGENT))
    }

    /// The path from `folder` down to the harness, if that lies below.
    pub(super) fn path_to_harness(&self, folder: &str) -> Option<String> {
        paths::below(&self.harness(), &self.real_path(folder)).map(str::to_owned)
    }

    fn is_lent_path(&self, inside: &str) -> bool {
        self.work_root != self.root && paths::is_within(inside, layout::AGENT)
    }

    /// A path that can't be resolved is taken as it is.
    pub(super) fn real_path(&self, path: &str) -> String {
        self.spelled(self.resolved(path).as_deref().unwrap_or(path))
    }

    fn resolved(&self, path: &str) -> Option<String> {
        // What is left of `C:/nowhere` would be taken for that drive's working folder.
        if self.style == PathStyle::Windows && !self.style.is_absolute(path) {
            return None;
        }
        self.tree
            .real_path(paths::below(path, &self.root).unwrap_or(path))
    }

    /// Where a write to an absolute path lands, whether or not a file is there yet.
    pub(super) fn real_destination(&self, path: &str) -> String {
        let resolved = paths::ancestors(path).find_map(|known| {
            if known == self.root {
                return Some(path.to_owned());
            }
            paths::rebase(path, known, &self.resolved(known)?)
        });

        self.spelled(resolved.as_deref().unwrap_or(path))
    }

    fn real_harness(&self) -> &str {
        self.real_harness
            .get_or_init(|| self.real_path(&self.harness()))
    }
}
