//! The slips that people make in frontmatter, each with the edit that mends it.

use crate::text::edit::Edit;
use crate::text::frontmatter::KeyValue;
use crate::text::lines::lines;
use crate::text::yaml::{self, YamlProblem};

/// Keys that are also read in another letter case.
const CASE_BLIND: [&str; 5] = [
    "name",
    "description",
    "allowed-tools",
    "triggers",
    "metadata",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mistake {
    /// `Name` for `name`.
    KeyCase,
    /// A full-width colon, or one without a space after it.
    Colon,
    /// A value that needs quotes.
    Unquoted,
}

/// One mistake, and the edit to the file that mends it.
#[derive(Clone, Debug)]
pub(crate) struct Repair {
    pub mistake: Mistake,
    pub key: String,
    pub edit: Edit,
}

/// Whether a key of valid YAML is likely to come from a mistake.
pub(super) fn is_suspect(key: &str) -> bool {
    key.contains([':', '：']) || lower_spelling(key).is_some()
}

fn lower_spelling(key: &str) -> Option<&'static str> {
    CASE_BLIND
        .into_iter()
        .find(|known| key != *known && key.eq_ignore_ascii_case(known))
}

pub(super) fn repairs_of(text: &str, entry: &KeyValue<'_>, all: &[KeyValue<'_>]) -> Vec<Repair> {
    let edits = [
        (Mistake::KeyCase, mend_key_case(entry, all)),
        (Mistake::Colon, mend_colon(text, entry)),
        (Mistake::Unquoted, mend_quotes(text, entry)),
    ];

    let mut repairs = Vec::new();
    for (mistake, edit) in edits {
        if let Some(edit) = edit {
            repairs.push(Repair {
                mistake,
                key: entry.key.to_owned(),
                edit,
            });
        }
    }

    repairs
}

fn mend_key_case(entry: &KeyValue<'_>, all: &[KeyValue<'_>]) -> Option<Edit> {
    let lower = lower_spelling(entry.key)?;
    let is_taken = all.iter().any(|other| other.key == lower);

    (!is_taken).then(|| Edit::new(entry.start..entry.colon.start, lower))
}

fn mend_colon(text: &str, entry: &KeyValue<'_>) -> Option<Edit> {
    let value = &text[entry.colon.end..entry.end];
    let is_spaced = value.is_empty() || value.starts_with([' ', '\t', '\r', '\n']);
    let is_right = entry.colon.len() == 1 && is_spaced;
    let is_prose_or_url = !entry.key.is_ascii() || value.starts_with("//");
    if is_right || is_prose_or_url {
        return None;
    }

    let colon = if is_spaced { ":" } else { ": " };
    Some(Edit::new(entry.colon.clone(), colon))
}

fn mend_quotes(text: &str, entry: &KeyValue<'_>) -> Option<Edit> {
    let value = &text[entry.colon.end..entry.end];
    let meant = unquoted_value(value)?;
    let start = entry.end - value.trim_start_matches([' ', '\t']).len();

    Some(Edit::new(start..entry.end, yaml::scalar(&meant)))
}

/// What the writer meant by a value that YAML rejects only for want of quotes.
fn unquoted_value(raw: &str) -> Option<String> {
    let first_line = lines(raw).next()?.text.trim();
    let opener = first_line.chars().next()?;
    let error = yaml::parse(&format!("key: {}", raw.trim_start())).err()?;
    if error.problem != YamlProblem::Syntax {
        return None;
    }

    let value = lines(raw)
        .map(|line| line.text.trim())
        .collect::<Vec<_>>()
        .join(" ");

    match opener {
        '"' | '\'' if value.len() > 1 && value.ends_with(opener) && !raw.contains('\\') => {
            Some(value[1..value.len() - 1].to_owned())
        }
        '"' | '\'' => (closes_early(&value, opener) && !value.ends_with(opener)).then_some(value),
        '[' => starts_with_bracketed_word(&value).then_some(value),
        '*' => (value.contains(' ') && closes_early(&value, '*')).then_some(value),
        '{' if value.starts_with("{{") && value.contains("}}") => Some(value),
        '{' | '|' | '>' | '&' | '!' | '#' => None,
        _ => Some(value),
    }
}

/// Whether the quote or emphasis that opens `value` is closed again, as in `**Bold** start`.
fn closes_early(value: &str, closer: char) -> bool {
    value[1..].contains(closer) && !value.ends_with(',')
}

/// As in `[Beta] Use it`, and unlike a list that is never closed.
fn starts_with_bracketed_word(value: &str) -> bool {
    value.matches('[').count() == value.matches(']').count()
        && value
            .split_once(']')
            .is_some_and(|(_, rest)| rest.starts_with(' '))
}
