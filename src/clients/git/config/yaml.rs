//! A job in YAML, added and removed line by line so that all other bytes stay.
//!
//! Only block style is understood. The caller parses the result, and so catches the rest.

use std::ops::Range;

use serde_json::Value;

use super::job::{Container, Job};
use crate::text::lines::{self, Line};

/// Ends the line of a key that is there only for our jobs, and so goes with the last one.
const ADDED: &str = " # added by harness";
/// An empty container, and what stands in its place while we fill it.
const EMPTIED: [(&str, &str); 2] = [
    (" []", " # [] without harness"),
    (" {}", " # {} without harness"),
];

/// How a file indents.
#[derive(Clone, Copy)]
struct Style {
    step: usize,
    /// From a key to the dashes of its list.
    list_offset: usize,
    /// From a dash to what follows it.
    dash_width: usize,
}

struct Outline<'t> {
    text: &'t str,
    lines: Vec<Line<'t>>,
}

/// `text` is empty, or ends with a line ending.
pub(super) fn add(text: &str, job: &Job) -> String {
    let outline = Outline::of(text);
    let style = outline.style();
    let found = outline.follow(job.keys);
    let parent = found.last().copied();
    let body = outline.body(parent);

    let offset = |depth: usize| match job.container {
        Container::List if depth == job.keys.len() => style.list_offset,
        _ => style.step,
    };
    let mut indent = match (outline.members(parent).first(), parent) {
        (Some(sibling), _) => outline.indent(*sibling),
        (None, Some(parent)) => outline.indent(parent) + offset(found.len()),
        (None, None) => 0,
    };

    let mut added = String::new();
    for (depth, key) in job.keys.iter().enumerate().skip(found.len()) {
        added += &format!("{:indent$}{key}:{ADDED}\n", "");
        indent += offset(depth + 1);
    }
    added += &match job.container {
        Container::Map => style.field(&job.name, &job.value, indent),
        Container::List => style.item(&job.value, indent),
    };

    let mut result = text.to_owned();
    let added = lines::with_ending(&added, lines::ending(text));
    result.insert_str(outline.start_of(body.end), &added);

    if let Some(line) = parent.map(|parent| &outline.lines[parent]) {
        for (empty, filled) in EMPTIED {
            if line.text.contains(&format!(":{empty}")) {
                result.replace_range(line.span(), &line.text.replacen(empty, filled, 1));
            }
        }
    }
    result
}

/// Takes out the member at `position` of the job's container. `None` if it has a user's comment.
pub(super) fn remove(text: &str, job: &Job, position: usize) -> Option<String> {
    let outline = Outline::of(text);
    let parent = *outline.follow(job.keys).get(job.keys.len() - 1)?;
    let member = *outline.members(Some(parent)).get(position)?;
    let span = outline.start_of(member)..outline.start_of(outline.body(Some(member)).end);

    let our_hashes = job.value.to_string().matches('#').count();
    if text[span.clone()].matches('#').count() > our_hashes {
        return None;
    }

    let mut result = text.to_owned();
    result.replace_range(span, "");
    for depth in (1..=job.keys.len()).rev() {
        result = without_spent_key(&result, &job.keys[..depth]).unwrap_or(result);
    }
    Some(result)
}

/// Makes the last of `keys` what it was before we came, if nothing is left in it.
fn without_spent_key(text: &str, keys: &[&str]) -> Option<String> {
    let outline = Outline::of(text);
    let key = *outline.follow(keys).get(keys.len() - 1)?;
    if !outline.members(Some(key)).is_empty() {
        return None;
    }

    let line = &outline.lines[key];
    let mut result = text.to_owned();
    if line.text.ends_with(ADDED) {
        result.replace_range(line.start..line.end, "");
    } else {
        let (empty, filled) = EMPTIED.iter().find(|(_, mark)| line.text.contains(mark))?;
        result.replace_range(line.span(), &line.text.replacen(filled, empty, 1));
    }
    Some(result)
}

impl<'t> Outline<'t> {
    fn of(text: &'t str) -> Self {
        let lines = lines::lines(text).collect();

        Self { text, lines }
    }

