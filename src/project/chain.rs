//! The boot chain of a snapshot, and what it costs.

use std::collections::HashSet;

use serde::Serialize;

use super::snapshot::Snapshot;
use crate::model::boot::{self, BootStep};
use crate::model::reference::PERSONA;
use crate::model::{layout, persona};
use crate::text::{paths, tokens};

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Cost {
    pub path: String,
    pub tokens: usize,
}

impl Snapshot<'_> {
    /// What is wrong with each file of the chain that is there but can't be read.
    pub(crate) fn unreadable_boot_files(&self, persona: &str) -> Vec<anyhow::Error> {
        self.chain(persona)
            .iter()
            .filter_map(|path| self.tree.text(path).err())
            .collect()
    }

    /// A boot goes on without a file that it can't read, and names it by [`Self::unreadable_boot_files`].
    pub(super) fn boot_text(&self, path: &str) -> String {
        self.tree.text(path).ok().flatten().unwrap_or_default()
    }

    pub(crate) fn boot_steps(&self) -> Vec<BootStep> {
        let text = self.boot_text(layout::BOOT);
        boot::steps(&text, &|path| self.tree.is_file(path))
    }

    /// The files to read, in order. If BOOT.md names none, the default order stands in.
    pub(crate) fn chain(&self, persona: &str) -> Vec<String> {
        let mut steps: Vec<String> = self
            .boot_steps()
            .into_iter()
            .map(|step| step.path)
            .collect();
        if steps.is_empty() {
            steps = boot::DEFAULT_ORDER.map(str::to_owned).into();
        }
        let mut chain = vec![layout::QUEST.to_owned(), layout::BOOT.to_owned()];
        let mut known: HashSet<String> = chain.iter().cloned().collect();
        for step in steps {
            // A step that names one persona's memory stands for the chosen persona's.
            let path = match paths::file_name(&step) {
                layout::MEMORY_FILE if paths::is_within(&step, layout::MEMORY) => {
                    persona::file_of(persona, layout::MEMORY_FILE)
                }
                _ => step.replace(PERSONA, persona),
            };
            if !paths::escapes(&path) && known.insert(path.clone()) {
                chain.push(path);
            }
        }
        chain
    }

    /// The estimated tokens of each boot file, without the user's request.
    pub(crate) fn costs(&self, persona: &str) -> Vec<Cost> {
        let cost = |path: String| {
            let text = self.boot_text(&path);
            let counted = if path == layout::QUEST {
                boot::quest_preamble(&text)
            } else {
                text
            };
            Cost {
                tokens: tokens::estimate(&counted),
                path,
            }
        };
        self.chain(persona).into_iter().map(cost).collect()
    }

    /// The costs for the persona whose memory is largest, since any of them may boot.
    pub(crate) fn highest_costs(&self) -> Vec<Cost> {
        // Not the size on disk, which depends on how git checked the file out.
        let size = |path: &str| tokens::estimate(&self.boot_text(path));
        let largest = match self.personas() {
            [only] => Some(only),
            several => several.iter().max_by_key(|persona| size(&persona.path)),
        };
        self.costs(largest.map_or(PERSONA, |persona| &persona.name))
    }
}
