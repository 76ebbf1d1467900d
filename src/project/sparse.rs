//! The files of the harness that git tracks, but that a sparse checkout has left off the disk.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::{fs, io};

use anyhow::{Context, Result, ensure};
use log::debug;

use super::checkout::Checkout;
use super::namespaces::CLIENT_ROOTS;
use super::snapshot::Snapshot;
use super::tree::{FileKind, Meta, Tree};
use crate::model::layout;
use crate::process::git::Git;
use crate::text::paths;

const LARGEST_BLOB: u64 = 16 * layout::MIB;
/// How `git ls-files --stage -t` starts the record of a regular file that is not checked out.
const LEFT_OUT_FILES: [&str; 2] = ["S 100644 ", "S 100755 "];
const LEFT_OUT_LINK: &str = "S 120000 ";
/// How the id of the empty file starts, under SHA-1 and SHA-256.
const EMPTY_BLOBS: [&str; 2] = ["e69de29bb2d1d643", "473a0f4c3be8a936"];

/// Outside a sparse checkout there are none.
#[derive(Default)]
pub(crate) struct LeftOut {
    root: PathBuf,
    files: BTreeMap<String, LeftOutFile>,
    /// Symbolic links, also those of `--link-skills`. They are never followed.
    links: BTreeSet<String>,
    /// The folders of skills in the clients' folders, which are our links on Windows.
    client_skills: BTreeSet<String>,
}

struct LeftOutFile {
    object_id: String,
    size: u64,
    /// `None` for a file that is rarely read, such as a script or an image.
    bytes: Option<Vec<u8>>,
}

/// A tree as a full checkout would have it. It is only for reading.
pub(crate) struct Completed<'a> {
    base: &'a dyn Tree,
    left_out: &'a LeftOut,
}

impl LeftOut {
    /// Those that the tree of `snapshot` lacks. Git is started only in a sparse checkout.
    pub(crate) fn of(snapshot: &Snapshot<'_>) -> Result<Self> {
        let mut left_out = Self {
            root: snapshot.root.to_owned(),
            ..Self::default()
        };

        if Checkout::find(snapshot.root).is_some_and(|checkout| is_sparse(&checkout)) {
            left_out.load(snapshot.tree).context(
                "Agent: git can't give the files that this sparse checkout leaves out; \
                 check them out with `git sparse-checkout add Agent`",
            )?;
            debug!("{} files are not checked out", left_out.files.len());
        }
        Ok(left_out)
    }

    /// Whether `path` is one of the files.
    pub(crate) fn contains(&self, path: &str) -> bool {
        self.files.contains_key(path)
    }

    pub(crate) fn files(&self) -> impl Iterator<Item = &str> {
        self.files.keys().map(String::as_str)
    }

    /// Whether a link of `--link-skills`, or a skill with its name, belongs at `path`.
    pub(crate) fn has_link(&self, path: &str) -> bool {
        self.links.contains(path) || self.client_skills.contains(path)
    }

    pub(crate) fn links_in(&self, folder: &str) -> impl Iterator<Item = &str> {
        let links = self.links.iter().map(String::as_str);
        links.filter(move |link| paths::is_within(link, folder))
    }

    pub(crate) fn over<'a>(&'a self, base: &'a dyn Tree) -> Completed<'a> {
        Completed {
            base,
            left_out: self,
        }
    }

