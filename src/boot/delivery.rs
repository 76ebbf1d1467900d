//! Reading the files of the boot chain, and joining them into one text for an agent.

use serde::Serialize;

use super::memories::{self, FittedMemories};
use super::persona::flag_hint;
use crate::index::SyncedIndexes;
use crate::model::boot::{DELIVERED, NAMED, heading, quest_preamble};
use crate::model::event::SizeLimit;
use crate::model::persona::Persona;
use crate::model::reference::PERSONA;
use crate::model::{layout, quest, rule};
use crate::project::snapshot::Snapshot;
use crate::text::{paths, region, tokens};

/// What an agent is given at the start of a conversation.
#[derive(Debug, Serialize)]
pub(crate) struct Boot {
    pub persona: String,
    pub files: Vec<BootFile>,
    /// Ids of the memory entries that were left out.
    pub left_out: Vec<String>,
    /// What is wrong with the file of the user's personal memory.
    #[serde(skip)]
    pub personal_fault: Option<String>,
    /// An index has pages, and they don't match the files.
    #[serde(skip)]
    pub has_stale_pages: bool,
    #[serde(skip)]
    ample_memory_room: Option<usize>,
}

/// One file of the chain.
#[derive(Debug, Serialize)]
pub(crate) struct BootFile {
    pub path: String,
    /// `None` if the agent must read the file itself.
    pub text: Option<String>,
    #[serde(skip)]
    hold: Option<Hold>,
}

/// Why a file waits for the first prompt.
#[derive(Clone, Copy, Debug)]
enum Hold {
    /// It belongs to a persona that is yet to be chosen.
    OfPersona,
    /// BOOT.md puts it after such a file.
    Behind,
    /// One reply can't hold it beside the others.
    Deferred,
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

    let memories = fit_memories(snapshot, &mut files, persona);
    files.extend(memories.personal.map(|personal| BootFile {
        path: personal.path,
        text: Some(personal.text),
        hold: None,
    }));

    Boot {
        persona: name.to_owned(),
        files,
        left_out: memories.left_out,
        ample_memory_room: memories.ample_room,
        personal_fault: memories.personal_fault,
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
        self.joined(snapshot, &opening, closing, cap)
    }