    /// The line of each of the nested `keys`, as far as they exist.
    fn follow(&self, keys: &[&str]) -> Vec<usize> {
        let mut found = Vec::new();

        for key in keys {
            let is_key = |line: &usize| {
                let name = self.code(*line).split(':').next().unwrap_or_default();
                name.trim_matches([' ', '"', '\'']) == *key
            };
            match self.members(found.last().copied()).into_iter().find(is_key) {
                Some(line) => found.push(line),
                None => break,
            }
        }
        found
    }

    /// The lines below `parent` that belong to it; with no parent, the whole file.
    fn body(&self, parent: Option<usize>) -> Range<usize> {
        let Some(parent) = parent else {
            let end = self.lines.iter().position(|line| line.text == "...");
            return 0..end.unwrap_or(self.lines.len());
        };

        let indent = self.indent(parent);
        let mut end = parent + 1;
        for line in (parent + 1..self.lines.len()).filter(|line| !self.lines[*line].is_blank()) {
            // A list may stand flush with its key.
            let is_flush = self.indent(line) == indent && self.is_item(line);
            if self.indent(line) > indent || (is_flush && !self.is_item(parent)) {
                end = line + 1;
            } else if !self.code(line).is_empty() {
                break;
            }
        }
        parent + 1..end
    }

    /// The first line of each key or item right inside `parent`.
    fn members(&self, parent: Option<usize>) -> Vec<usize> {
        let mut members = Vec::new();
        let mut next = 0;

        for line in self.body(parent) {
            if line >= next && !self.code(line).is_empty() {
                members.push(line);
                next = self.body(Some(line)).end;
            }
        }
        members
    }

    fn style(&self) -> Style {
        let mut step = None;
        let mut list = None;

        for key in (0..self.lines.len()).filter(|line| !self.is_item(*line)) {
            let uncommented = self.code(key).split(" #").next().unwrap_or_default();
            if !uncommented.trim_end().ends_with(':') {
                continue;
            }
            let Some(first) = self.members(Some(key)).first().copied() else {
                continue;
            };

            let offset = self.indent(first) - self.indent(key);
            if let Some(rest) = self.code(first).strip_prefix("- ") {
                list.get_or_insert((offset, 2 + rest.len() - rest.trim_start().len()));
            }
            if offset > 0 {
                step.get_or_insert(offset);
            }
        }

        let step = step.or(list.map(|(_, width)| width)).unwrap_or(2);
        let (list_offset, dash_width) = list.unwrap_or((step, 2));
        Style {
            step,
            list_offset,
            dash_width,
        }
    }

    /// The line without its indentation. A comment or a document's start has none.
    fn code(&self, line: usize) -> &'t str {
        let code = self.lines[line].text.trim();

        if code.starts_with('#') || code.starts_with("---") {
            ""
        } else {
            code
        }
    }

    fn is_item(&self, line: usize) -> bool {
        self.code(line) == "-" || self.code(line).starts_with("- ")
    }

    fn indent(&self, line: usize) -> usize {
        let text = self.lines[line].text;

        text.len() - text.trim_start_matches(' ').len()
    }

    fn start_of(&self, line: usize) -> usize {
        let line = self.lines.get(line);

        line.map_or(self.text.len(), |line| line.start)
    }
}

impl Style {
    fn field(self, key: &str, value: &Value, indent: usize) -> String {
        let inner = indent + self.step;
        let rest = match value {
            Value::Object(_) => format!("\n{}", self.fields(value, inner)),
            Value::Array(items) => match &items[0] {
                Value::String(word) => format!(" [{word}]\n"),
                item => format!("\n{}", self.item(item, indent + self.list_offset)),
            },
            // A literal block needs no quotes, and no formatter folds it.
            Value::String(script) if script.contains('\n') => {
                let indented = script.lines().map(|line| format!("{:inner$}{line}\n", ""));
                format!(" |-\n{}", indented.collect::<String>())
            }
            Value::String(word) => format!(" {word}\n"),
            other => format!(" {other}\n"),
        };

        format!("{:indent$}{key}:{rest}", "")
    }

    fn fields(self, map: &Value, indent: usize) -> String {
        let fields = map.as_object().into_iter().flatten();

        fields
            .map(|(key, value)| self.field(key, value, indent))
            .collect()
    }

    fn item(self, map: &Value, indent: usize) -> String {
        let mut item = self.fields(map, indent + self.dash_width);
        item.replace_range(indent..=indent, "-");
        item
    }
}
