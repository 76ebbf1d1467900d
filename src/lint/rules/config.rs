//! Rules about harness.toml.

use std::ops::Range;

use crate::lint::context::{RuleContext, SourceFile};
use crate::lint::findings::Findings;
use crate::model::config::Config;
use crate::model::{layout, name, toml_file};
use crate::text::edit;

pub(crate) fn invalid(context: &RuleContext<'_>, findings: &mut Findings<'_>) {
    let snapshot = context.snapshot;
    let text = match snapshot.tree.load(layout::CONFIG) {
        Ok(document) => document.text,
        Err(_) if !snapshot.tree.exists(layout::CONFIG) => return,
        Err(cause) => {
            findings.at_path(layout::CONFIG, cause.to_string());
            return;
        }
    };
    let file = SourceFile::new(layout::CONFIG, &text);

    if let Err(error) = toml_file::parse::<Config>(&text) {
        let span = error.span().unwrap_or_default();
        findings.at(file, span, error.message().trim_end());
    }

    if let Some(persona) = &snapshot.config.persona
        && snapshot.persona(Some(persona)).is_err()
    {
        let message = format!("there is no persona `{persona}`");
        findings.at(file, span_of_setting(&text, "persona"), message);
    }

    for (root, is_configured) in snapshot.skill_roots().iter() {
        if *is_configured && !snapshot.tree.is_folder(root) {
            let message = format!("the search path {root} is not a folder");
            findings.at(file, span_of_setting(&text, "search_paths"), message);
        }
    }
}

pub(crate) fn unknown_key(context: &RuleContext<'_>, findings: &mut Findings<'_>) {
    let Some(text) = context.text(layout::CONFIG) else {
        return;
    };
    let file = SourceFile::new(layout::CONFIG, &text);

    let settings = setting_names();
    for dotted_key in toml_file::unknown_keys::<Config>(&text) {
        let key = dotted_key.rsplit('.').next().unwrap_or(&dotted_key);
        // The key itself may be a setting of another table.
        let others = settings
            .iter()
            .map(String::as_str)
            .filter(|setting| *setting != key);

        let guess = did_you_mean(name::closest(key, others));
        let message = format!("`{dotted_key}` is not a setting{guess}");
        findings.at(file, span_of_setting(&text, key), message);
    }

    for id in context.snapshot.config.lint.keys() {
        if !context.rule_ids.contains(&id.as_str()) {
            let guess = did_you_mean(name::closest(id, context.rule_ids.iter().copied()));
            let message = format!("there is no rule `{id}`{guess}");
            findings.at(file, span_of_setting(&text, id), message);
        }
    }
}

/// The keys of all the tables in harness.toml, taken from its schema.
fn setting_names() -> Vec<String> {
    let schema = schemars::schema_for!(Config).to_value();
    let definitions = schema["$defs"].as_object().into_iter().flatten();
    let tables = definitions.map(|(_, table)| table).chain([&schema]);

    tables
        .filter_map(|table| table["properties"].as_object())
        .flat_map(|properties| properties.keys().cloned())
        .collect()
}

fn did_you_mean(closest: Option<&str>) -> String {
    match closest {
        Some(closest) => format!("; did you mean `{closest}`?"),
        None => String::new(),
    }
}

/// The first place where `key` stands outside a comment, or else the top of the file.
fn span_of_setting(text: &str, key: &str) -> Range<usize> {
    edit::whole_words(text, key)
        .find(|span| !is_in_comment(text, span.start))
        .unwrap_or_default()
}

fn is_in_comment(text: &str, offset: usize) -> bool {
    let start_of_line = text[..offset].rsplit('\n').next().unwrap_or_default();
    start_of_line.contains('#')
}
