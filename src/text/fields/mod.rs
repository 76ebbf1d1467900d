//! Reading frontmatter as people write it, past any slip that can be repaired.

mod repair;

use std::ops::Range;

use serde_json::{Map, Value};

pub(crate) use self::repair::{Mistake, Repair};
use self::repair::{is_suspect, repairs_of};
use super::edit;
use super::frontmatter::{self, Frontmatter, FrontmatterSearch, KeyValue};
use super::lines::lines;
use super::merge;
use super::yaml::{self, YamlProblem};

/// Recovery parses each entry alone, so its work is bounded here.
const MOST_ENTRIES: usize = 500;
const COMMAS: [char; 3] = [',', '，', '、'];
const SEMICOLONS: [char; 2] = [';', '；'];

/// Why frontmatter could not be read whole, and where.
#[derive(Clone, Debug)]
pub(crate) struct Failure {
    pub problem: YamlProblem,
    pub message: String,
    pub span: Range<usize>,
}

/// The values in frontmatter. After a failure, `map` holds the entries that parse alone and occur
/// once.
#[derive(Debug, Default)]
pub(crate) struct Fields {
    pub map: Map<String, Value>,
    pub repairs: Vec<Repair>,
    pub failure: Option<Failure>,
}

impl Fields {
    /// The fields of any Markdown file; none if it has no frontmatter.
    pub(crate) fn of(text: &str) -> Self {
        match frontmatter::split(text) {
            FrontmatterSearch::Found(block) => Self::read(text, &block),
            _ => Self::default(),
        }
    }

    /// Valid YAML is parsed once. Anything else is repaired and parsed again.
    pub(crate) fn read(text: &str, block: &Frontmatter) -> Self {
        let first_failure = match parse_map(text, block.yaml.clone()) {
            Ok(map) if !map.keys().any(|key| is_suspect(key)) => {
                return Self {
                    map,
                    ..Self::default()
                };
            }
            Err(failure) if failure.problem != YamlProblem::Syntax => {
                return Self {
                    failure: Some(failure),
                    ..Self::default()
                };
            }
            other => other.err(),
        };

        // Reading one side of a merge conflict keeps the skill usable until it is settled.
        match merge::first_side(&text[..block.yaml.end]) {
            Some(settled) => Self::read(&settled, block),
            None => Self::read_repaired(text, block, first_failure),
        }
    }

    fn read_repaired(text: &str, block: &Frontmatter, first_failure: Option<Failure>) -> Self {
        let entries = first_entries(text, block);
        let repairs: Vec<Repair> = entries
            .iter()
            .flat_map(|entry| repairs_of(text, entry, &entries))
            .collect();

        let edits = repairs.iter().map(|repair| repair.edit.clone()).collect();
        let mended = edit::apply(&text[..block.yaml.end], edits);
        let mended_block = Frontmatter {
            yaml: block.yaml.start..mended.len(),
            ..*block
        };

        let mut failure = match parse_map(&mended, mended_block.yaml.clone()) {
            Ok(map) => {
                return Self {
                    map,
                    repairs,
                    failure: None,
                };
            }
            Err(failure) => failure,
        };
        if !repairs.is_empty() {
            failure.span = original_key_span(&mended, &mended_block, failure.span.start, &entries)
                .or(first_failure.map(|first| first.span))
                .unwrap_or(block.start..block.start);
        }

        Self {
            map: salvage(&mended, &mended_block),
            repairs,
            failure: Some(failure),
        }
    }

    /// The value at a dotted path such as `metadata.hermes.triggers`.
    pub(crate) fn get(&self, path: &str) -> Option<&Value> {
        self.value_or_null(path).filter(|value| !value.is_null())
    }

    /// Whether the key is there, if only without a value.
    pub(crate) fn has(&self, path: &str) -> bool {
        self.value_or_null(path).is_some()
    }

    fn value_or_null(&self, path: &str) -> Option<&Value> {
        let mut keys = path.split('.');
        let top = self.map.get(keys.next()?)?;
        keys.try_fold(top, |value, key| value.get(key))
    }

    /// A string, number or boolean as text, unless it is blank.
    pub(crate) fn text(&self, path: &str) -> Option<String> {
        self.get(path)
            .and_then(scalar_text)
            .filter(|text| !text.trim().is_empty())
    }

    /// A YAML list, or a string split at line breaks, else semicolons, else commas.
    pub(crate) fn list(&self, path: &str) -> Vec<String> {
        let items: Vec<String> = match self.get(path) {
            Some(Value::String(text)) => return split(text),
            Some(other) => leaves(other),
            None => Vec::new(),
        };

        items
            .iter()
            .map(|item| item.trim().to_owned())
            .filter(|item| !item.is_empty())
            .collect()
    }
}

/// The string that [`Fields::list`] splits into exactly these items.
pub(crate) fn joined(items: &[String]) -> String {
    let has_separator = items
        .iter()
        .any(|item| item.contains(COMMAS) || item.contains(SEMICOLONS));

    if has_separator {
        items.iter().map(|item| format!("{item}\n")).collect()
    } else {
        items.join(", ")
    }
}