    /// Like [`Self::text`], with an opening of the caller's.
    pub(crate) fn joined(
        &mut self,
        snapshot: &Snapshot<'_>,
        opening: &str,
        closing: &str,
        cap: SizeLimit,
    ) -> String {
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

    /// What the files and the memories leave of the budget, whichever persona is chosen.
    pub(crate) fn spare_tokens(&self, snapshot: &Snapshot<'_>) -> usize {
        self.ample_memory_room
            .map_or(0, |room| memories::rival_demand(snapshot).leaves(room))
    }

    /// Only names the files that wait for the choice of a persona, with a blank for its name.
    pub(crate) fn hold_files_of_persona(&mut self, snapshot: &Snapshot<'_>) {
        for step in held_steps(snapshot, &self.persona) {
            if let Some(file) = self.files.iter_mut().find(|file| file.path == step.path) {
                file.hold = Some(step.hold());
                file.path = step.with_blank;
                file.text = None;
            }
        }
    }

    /// If the skills index has found no room, promises it for the next prompt and says so.
    pub(crate) fn defer_skills_index(&mut self) -> bool {
        let Some(index) = self.files.iter_mut().find(|file| {
            file.path == layout::SKILLS_INDEX && file.text.is_none() && file.hold.is_none()
        }) else {
            return false;
        };

        index.hold = Some(Hold::Deferred);
        true
    }

    /// Drops all but the files that [`Self::hold_files_of_persona`] holds back.
    pub(crate) fn keep_held_files(&mut self, snapshot: &Snapshot<'_>) {
        let held = held_steps(snapshot, &self.persona);

        self.files
            .retain(|file| held.iter().any(|step| step.path == file.path));
    }

    /// Drops the files that every persona boots with.
    pub(crate) fn keep_files_of_persona(&mut self, snapshot: &Snapshot<'_>) {
        let own = snapshot.chain(&self.persona);
        let shared = snapshot.chain(PERSONA);

        self.files
            .retain(|file| own.contains(&file.path) && !shared.contains(&file.path));
    }

    /// Leaves the request, the notes and the steps out of Quest.md.
    pub(crate) fn set_quest_aside(&mut self) {
        let entry = self
            .files
            .iter_mut()
            .find(|file| file.path == layout::QUEST);

        if let Some(text) = entry.and_then(|file| file.text.as_mut()) {
            *text = quest::cleared(text);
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
        let mut opening = language.word("boot-opening").to_owned();
        let awaits_persona = |file: &BootFile| matches!(file.hold, Some(Hold::OfPersona));
        if !self.files.iter().any(awaits_persona) {
            opening += &language.format("boot-persona", &[("persona", &self.persona)]);
            opening += &flag_hint(snapshot, &self.persona);
        }

        let root = paths::from_native(snapshot.root);
        if snapshot.is_lent() {
            let worktree = paths::from_native(snapshot.work_root);
            let values = [("root", root.as_str()), ("worktree", worktree.as_str())];
            opening += &language.format("boot-worktree", &values);
        } else if snapshot.environment.cwd != snapshot.root {
            opening += &language.format("boot-root", &[("root", &root)]);
        }

        if let Some(fault) = &self.personal_fault {
            opening += &language.format("personal-fault", &[("fault", fault)]);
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
            None if path == layout::QUEST => snapshot.quest_text(),
            None => snapshot.tree.text(&path),
        };

        let rule = snapshot.rules().find(|rule| rule.path == path);
        let text = match text {
            Ok(Some(text)) if let Some(rule) = rule => Some(rule::text_of(rule, &text)),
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
        Some(Self {
            path,
            text,
            hold: None,
        })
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
                let key = match self.hold {
                    Some(Hold::OfPersona) => "boot-held",
                    Some(Hold::Behind) => "boot-held-too",
                    Some(Hold::Deferred) => "boot-deferred",
                    None => "boot-read-it",
                };
                let request = snapshot.language().word(key);
                format!("\n{}\n{request}\n", heading(NAMED, path))
            }
        }
    }
}

/// A file of the chain that waits for the choice of a persona.
struct HeldStep {
    path: String,
    /// With a blank for the persona's name, if it has that.
    with_blank: String,
}

impl HeldStep {
    fn hold(&self) -> Hold {
        if self.path == self.with_blank {
            Hold::Behind
        } else {
            Hold::OfPersona
        }
    }
}

/// The persona's first file and the steps after it, so that BOOT.md's order holds. Rules never wait.
fn held_steps(snapshot: &Snapshot<'_>, persona: &str) -> Vec<HeldStep> {
    let steps = snapshot
        .chain(persona)
        .into_iter()
        .zip(snapshot.chain(PERSONA));

    steps
        .skip_while(|(path, with_blank)| path == with_blank)
        .filter(|(path, _)| !snapshot.rules().any(|rule| rule.path == *path))
        .map(|(path, with_blank)| HeldStep { path, with_blank })
        .collect()
}

fn index_text<'i>(indexes: &'i SyncedIndexes, wanted: &str) -> Option<&'i str> {
    let found = indexes.texts.iter().find(|(path, _)| *path == wanted);
    found.map(|(_, text)| text.as_str())
}

/// Gives the memories the room that the other files leave.
fn fit_memories(
    snapshot: &Snapshot<'_>,
    files: &mut [BootFile],
    persona: Option<&Persona>,
) -> FittedMemories {
    let is_memory = |file: &BootFile| persona.is_some_and(|persona| persona.path == file.path);
    let others = files.iter().filter(|file| !is_memory(file));
    let taken = others.map(BootFile::tokens).sum();

    let memory_file = files.iter_mut().find(|file| is_memory(file));
    let text = memory_file.and_then(|file| file.text.as_mut());
    memories::fit(snapshot, text, taken)
}
