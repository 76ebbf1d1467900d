//! Reading frontmatter as people write it, past any slip that can be repaired.

mod repair;

use std::ops::Range;

use serde_json::{Map, Value};

pub(crate) use self::repair::{Mistake, Repair};
use self::repair::{is_suspect, repairs_of};
use super::edit::{self};
use super::frontmatter::{self, Frontmatter, KeyValue, Split};
use super::lines::lines;
use super::merge;
use super::yaml::{self, Problem};

/// Recovery parses each entry alone, so its work is bounded here.
const MOST_ENTRIES: usize = 500;

#[derive(Clone, Debug)]
pub(crate) struct Failure {
    pub problem: Problem,
    pub message: String,
    pub span: Range<usize>,
}

/// After a failure, `map` holds the entries that parse alone and occur once.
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
            Split::Found(block) => Self::read(text, &block),
            _ => Self::default(),
        }
    }

    pub(crate) fn read(text: &str, block: &Frontmatter) -> Self {
        let first_failure = match parse_map(text, block.yaml.clone()) {
            Ok(map) if !map.keys().any(|key| is_suspect(key)) => {
                return Self {
                    map,
                    ..Self::default()
                };
            }
            Err(failure) if failure.problem != Problem::Syntax => {
                return Self {
                    failure: Some(failure),
                    ..Self::default()
                };
            }
            other => other.err(),
        };
        // The markers are the one fault then, and the skill stays usable until they are settled.
        if let Some(settled) = merge::first_side(&text[..block.yaml.end]) {
            return Self::read(&settled, block);
        }
        let mut entries = frontmatter::entries(text, block);
        entries.truncate(MOST_ENTRIES);
        let repairs: Vec<Repair> = entries
            .iter()
            .flat_map(|entry| repairs_of(text, entry, &entries))
            .collect();
        let edits = repairs.iter().map(|repair| repair.edit.clone()).collect();
        let mended = edit::apply(&text[..block.yaml.end], edits);
        let yaml = block.yaml.start..mended.len();
        match parse_map(&mended, yaml.clone()) {
            Ok(map) => Self {
                map,
                repairs,
                failure: None,
            },
            Err(mut failure) => {
                let map = salvage(&mended, &Frontmatter { yaml, ..*block });
                if !repairs.is_empty() {
                    failure.span = locate(&mended, failure.span.start, block, &entries)
                        .or(first_failure.map(|first| first.span))
                        .unwrap_or(block.start..block.start);
                }
                Self {
                    map,
                    repairs,
                    failure: Some(failure),
                }
            }
        }
    }

    /// The value at a dotted path such as `metadata.hermes.triggers`.
    pub(crate) fn get(&self, path: &str) -> Option<&Value> {
        let mut keys = path.split('.');
        let top = self.map.get(keys.next()?)?;
        keys.try_fold(top, |value, key| value.get(key))
            .filter(|value| !value.is_null())
    }

    pub(crate) fn text(&self, path: &str) -> Option<String> {
        self.get(path)
            .and_then(scalar_text)
            .filter(|text| !text.trim().is_empty())
    }

    /// A YAML list, or a string split at line breaks, else semicolons, else commas.
    pub(crate) fn list(&self, path: &str) -> Vec<String> {
        let items: Vec<String> = match self.get(path) {
            Some(Value::String(text)) => {
                let separators: [&[char]; 2] = [&['\n'], &[';', '；']];
                let used = separators
                    .into_iter()
                    .find(|marks| text.trim().contains(*marks));
                let whole_line = text.ends_with('\n') && !text.contains([';', '；']);
                let commas: &[char] = if whole_line {
                    &['\n']
                } else {
                    &[',', '，', '、']
                };
                text.split(used.unwrap_or(commas))
                    .map(str::to_owned)
                    .collect()
            }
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
    if !items
        .iter()
        .any(|item| item.contains([',', '，', '、', ';', '；']))
    {
        return items.join(", ");
    }
    items.iter().map(|item| format!("{item}\n")).collect()
}

fn scalar_text(value: &Value) -> Option<String> {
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
                problem: Problem::Syntax,
                message,
                line: 1,
                column: 1,
            }
        }
        Err(error) => error,
    };
    let span = lines(source)
        .take(error.line.max(1))
        .last()
        .map_or(0..0, |line| {
            let column = line.text.char_indices().nth(error.column.saturating_sub(1));
            line.start + column.map_or(0, |(at, _)| at)..line.span().end
        });
    let span = yaml.start + span.start..yaml.start + span.end;
    Err(Failure {
        problem: error.problem,
        message: error.message,
        span,
    })
}

/// Maps a place in the mended text to the same entry's first line in the original.
fn locate(
    mended: &str,
    at: usize,
    block: &Frontmatter,
    all: &[KeyValue<'_>],
) -> Option<Range<usize>> {
    let whole = Frontmatter {
        yaml: block.yaml.start..mended.len(),
        ..*block
    };
    let index = frontmatter::entries(mended, &whole)
        .iter()
        .rposition(|entry| entry.start <= at)?;
    all.get(index).map(|entry| entry.start..entry.colon.end)
}

fn salvage(text: &str, block: &Frontmatter) -> Map<String, Value> {
    let mut entries = frontmatter::entries(text, block);
    entries.truncate(MOST_ENTRIES);
    entries
        .iter()
        .filter(|entry| {
            entries
                .iter()
                .filter(|other| other.key == entry.key)
                .count()
                == 1
        })
        .filter_map(|entry| parse_map(text, entry.start..entry.end).ok())
        .flatten()
        .collect()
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
