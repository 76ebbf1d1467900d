//! One owner's claim, and the state of the files that it is measured against.

use anyhow::{Result, bail};
use serde::{Deserialize, Serialize};

use crate::model::layout::MIB;
use crate::model::toml_file::Table;
use crate::policy::changes::{self, Changes};
use crate::process::git::Git;
use crate::project::disk::Disk;
use crate::project::tree::Tree;
use crate::text::globs::{self, Globs};

const LARGEST_HASHED_FILE: u64 = 64 * MIB;

const ALWAYS_PROTECTED: [&str; 9] = [
    "**/.env",
    "**/.env.local",
    "**/.env.production",
    "**/credentials*",
    "*.key",
    "*.pem",
    "*.p12",
    "*.db",
    "*.sqlite*",
];

/// With `--directory`, an ignored folder is listed in place of all that is in it.
const LIST_IGNORED: [&str; 6] = [
    "ls-files",
    "-z",
    "--others",
    "--ignored",
    "--exclude-standard",
    "--directory",
];

/// The [`fingerprint`] of each file, by path.
pub(super) type Fingerprints = Table<String>;

/// What one owner may edit, and what must not change.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Claim {
    pub allow: Vec<String>,
    pub protect: Vec<String>,
    /// The commit at the time of the claim, so that committing hides no edit.
    head: Option<String>,
    /// The files that were dirty then, or that a neighbour has left behind.
    pub(super) baseline: Fingerprints,
    /// The changed files in the scope, as they were at the last checkpoint.
    pub(super) checkpoint: Option<Fingerprints>,
}

impl Claim {
    pub(super) fn new(allow: &[String], protect: &[String]) -> Result<Self> {
        Ok(Self {
            allow: normalised(allow)?,
            protect: normalised(protect)?,
            ..Self::default()
        })
    }

    pub(super) fn holds(&self, path: &str) -> bool {
        Globs::new(&self.allow).is_ok_and(|allowed| allowed.matches(path))
    }

    pub(super) fn overlaps(&self, glob: &str) -> bool {
        self.allow.iter().any(|own| may_overlap(own, glob))
    }

    pub(super) fn widen(&mut self, more: Self) {
        add_missing(&mut self.allow, more.allow);
        add_missing(&mut self.protect, more.protect);
    }

    /// Notes the commit and the dirty files, from which later edits are told apart.
    pub(super) fn record_baseline(&mut self, code: &Disk) -> Result<()> {
        let git = Git::at(code.root());
        if !git.is_repository()? {
            bail!(
                "a scope is checked against git, and this project is in no repository; \
                 run `git init` first"
            );
        }

        self.head = git.line(&["rev-parse", "--verify", "--quiet", "HEAD"]).ok();
        self.baseline = self.changed_files(code)?;

        log::debug!("files in the claim's baseline: {}", self.baseline.len());
        Ok(())
    }

    /// Accepts these files as they are now.
    pub(super) fn add_to_baseline<'a>(
        &mut self,
        tree: &dyn Tree,
        paths: impl Iterator<Item = &'a String>,
    ) -> Result<()> {
        let protected = self.protected()?;

        for path in paths {
            let current = fingerprint(tree, path, &protected);
            self.baseline.insert(path.clone(), current);
        }

        Ok(())
    }

    pub(super) fn protected(&self) -> Result<Globs> {
        let own = self.protect.iter().map(String::as_str);
        let patterns: Vec<&str> = own.chain(ALWAYS_PROTECTED).collect();

        Globs::new(&patterns)
    }

    /// The files that differ from the claim's commit, and the protected ones that git ignores.
    pub(super) fn changed_files(&self, code: &Disk) -> Result<Fingerprints> {
        let git = Git::at(code.root());
        let protected = self.protected()?;

        let base = self.head.as_deref().unwrap_or(changes::NO_COMMIT);
        let mut paths = Changes::since(&git, Some(base))?.names();
        for ignored in git.records(&LIST_IGNORED)? {
            if !ignored.ends_with('/') && protected.matches(&ignored) {
                paths.insert(ignored);
            }
        }

        let mut files = Fingerprints::new();
        for path in paths {
            let current = fingerprint(code, &path, &protected);
            files.insert(path, current);
        }

        Ok(files)
    }

    /// The changed files inside the scope.
    pub(super) fn own_edits(&self, code: &Disk) -> Result<Fingerprints> {
        let allowed = Globs::new(&self.allow)?;

        let mut files = self.changed_files(code)?;
        files.retain(|path, _| allowed.matches(path));

        Ok(files)
    }
}

/// A text that changes when the file does. A protected file is never opened: its size and time
/// stand for it.
pub(super) fn fingerprint(tree: &dyn Tree, path: &str, protected: &Globs) -> String {
    if let Some(target) = tree.link_target(path) {
        return target;
    }

    if !protected.matches(path)
        && let Ok(bytes) = tree.read(path, LARGEST_HASHED_FILE)
    {
        return format!("{:x}", xxhash_rust::xxh3::xxh3_128(&bytes));
    }

    match tree.meta(path).ok().and_then(|meta| meta.stamp) {
        Some(stamp) => format!("{}@{}", stamp.size, stamp.modified),
        None => "absent".to_owned(),
    }
}

/// The globs as they are stored, so that two spellings of one folder are seen to overlap.
fn normalised(written: &[String]) -> Result<Vec<String>> {
    // This refuses a glob that does not parse.
    Globs::new(written)?;

    let mut stored = Vec::new();
    for pattern in written {
        let glob = globs::normalise(pattern);
        if glob.contains('\\') || glob.split('/').any(|part| matches!(part, "" | "..")) {
            bail!("`{pattern}` is no glob from the project's root; write one like `src/api/**`");
        }
        stored.push(glob);
    }

    Ok(stored)
}

fn add_missing(globs: &mut Vec<String>, mut more: Vec<String>) {
    more.retain(|glob| !globs.contains(glob));
    globs.extend(more);
}

/// Two globs are apart only if they differ in a literal component before either has a wildcard.
fn may_overlap(one: &str, other: &str) -> bool {
    one.split('/')
        .zip(other.split('/'))
        .take_while(|(left, right)| globs::is_literal(left) && globs::is_literal(right))
        .all(|(left, right)| left == right)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn globs_in_different_folders_are_apart() {
        assert!(!may_overlap("src/api/**", "src/web/**"));
    }

    #[test]
    fn a_folder_overlaps_what_is_in_it() {
        assert!(may_overlap("src", "src/web/**"));
    }

    #[test]
    fn what_follows_a_wildcard_does_not_keep_globs_apart() {
        assert!(may_overlap("src/*/one.rs", "src/web/two.rs"));
    }

    #[test]
    fn a_glob_may_not_leave_the_project() {
        assert!(Claim::new(&["../other/**".to_owned()], &[]).is_err());
    }
}
