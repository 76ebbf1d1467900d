//! A job in TOML, as tables at the end of the file.

use serde_json::Value;
use toml_edit::visit_mut::VisitMut;
use toml_edit::{DocumentMut, Item};

use super::job::{Container, Job};
use crate::text::lines;

/// The job's tables after a blank line, with the line endings of `text`.
pub(super) fn tables(job: &Job, text: &str) -> Option<String> {
    let mut document: DocumentMut = toml::to_string(&job.alone()).ok()?.parse().ok()?;
    OneLineStrings.visit_document_mut(&mut document);

    Some(lines::with_ending(
        &format!("\n{document}"),
        lines::ending(text),
    ))
}

/// Takes out the member at `position` of the job's container. `None` if it has a user's comment.
pub(super) fn remove(text: &str, job: &Job, position: usize) -> Option<String> {
    let written = tables(job, text)?;
    if text.contains(&written) {
        return Some(text.replacen(&written, "", 1));
    }

    // A formatter has been over it.
    let mut document: DocumentMut = text.parse().ok()?;
    let mut container: &mut Item = document.as_item_mut();
    for key in job.keys {
        container = container.get_mut(key)?;
    }
    match job.container {
        Container::Map => drop(container.as_table_like_mut()?.remove(&job.name)),
        Container::List => drop(container.as_array_of_tables_mut()?.remove(position)),
    }

    let rest = lines::with_ending(&document.to_string(), lines::ending(text));
    let lost_hashes = text.matches('#').count() - rest.matches('#').count();
    (lost_hashes <= written.matches('#').count()).then_some(rest)
}

/// A string on several lines would take on the file's line endings, which a shell can't read.
struct OneLineStrings;

impl VisitMut for OneLineStrings {
    fn visit_value_mut(&mut self, value: &mut toml_edit::Value) {
        // TOML reads a JSON string as the same text.
        let escaped = value.as_str().map(|text| Value::from(text).to_string());

        if let Some(Ok(escaped)) = escaped.map(|string| string.parse()) {
            *value = escaped;
        }
    }
}
