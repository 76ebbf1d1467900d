//! Rendering one of the project's own templates in `Agent/templates`.

use anyhow::{Context, Result, bail};
use serde_json::Value;

use super::pack::Pack;
use super::render::{RenderJob, Renderer};
use crate::model::toml_file::Table;
use crate::project::snapshot::Snapshot;
use crate::text::edit::{self, Edit};
use crate::text::fields::{self, Fields};
use crate::text::frontmatter::{self, FrontmatterSearch};
use crate::text::{lines, yaml};

/// These mean something inside a YAML list, map or quoted string.
const YAML_PUNCTUATION: [char; 8] = [',', '[', ']', '{', '}', '"', '\'', '\\'];

/// What the user has said about a new skill or persona.
#[derive(Clone, Debug, Default)]
pub(crate) struct TemplateValues {
    pub name: String,
    pub description: String,
    pub triggers: Vec<String>,
    pub category: String,
}

/// The user's words could break the YAML, so placeholders go through the template, and the words
/// take their places afterwards: quoted in the frontmatter, and as they are in the body.
#[derive(Default)]
struct Placeholders(Vec<Placeholder>);

struct Placeholder {
    token: String,
    words: String,
}

/// The project's copy of the template at `path`, else its pack's, else the built-in one, filled in.
pub(super) fn render(
    snapshot: &Snapshot<'_>,
    path: &str,
    values: &TemplateValues,
) -> Result<String> {
    let built_in = built_in_template(snapshot, path)?;
    let source = snapshot.tree.text_or_base(path)?.map_or_else(
        || built_in.clone(),
        |text| frontmatter::with_blanks_restored(&text),
    );
    let renderer = if source == built_in {
        Renderer::InProcess
    } else {
        Renderer::Limited(snapshot.environment)
    };

    let mut placeholders = Placeholders::default();
    let mut job = RenderJob::default();
    job.add(path, path, source);
    job.variables = variables(values, &mut placeholders);

    let mut output = renderer.run(&job).with_context(|| path.to_owned())?;
    if let Some(fault) = output.faults.first() {
        bail!("{fault}; correct the template, or wrap that text in {{% raw %}}…{{% endraw %}}");
    }

    let text = output.texts.remove(path).unwrap_or_default();
    placeholders.restore_in_file(path, &text)
}

/// Gives `text` the frontmatter that `values` call for, whatever the template had.
pub(super) fn with_frontmatter(text: &str, values: &TemplateValues) -> String {
    let fields = Fields::of(text);
    let mut text = text.to_owned();

    for (key, value) in [("name", &values.name), ("description", &values.description)] {
        // We read `010` as text, but other parsers take it for a number.
        let may_pass_for_number = value.starts_with(|first: char| first.is_ascii_digit());
        // A template quotes its blanks only so that formatters leave them alone.
        let is_quoted = text.contains(&format!("\n{key}: \"{value}\""));
        if may_pass_for_number
            || is_quoted
            || fields.get(key).and_then(Value::as_str) != Some(value)
        {
            text = frontmatter::set(&text, key, &value.as_str().into());
        }
    }

    if !values.triggers.is_empty() && fields.list("triggers") != values.triggers {
        let mut metadata = fields
            .get("metadata")
            .and_then(Value::as_object)
            .cloned()
            .unwrap_or_default();
        metadata.insert("triggers".into(), fields::joined(&values.triggers).into());
        text = frontmatter::set(&text, "metadata", &metadata.into());
    }

    text
}

fn built_in_template(snapshot: &Snapshot<'_>, path: &str) -> Result<String> {
    let pack = Pack::built_in("default")?;

    Ok(match pack.files(snapshot.language()).get(path) {
        Some(file) => String::from_utf8_lossy(&file.content.bytes).into_owned(),
        None => String::new(),
    })
}

fn variables(values: &TemplateValues, placeholders: &mut Placeholders) -> Table<Value> {
    let description = placeholders.protect(&values.description);
    let triggers: Vec<String> = values
        .triggers
        .iter()
        .map(|trigger| placeholders.protect(trigger))
        .collect();

    Table::from([
        ("name".to_owned(), values.name.as_str().into()),
        ("description".to_owned(), description.into()),
        ("triggers".to_owned(), triggers.into()),
        ("category".to_owned(), values.category.as_str().into()),
    ])
}

impl Placeholders {
    /// Words that are plain in any YAML context go through as they are, so filters work on them.
    fn protect(&mut self, words: &str) -> String {
        if yaml::scalar(words) == words && !words.contains(YAML_PUNCTUATION) {
            return words.to_owned();
        }

        let token = format!("harnessblank{}x", self.0.len());
        self.0.push(Placeholder {
            token: token.clone(),
            words: words.to_owned(),
        });
        token
    }

    /// Puts the words into the rendered template at `path`. A field that gets some, or that was
    /// not quite valid YAML, is written anew.
    fn restore_in_file(&self, path: &str, text: &str) -> Result<String> {
        let FrontmatterSearch::Found(block) = frontmatter::split(text) else {
            return Ok(self.restore(text));
        };
        let fields = Fields::read(text, &block);
        if let Some(failure) = &fields.failure {
            bail!(
                "{path}: its frontmatter is not valid YAML once filled in: {}; correct it",
                failure.message
            );
        }

        let mut edits = vec![
            Edit::new(block.body..text.len(), self.restore(&text[block.body..])),
            Edit::new(0..block.start, ""),
        ];

        for entry in frontmatter::entries(text, &block) {
            let span = entry.start..entry.end;
            let was_repaired = fields.repairs.iter().any(|repair| repair.key == entry.key);
            if !was_repaired && !self.occur_in(&text[span.clone()]) {
                continue;
            }

            let field = fields
                .map
                .iter()
                .find(|(key, _)| key.eq_ignore_ascii_case(entry.key));
            if let Some((key, value)) = field {
                let written = yaml::entry(key, &self.restore_in_value(value));
                let written = lines::with_ending(written.trim_end(), lines::ending(text));
                edits.push(Edit::new(span, written));
            }
        }

        Ok(edit::apply(text, edits))
    }

    fn restore_in_value(&self, value: &Value) -> Value {
        match value {
            Value::String(text) => self.restore(text).into(),
            Value::Array(items) => items
                .iter()
                .map(|item| self.restore_in_value(item))
                .collect(),
            Value::Object(map) => map
                .iter()
                .map(|(key, inner)| (key.clone(), self.restore_in_value(inner)))
                .collect(),
            other => other.clone(),
        }
    }

    fn restore(&self, text: &str) -> String {
        let mut text = text.to_owned();
        for placeholder in self.0.iter().rev() {
            text = text.replace(&placeholder.token, &placeholder.words);
        }
        text
    }

    fn occur_in(&self, text: &str) -> bool {
        self.0
            .iter()
            .any(|placeholder| text.contains(&placeholder.token))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plain_words_need_no_placeholder() {
        assert_eq!(Placeholders::default().protect("Ships it"), "Ships it");
    }

    #[test]
    fn other_words_are_quoted_in_the_frontmatter_and_bare_in_the_body() {
        let mut placeholders = Placeholders::default();
        let token = placeholders.protect("When: it breaks");
        let rendered = format!("---\ndescription: {token}\n---\n{token}\n");

        let text = placeholders.restore_in_file("a.md", &rendered).unwrap();

        assert_eq!(
            text,
            "---\ndescription: \"When: it breaks\"\n---\nWhen: it breaks\n"
        );
    }
}
