//! The region of `Agent/memory/INDEX.md`.

use anyhow::Result;

use super::file::IndexFile;
use super::row;
use crate::model::layout;
use crate::model::persona::{self, Persona};
use crate::model::skill_file::Skipped;
use crate::project::snapshot::Snapshot;
use crate::project::tree::Unreadable;
use crate::text::tokens;

const ROOM: usize = 400;

pub(super) fn render(snapshot: &Snapshot<'_>, index: &IndexFile) -> String {
    let language = snapshot.language();
    if snapshot.personas().is_empty() {
        return format!("{}\n", language.word("none"));
    }
    let default = snapshot.default_persona().map(|persona| &persona.name);
    let row = |persona: &Persona, limit: usize| {
        let mut line = format!("- {}", row::link(layout::MEMORY, &persona.name, &persona.path));
        if default == Some(&persona.name) {
            line.push_str(language.word("default-persona"));
        }
        line += &row::described(&persona.description, limit, language);
        let evolution = persona.evolution_path();
        if snapshot.tree.is_file(&evolution) {
            line += &format!(" ({})", row::link(layout::MEMORY, "EVO", &evolution));
        }
        line + "\n"
    };
    let rows = |limit: usize| -> String {
        let unlinked = snapshot.personas().iter().filter(|it| !index.links_to(&it.path));
        unlinked.map(|persona| row(persona, limit)).collect()
    };
    let fitting = [80, 30, 12].into_iter().map(rows).find(|text| tokens::estimate(text) <= ROOM);
    fitting.unwrap_or_else(|| rows(0))
}

/// The MEM.md of each persona that lacks one, or whose description can't be read.
pub(super) fn unusable(snapshot: &Snapshot<'_>) -> Result<Vec<Skipped>> {
    let mut skipped = Vec::new();
    for name in snapshot.persona_folders()? {
        let persona = snapshot.personas().iter().find(|persona| persona.name == name);
        if persona.is_some_and(|persona| !persona.description.is_empty()) {
            continue;
        }

        let path = persona::file_of(&name, layout::MEMORY_FILE);
        match snapshot.tree.load(&path) {
            Ok(_) => {}
            Err(Unreadable::Absent) => {
                skipped.push(Skipped::new(
                    &path,
                    "file-missing",
                    "a persona needs this file; create it",
                ));
            }
            Err(cause) => skipped.push(Skipped::new(&path, "file-unreadable", cause)),
        }
    }
    Ok(skipped)
}

/// What the region depends on.
pub(super) fn inputs<'s>(snapshot: &'s Snapshot<'_>) -> impl serde::Serialize + use<'s> {
    let has_evolution: Vec<bool> =
        snapshot.personas().iter().map(|it| snapshot.tree.is_file(&it.evolution_path())).collect();
    (snapshot.personas(), snapshot.default_persona(), has_evolution)
}
