//! Patterns for project paths. `*` stays within one folder and `**` crosses folders.

use anyhow::{Result, anyhow};
use globset::{GlobBuilder, GlobSet, GlobSetBuilder};

#[derive(Clone, Debug)]
pub(crate) struct Globs(GlobSet);

impl Globs {
    pub(crate) fn new<T: AsRef<str>>(patterns: &[T]) -> Result<Self> {
        let mut set = GlobSetBuilder::new();
        for pattern in patterns.iter().map(AsRef::as_ref) {
            let glob = GlobBuilder::new(pattern).literal_separator(true).build();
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
