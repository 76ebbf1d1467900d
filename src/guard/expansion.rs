//! Finding the files that a command's pattern stands for.

use super::project_view::ProjectView;
use crate::shell::pattern::has_wildcard;
use crate::text::{globs, paths};

/// How many folders the patterns of one call may have listed. A hook never walks a repository.
const MOST_FOLDERS: usize = 32;
const MOST_MATCHES: usize = 1024;

/// Expands patterns as a shell does, until its allowance of folders is used up.
#[derive(Default)]
pub(super) struct PatternExpander {
    folders_listed: usize,
}

impl PatternExpander {
    /// `pattern` starts in the absolute `folder`.
    pub(super) fn matches(
        &mut self,
        project: &ProjectView<'_>,
        folder: &str,
        pattern: &str,
    ) -> Vec<String> {
        let mut found = vec![folder.to_owned()];

        for component in pattern.split('/') {
            let mut next = Vec::new();
            for folder in &found {
                next.extend(self.matches_in(project, folder, component));
            }
            next.truncate(MOST_MATCHES);
            found = next;
        }
        found
    }

    fn matches_in(
        &mut self,
        project: &ProjectView<'_>,
        folder: &str,
        component: &str,
    ) -> Vec<String> {
        // A name such as `[id]` may also be meant as it is written.
        let literal = paths::child(folder, component);
        if !component.contains('*') && project.tree.exists(&literal) {
            return vec![literal];
        }
        if !has_wildcard(component) || self.folders_listed >= MOST_FOLDERS {
            return Vec::new();
        }

        let Ok(entries) = project.tree.list(folder) else {
            return Vec::new();
        };
        self.folders_listed += 1;

        let pattern = project.case.fold(component);
        let matches = globs::name_matcher(&pattern);
        let names = entries.iter().map(|(name, _)| name);
        names
            .filter(|name| name.starts_with('.') == component.starts_with('.'))
            .filter(|name| matches(&project.case.fold(name)))
            .map(|name| paths::child(folder, name))
            .collect()
    }
}
