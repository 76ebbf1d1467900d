//! Choosing the files of one skill or pack from a source, with links resolved.

use std::collections::BTreeMap;

use anyhow::{Result, bail};

use super::Source;
use super::opened::{Item, MOST_BYTES, Opened};
use super::unwanted::{self, Ignored};
use crate::scaffold::pack::{Files, MANIFEST};
use crate::text::{paths, prose};

const MOST_FILES: usize = 10_000;
const DEEPEST_LINK: usize = 8;

pub(crate) struct Contents {
    pub files: Files,
    /// By the path of the file, or of the folder that was left out whole.
    pub left_out: BTreeMap<String, Omission>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Omission {
    Ignored,
    Litter,
    /// A nested repository or a special file.
    NotAFile,
}

/// An item on its way into the contents.
struct Candidate<'o> {
    /// Its path in the contents.
    name: String,
    /// Its path in the source, which is another one behind a link.
    path: &'o str,
    item: &'o Item,
    links_followed: usize,
}

impl Contents {
    /// A sentence for each reason, about the skill or pack called `owner`.
    pub(crate) fn notes(&self, owner: &str) -> Vec<String> {
        let reasons = [
            (Omission::Ignored, "named by the source's .gitignore"),
            (
                Omission::Litter,
                "local settings, installed packages or caches",
            ),
            (Omission::NotAFile, "no plain files"),
        ];

        let mut notes = Vec::new();
        for (omission, reason) in reasons {
            let names: Vec<&String> = self
                .omitted(omission)
                .filter(|name| *name != ".git")
                .collect();
            if !names.is_empty() {
                notes.push(format!(
                    "{owner}: left out, as {reason}: {}",
                    prose::short_list(&names, 8)
                ));
            }
        }
        notes
    }

    pub(crate) fn omitted(&self, wanted: Omission) -> impl Iterator<Item = &String> {
        self.left_out
            .iter()
            .filter(move |(_, omission)| **omission == wanted)
            .map(|(name, _)| name)
    }
}

impl Opened {
    pub(crate) fn skill_contents(&self, folder: &str) -> Result<Contents> {
        let ignored = self
            .local_folder()
            .map(|source| Ignored::for_skill(source, folder));
        self.gather(self.candidates_below(folder, "", 0).collect(), ignored)
    }

    pub(crate) fn pack_contents(&self) -> Result<Contents> {
        let is_part = |candidate: &Candidate<'_>| {
            let name = candidate.name.as_str();
            name == MANIFEST || name.starts_with("files/") || name.starts_with("files.")
        };

        let ignored = self
            .local_folder()
            .map(|source| Ignored::for_pack(source, MANIFEST));
        self.gather(
            self.candidates_below(self.start(), "", 0)
                .filter(is_part)
                .collect(),
            ignored,
        )
    }

    /// What git gives us is committed, so only a folder has ignored files.
    fn local_folder(&self) -> Option<&std::path::Path> {
        match &self.source {
            Source::Folder(folder) => Some(folder),
            Source::Git { .. } => None,
        }
    }

    fn gather<'o>(
        &'o self,
        mut waiting: Vec<Candidate<'o>>,
        mut ignored: Option<Ignored>,
    ) -> Result<Contents> {
        let mut found = Vec::new();
        let mut left_out = BTreeMap::new();
        let mut total = 0;
        let mut linked = 0;

        while let Some(candidate) = waiting.pop() {
            if let Some((name, omission)) = candidate.omission(ignored.as_mut())? {
                left_out.insert(name, omission);
                continue;
            }

            if let Item::Link(target) = candidate.item {
                let behind = self.follow(&candidate, target)?;
                linked += behind.len();
                waiting.extend(behind);
            } else if let Item::File { size, .. } = candidate.item {
                total += size;
                found.push((candidate.name, candidate.item));
            }

            if total > MOST_BYTES || found.len().max(linked) > MOST_FILES {
                bail!(
                    "it is over the limit of 64 MiB or {MOST_FILES} files; leave the bulk out, or name a subfolder"
                );
            }
        }

        Ok(Contents {
            files: self.read(found)?,
            left_out,
        })
    }

    /// The file that a link leads to, or everything in the folder.
    fn follow<'o>(&'o self, link: &Candidate<'o>, target: &str) -> Result<Vec<Candidate<'o>>> {
        let target = paths::join(paths::parent(link.path), target);
        let links_followed = link.links_followed + 1;

        let mut behind: Vec<_> = self
            .candidates_below(&target, &link.name, links_followed)
            .collect();
        // Litter was never listed, so a link into it finds only the folder itself.
        let is_meant =
            |(path, item): &(&String, &Item)| **path == target || matches!(item, Item::Litter);
        let mut above = paths::ancestors(&target).filter_map(|path| self.items.get_key_value(path));
        if let Some((path, item)) = above.find(is_meant) {
            behind.push(Candidate {
                name: link.name.clone(),
                path,
                item,
                links_followed,
            });
        }

        if paths::escapes(&target) || behind.is_empty() || links_followed > DEEPEST_LINK {
            bail!(
                "{}: this symbolic link leaves the source, or leads nowhere; replace it with the file itself",
                link.path
            );
        }
        Ok(behind)
    }

    /// The items below `folder`, named as if that folder were called `name`.
    fn candidates_below(
        &self,
        folder: &str,
        name: &str,
        links_followed: usize,
    ) -> impl Iterator<Item = Candidate<'_>> {
        paths::below_in(&self.items, folder).map(move |(path, item)| {
            let name = paths::child(name, &paths::relative(folder, path));
            Candidate {
                name,
                path,
                item,
                links_followed,
            }
        })
    }
}

impl Candidate<'_> {
    /// Why it is left out, and under which name: its own, or that of a folder around it.
    fn omission(&self, ignored: Option<&mut Ignored>) -> Result<Option<(String, Omission)>> {
        if let Some(ignored) = ignored
            && let Some(part) = ignored.part_of(self.path)?
        {
            let name = self
                .name
                .strip_suffix(&self.path[part.len()..])
                .unwrap_or(&self.name);
            return Ok(Some((name.to_owned(), Omission::Ignored)));
        }

        Ok(match self.item {
            Item::Litter => Some((self.name.clone(), Omission::Litter)),
            Item::Odd => Some((self.name.clone(), Omission::NotAFile)),
            _ => unwanted::litter_in(&self.name).map(|part| (part.to_owned(), Omission::Litter)),
        })
    }
}