    /// Calls `read` with the snapshot that a full checkout would give.
    pub(crate) fn complete<T>(
        &self,
        snapshot: &Snapshot<'_>,
        read: impl FnOnce(&Snapshot<'_>) -> Result<T>,
    ) -> Result<T> {
        if self.files.is_empty() {
            return read(snapshot);
        }

        let tree = self.over(snapshot.tree);
        read(&snapshot.after_leniently(&tree))
    }

    fn load(&mut self, tree: &dyn Tree) -> Result<()> {
        let command = ["ls-files", "--stage", "-t", "-z", "--"];
        let ours = [layout::AGENT, layout::QUEST];
        let records =
            Git::at(&self.root).records(&[&command[..], &ours, &CLIENT_ROOTS].concat())?;

        let links = records
            .iter()
            .filter_map(|record| record.strip_prefix(LEFT_OUT_LINK)?.split_once('\t'));
        self.links = links.map(|(_, path)| path.to_owned()).collect();

        self.client_skills = records
            .iter()
            .filter_map(|record| path_and_object(record))
            .map(|(path, _)| paths::parent(path))
            .filter(|folder| CLIENT_ROOTS.contains(&paths::parent(folder)))
            .map(str::to_owned)
            .collect();

        let (texts, others): (Vec<_>, Vec<_>) = records
            .iter()
            .filter_map(|record| path_and_object(record))
            .filter(|(path, _)| ours.iter().any(|top| paths::is_within(path, top)))
            .filter(|(path, _)| !tree.exists(path))
            .partition(|(path, _)| paths::is_markdown(path) || path.ends_with(".toml"));

        for (path, object_id) in others {
            self.add(path, object_id, 0, None);
        }
        if texts.is_empty() {
            return Ok(());
        }

        let ids: Vec<&str> = texts.iter().map(|(_, object_id)| *object_id).collect();
        let blobs = Git::at(&self.root).blobs(&ids, LARGEST_BLOB)?;
        for ((path, object_id), (size, bytes)) in texts.into_iter().zip(blobs) {
            // A partial clone that can't reach its remote lacks the content.
            let is_empty = EMPTY_BLOBS.iter().any(|empty| object_id.starts_with(empty));
            ensure!(size > 0 || is_empty, "it lacks the content of {path}");

            self.add(path, object_id, size, Some(bytes));
        }
        Ok(())
    }

    fn add(&mut self, path: &str, object_id: &str, size: u64, bytes: Option<Vec<u8>>) {
        let file = LeftOutFile {
            object_id: object_id.to_owned(),
            size,
            bytes,
        };
        self.files.insert(path.to_owned(), file);
    }

    fn meta(&self, path: &str) -> Option<Meta> {
        let (kind, size) = match self.files.get(path) {
            Some(file) => (FileKind::File, file.size),
            None if self.has_files_below(path) => (FileKind::Folder, 0),
            None => return None,
        };

        Some(Meta {
            kind,
            size,
            mode: 0o644,
            stamp: None,
        })
    }

    fn has_files_below(&self, folder: &str) -> bool {
        paths::below_in(&self.files, folder).next().is_some()
    }

    fn bytes(&self, file: &LeftOutFile) -> io::Result<Vec<u8>> {
        if let Some(bytes) = &file.bytes {
            return Ok(bytes.clone());
        }

        let blobs = Git::at(&self.root).blobs(&[&file.object_id], LARGEST_BLOB);
        let (_, bytes) = blobs.map_err(io::Error::other)?.pop().unwrap_or_default();
        Ok(bytes)
    }
}

impl Tree for Completed<'_> {
    fn meta(&self, path: &str) -> io::Result<Meta> {
        self.base
            .meta(path)
            .or_else(|error| self.left_out.meta(path).ok_or(error))
    }

    fn link_target(&self, path: &str) -> Option<String> {
        self.base.link_target(path)
    }

    fn list(&self, folder: &str) -> io::Result<Vec<(String, FileKind)>> {
        let listed = self.base.list(folder);
        if folder.is_empty() || !self.left_out.has_files_below(folder) {
            return listed;
        }

        let mut children: BTreeMap<String, FileKind> = match listed {
            Err(error) if error.kind() == io::ErrorKind::NotFound => BTreeMap::new(),
            other => other?.into_iter().collect(),
        };
        for (path, _) in paths::below_in(&self.left_out.files, folder) {
            let below = &path[folder.len() + 1..];
            let (name, kind) = match below.split_once('/') {
                Some((subfolder, _)) => (subfolder, FileKind::Folder),
                None => (below, FileKind::File),
            };
            children.entry(name.to_owned()).or_insert(kind);
        }

        Ok(children.into_iter().collect())
    }

    fn bytes(&self, path: &str, size: u64) -> io::Result<Vec<u8>> {
        match self.left_out.files.get(path) {
            Some(file) if !self.base.exists(path) => self.left_out.bytes(file),
            _ => self.base.bytes(path, size),
        }
    }

    fn real_path(&self, path: &str) -> Option<String> {
        self.base.real_path(path).or_else(|| {
            self.left_out.meta(path)?;
            Some(paths::child(&paths::from_native(&self.left_out.root), path))
        })
    }

    fn changed_between_reads(&self, path: &str) -> bool {
        self.base.changed_between_reads(path)
    }
}

/// `git sparse-checkout disable` keeps the patterns, and turns them off in the work tree's settings.
pub(crate) fn is_sparse(checkout: &Checkout) -> bool {
    if !checkout.git_dir.join("info/sparse-checkout").is_file() {
        return false;
    }

    let settings = fs::read_to_string(checkout.git_dir.join("config.worktree")).unwrap_or_default();
    !settings
        .lines()
        .any(|line| line.trim().eq_ignore_ascii_case("sparseCheckout = false"))
}

/// A record is `TAG MODE OBJECT STAGE`, a tab, and the path.
fn path_and_object(record: &str) -> Option<(&str, &str)> {
    let rest = LEFT_OUT_FILES
        .iter()
        .find_map(|start| record.strip_prefix(start))?;
    let (object_id, _) = rest.split_once(' ')?;
    let (_, path) = rest.split_once('\t')?;

    Some((path, object_id))
}
