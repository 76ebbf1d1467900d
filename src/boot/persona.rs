//! Choosing the persona to boot.

use anyhow::Result;

use crate::model::persona::Persona;
use crate::project::snapshot::Snapshot;
use crate::text::rank::{self, SearchFields};

/// The one asked for, else the best match for the task, else the one in use.
pub(crate) fn choose_persona<'s>(
    snapshot: &'s Snapshot<'_>,
    asked: Option<&str>,
    task: Option<&str>,
) -> Result<&'s Persona> {
    if asked.is_none()
        && let Some(task) = task
        && let Some(persona) = best_match(snapshot.personas(), task)
    {
        log::debug!("the persona `{}` fits the task best", persona.name);
        return Ok(persona);
    }

    snapshot.persona(asked)
}

fn best_match<'p>(personas: &'p [Persona], task: &str) -> Option<&'p Persona> {
    let documents: Vec<_> = personas.iter().map(search_fields).collect();
    let hits = rank::among(&documents, task);

    hits.first().map(|best| &personas[best.document])
}

fn search_fields(persona: &Persona) -> SearchFields<'_> {
    SearchFields {
        name: &persona.name,
        description: &persona.description,
        ..SearchFields::default()
    }
}
