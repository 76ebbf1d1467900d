//! Patterns for project paths.

use anyhow::{Result, anyhow};
use globset::{GlobBuilder, GlobSet, GlobSetBuilder};

#[derive(Clone, Debug)]
pub(crate) struct Globs(GlobSet);

impl Globs {
    /// `*` stays within one folder, and `**` crosses folders.
    pub(crate) fn new<T: AsRef<str>>(patterns: &[T]) -> Result<Self> {
        Self::build(patterns, true)
    }

    /// `*` crosses folders too, as in git's pathspecs.
    pub(crate) fn crossing<T: AsRef<str>>(patterns: &[T]) -> Result<Self> {
        Self::build(patterns, false)
    }

    fn build<T: AsRef<str>>(patterns: &[T], within_one_folder: bool) -> Result<Self> {
        let mut set = GlobSetBuilder::new();
        for pattern in patterns.iter().map(AsRef::as_ref) {
            let glob = GlobBuilder::new(pattern).literal_separator(within_one_folder).build();
            set.add(
                glob.map_err(|error| anyhow!("`{pattern}` is no valid glob: {}", error.kind()))?,
            );
        }
        Ok(Self(set.build()?))
    }

    /// A pattern that matches a folder matches everything in it.
    pub(crate) fn matches(&self, path: &str) -> bool {
        super::paths::ancestors(path).any(|path| self.0.is_match(path))
    }
}

/// Whether one path component matches. Most patterns are settled without compiling anything.
pub(crate) fn matches_name(pattern: &str, name: &str) -> bool {
    let special = ['*', '?', '[', '{', '\\'];
    let (Some(first), Some(last)) =
        (pattern.find(special), pattern.rfind(['*', '?', ']', '}', '\\']))
    else {
        return pattern == name;
    };
    let ends_fit = name.starts_with(&pattern[..first]) && name.ends_with(&pattern[last + 1..]);
    if !ends_fit || first == last && pattern[first..].starts_with('*') {
        return ends_fit && name.len() + 1 >= pattern.len();
    }
    pattern.len() <= 256 && Globs::new(&[pattern]).is_ok_and(|globs| globs.matches(name))
}
