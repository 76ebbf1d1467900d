//! Reading the files of the boot chain, and joining them into one text for an agent.

use serde::Serialize;

use crate::index::SyncedIndexes;
use crate::memory;
use crate::model::boot::{DELIVERED, NAMED, heading, quest_preamble};
use crate::model::event::SizeLimit;
use crate::model::layout;
use crate::model::persona::Persona;
use crate::project::snapshot::Snapshot;
use crate::text::{frontmatter, paths, region, tokens};

/// However large the other files are, this much memory is delivered.
const LEAST_MEMORY_TOKENS: usize = 400;

/// What an agent is given at the start of a conversation.
#[derive(Debug, Serialize)]
pub(crate) struct Boot {
    pub persona: String,
    pub files: Vec<BootFile>,
    /// Ids of the memory entries that were left out.
    pub left_out: Vec<String>,
    /// An index has pages, and they don't match the files.
    #[serde(skip)]
    pub has_stale_pages: bool,
}

/// One file of the chain.
#[derive(Debug, Serialize)]
pub(crate) struct BootFile {
    pub path: String,
    /// `None` if the agent must read the file itself.
    pub text: Option<String>,
}

/// The chain in BOOT.md's order, with fresh indexes and as much memory as the budget allows.
pub(crate) fn load(
    snapshot: &Snapshot<'_>,
    persona: Option<&Persona>,
    fresh: Option<&SyncedIndexes>,
) -> Boot {
    let name = persona.map_or("", |persona| &persona.name);
    let mut files: Vec<BootFile> = snapshot
        .chain(name)
        .into_iter()
        .filter_map(|path| BootFile::read(snapshot, fresh, path))
        .collect();

    let left_out = match persona {
        Some(persona) => shorten_memory(snapshot, &mut files, &persona.path),
        None => Vec::new(),
    };

    Boot {
        persona: name.to_owned(),
        files,
        left_out,
        has_stale_pages: fresh.is_some_and(|indexes| indexes.has_stale_pages),
    }
}

impl Boot {
    /// One text within `cap`. The largest files that don't fit are named, never cut.
    pub(crate) fn text(
        &mut self,
        snapshot: &Snapshot<'_>,
        closing: &str,
        cap: SizeLimit,
    ) -> String {
        let opening = self.opening(snapshot);

        loop {
            let sections: String = self
                .files
                .iter()
                .map(|file| file.section(snapshot))
                .collect();
            let text = format!("{opening}\n{sections}\n{closing}\n");

            match self.largest_delivered_file() {
                Some(largest) if !cap.holds(&text) => {
                    log::debug!("{}: only named, to fit the client's limit", largest.path);
                    largest.text = None;
                }
                _ => return text,
            }
        }
    }

    /// The files of the chain that do not exist.
    pub(crate) fn missing_paths(&self, snapshot: &Snapshot<'_>) -> Vec<String> {
        let mut paths = snapshot.chain(&self.persona);
        paths.retain(|path| !self.files.iter().any(|file| file.path == *path));
        paths
    }

    fn opening(&self, snapshot: &Snapshot<'_>) -> String {
        let language = snapshot.language();
        let mut opening = language.format("boot-opening", &[("persona", &self.persona)]);

        let root = paths::from_native(snapshot.root);
        if snapshot.is_lent() {
            let worktree = paths::from_native(snapshot.work_root);
            let values = [("root", root.as_str()), ("worktree", worktree.as_str())];
            opening += &language.format("boot-worktree", &values);
        } else if snapshot.environment.cwd != snapshot.root {
            opening += &language.format("boot-root", &[("root", &root)]);
        }
        opening
    }

    fn largest_delivered_file(&mut self) -> Option<&mut BootFile> {
        self.files
            .iter_mut()
            .filter(|file| file.text.is_some())
            .max_by_key(|file| file.text.as_ref().map(String::len))
    }
}

impl BootFile {
    /// An index is taken from `fresh`, since the one on the disk may be stale.
    fn read(snapshot: &Snapshot<'_>, fresh: Option<&SyncedIndexes>, path: String) -> Option<Self> {
        let text = match fresh.and_then(|indexes| index_text(indexes, &path)) {
            Some(text) => Ok(Some(text.to_owned())),
            None => snapshot.tree.text(&path),
        };

        let text = match text {
            Ok(Some(text)) => Some(region::without_markers(&text)),
            Ok(None) => {
                log::debug!("{path}: left out of the boot, since it does not exist");
                return None;
            }
            // The agent's own tools may be able to read it.
            Err(error) => {
                log::debug!("{path}: only named in the boot: {error:#}");
                None
            }
        };
        Some(Self { path, text })
    }

    /// What it costs of the boot's budget. Of Quest.md, only the preamble counts.
    fn tokens(&self) -> usize {
        let text = self.text.as_deref().unwrap_or_default();

        if self.path == layout::QUEST {
            tokens::estimate(&quest_preamble(text))
        } else {
            tokens::estimate(text)
        }
    }

    fn section(&self, snapshot: &Snapshot<'_>) -> String {
        let path = &snapshot.openable(&self.path);

        match &self.text {
            Some(text) => format!("\n{}\n{}\n", heading(DELIVERED, path), text.trim()),
            None => {
                let request = snapshot.language().word("boot-read-it");
                format!("\n{}\n{request}\n", heading(NAMED, path))
            }
        }
    }
}

fn index_text<'i>(indexes: &'i SyncedIndexes, wanted: &str) -> Option<&'i str> {
    let found = indexes.texts.iter().find(|(path, _)| *path == wanted);
    found.map(|(_, text)| text.as_str())
}

/// Gives the memory at `path` the room that the other files leave. Returns the ids left out.
fn shorten_memory(snapshot: &Snapshot<'_>, files: &mut [BootFile], path: &str) -> Vec<String> {
    let others = files.iter().filter(|file| file.path != path);
    let taken: usize = others.map(BootFile::tokens).sum();
    let budget = snapshot.config.budget.boot;
    let room = budget.saturating_sub(taken).max(LEAST_MEMORY_TOKENS);

    let memory_file = files.iter_mut().find(|file| file.path == path);
    let Some(text) = memory_file.and_then(|file| file.text.as_mut()) else {
        return Vec::new();
    };

    let body = &text[frontmatter::body_start(text)..];
    let delivered = memory::delivery::deliver(body, room, snapshot.language());
    log::debug!(
        "{path}: it has room for {room} tokens, which leaves out {} entries",
        delivered.left_out.len()
    );

    *text = delivered.text;
    delivered.left_out
}
