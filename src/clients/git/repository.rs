//! Where a project's repository keeps its hooks.

use std::path::Path;

use anyhow::{Result, bail};
use log::debug;

use crate::process::git::Git;
use crate::project::disk;
use crate::text::paths;

pub(super) const HOOK: &str = "pre-commit";

/// Its folders are absolute, and free of links.
pub(super) struct Repository {
    /// The top of the work tree.
    pub top: String,
    /// The folder whose hooks git runs.
    pub hooks: String,
    /// Git's folder for what all work trees share.
    pub common: String,
    /// The project's root.
    root: String,
}

impl Repository {
    /// `None` outside a repository.
    pub(super) fn find(root: &Path) -> Result<Option<Self>> {
        // `init DIR` asks before the folder exists.
        let existing = root.ancestors().find(|folder| folder.is_dir());
        let existing = existing.unwrap_or(root);
        let Some(top) = Git::at(existing).top()? else {
            return Ok(None);
        };

        let hooks = ask_for_path(existing, &["rev-parse", "--git-path", "hooks"])?;
        debug!("git's hooks are in {hooks}");

        Ok(Some(Self {
            top: paths::from_native(&disk::real_destination(&top)?),
            common: ask_for_path(existing, &["rev-parse", "--git-common-dir"])?,
            root: paths::from_native(root),
            hooks,
        }))
    }

    /// The project's folder from the top of the work tree, which itself is `.`.
    pub(super) fn project(&self) -> String {
        match paths::relative(&self.top, &self.root) {
            folder if folder.is_empty() => ".".to_owned(),
            folder => folder,
        }
    }

    /// The path in the project's tree for one that is absolute, or starts at the top.
    pub(super) fn path(&self, from_top: &str) -> String {
        let absolute = self.absolute(from_top);
        let is_gits = paths::is_within(&absolute, &self.common);

        match paths::below(&absolute, &self.root) {
            Some(inside) if !is_gits => inside.to_owned(),
            _ => absolute,
        }
    }

    /// The reverse of [`Self::path`]. What lies outside the work tree stays absolute.
    pub(super) fn seen_from_top(&self, path: &str) -> String {
        let absolute = paths::from_native(&Path::new(&self.root).join(path));

        paths::below(&absolute, &self.top).map_or(absolute.clone(), str::to_owned)
    }

    pub(super) fn absolute(&self, from_top: &str) -> String {
        if paths::is_absolute(from_top) {
            from_top.to_owned()
        } else {
            paths::join(&self.top, from_top)
        }
    }

    /// The file that git runs before a commit.
    pub(super) fn hook(&self) -> String {
        self.path(&paths::child(&self.hooks, HOOK))
    }

    /// Where the hooks are without `core.hooksPath`.
    pub(super) fn default_hooks(&self) -> String {
        paths::child(&self.common, "hooks")
    }

    /// Whether other repositories use the same hooks folder.
    pub(super) fn shares_hooks(&self) -> bool {
        !self.holds(&self.hooks)
    }

    pub(super) fn holds(&self, absolute: &str) -> bool {
        paths::is_within(absolute, &self.top) || paths::is_within(absolute, &self.common)
    }

    /// The absolute path of what a write to `path` would change.
    pub(super) fn destination(&self, path: &str) -> Result<String> {
        let real = disk::real_destination(&Path::new(&self.root).join(path))?;

        Ok(paths::from_native(&real))
    }

    /// Refuses a file that a link leads out of the repository.
    pub(super) fn confine(&self, path: &str) -> Result<()> {
        let destination = self.destination(path)?;
        if !self.holds(&destination) {
            bail!(
                "{path}: it leads to {destination}, outside the repository, and nothing is written \
                 there; replace the symbolic link with the real file"
            );
        }
        Ok(())
    }

    /// Whether git tracks the file, or the one that it links to.
    pub(super) fn tracks(&self, path: &str) -> Result<bool> {
        let git = Git::at(Path::new(&self.top));

        for file in [path.to_owned(), self.destination(path)?] {
            let from_top = self.seen_from_top(&file);
            if paths::is_absolute(&from_top) {
                continue;
            }

            let pattern = format!(":(literal){from_top}");
            if !git.records(&["ls-files", "-z", "--", &pattern])?.is_empty() {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// The path that git prints, made absolute and free of links.
fn ask_for_path(folder: &Path, arguments: &[&str]) -> Result<String> {
    let printed = Git::at(folder).line(arguments)?;
    let real = disk::real_destination(&folder.join(printed))?;

    Ok(paths::from_native(&real))
}
