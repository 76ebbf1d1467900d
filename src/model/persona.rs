//! A persona: one folder under `Agent/memory` with its own memory.

use serde::Serialize;

use super::layout;
use crate::text::fields::Fields;
use crate::text::prose;

/// What is kept in memory about a persona: everything but its entries.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Persona {
    /// The folder's name.
    pub name: String,
    pub description: String,
    /// The path of its MEM.md.
    pub path: String,
    /// It was copied from a template whose blank is still in its description.
    #[serde(skip)]
    pub is_unfilled: bool,
}

impl Persona {
    /// `memory` is the text of its MEM.md.
    pub(crate) fn new(name: &str, memory: &str) -> Self {
        let declared = Fields::of(memory).text("description");
        let is_unfilled = declared.as_deref().is_some_and(prose::has_template_blank);

        let description = match declared {
            Some(description) if !is_unfilled => Some(description),
            _ => opening_paragraph(memory),
        };

        Self {
            name: name.to_owned(),
            description: description.unwrap_or_default(),
            path: file_of(name, layout::MEMORY_FILE),
            is_unfilled,
        }
    }

    pub(crate) fn folder(&self) -> String {
        format!("{}/{}", layout::MEMORY, self.name)
    }

    pub(crate) fn evolution_path(&self) -> String {
        file_of(&self.name, layout::EVOLUTION_FILE)
    }
}

/// The path of a file in a persona's folder.
pub(crate) fn file_of(persona: &str, file: &str) -> String {
    format!("{}/{persona}/{file}", layout::MEMORY)
}

fn opening_paragraph(memory: &str) -> Option<String> {
    // Text under a later heading is a rule or an entry, not a description.
    let introduction = memory.find("\n##").map_or(memory, |end| &memory[..end]);

    prose::first_paragraph(introduction).filter(|paragraph| !prose::has_template_blank(paragraph))
}
