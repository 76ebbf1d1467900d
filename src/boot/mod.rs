//! Delivering the boot chain, and drawing it.

pub(crate) mod graph;

use anyhow::Result;
use serde::Serialize;

use crate::index;
use crate::memory;
use crate::model::boot::{DELIVERED, NAMED, heading, quest_preamble};
use crate::model::event::SizeLimit;
use crate::model::layout;
use crate::model::persona::Persona;
use crate::project::snapshot::Snapshot;
use crate::text::{frontmatter, paths, rank, region, tokens};

/// However large the other files are, this much memory is delivered.
const LEAST_MEMORY: usize = 400;

#[derive(Debug, Serialize)]
pub(crate) struct Part {
    pub path: String,
    /// `None` if the agent must read the file itself.
    pub text: Option<String>,
}

#[derive(Debug, Serialize)]
pub(crate) struct Boot {
    pub persona: String,
    pub files: Vec<Part>,
    /// Ids of the memory entries that were left out.
    pub left_out: Vec<String>,
    /// An index has pages, and they don't match the files.
    #[serde(skip)]
    pub has_stale_pages: bool,
}

/// The one asked for, else the best match for the task, else the one in use.
pub(crate) fn choose<'s>(
    snapshot: &'s Snapshot<'_>,
    asked: Option<&str>,
    task: Option<&str>,
) -> Result<&'s Persona> {
    let personas = snapshot.personas();
    let documents: Vec<_> = personas
        .iter()
        .map(|it| rank::SearchFields {
            name: &it.name,
            description: &it.description,
            ..Default::default()
        })
        .collect();
    match task
        .filter(|_| asked.is_none())
        .and_then(|task| rank::among(&documents, task).into_iter().next())
    {
        Some(best) => Ok(&personas[best.document]),
        None => snapshot.persona(asked),
    }
}

/// The chain in BOOT.md's order, with fresh indexes and as much memory as the budget allows.
pub(crate) fn load(
    snapshot: &Snapshot<'_>,
    persona: Option<&Persona>,
    fresh: Option<&index::SyncedIndexes>,
) -> Boot {
    let name = persona.map_or("", |persona| &persona.name);
    let part = |path: String| {
        let fresh = fresh.and_then(|fresh| fresh.texts.iter().find(|(index, _)| *index == path));
        let text = match fresh {
            Some((_, text)) => Some(text.clone()),
            None => match snapshot.tree.text(&path) {
                Ok(None) => return None,
                Ok(text) => text,
                // The agent's own tools may be able to read it.
                Err(_) => None,
            },
        };
        Some(Part {
            text: text.map(|text| region::without_markers(&text)),
            path,
        })
    };
    let mut files: Vec<Part> = snapshot.chain(name).into_iter().filter_map(part).collect();
    let is_memory = |part: &Part| persona.is_some_and(|persona| persona.path == part.path);
    let cost = |part: &Part| match (part.path.as_str(), part.text.as_deref().unwrap_or_default()) {
        (layout::QUEST, text) => tokens::estimate(&quest_preamble(text)),
        (_, text) => tokens::estimate(text),
    };
    let others: usize = files.iter().filter(|part| !is_memory(part)).map(cost).sum();
    let room = snapshot
        .config
        .budget
        .boot
        .saturating_sub(others)
        .max(LEAST_MEMORY);
    let mut left_out = Vec::new();
    if let Some(Part {
        text: Some(text), ..
    }) = files.iter_mut().find(|part| is_memory(part))
    {
        (*text, left_out) = memory::delivery::fit(
            &text[frontmatter::body_start(text)..],
            room,
            snapshot.language(),
        );
    }
    Boot {
        persona: name.to_owned(),
        files,
        left_out,
        has_stale_pages: fresh.is_some_and(|it| it.has_stale_pages),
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
        let language = snapshot.language();
        let mut opening = language.format("boot-opening", &[("persona", &self.persona)]);
        if snapshot.environment.cwd != snapshot.root {
            opening +=
                &language.format("boot-root", &[("root", &paths::from_native(snapshot.root))]);
        }
        loop {
            let section = |part: &Part| match &part.text {
                Some(text) => format!("\n{}\n{}\n", heading(DELIVERED, &part.path), text.trim()),
                None => {
                    format!(
                        "\n{}\n{}\n",
                        heading(NAMED, &part.path),
                        language.word("boot-read-it")
                    )
                }
            };
            let text = format!(
                "{opening}\n{}\n{closing}\n",
                self.files.iter().map(section).collect::<String>()
            );
            let delivered = self.files.iter_mut().filter(|part| part.text.is_some());
            match delivered.max_by_key(|part| part.text.as_ref().map(String::len)) {
                Some(largest) if !cap.holds(&text) => largest.text = None,
                _ => return text,
            }
        }
    }
}
