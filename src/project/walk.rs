//! Finding every SKILL.md below a folder, in parallel.

use std::collections::HashSet;

use rayon::prelude::*;

use super::tree::{FileKind, Stamp, Tree, Unreadable};
use crate::model::skill_file::Skipped;
use crate::model::{layout, name};
use crate::text::{paths, visible};

const DEEPEST: usize = 64;
const NEVER_SKILLS: [&str; 2] = [".git", "node_modules"];

#[derive(Debug, Default)]
pub(crate) struct FoundFiles {
    pub skill_files: Vec<String>,
    /// The other Markdown files.
    pub documents: Vec<String>,
    pub skipped: Vec<Skipped>,
    /// Each folder and link that was looked at, as it was then.
    pub stamps: Vec<(String, Option<Stamp>)>,
    links: Vec<String>,
}

/// Real folders come first, so that a link to one of them never makes a second copy.
pub(crate) fn walk(tree: &dyn Tree, root: &str) -> FoundFiles {
    let mut found = FoundFiles::default();
    if !tree.is_folder(root) {
        return found;
    }
    found.enter(tree, root, 0);
    let mut walked: HashSet<String> = tree.real_path(root).into_iter().collect();
    while !found.links.is_empty() {
        for link in std::mem::take(&mut found.links) {
            found.follow(tree, &link, &mut walked);
        }
    }
    found.skill_files.par_sort_unstable();
    found
}

impl FoundFiles {
    fn enter(&mut self, tree: &dyn Tree, folder: &str, depth: usize) {
        self.stamps.push((
            folder.to_owned(),
            tree.meta(folder).ok().and_then(|meta| meta.stamp),
        ));
        let entries = match tree.list(folder) {
            Ok(_) if depth >= DEEPEST => {
                return self.skip(
                    folder,
                    format!("it lies {DEEPEST} folders deep; move it up"),
                );
            }
            Ok(entries) => entries,
            Err(_) if folder.contains(char::REPLACEMENT_CHARACTER) => {
                return self.skip(folder, "its name is not valid UTF-8; rename it");
            }
            Err(error) => return self.skip(folder, Unreadable::Io(error)),
        };
        let (mut folders, mut has_skill) = (Vec::new(), false);
        let exact = entries.iter().any(|(name, _)| name == layout::SKILL_FILE);
        for (name, kind) in entries {
            let path = paths::child(folder, &name);
            if layout::is_skill_file(&name) {
                if has_skill || exact && name != layout::SKILL_FILE {
                    self.skip(
                        &path,
                        "its folder has another SKILL.md; merge or rename them",
                    );
                } else if path.contains(visible::is_control) {
                    self.skip(&visible::line(&path), name::HAS_CONTROL_CHARACTER);
                } else {
                    has_skill = true;
                    self.skill_files.push(path);
                }
            } else if NEVER_SKILLS.contains(&name.as_str()) || path == layout::PAGES {
                continue;
            } else if kind == FileKind::Folder {
                folders.push(path);
            } else if paths::is_markdown(&name) {
                self.documents.push(path);
            } else if kind == FileKind::Link {
                self.links.push(path);
            }
        }
        let enter = |mut part: Self, folder: &String| {
            part.enter(tree, folder, depth + 1);
            part
        };
        if folders.len() < 8 {
            *self = folders.iter().fold(std::mem::take(self), enter);
        } else {
            let parts: Vec<Self> = folders.par_iter().fold(Self::default, enter).collect();
            parts.into_iter().for_each(|part| self.absorb(part));
        }
    }

    fn follow(&mut self, tree: &dyn Tree, link: &str, walked: &mut HashSet<String>) {
        let meta = tree.meta(link);
        self.stamps.push((
            link.to_owned(),
            meta.as_ref().ok().and_then(|meta| meta.stamp),
        ));
        match (meta.map(|meta| meta.kind), tree.real_path(link)) {
            (Ok(FileKind::Folder), Some(real)) => {
                let place = tree.real_path(paths::parent(link)).unwrap_or_default();
                let seen = paths::ancestors(&real).any(|folder| walked.contains(folder));
                if seen || paths::is_within(&place, &real) {
                    let message = "it links to a folder that is read already; remove the link";
                    self.skipped
                        .push(Skipped::new(link, "skill-link-repeated", message));
                } else {
                    walked.insert(real);
                    self.enter(tree, link, link.matches('/').count());
                }
            }
            (Ok(_), _) => {}
            // A dead link to a script or an image hides no skill.
            (Err(_), _) if paths::file_name(link).contains('.') => {}
            (Err(error), _) => self.skip(link, Unreadable::from(error)),
        }
    }

    fn skip(&mut self, path: &str, message: impl ToString) {
        self.skipped
            .push(Skipped::new(path, "file-unreadable", message));
    }

    fn absorb(&mut self, part: Self) {
        self.skill_files.extend(part.skill_files);
        self.documents.extend(part.documents);
        self.skipped.extend(part.skipped);
        self.stamps.extend(part.stamps);
        self.links.extend(part.links);
    }
}
