//! The slips that people make in frontmatter, each with the edit that mends it.

use crate::text::edit::Edit;
use crate::text::frontmatter::KeyValue;
use crate::text::lines::lines;
use crate::text::yaml::{self, Problem};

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
    KeyCase,
    Colon,
    Unquoted,
}

#[derive(Clone, Debug)]
pub(crate) struct Repair {
    pub slip: Mistake,
    pub key: String,
    pub edit: Edit,
}

pub(super) fn is_suspect(key: &str) -> bool {
    key.contains([':', '：']) || lower_spelling(key).is_some()
}

fn lower_spelling(key: &str) -> Option<&'static str> {
    CASE_BLIND
        .into_iter()
        .find(|known| key != *known && key.eq_ignore_ascii_case(known))
}

pub(super) fn repairs_of(text: &str, entry: &KeyValue<'_>, all: &[KeyValue<'_>]) -> Vec<Repair> {
    let repair = |slip, edit| Repair {
        slip,
        key: entry.key.to_owned(),
        edit,
    };
    let mut repairs = Vec::new();
    if let Some(lower) = lower_spelling(entry.key)
        && !all.iter().any(|other| other.key == lower)
    {
        repairs.push(repair(
            Mistake::KeyCase,
            Edit::new(entry.start..entry.colon.start, lower),
        ));
    }
    let rest = &text[entry.colon.end..entry.end];
    let spaced = rest.is_empty() || rest.starts_with([' ', '\t', '\r', '\n']);
    if (entry.colon.len() > 1 || !spaced) && entry.key.is_ascii() && !rest.starts_with("//") {
        let colon = if spaced { ":" } else { ": " };
        repairs.push(repair(
            Mistake::Colon,
            Edit::new(entry.colon.clone(), colon),
        ));
    }
    if let Some(meant) = unquoted_value(rest) {
        let start = entry.end - rest.trim_start_matches([' ', '\t']).len();
        repairs.push(repair(
            Mistake::Unquoted,
            Edit::new(start..entry.end, yaml::scalar(&meant)),
        ));
    }
    repairs
}

/// What the writer meant by a value that YAML rejects only for want of quotes.
fn unquoted_value(raw: &str) -> Option<String> {
    let first_line = lines(raw).next()?.text.trim();
    let opener = first_line.chars().next()?;
    let error = yaml::parse(&format!("key: {}", raw.trim_start())).err()?;
    let value = lines(raw)
        .map(|line| line.text.trim())
        .collect::<Vec<_>>()
        .join(" ");
    let closes_early = |closer: char| value[1..].rfind(closer).is_some() && !value.ends_with(',');
    let balanced = |open: char, close: char| {
        value.matches(open).count() == value.matches(close).count()
            && value
                .find(close)
                .is_some_and(|at| value[at + 1..].starts_with(' '))
    };
    match opener {
        _ if error.problem != Problem::Syntax => None,
        '"' | '\'' if value.len() > 1 && value.ends_with(opener) && !raw.contains('\\') => {
            Some(value[1..value.len() - 1].to_owned())
        }
        '"' | '\'' => (closes_early(opener) && !value.ends_with(opener)).then_some(value),
        '[' => balanced('[', ']').then_some(value),
        '*' => (value.contains(' ') && closes_early('*')).then_some(value),
        '{' if value.starts_with("{{") && value.contains("}}") => Some(value),
        '{' | '|' | '>' | '&' | '!' | '#' => None,
        _ => Some(value),
    }
}
