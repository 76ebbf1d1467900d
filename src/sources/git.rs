//! Fetching one commit of a git repository, and reading its files.

use anyhow::{Context, Result};
use tempfile::TempDir;

use super::listing::{ListedFile, ListedItem, Listing};
use crate::process::git::Git;

const LINK_MODE: &str = "120000";
const EXECUTABLE_MODE: &str = "100755";
const LONGEST_LINK: u64 = 4096;
/// A transport such as `ext::` would run a command, so it is turned off.
const FETCH: [&str; 5] = [
    "-c",
    "protocol.ext.allow=never",
    "fetch",
    "--quiet",
    "--no-tags",
];

/// A temporary repository with no checkout, so that no filter or hook can run.
pub(super) struct BareClone {
    folder: TempDir,
    pub commit: String,
}

impl BareClone {
    /// An empty `reference` means the default branch.
    pub(super) fn fetch(url: &str, reference: &str) -> Result<Self> {
        let folder = tempfile::tempdir().context("cannot make a temporary folder; check TMPDIR")?;
        let git = Git::at(folder.path());
        git.line(&["init", "--bare", "--quiet", "--template="])?;

        let commit = fetch_commit(&git, url, reference)
            .context("cannot be fetched; check the URL, the ref and your access")?;
        log::debug!("fetched the commit {commit}");

        Ok(Self { folder, commit })
    }

    pub(super) fn list(&self) -> Result<Listing> {
        let git = Git::at(self.folder.path());
        let mut listing = Listing::default();

        for record in git.records(&["ls-tree", "-r", "-l", "-z", &self.commit])? {
            let (facts, path) = record.split_once('\t').context("git listed a file oddly")?;
            listing.add(path.to_owned(), self.item(facts, path)?)?;
        }

        Ok(listing)
    }

    /// The bytes of these git objects, in their order.
    pub(super) fn read(&self, ids: &[&str], limit: u64) -> Result<Vec<Vec<u8>>> {
        let blobs = Git::at(self.folder.path()).blobs(ids, limit)?;

        Ok(blobs.into_iter().map(|(_, bytes)| bytes).collect())
    }

    /// `facts` are the mode, type, id and size, as `git ls-tree -l` prints them.
    fn item(&self, facts: &str, path: &str) -> Result<ListedItem> {
        if path.split('/').any(is_reserved_name) {
            return Ok(ListedItem::Special);
        }

        let facts: Vec<&str> = facts.split_whitespace().collect();
        Ok(match facts[..] {
            [LINK_MODE, _, id, _] => {
                let target = self.read(&[id], LONGEST_LINK)?.concat();
                ListedItem::Link(String::from_utf8_lossy(&target).into_owned())
            }
            [mode, "blob", id, size] => ListedItem::File(ListedFile {
                id: id.to_owned(),
                size: size.parse()?,
                is_executable: mode == EXECUTABLE_MODE,
            }),
            _ => ListedItem::Special,
        })
    }
}

/// Returns the full id of the commit.
fn fetch_commit(git: &Git, url: &str, reference: &str) -> Result<String> {
    let wanted = if reference.is_empty() {
        "HEAD"
    } else {
        reference
    };
    let shallow = fetch_and_resolve(git, &["--depth=1", "--", url, wanted], "FETCH_HEAD");

    // A commit can't always be asked for by its id, least of all a short one.
    if shallow.is_err() && is_commit_id(reference) {
        log::debug!("{reference} can't be fetched by itself, so every ref is fetched");
        if let Ok(commit) = fetch_and_resolve(git, &["--", url, "+refs/*:refs/*"], reference) {
            return Ok(commit);
        }
    }

    shallow
}

fn fetch_and_resolve(git: &Git, arguments: &[&str], name: &str) -> Result<String> {
    git.line(&[&FETCH, arguments].concat())?;

    let commit = format!("{name}^{{commit}}");
    git.line(&["rev-parse", "--verify", "--end-of-options", &commit])
}

fn is_commit_id(reference: &str) -> bool {
    reference.len() >= 4 && reference.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// Git would not check out a path with such a part, but a crafted commit can hold one.
fn is_reserved_name(name: &str) -> bool {
    name.eq_ignore_ascii_case(".git") || matches!(name, "." | "..")
}
