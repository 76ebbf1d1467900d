//! A project's own `agent/` or `quest.md`, whose name differs from ours only in case.

use std::path::Path;

use super::tree::Tree;
use crate::model::layout;
use crate::process::git::Git;

pub(crate) struct CaseClash {
    pub ours: &'static str,
    pub theirs: String,
    /// `None` where this machine tells the two apart.
    pub ignored_by: Option<CaseIgnorer>,
}

/// What takes the two names for one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CaseIgnorer {
    FileSystem,
    Git,
}

impl CaseClash {
    /// Why the two can't live side by side on this machine, if they can't.
    pub(crate) fn harm(&self) -> Option<String> {
        let Self { ours, theirs, .. } = self;

        Some(match self.ignored_by? {
            CaseIgnorer::FileSystem => format!(
                "{theirs}: this file system ignores case, so the harness's {ours} is written \
                 into the project's own"
            ),
            CaseIgnorer::Git => format!(
                "{theirs}: git ignores case here (core.ignorecase), so it takes the project's \
                 own for the harness's {ours}, and an ignore line for one hides both"
            ),
        })
    }
}

pub(crate) fn find(root: &Path, tree: &dyn Tree) -> Vec<CaseClash> {
    let mut clashes = Vec::new();

    for ours in [layout::AGENT, layout::QUEST] {
        let on_disk = tree.in_another_case(ours);
        if let Some(theirs) = on_disk.or_else(|| tracked_in_another_case(root, ours)) {
            let ignored_by = ignorer(root, tree, ours, &theirs);
            clashes.push(CaseClash {
                ours,
                theirs,
                ignored_by,
            });
        }
    }

    clashes
}

fn ignorer(root: &Path, tree: &dyn Tree, ours: &str, theirs: &str) -> Option<CaseIgnorer> {
    if tree.stands_in_for(ours).is_some() || tree.stands_in_for(theirs).is_some() {
        return Some(CaseIgnorer::FileSystem);
    }

    let setting = Git::at(root).line(&["config", "--type=bool", "core.ignorecase"]);
    setting
        .is_ok_and(|value| value == "true")
        .then_some(CaseIgnorer::Git)
}

/// A sparse checkout has files that are not on the disk.
fn tracked_in_another_case(root: &Path, name: &str) -> Option<String> {
    let pattern = format!(":(icase,literal){name}");
    let listed = Git::at(root).records(&["ls-files", "-z", "--", &pattern]);

    listed
        .ok()?
        .iter()
        .filter_map(|path| path.split('/').next())
        .find(|first| *first != name)
        .map(str::to_owned)
}
