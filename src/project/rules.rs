//! The rules of a snapshot. The hook needs them before every tool call, so they are cached.

use log::debug;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::snapshot::Snapshot;
use super::tree::{FileKind, FileStamp, Tree, Unreadable};
use crate::model::layout;
use crate::model::rule::{self, Loading, Rule, RuleFile, RuleOrigin};
use crate::text::paths;

/// How many folders deep rules are looked for. This also ends a loop of links.
const MOST_DEPTH: usize = 4;

/// A file, with what shows whether it has changed.
#[derive(Serialize)]
pub(crate) struct StampedFile {
    pub path: String,
    pub stamp: Option<FileStamp>,
}

impl Snapshot<'_> {
    /// The files in `Agent/rules` that have frontmatter or can't be read, by path.
    pub(crate) fn rule_files(&self) -> &[RuleFile] {
        self.rule_files.get_or_init(|| {
            let mut files = match files_below(self.tree, layout::RULE_FILES) {
                Ok(files) => files,
                Err(cause) => {
                    return vec![RuleFile::unusable(layout::RULE_FILES, &cause.to_string())];
                }
            };
            files.retain(|file| layout::is_rule_file(&file.path));

            let mut rule_files =
                self.read_each("rules", &files, |path| match self.tree.load(path) {
                    Ok(document) => RuleFile::read(path, &document.text),
                    Err(cause) => Some(RuleFile::unusable(path, &cause.to_string())),
                });

            for file in &mut rule_files {
                file.rule.case = self.case();
            }
            rule_files
        })
    }

    pub(crate) fn rules(&self) -> impl Iterator<Item = &Rule> {
        self.rule_files().iter().map(|file| &file.rule)
    }

    /// The paths of the rules that are part of the boot.
    pub(crate) fn always_rules(&self) -> Vec<String> {
        let always = self.rules().filter(|rule| rule.loading == Loading::Always);
        always.map(|rule| rule.path.clone()).collect()
    }

    /// Where the agent finds a rule's file. A client's lies with the code, also in a worktree.
    pub(crate) fn place_of_rule(&self, rule: &Rule) -> String {
        match rule.origin {
            RuleOrigin::Client if self.is_lent() => {
                paths::join(&paths::from_native(self.work_root), &rule.path)
            }
            RuleOrigin::Client | RuleOrigin::Harness => self.openable(&rule.path),
        }
    }

    /// What the agent is given of a rule. If its file has just gone, the description stands in.
    pub(crate) fn text_of_rule(&self, rule: &Rule) -> String {
        match rule.origin {
            RuleOrigin::Harness => rule::text_of(rule, &self.boot_text(&rule.path)),
            RuleOrigin::Client => {
                let source = self.boot_text(&self.place_of_rule(rule));
                rule::client_text(&source, &rule.description)
            }
        }
    }

    /// What `read` makes of each file's path, from the cache `name` while none of them changes.
    pub(crate) fn read_each<T: Serialize + DeserializeOwned>(
        &self,
        name: &str,
        files: &[StampedFile],
        read: impl Fn(&str) -> Option<T>,
    ) -> Vec<T> {
        let read_all = || files.iter().filter_map(|file| read(&file.path)).collect();
        let is_settled = |file: &StampedFile| {
            let stamp_and_cache = file.stamp.as_ref().zip(self.cache.as_ref());
            stamp_and_cache.is_some_and(|(stamp, cache)| cache.trusts(stamp))
        };

        if files.is_empty() || !files.iter().all(is_settled) {
            debug!("{name}: reading {} files without a cache", files.len());
            return read_all();
        }
        self.cached(name, &files, || Ok(read_all()))
            .unwrap_or_default()
    }
}

/// The regular files in `folder` and in the folders below it, by path. Hidden ones are left out.
pub(crate) fn files_below(tree: &dyn Tree, folder: &str) -> Result<Vec<StampedFile>, Unreadable> {
    let mut files = Vec::new();
    add_files(tree, folder, MOST_DEPTH, &mut files)?;

    files.sort_unstable_by(|left, right| left.path.cmp(&right.path));
    Ok(files)
}

fn add_files(
    tree: &dyn Tree,
    folder: &str,
    depth: usize,
    files: &mut Vec<StampedFile>,
) -> Result<(), Unreadable> {
    let entries = match tree.list_meta(folder).map_err(Unreadable::from) {
        Err(Unreadable::Absent) => return Ok(()),
        other => other?,
    };

    for (name, meta) in entries
        .into_iter()
        .filter(|(name, _)| !name.starts_with('.'))
    {
        let path = paths::child(folder, &name);

        match meta.kind {
            FileKind::File => files.push(StampedFile {
                path,
                stamp: meta.stamp,
            }),
            // One that can't be listed stops no other, and `lint` reports it.
            FileKind::Folder if depth > 0 => {
                add_files(tree, &path, depth - 1, files).unwrap_or_default()
            }
            _ => {}
        }
    }
    Ok(())
}
