//! Rendering one of the project's own templates in `Agent/templates`.

use anyhow::{Result, bail};
use serde_json::{Value, json};

use super::pack::Pack;
use super::render::{Job, Renderer};
use crate::project::snapshot::Snapshot;
use crate::text::edit::{self, Edit};
use crate::text::fields::{self, Fields};
use crate::text::frontmatter::{self, Split};
use crate::text::{lines, yaml};

#[derive(Clone, Debug, Default)]
pub(crate) struct TemplateValues {
    pub name: String,
    pub description: String,
    pub triggers: Vec<String>,
    pub category: String,
}

/// The project's copy of the template at `path`, else its pack's, else the built-in one, filled in.
pub(super) fn render(
    snapshot: &Snapshot<'_>,
    path: &str,
    blanks: &TemplateValues,
) -> Result<String> {
    let pack = Pack::built_in("default")?;
    let supplies = pack.supplies(snapshot.language());
    let built_in = supplies
        .get(path)
        .map(|it| String::from_utf8_lossy(&it.file.bytes))
        .unwrap_or_default();
    let source = snapshot
        .tree
        .text_or_base(path)?
        .unwrap_or_else(|| built_in.to_string());
    let renderer = if source == built_in {
        Renderer::Direct
    } else {
        Renderer::Limited(snapshot.environment)
    };
    let fill = |blanks: &TemplateValues| {
        let mut job = Job::default();
        job.add(path, path, source.clone(), true);
        job.context.extend([
            ("name".to_owned(), json!(blanks.name)),
            ("description".to_owned(), json!(blanks.description)),
            ("triggers".to_owned(), json!(blanks.triggers)),
            ("category".to_owned(), json!(blanks.category)),
        ]);
        let mut output = renderer
            .run(&job)
            .map_err(|error| error.context(path.to_owned()))?;
        match output.faults.first() {
            Some(fault) => bail!(
                "{fault}; correct the template, or wrap that text in {{% raw %}}…{{% endraw %}}"
            ),
            None => Ok(output.texts.remove(path).unwrap_or_default()),
        }
    };
    // The user's words could break the YAML, so stand-ins go through the template, and the
    // words take their places afterwards: quoted in the frontmatter, as they are in the body.
    let (stand_ins, words) = stand_ins(blanks);
    let text = fill(&stand_ins)?;
    let Split::Found(block) = frontmatter::split(&text) else {
        return Ok(restore(&text, &words));
    };
    let fields = Fields::read(&text, &block);
    if let Some(failure) = &fields.failure {
        bail!(
            "{path}: its frontmatter is not valid YAML once filled in: {}; correct it",
            failure.message
        );
    }
    let mut edits = vec![Edit::new(
        block.body..text.len(),
        restore(&text[block.body..], &words),
    )];
    edits.push(Edit::new(0..block.start, ""));
    for entry in frontmatter::entries(&text, &block) {
        let is_filled = words
            .iter()
            .any(|(stand_in, _)| text[entry.start..entry.end].contains(stand_in));
        let is_slipped = fields.repairs.iter().any(|repair| repair.key == entry.key);
        let found = fields
            .map
            .iter()
            .find(|(key, _)| key.eq_ignore_ascii_case(entry.key));
        if let Some((key, value)) = found.filter(|_| is_filled || is_slipped) {
            let written = yaml::entry(key, &restore_value(value, &words));
            edits.push(Edit::new(
                entry.start..entry.end,
                lines::with_ending(written.trim_end(), lines::ending(&text)),
            ));
        }
    }
    Ok(edit::apply(&text, edits))
}

/// Gives `text` the frontmatter that `blanks` call for, whatever the template had.
pub(super) fn with_frontmatter(text: &str, blanks: &TemplateValues) -> String {
    let fields = Fields::of(text);
    let mut text = text.to_owned();
    for (key, value) in [("name", &blanks.name), ("description", &blanks.description)] {
        // We read `010` as text, but other parsers take it for a number.
        let is_doubtful = value.starts_with(|first: char| first.is_ascii_digit());
        if is_doubtful || fields.get(key).and_then(Value::as_str) != Some(value) {
            text = frontmatter::set(&text, key, &json!(value));
        }
    }
    if !blanks.triggers.is_empty() && fields.list("triggers") != blanks.triggers {
        let mut metadata = fields
            .get("metadata")
            .and_then(Value::as_object)
            .cloned()
            .unwrap_or_default();
        metadata.insert("triggers".into(), fields::joined(&blanks.triggers).into());
        text = frontmatter::set(&text, "metadata", &metadata.into());
    }
    text
}

/// Words that are plain in any YAML context go through as they are, so filters work on them.
fn stand_ins(blanks: &TemplateValues) -> (TemplateValues, Vec<(String, String)>) {
    let mut words = Vec::new();
    let mut stand_in = |word: &String| {
        if yaml::scalar(word) == *word && !word.contains([',', '[', ']', '{', '}', '"', '\'', '\\'])
        {
            return word.clone();
        }
        words.push((format!("harnessblank{}x", words.len()), word.clone()));
        words[words.len() - 1].0.clone()
    };
    let description = stand_in(&blanks.description);
    let triggers = blanks.triggers.iter().map(stand_in).collect();
    (
        TemplateValues {
            description,
            triggers,
            ..blanks.clone()
        },
        words,
    )
}

fn restore(text: &str, words: &[(String, String)]) -> String {
    words
        .iter()
        .rev()
        .fold(text.to_owned(), |text, (stand_in, word)| {
            text.replace(stand_in, word)
        })
}

fn restore_value(value: &Value, words: &[(String, String)]) -> Value {
    match value {
        Value::String(text) => restore(text, words).into(),
        Value::Array(items) => items
            .iter()
            .map(|item| restore_value(item, words))
            .collect(),
        Value::Object(map) => map
            .iter()
            .map(|(key, it)| (key.clone(), restore_value(it, words)))
            .collect(),
        other => other.clone(),
    }
}
