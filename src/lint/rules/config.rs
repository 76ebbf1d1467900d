//! Rules about harness.toml.

use crate::lint::context::RuleContext;
use crate::lint::context::SourceFile;
use crate::lint::findings::Findings;
use crate::model::config::Config;
use crate::model::{layout, name, toml_file};
use crate::text::edit;

pub(in crate::lint) fn invalid(subject: &RuleContext<'_>, found: &mut Findings<'_>) {
    let snapshot = subject.snapshot;
    let text = match snapshot.tree.load(layout::CONFIG) {
        Ok(document) => document.text,
        Err(_) if !snapshot.tree.exists(layout::CONFIG) => return,
        Err(cause) => {
            found.at_path(layout::CONFIG, cause.to_string());
            return;
        }
    };
    let source = SourceFile {
        path: layout::CONFIG,
        text: &text,
    };
    if let Err(error) = toml_file::parse::<Config>(&text) {
        found.at(
            source,
            error.span().unwrap_or(0..0),
            error.message().trim_end(),
        );
    }
    if let Some(persona) = snapshot
        .config
        .persona
        .as_deref()
        .filter(|it| snapshot.persona(Some(it)).is_err())
    {
        found.at(
            source,
            span_of(&text, "persona"),
            format!("there is no persona `{persona}`"),
        );
    }
    for (root, _) in snapshot
        .skill_roots()
        .iter()
        .filter(|(root, set)| *set && !snapshot.tree.is_folder(root))
    {
        found.at(
            source,
            span_of(&text, "search_paths"),
            format!("the search path {root} is not a folder"),
        );
    }
}

pub(in crate::lint) fn unknown_key(subject: &RuleContext<'_>, found: &mut Findings<'_>) {
    let Some(text) = subject.text(layout::CONFIG) else {
        return;
    };
    let source = SourceFile {
        path: layout::CONFIG,
        text: &text,
    };
    let schema = schemars::schema_for!(Config).to_value();
    let tables = schema["$defs"]
        .as_object()
        .into_iter()
        .flat_map(|it| it.values())
        .chain([&schema]);
    let known: Vec<&str> = tables
        .filter_map(|it| it["properties"].as_object())
        .flat_map(|it| it.keys())
        .map(String::as_str)
        .collect();
    let guess =
        |near: Option<&str>| near.map_or(String::new(), |near| format!("; did you mean `{near}`?"));
    for path in toml_file::unknown_keys::<Config>(&text) {
        let key = path.rsplit('.').next().unwrap_or(&path);
        let near = name::closest(key, known.iter().copied().filter(|it| *it != key));
        found.at(
            source,
            span_of(&text, key),
            format!("`{path}` is not a setting{}", guess(near)),
        );
    }
    for id in subject
        .snapshot
        .config
        .lint
        .keys()
        .filter(|id| !subject.rule_ids.contains(&id.as_str()))
    {
        let near = name::closest(id, subject.rule_ids.iter().copied());
        found.at(
            source,
            span_of(&text, id),
            format!("there is no rule `{id}`{}", guess(near)),
        );
    }
}

/// The first place where `key` stands outside a comment.
fn span_of(text: &str, key: &str) -> std::ops::Range<usize> {
    let is_code = |at: &std::ops::Range<usize>| {
        !text[..at.start]
            .rsplit('\n')
            .next()
            .unwrap_or_default()
            .contains('#')
    };
    edit::whole_words(text, key).find(is_code).unwrap_or(0..0)
}
