//! Rules about a skill's frontmatter as a whole, and its keys.

use serde_json::Value;

use super::{source, span_of};
use crate::lint::context::RuleContext;
use crate::lint::findings::Findings;
use crate::lint::fix::Fix;
use crate::model::name;
use crate::model::skill_file::SkillFile;
use crate::text::edit::Edit;
use crate::text::frontmatter::{self, Split};
use crate::text::lines;
use crate::text::yaml::Problem;

const SPEC_KEYS: [&str; 6] = [
    "name",
    "description",
    "license",
    "compatibility",
    "metadata",
    "allowed-tools",
];
const OTHER_KEYS: [&str; 6] = [
    "model",
    "triggers",
    "trigger",
    "argument-hint",
    "user-invocable",
    "disable-model-invocation",
];
/// Real keys that happen to lie one letter from a known one.
const LOOK_ALIKES: [&str; 6] = [
    "mode",
    "models",
    "names",
    "licence",
    "user-invokable",
    "game",
];
const LONGEST_DESCRIPTION: usize = 1024;

pub(in crate::lint) fn absent(_: &RuleContext<'_>, file: &SkillFile, found: &mut Findings<'_>) {
    if file.split == Split::Absent {
        let filled = frontmatter::set(
            &frontmatter::set("", "name", &file.name().into()),
            "description",
            &file.description().into(),
        );
        let block = lines::with_ending(&filled, lines::ending(file.text()));
        let is_safe =
            !file.description().is_empty() && !file.text().trim_start().starts_with("---");
        let fix = is_safe.then(|| Fix::Edit(Edit::new(0..0, block)));
        found
            .at(
                source(file),
                0..0,
                "the file does not start with frontmatter, so clients skip it",
            )
            .with_fix(fix);
    }
}

pub(in crate::lint) fn unterminated(
    _: &RuleContext<'_>,
    file: &SkillFile,
    found: &mut Findings<'_>,
) {
    if file.split == Split::Unterminated {
        found.at(source(file), 0..0, "the frontmatter is never closed");
    }
}

pub(in crate::lint) fn parse_error(
    _: &RuleContext<'_>,
    file: &SkillFile,
    found: &mut Findings<'_>,
) {
    if let Some(failure) = file
        .fields
        .failure
        .as_ref()
        .filter(|it| it.problem != Problem::TooDeep)
    {
        found.at(
            source(file),
            failure.span.clone(),
            format!("the frontmatter is not valid: {}", failure.message),
        );
    }
    for key in ["name", "description"] {
        if matches!(
            file.fields.get(key),
            Some(Value::Array(_) | Value::Object(_))
        ) {
            found.at(
                source(file),
                span_of(file.text(), key),
                format!("`{key}` must be text, not a list or a map"),
            );
        }
    }
}

pub(in crate::lint) fn too_deep(_: &RuleContext<'_>, file: &SkillFile, found: &mut Findings<'_>) {
    if let Some(failure) = file
        .fields
        .failure
        .as_ref()
        .filter(|it| it.problem == Problem::TooDeep)
    {
        found.at(
            source(file),
            failure.span.clone(),
            format!("the frontmatter is not read: {}", failure.message),
        );
    }
}

pub(in crate::lint) fn missing_description(
    _: &RuleContext<'_>,
    file: &SkillFile,
    found: &mut Findings<'_>,
) {
    if lacks(file, "description") {
        let found_in_body =
            Some(file.description()).filter(|it| !it.is_empty() && file.fields.failure.is_none());
        let fix = found_in_body
            .map(|it| Fix::Edit(frontmatter::setting(file.text(), "description", &it.into())));
        found
            .at(
                source(file),
                span_of(file.text(), "description"),
                "the skill has no description to be chosen by",
            )
            .with_fix(fix);
    }
}

/// After a parse error, a key that stands in the text is not called missing.
pub(super) fn lacks(file: &SkillFile, key: &str) -> bool {
    let is_blank = file
        .fields
        .get(key)
        .is_none_or(|value| value.as_str().is_some_and(|it| it.trim().is_empty()));
    let is_unread = || {
        file.fields.failure.is_some()
            && (file.fields.map.is_empty() || frontmatter::find(file.text(), key).is_some())
    };
    matches!(file.split, Split::Found(_)) && is_blank && !is_unread()
}

