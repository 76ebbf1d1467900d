//! A private tree in a linked worktree, which git deletes with that worktree and without a word.

use std::fmt;
use std::path::{Path, PathBuf};

use super::root::{self, GitMode};
use super::worktree::{self, LinkedWorktree};

pub(crate) struct RemovalRisk {
    /// The same folder in the main checkout. A bare repository has none.
    safe_place: Option<PathBuf>,
}

impl RemovalRisk {
    pub(crate) const CAUSE: &str = "this private harness lies in a linked worktree, \
         so `git worktree remove` deletes it, with its memory";

    /// `None` if the harness at `root` is tracked, or lies in no linked worktree.
    pub(crate) fn of(root: &Path) -> Option<Self> {
        if !worktree::is_linked(root) || !matches!(root::mode(root), Ok(GitMode::Private)) {
            return None;
        }

        let safe_place = LinkedWorktree::around(root).and_then(|linked| linked.in_main(root));
        Some(Self { safe_place })
    }

    pub(crate) fn remedy(&self) -> String {
        match &self.safe_place {
            Some(folder) => format!(
                "keep it in {} instead, from where it serves every worktree",
                folder.display()
            ),
            None => "`harness init --track` lets you commit it".to_owned(),
        }
    }
}

impl fmt::Display for RemovalRisk {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}; {}", Self::CAUSE, self.remedy())
    }
}
