//! The folders that a command can name without spelling them out.

use crate::text::path_style::PathStyle;
use crate::text::paths;

/// What `~`, `$HOME` and the ways of asking for the project's root stand for.
#[derive(Clone, Copy, Debug)]
pub(crate) struct KnownFolders<'a> {
    pub project_root: &'a str,
    /// Whether a client sets the variable of this name to the project's root.
    pub is_root_variable: fn(&str) -> bool,
    pub home: Option<&'a str>,
    pub style: PathStyle,
}

impl KnownFolders<'_> {
    /// Replaces a leading `~`, if the home folder is known.
    pub(crate) fn expand_home(self, path: &str) -> String {
        let in_home = || paths::rebase(&self.style.normalise(path.to_owned()), "~", self.home?);
        in_home().unwrap_or_else(|| path.to_owned())
    }
}