pub(in crate::lint) fn long_description(
    _: &RuleContext<'_>,
    file: &SkillFile,
    found: &mut Findings<'_>,
) {
    let length = file
        .fields
        .get("description")
        .and_then(Value::as_str)
        .map_or(0, |it| it.trim().chars().count());
    if length > LONGEST_DESCRIPTION {
        let message = format!(
            "the description has {length} characters, and clients accept {LONGEST_DESCRIPTION}"
        );
        found.at(source(file), span_of(file.text(), "description"), message);
    }
}

pub(in crate::lint) fn key_typo(_: &RuleContext<'_>, file: &SkillFile, found: &mut Findings<'_>) {
    for key in unknown_keys(file).filter(|key| !LOOK_ALIKES.contains(&key.as_str())) {
        let absent = SPEC_KEYS.into_iter().chain(OTHER_KEYS).filter(|known| {
            // A slip rarely touches both ends, and most keys are settled by this alone.
            let shares_an_end =
                key.starts_with(&known[..1]) || key.ends_with(&known[known.len() - 1..]);
            shares_an_end
                && known.len().abs_diff(key.len()) <= 2
                && !file.fields.map.contains_key(*known)
        });
        if let Some(meant) = name::closest(key, absent) {
            found.at(
                source(file),
                span_of(file.text(), key),
                format!("`{key}` is ignored; it looks like a slip for `{meant}`"),
            );
        }
    }
}

pub(in crate::lint) fn unknown_key(
    _: &RuleContext<'_>,
    file: &SkillFile,
    found: &mut Findings<'_>,
) {
    for key in unknown_keys(file) {
        found.at(
            source(file),
            span_of(file.text(), key),
            format!("`{key}` is kept, but means nothing to harness"),
        );
    }
}

pub(in crate::lint) fn spec(_: &RuleContext<'_>, file: &SkillFile, found: &mut Findings<'_>) {
    let mut report = |key: &str, message: String| {
        found.at(source(file), span_of(file.text(), key), message);
    };
    for (key, value) in &file.fields.map {
        let longer_than = |most: usize| {
            value
                .as_str()
                .is_some_and(|text| text.chars().count() > most)
        };
        match key.as_str() {
            _ if !SPEC_KEYS.contains(&key.as_str()) => report(
                key,
                format!("the spec has no key `{key}`; move it under `metadata`"),
            ),
            "metadata"
                if !value
                    .as_object()
                    .is_some_and(|map| map.values().all(Value::is_string)) =>
            {
                report(
                    key,
                    "the spec wants `metadata` to map keys to strings".into(),
                );
            }
            "metadata" => {}
            _ if !value.is_string() => {
                report(key, format!("the spec wants `{key}` to be a string"))
            }
            "name" if longer_than(name::LONGEST) => {
                report(key, "the spec allows a name of 64 characters".into())
            }
            "description" if longer_than(LONGEST_DESCRIPTION) => report(
                key,
                "the spec allows a description of 1024 characters".into(),
            ),
            "compatibility" if longer_than(500) => {
                report(key, "the spec allows `compatibility` 500 characters".into())
            }
            _ => {}
        }
    }
    if let Some(declared) = file.declared_name() {
        if name::to_kebab(&declared) != declared {
            report(
                "name",
                "the spec wants a name of lower-case letters, digits and single hyphens".into(),
            );
        } else if declared != file.folder_name() {
            report("name", "the spec wants the name to be the folder's".into());
        }
    }
    if let Some(repair) = file.fields.repairs.first() {
        report(
            &repair.key,
            "the spec wants valid YAML with lower-case keys".into(),
        );
    }
}

fn unknown_keys(file: &SkillFile) -> impl Iterator<Item = &String> {
    file.fields
        .map
        .keys()
        .filter(|key| !SPEC_KEYS.contains(&key.as_str()) && !OTHER_KEYS.contains(&key.as_str()))
}
