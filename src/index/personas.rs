//! The region of `Agent/memory/INDEX.md`.

use anyhow::Result;

use super::file::IndexFile;
use super::pages::{self, IndexRows, PageRow, PagedIndex, Space};
use super::row;
use super::split::SortKey;
use super::style::Style;
use crate::model::persona::{self, Persona};
use crate::model::skill_file::Skipped;
use crate::model::{layout, name};
use crate::project::snapshot::Snapshot;
use crate::project::tree::Unreadable;
use crate::text::{tokens, visible};

const PAGED: PagedIndex = PagedIndex {
    folder: layout::PERSONA_PAGES,
    prefix: "",
    intro: "persona-ranges-intro",
    released_intro: "persona-pages-intro",
    title: "persona-page-title",
};
pub(super) const ROOM: usize = 400;
/// Tokens per description, tried in turn.
const LIMITS: [usize; 4] = [80, 30, 12, 0];

/// The region, and the pages that it leads to once even bare names don't fit.
pub(super) fn render(
    snapshot: &Snapshot<'_>,
    index: &IndexFile,
    space: Space<'_>,
    style: Style,
) -> IndexRows {
    if snapshot.personas().is_empty() {
        return IndexRows::without_pages(format!("{}\n", style.word("none")));
    }

    let default = snapshot.default_persona().map(|persona| &persona.name);
    let rows: Vec<PersonaRow<'_>> = snapshot
        .personas()
        .iter()
        .filter(|persona| !index.links_to(&persona.path))
        .map(|persona| PersonaRow {
            persona,
            is_default: default == Some(&persona.name),
            has_evolution: snapshot.tree.is_file(&persona.evolution_path()),
        })
        .collect();

    for limit in LIMITS {
        let text: String = rows
            .iter()
            .map(|row| row.text(layout::MEMORY, limit, style))
            .collect();
        if tokens::estimate(&text) <= space.room {
            return IndexRows::without_pages(text);
        }
    }
    paged(&rows, space, style)
}

/// The default persona stays in view, so that most boots open no page.
fn paged(rows: &[PersonaRow<'_>], space: Space<'_>, style: Style) -> IndexRows {
    let mut root = String::new();
    let mut page_rows = Vec::new();
    for row in rows {
        if row.is_default {
            root = row.text(layout::MEMORY, LIMITS[0], style) + "\n";
        } else {
            let key = SortKey {
                category: Vec::new(),
                name: row.persona.name.to_lowercase(),
            };
            let text = row.text(PAGED.folder, pages::DESCRIPTION_TOKENS, style);
            page_rows.push(PageRow { key, text });
        }
    }
    if page_rows.is_empty() {
        return IndexRows::without_pages(root);
    }

    let mut paged = pages::render(&PAGED, page_rows, space.beside(&root), style);
    paged.root.insert_str(0, &root);
    paged
}

struct PersonaRow<'s> {
    persona: &'s Persona,
    is_default: bool,
    has_evolution: bool,
}

impl PersonaRow<'_> {
    /// As it reads in a file in `folder`, with `limit` tokens of its description.
    fn text(&self, folder: &str, limit: usize, style: Style) -> String {
        let persona = self.persona;
        let mut line = format!(
            "- {}",
            row::link(folder, &persona.name, &persona.path, style)
        );

        if self.is_default {
            line += style.word("default-persona");
        }
        line += &row::described(&persona.description, limit, style);
        if self.has_evolution {
            line += &format!(
                " ({})",
                row::link(folder, "EVO", &persona.evolution_path(), style)
            );
        }

        line + "\n"
    }
}

/// The MEM.md of each persona that lacks one, or whose description can't be read.
pub(super) fn unusable(snapshot: &Snapshot<'_>) -> Result<Vec<Skipped>> {
    let mut skipped = Vec::new();
    for name in snapshot.persona_folders()? {
        let persona = snapshot
            .personas()
            .iter()
            .find(|persona| persona.name == name);
        if persona.is_some_and(|persona| !persona.description.is_empty()) {
            continue;
        }

        let path = persona::file_of(&name, layout::MEMORY_FILE);
        if name.contains(visible::is_control) {
            let shown = visible::line(&path);
            skipped.push(Skipped::new(
                &shown,
                "file-unreadable",
                name::HAS_CONTROL_CHARACTER,
            ));
            continue;
        }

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
    let has_evolution: Vec<bool> = snapshot
        .personas()
        .iter()
        .map(|persona| snapshot.tree.is_file(&persona.evolution_path()))
        .collect();
    (
        snapshot.personas(),
        snapshot.default_persona(),
        has_evolution,
    )
}
