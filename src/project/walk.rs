//! Finding every SKILL.md below a folder, in parallel.

use std::collections::HashSet;

use log::trace;
use rayon::prelude::*;

use super::known_tree::{KnownTree, Listing};
use super::tree::{FileKind, FileStamp, Unreadable};
use crate::model::skill_file::Skipped;
use crate::model::{layout, name};
use crate::text::{paths, visible};

const DEEPEST: usize = 64;
/// Folders that are never entered.
const NEVER_SKILLS: [&str; 2] = [".git", "node_modules"];
/// With fewer subfolders than this, starting threads costs more than it saves.
const FEWEST_IN_PARALLEL: usize = 8;

/// What a walk has found so far.
#[derive(Debug, Default)]
pub(super) struct FoundFiles {
    pub skill_files: Vec<String>,
    /// Whether one of those is a link, or anything else but a regular file.
    pub has_irregular_skill_file: bool,
    /// The other Markdown files.
    pub documents: Vec<String>,
    pub skipped: Vec<Skipped>,
    /// Each folder and link that was looked at.
    pub stamps: Vec<StampedPath>,
    /// Symbolic links that are still to be followed.
    links: Vec<String>,
}

/// A path, and its stamp from just before it was read.
#[derive(Debug)]
pub(super) struct StampedPath {
    pub path: String,
    pub stamp: Option<FileStamp>,
    /// Only for a folder that could be listed.
    pub entries: Option<Listing>,
}

/// The files below `root`, with the skill files sorted.
pub(super) fn walk(known: &KnownTree<'_>, root: &str) -> FoundFiles {
    let tree = known.tree;
    let mut found = FoundFiles::default();
    if !tree.is_folder(root) {
        return found;
    }

    // Real folders come first, so that a link to one of them never makes a second copy.
    found.enter(known, root, 0);

    let mut walked: HashSet<String> = tree.real_path(root).into_iter().collect();
    while !found.links.is_empty() {
        for link in std::mem::take(&mut found.links) {
            found.follow(known, &link, &mut walked);
        }
    }

    found.skill_files.par_sort_unstable();
    found
}

impl FoundFiles {
    fn enter(&mut self, known: &KnownTree<'_>, folder: &str, depth: usize) {
        let stamp = known.stamp(folder);

        let mut subfolders = Vec::new();
        let mut listed = None;
        match known.list(folder) {
            Ok(_) if depth >= DEEPEST => {
                let message = format!("it lies {DEEPEST} folders deep; move it up");
                self.skip(folder, message);
            }
            Ok(entries) => {
                subfolders = self.add_entries(folder, &entries);
                listed = Some(entries);
            }
            Err(_) if folder.contains(char::REPLACEMENT_CHARACTER) => {
                self.skip(folder, "its name is not valid UTF-8; rename it");
            }
            Err(error) => self.skip(folder, Unreadable::Io(error)),
        }

        self.stamps.push(StampedPath {
            path: folder.to_owned(),
            stamp,
            entries: listed,
        });
        self.enter_all(known, &subfolders, depth + 1);
    }

    fn enter_all(&mut self, known: &KnownTree<'_>, folders: &[String], depth: usize) {
        if folders.len() < FEWEST_IN_PARALLEL {
            for folder in folders {
                self.enter(known, folder, depth);
            }
            return;
        }

        let parts: Vec<Self> = folders
            .par_iter()
            .fold(Self::default, |mut part, folder| {
                part.enter(known, folder, depth);
                part
            })
            .collect();

        for part in parts {
            self.append(part);
        }
    }

    /// Adds the files and links of one folder, and returns its subfolders.
    fn add_entries(&mut self, folder: &str, entries: &[(String, FileKind)]) -> Vec<String> {
        // Of `SKILL.md` and `skill.md`, the exact spelling is the skill, and otherwise the first.
        let has_exact_name = entries.iter().any(|(name, _)| name == layout::SKILL_FILE);
        let mut has_skill = false;
        let mut subfolders = Vec::new();

        for &(ref name, kind) in entries {
            let path = paths::child(folder, name);

            if layout::is_skill_file(name) {
                if has_skill || (has_exact_name && name != layout::SKILL_FILE) {
                    let message = "its folder has another SKILL.md; merge or rename them";
                    self.skip(&path, message);
                } else if path.contains(visible::is_control) {
                    self.skip(&visible::line(&path), name::HAS_CONTROL_CHARACTER);
                } else {
                    has_skill = true;
                    self.has_irregular_skill_file |= kind != FileKind::File;
                    self.skill_files.push(path);
                }
            } else if NEVER_SKILLS.contains(&name.as_str()) || path == layout::PAGES {
                trace!("not searched for skills: {path}");
            } else if kind == FileKind::Folder {
                subfolders.push(path);
            } else if paths::is_markdown(name) {
                self.documents.push(path);
            } else if kind == FileKind::Link {
                self.links.push(path);
            }
        }

        subfolders
    }

    /// `walked` holds the real path of the root and of each linked folder that was entered.
    fn follow(&mut self, known: &KnownTree<'_>, link: &str, walked: &mut HashSet<String>) {
        let meta = known.tree.meta(link);
        self.stamps.push(StampedPath {
            path: link.to_owned(),
            stamp: meta.as_ref().ok().and_then(|meta| meta.stamp),
            entries: None,
        });

        match meta {
            Ok(meta) if meta.kind == FileKind::Folder => self.enter_link(known, link, walked),
            Ok(_) => {}
            // A dead link to a script or an image hides no skill.
            Err(_) if paths::file_name(link).contains('.') => {}
            Err(error) => self.skip(link, Unreadable::from(error)),
        }
    }

    fn enter_link(&mut self, known: &KnownTree<'_>, link: &str, walked: &mut HashSet<String>) {
        let Some(target) = known.tree.real_path(link) else {
            return;
        };

        let real_parent = known
            .tree
            .real_path(paths::parent(link))
            .unwrap_or_default();
        let leads_upwards = paths::is_within(&real_parent, &target);
        let is_walked = paths::ancestors(&target).any(|folder| walked.contains(folder));
        if leads_upwards || is_walked {
            let message = "it links to a folder that is read already; remove the link";
            self.skipped
                .push(Skipped::new(link, "skill-link-repeated", message));
            return;
        }

        trace!("following {link} to {target}");
        walked.insert(target);
        let depth = link.matches('/').count();
        self.enter(known, link, depth);
    }

    fn skip(&mut self, path: &str, cause: impl ToString) {
        self.skipped.push(Skipped::unreadable(path, cause));
    }

    fn append(&mut self, part: Self) {
        self.skill_files.extend(part.skill_files);
        self.has_irregular_skill_file |= part.has_irregular_skill_file;
        self.documents.extend(part.documents);
        self.skipped.extend(part.skipped);
        self.stamps.extend(part.stamps);
        self.links.extend(part.links);
    }
}