/// Like [`joined`], but with the separator of the list `old` wherever that splits back.
pub(crate) fn joined_like(old: &str, items: &[String]) -> String {
    let content = old.trim_end();
    let separator = match old.match_indices(separators_in(old)).next() {
        Some((start, mark)) if old[start + mark.len()..].starts_with(' ') => format!("{mark} "),
        Some((_, mark)) => mark.to_owned(),
        None => ", ".to_owned(),
    };

    let alike = items.join(&separator) + &old[content.len()..];
    if split(&alike) == items {
        alike
    } else {
        joined(items)
    }
}

fn split(list: &str) -> Vec<String> {
    list.split(separators_in(list))
        .map(|item| item.trim().to_owned())
        .filter(|item| !item.is_empty())
        .collect()
}

fn separators_in(list: &str) -> &'static [char] {
    if list.trim().contains('\n') {
        &['\n']
    } else if list.contains(SEMICOLONS) {
        &SEMICOLONS
    } else if list.ends_with('\n') {
        // One whole line is one item, whatever commas it holds.
        &['\n']
    } else {
        &COMMAS
    }
}

pub(crate) fn scalar_text(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}

fn leaves(value: &Value) -> Vec<String> {
    match value {
        Value::Array(items) => items.iter().flat_map(leaves).collect(),
        Value::Object(map) => map.values().flat_map(leaves).collect(),
        scalar => scalar_text(scalar).into_iter().collect(),
    }
}

fn parse_map(text: &str, yaml: Range<usize>) -> Result<Map<String, Value>, Failure> {
    let source = &text[yaml.clone()];
    let error = match yaml::parse(source) {
        Ok(Value::Object(map)) => return Ok(map),
        Ok(Value::Null) => return Ok(Map::new()),
        Ok(_) => {
            let message = "it is not a map of `key: value` lines".to_owned();
            yaml::Error {
                problem: YamlProblem::Syntax,
                message,
                line: 1,
                column: 1,
            }
        }
        Err(error) => error,
    };

    let span = span_of_error(source, &error);
    Err(Failure {
        problem: error.problem,
        message: error.message,
        span: yaml.start + span.start..yaml.start + span.end,
    })
}

/// From the error's column to the end of its line.
fn span_of_error(source: &str, error: &yaml::Error) -> Range<usize> {
    let line = lines(source)
        .take(error.line.max(1))
        .last()
        .unwrap_or_default();
    let column = line.text.char_indices().nth(error.column.saturating_sub(1));

    line.start + column.map_or(0, |(offset, _)| offset)..line.span().end
}

/// Maps an offset in the mended text to the same entry's key in the original.
fn original_key_span(
    mended: &str,
    mended_block: &Frontmatter,
    offset: usize,
    originals: &[KeyValue<'_>],
) -> Option<Range<usize>> {
    let index = frontmatter::entries(mended, mended_block)
        .iter()
        .rposition(|entry| entry.start <= offset)?;
    originals
        .get(index)
        .map(|entry| entry.start..entry.colon.end)
}

fn first_entries<'t>(text: &'t str, block: &Frontmatter) -> Vec<KeyValue<'t>> {
    let mut entries = frontmatter::entries(text, block);
    entries.truncate(MOST_ENTRIES);
    entries
}

/// The entries that parse alone and occur once.
fn salvage(text: &str, block: &Frontmatter) -> Map<String, Value> {
    let entries = first_entries(text, block);
    let mut map = Map::new();

    for entry in &entries {
        let occurrences = entries
            .iter()
            .filter(|other| other.key == entry.key)
            .count();
        if occurrences == 1
            && let Ok(parsed) = parse_map(text, entry.start..entry.end)
        {
            map.extend(parsed);
        }
    }

    map
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(yaml: &str) -> Fields {
        Fields::of(&format!("---\n{yaml}\n---\n"))
    }

    #[test]
    fn slips_are_read_as_meant() {
        for (yaml, meant) in [
            ("description: Use when: it is #1", "Use when: it is #1"),
            ("description: Use when: a\n  and b", "Use when: a and b"),
            ("description: @team only", "@team only"),
            ("description: `ls` things", "`ls` things"),
            ("description: [Beta] Use it", "[Beta] Use it"),
            ("description: **Bold** start", "**Bold** start"),
            ("description: \"Say \"hi\" now\"", "Say \"hi\" now"),
            ("Description：Use when: x", "Use when: x"),
            ("description:Use it", "Use it"),
        ] {
            let fields = read(&format!("name: s\n{yaml}"));
            assert_eq!(fields.text("description").as_deref(), Some(meant), "{yaml}");
            assert!(
                fields.failure.is_none() && !fields.repairs.is_empty(),
                "{yaml}"
            );
        }
    }

    #[test]
    fn real_faults_stay_faults_but_good_entries_survive() {
        for yaml in [
            "x: \"open",
            "x: [a, b",
            "x: {a: 1",
            "x: 1\nx: 2",
            "x: !!binary '%'",
        ] {
            let fields = read(&format!("name: s\n{yaml}"));
            assert!(fields.failure.is_some(), "{yaml}");
            assert_eq!(fields.map.keys().collect::<Vec<_>>(), ["name"], "{yaml}");
        }
    }

    #[test]
    fn a_joined_list_splits_back() {
        for items in [
            &["a", "b c"][..],
            &["one, two"],
            &["a; b", "c, d"],
            &["发布，上线", "x"],
        ] {
            let items: Vec<String> = items.iter().map(|item| (*item).to_owned()).collect();
            assert_eq!(
                read(&yaml::entry("t", &joined(&items).into())).list("t"),
                items
            );
        }
    }
}
