//! Listing and reading the files of a source, within limits.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail};

use super::{Source, unwanted};
use crate::model::layout::MIB;
use crate::process::git::Git;
use crate::project::disk::Disk;
use crate::project::tree::{FileKind, Tree};
use crate::scaffold::pack::{File, Files};
use crate::text::paths;

const MOST_LISTED: usize = 200_000;
pub(super) const MOST_BYTES: u64 = 64 * MIB;

/// A source whose names are known. Bytes are read when they are asked for.
pub(crate) struct Opened {
    pub source: Source,
    pub commit: Option<String>,
    pub(super) items: BTreeMap<String, Item>,
    /// A bare repository: with no checkout, no filter or hook can run.
    clone: Option<tempfile::TempDir>,
}

pub(super) enum Item {
    /// `id` is the git object, or the path on disk.
    File {
        id: String,
        size: u64,
        runs: bool,
    },
    Link(String),
    /// Installed packages and the like. Nothing below it is listed.
    Litter,
    /// A nested repository or a special file.
    Odd,
}

impl Opened {
    /// The folder that was asked for. Paths here start at the top of the source.
    pub(crate) fn start(&self) -> &str {
        if let Source::Git { folder, .. } = &self.source {
            folder
        } else {
            ""
        }
    }

    pub(crate) fn paths(&self) -> impl Iterator<Item = &str> {
        self.items.keys().map(String::as_str)
    }

    /// The regular files with these paths, if they are within `limit`.
    pub(crate) fn small_files(&self, wanted: &[&str], limit: u64) -> Result<Files> {
        let is_small = |item: &&Item| matches!(item, Item::File { size, .. } if *size <= limit);
        self.read(
            wanted
                .iter()
                .filter_map(|path| {
                    Some(((*path).to_owned(), self.items.get(*path).filter(is_small)?))
                })
                .collect(),
        )
    }

    pub(super) fn read(&self, items: Vec<(String, &Item)>) -> Result<Files> {
        let facts = items.into_iter().filter_map(|(name, item)| match item {
            Item::File { id, runs, .. } => Some((id.as_str(), (name, *runs))),
            _ => None,
        });
        let (ids, names): (Vec<&str>, Vec<(String, bool)>) = facts.unzip();
        let contents: Vec<Vec<u8>> = match (&self.clone, &self.source) {
            (Some(clone), _) => Git::at(clone.path())
                .blobs(&ids, MOST_BYTES)?
                .into_iter()
                .map(|(_, bytes)| bytes)
                .collect(),
            (None, Source::Folder(folder)) => {
                let disk = Disk::loose(folder);
                ids.iter()
                    .map(|id| {
                        disk.tree()
                            .read(id, MOST_BYTES)
                            .map_err(|cause| cause.at(id))
                    })
                    .collect::<Result<_>>()?
            }
            (None, Source::Git { .. }) => Vec::new(),
        };
        Ok(names
            .into_iter()
            .zip(contents)
            .map(|((name, runs), bytes)| (name, File { bytes, runs }))
            .collect())
    }

    fn list_folder(&mut self, disk: &Disk) -> Result<()> {
        let (root, mut waiting) = (disk.real_path("").unwrap_or_default(), vec![String::new()]);
        while let Some(folder) = waiting.pop() {
            for (name, kind) in disk
                .list(&folder)
                .with_context(|| format!("{folder}: cannot be listed; check its permissions"))?
            {
                let path = paths::child(&folder, &name);
                let item = match (kind, disk.meta(&path)) {
                    _ if name.eq_ignore_ascii_case(".git") => Item::Odd,
                    _ if unwanted::is_litter_on(disk, &path, kind == FileKind::Folder) => {
                        Item::Litter
                    }
                    (FileKind::Folder, _) => {
                        waiting.push(path);
                        continue;
                    }
                    (FileKind::File, Ok(meta)) => Item::File {
                        id: path.clone(),
                        size: meta.size,
                        runs: meta.mode & 0o100 != 0,
                    },
                    (FileKind::Link, _) => {
                        Item::Link(match disk.link_target(&path).unwrap_or_default() {
                            target if paths::is_within(&target, &root) => {
                                paths::relative(&paths::child(&root, &folder), &target)
                            }
                            target => target,
                        })
                    }
                    _ => Item::Odd,
                };
                self.add(path, item)?;
            }
        }
        Ok(())
    }

    fn fetch(&mut self, url: &str, reference: &str) -> Result<()> {
        let clone = tempfile::tempdir().context("cannot make a temporary folder; check TMPDIR")?;
        let git = Git::at(clone.path());
        git.line(&["init", "--bare", "--quiet", "--template="])?;
        // A transport such as `ext::` would run a command.
        let fetch = |more: &[&str]| {
            git.line(
                &[
                    &[
                        "-c",
                        "protocol.ext.allow=never",
                        "fetch",
                        "--quiet",
                        "--no-tags",
                    ],
                    more,
                ]
                .concat(),
            )
        };
        let resolve = |name: &str| {
            git.line(&[
                "rev-parse",
                "--verify",
                "--end-of-options",
                &format!("{name}^{{commit}}"),
            ])
        };
        let shallow = fetch(&[
            "--depth=1",
            "--",
            url,
            if reference.is_empty() {
                "HEAD"
            } else {
                reference
            },
        ]);
        // A commit can't always be asked for by its id, least of all a short one.
        let commit = shallow
            .and_then(|_| resolve("FETCH_HEAD"))
            .or_else(|error| {
                let is_id =
                    reference.len() >= 4 && reference.bytes().all(|byte| byte.is_ascii_hexdigit());
                let whole = is_id.then(|| {
                    fetch(&["--", url, "+refs/*:refs/*"]).and_then(|_| resolve(reference))
                });
                whole.and_then(Result::ok).ok_or(error)
            });
        let commit = commit.context("cannot be fetched; check the URL, the ref and your access")?;
        for record in git.records(&["ls-tree", "-r", "-l", "-z", &commit])? {
            let (facts, path) = record.split_once('\t').context("git listed a file oddly")?;
            let item = match facts.split_whitespace().collect::<Vec<_>>()[..] {
                _ if path.split('/').any(|part| {
                    part.eq_ignore_ascii_case(".git") || matches!(part, "." | "..")
                }) =>
                {
                    Item::Odd
                }
                ["120000", _, id, _] => Item::Link(
                    git.blobs(&[id], 4096)?
                        .iter()
                        .map(|(_, it)| String::from_utf8_lossy(it))
                        .collect(),
                ),
                [mode, "blob", id, size] => Item::File {
                    id: id.to_owned(),
                    size: size.parse()?,
                    runs: mode == "100755",
                },
                _ => Item::Odd,
            };
            self.add(path.to_owned(), item)?;
        }
        (self.commit, self.clone) = (Some(commit), Some(clone));
        Ok(())
    }

    fn add(&mut self, path: String, item: Item) -> Result<()> {
        if self.items.len() >= MOST_LISTED {
            bail!("it is over the limit of {MOST_LISTED} files; name a smaller folder");
        }
        self.items.insert(path, item);
        Ok(())
    }
}

impl Source {
    pub(crate) fn open(self) -> Result<Opened> {
        let mut opened = Opened {
            source: self.clone(),
            commit: None,
            items: BTreeMap::new(),
            clone: None,
        };
        match &self {
            Self::Folder(folder) => opened.list_folder(&Disk::loose(folder))?,
            Self::Git { url, reference, .. } => opened.fetch(url, reference)?,
        }
        Ok(opened)
    }
}
